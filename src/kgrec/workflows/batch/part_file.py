"""A file that is written a part at a time, can be resumed, and gets its name only when whole.

The parts are appended to one draft, so they take no more disk than the file will. A journal has
the batch's key and then a line for each part, with checksums, so nothing has to reach the disk in
any particular order: a resumed run keeps the parts that it finds intact.
"""

import json
import os
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from kgrec.errors import KgrecError
from kgrec.workflows.batch.parts import Part


@dataclass
class Tally:
    lists: int = 0
    charts: int = 0
    notes: Counter[str] = field(default_factory=Counter)

    def add(self, lists: int, charts: int, notes: dict[str, int]) -> None:
        self.lists += lists
        self.charts += charts
        self.notes.update(notes)


class PartFile:
    def __init__(self, draft: BinaryIO, journal: BinaryIO) -> None:
        self._draft, self._journal = draft, journal
        self.tally = Tally()

    def append(self, part: Part) -> None:
        text = part.text.encode()
        self._draft.write(text)
        self._draft.flush()
        charts = {name: zlib.crc32(image) for name, image in part.charts.items()}
        self._record([len(text), zlib.crc32(text), part.lists, charts, part.notes])
        self.tally.add(part.lists, len(charts), part.notes)

    def end(self, text: str) -> None:
        self._draft.write(text.encode())
        self._draft.flush()

    def resume(self, key: str | None, charts_folder: Path | None) -> None:
        """Keep the intact parts of a run with the same key, if there is one, and drop all else."""
        self._draft.seek(0)
        self._journal.seek(0)
        draft_end = journal_end = 0
        with suppress(ValueError, TypeError, OSError):
            if key and self._journal.readline() == _line(key):
                journal_end = self._journal.tell()
                while (line := self._journal.readline()).endswith(b"\n"):
                    size, checksum, lists, charts, notes = json.loads(line)
                    if zlib.crc32(self._draft.read(size)) != checksum or any(
                        zlib.crc32(Path(charts_folder or "", name).read_bytes()) != expected
                        for name, expected in charts.items()
                    ):
                        break
                    self.tally.add(lists, len(charts), notes)
                    draft_end, journal_end = draft_end + size, self._journal.tell()
        for file, end in (self._journal, journal_end), (self._draft, draft_end):
            file.seek(end)
            file.truncate()
        if not journal_end:
            self._record(key)

    def _record(self, entry: object) -> None:
        self._journal.write(_line(entry))
        self._journal.flush()


def _line(entry: object) -> bytes:
    return json.dumps(entry).encode() + b"\n"


@contextmanager
def part_file(file: Path) -> Iterator[PartFile]:
    target = file.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft, journal, lock = (
        target.with_name(f".{target.name}.{ending}") for ending in ("parts", "journal", "lock")
    )
    with _locked(lock, file):
        try:
            with draft.open("a+b") as text, journal.open("a+b") as entries:
                yield PartFile(text, entries)
                os.fsync(text.fileno())
            draft.replace(target)
            journal.unlink()
        finally:
            if draft.is_file() and not draft.stat().st_size:
                draft.unlink()
                journal.unlink(missing_ok=True)


@contextmanager
def _locked(path: Path, file: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise KgrecError(
            f"Another run is writing {file}. Wait for it to end, or name another file."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()
