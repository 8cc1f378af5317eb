"""A project as it was when a batch began, for as long as the batch runs.

It is a folder of hard links, which take no space and outlast the pruning of what they link to.
So a worker that starts hours and several updates later still opens the same data.
"""

import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from kgrec.config import Config
from kgrec.drafts import write_error
from kgrec.errors import KgrecError
from kgrec.kg.folder import ProjectFolder, State
from kgrec.kg.snapshot import Snapshot
from kgrec.progress import SILENT
from kgrec.workflows.learnt.artefacts import Artefacts, NotLearntError

_RUNS = ".batches"
_LEARNT = "models/*", "indexes/*", "texts/*", "cache/words-*", "eper/*"


@dataclass(frozen=True)
class FrozenArtefacts(Artefacts):
    source: Artefacts | None = None
    """The project's own, which train and store what is missing. A worker has none."""

    def _made(self, entry: Path, make: Callable[[Path], None]) -> Path:
        if not entry.exists():
            source, original = self._original(entry)
            _link(source._made(original, make), entry)
        return entry

    def _discard(self, entry: Path) -> None:
        source, original = self._original(entry)
        source._discard(original)
        shutil.rmtree(entry, ignore_errors=True)

    def _original(self, entry: Path) -> tuple[Artefacts, Path]:
        if not self.source:
            raise NotLearntError(f"The batch lacks {entry.parent.name}/{entry.name}.")
        return self.source, self.source.folder.entry(entry.parent.name, entry.name)


@dataclass(frozen=True, eq=False)
class Frozen:
    """What a worker needs to open it."""

    folder: Path
    snapshot: str
    config: Config

    def open(self) -> Artefacts:
        folder = ProjectFolder(self.folder)
        if not folder.state():
            raise KgrecError(
                f"A worker can't see {self.folder}. Mount the project at that path on every worker."
            )
        snapshot = Snapshot(folder.entry("snapshots", self.snapshot))
        return FrozenArtefacts(folder, snapshot, self.config, SILENT)


@contextmanager
def frozen(source: Artefacts, state: State, is_shared: bool) -> Iterator[FrozenArtefacts]:
    """`is_shared`: other machines will read it, so it has to be inside the project."""
    project = source.folder.path.resolve()
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(_run_folder(project / _RUNS))
            _fill(folder, project, state)
        except OSError as error:
            if is_shared:
                raise KgrecError(
                    f"Could not write to {project}: {error.strerror or error}. A batch on Dask "
                    "keeps a few links there for its workers. Mend that, or drop --scheduler."
                ) from None
            try:
                folder = Path(stack.enter_context(TemporaryDirectory(prefix="kgrec-batch-")))
                _fill(folder, project, state)
            except OSError as error:
                raise write_error(error.filename or "a temporary folder", error) from None
        config = _anchored(source.config, project)
        yield FrozenArtefacts(
            ProjectFolder(folder), source.snapshot, config, source.progress, source
        )


@contextmanager
def _run_folder(runs: Path) -> Iterator[Path]:
    """A folder whose lock is free was left by a batch that was killed."""
    runs.mkdir(exist_ok=True)
    for abandoned in filter(Path.is_dir, runs.iterdir()):
        with suppress(OSError), FileLock(abandoned.with_suffix(".lock"), timeout=0):
            _remove(abandoned)
    folder = runs / uuid.uuid4().hex
    with FileLock(folder.with_suffix(".lock")):
        try:
            folder.mkdir()
            yield folder
        finally:
            _remove(folder)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()


def _fill(folder: Path, project: Path, state: State) -> None:
    _link(project / "snapshots" / state.snapshot, folder / "snapshots" / state.snapshot)
    for entry in [found for pattern in _LEARNT for found in project.glob(pattern)]:
        with suppress(OSError):  # pruned just now. If it is needed, it is made again
            _link(entry, folder / entry.relative_to(project))
    (folder / "tones").mkdir()
    for tone in project.glob("tones/*.j2"):  # copied, since they are edited in place
        with suppress(OSError):
            shutil.copyfile(tone, folder / "tones" / tone.name)
    ProjectFolder(folder).switch_to(state)


def _link(entry: Path, into: Path) -> None:
    """It gets its name only when whole, since a worker may be looking for it."""
    draft = into.with_name(f".{into.name}")
    shutil.rmtree(draft, ignore_errors=True)  # left by a try that pruning cut short
    draft.mkdir(parents=True)
    for path in sorted(entry.rglob("*")):
        link = draft / path.relative_to(entry)
        if path.is_dir():
            link.mkdir()
            continue
        try:
            os.link(path, link)
        except OSError:  # on another file system, or one that has no hard links
            try:
                link.symlink_to(path.resolve(strict=True))
            except OSError:
                shutil.copyfile(path, link)
    entry.stat()  # pruning renames it first, so if it is still there, no file was missed
    draft.rename(into)


def _anchored(config: Config, project: Path) -> Config:
    """With the paths that are relative to the project made absolute."""
    match, tones = config.match, config.tones
    if match.vectors:
        match = match.model_copy(update={"vectors": project / match.vectors.expanduser()})
    if tones.model and (folder := project / Path(tones.model).expanduser()).is_dir():
        tones = tones.model_copy(update={"model": str(folder)})
    return config.model_copy(update={"match": match, "tones": tones})
