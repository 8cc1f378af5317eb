"""A project's folder: immutable snapshots and models, and the pointer to the current ones.

Whatever is written goes under a temporary name first and is renamed when whole. So a reader
never sees half of anything, and a failed write leaves the project as it was.
"""

import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from kgrec.errors import KgrecError

FORMAT = 1
_UNFINISHED = ".unfinished-"
_LOCK = ".kgrec.lock"
# A reader may still be using the snapshot before the current one.
_KEPT = {"snapshots": 2, "models": 4, "cache": 2, "eper": 4, "texts": 2, "indexes": 3}


@dataclass(frozen=True)
class State:
    snapshot: str
    model: str = "default"
    format: int = FORMAT
    eper: str | None = None
    """The EPER model last trained."""


class ProjectFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings_file = path / "kgrec.toml"
        self.problems_file = path / "problems.csv"
        self._pointer = path / "current.json"

    def state(self) -> State | None:
        """None before the first build."""
        if not self._pointer.is_file():
            return None
        try:
            fields = json.loads(self._pointer.read_bytes())
            if fields["format"] > FORMAT:
                raise KgrecError(
                    f"The project {self.path} is in format {fields['format']}, and this kgrec "
                    f"reads up to format {FORMAT}. Upgrade kgrec."
                )
            return State(**fields)
        except (ValueError, KeyError, TypeError):
            raise KgrecError(
                f"{self._pointer} is damaged. Delete it and run `kgrec build-kg` again."
            ) from None

    def require_state(self) -> State:
        if state := self.state():
            return state
        raise KgrecError(
            f"There is no built project in {self.path}. Run `kgrec build-kg` first, or name "
            "another folder with --project."
        )

    def switch_to(self, state: State) -> None:
        self.write_file(self._pointer, json.dumps(asdict(state)))

    def check_writable(self) -> None:
        """Refuse a folder that holds someone else's files."""
        if self.path.is_file():
            raise KgrecError(f"{self.path} is a file. Name a folder with --project.")
        ours = self.settings_file.exists() or (self.path / _LOCK).exists()
        if not ours and any(self.path.glob("[!.]*")):
            raise KgrecError(
                f"{self.path} holds other files and is not a kgrec project. Name a new or empty "
                "folder with --project."
            )
        self.state()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer at a time; the next waits. Readers need no lock."""
        from filelock import FileLock

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path / _LOCK):
                for leftover in self.path.glob(f"{_UNFINISHED}*"):
                    _remove(leftover)
                yield
        except OSError as error:
            raise KgrecError(
                f"Could not write to {self.path}: {error.strerror or error}. Free some space or "
                "mend the permissions, and try again."
            ) from error

    def entry(self, kind: str, name: str) -> Path:
        return self.path / kind / name

    def publish(self, kind: str, name: str, write: Callable[[Path], None]) -> None:
        """Have `write` fill a new folder, and give that its name once it is on disk."""
        with self._unfinished() as draft:
            draft.mkdir()
            write(draft)
            for file in filter(Path.is_file, draft.rglob("*")):
                _flush(file)
            (self.path / kind).mkdir(exist_ok=True)
            draft.rename(self.entry(kind, name))

    def write_file(self, path: Path, text: str) -> None:
        with self._unfinished() as draft:
            draft.write_text(text, "utf-8", newline="")
            _flush(draft)
            draft.replace(path)

    def prune(self, kind: str, in_use: str) -> None:
        others = [entry for entry in (self.path / kind).iterdir() if entry.name != in_use]
        others.sort(key=lambda entry: entry.stat().st_mtime_ns, reverse=True)
        for entry in others[_KEPT[kind] - 1 :]:
            with self._unfinished() as doomed:
                entry.rename(doomed)

    @contextmanager
    def _unfinished(self) -> Iterator[Path]:
        path = self.path / f"{_UNFINISHED}{uuid.uuid4().hex}"
        try:
            yield path
        finally:
            _remove(path)


def _flush(file: Path) -> None:
    with file.open("rb+") as opened:
        os.fsync(opened.fileno())


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
