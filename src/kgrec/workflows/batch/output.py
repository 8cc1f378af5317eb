"""Where lists go: standard output or a file, and their charts to a folder."""

import errno
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from kgrec.drafts import write_error
from kgrec.errors import KgrecError
from kgrec.templates.formats import Format, header
from kgrec.templates.report import PAGE_END, Cover
from kgrec.templates.results import Recommendations
from kgrec.templates.written import Written
from kgrec.workflows.batch.part_file import PartFile, Tally, part_file
from kgrec.workflows.batch.parts import ChartFormat, Part, part_of


class _Stream:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self.tally = stream, Tally()

    def resume(self, key: str | None, charts_folder: Path | None) -> None:
        """What a stream was given is gone, so every run starts at the beginning."""

    def append(self, part: Part) -> None:
        self._stream.write(part.text)
        self._stream.flush()
        self.tally.add(part.lists, len(part.charts), part.notes)

    def end(self, text: str) -> None:
        self.append(Part(text))


Sink = PartFile | _Stream


@dataclass(frozen=True)
class Output:
    format: Format = "text"
    file: Path | None = None
    charts: Path | None = None
    chart_format: ChartFormat = "png"
    cover: Callable[[], Cover] = lambda: Cover("Recommendations", ())

    @property
    def drawn_as(self) -> ChartFormat | None:
        return self.chart_format if self.charts else None

    def write_one(self, result: Recommendations) -> Written:
        with self.opened() as sink:
            sink.resume(None, None)
            self.fill(sink, [part_of([result], self.format, self.drawn_as)])
        return Written(self.file, 1, 0, sink.tally.charts, sink.tally.notes, result.asker)

    @contextmanager
    def opened(self) -> Iterator[Sink]:
        try:
            if self.file is None:
                yield _Stream(sys.stdout)
            elif self.file.exists() and not self.file.is_file():  # a pipe or a device
                with self.file.open("w", encoding="utf-8", newline="") as stream:
                    yield _Stream(stream)
            else:
                with part_file(self.file) as sink:
                    yield sink
        except BrokenPipeError:
            raise
        except OSError as error:
            place = error.filename or self.file or "the output"
            if self.file and Path(place).name.startswith(f".{self.file.name}."):
                place = self.file
            if self.file and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise KgrecError(
                    f"Could not write {place}: {error.strerror}. Make room and run the same "
                    "command again, which keeps the finished parts."
                ) from None
            raise write_error(place, error) from None

    def fill(self, sink: Sink, parts: Iterable[Part]) -> None:
        """Add `parts` to those that the sink has, and end the page."""
        is_page = self.format == "html"
        for part in parts:
            if self.charts:
                self.charts.mkdir(parents=True, exist_ok=True)
                for name, image in part.charts.items():
                    (self.charts / name).write_bytes(image)
            # Only now, so that a run whose first list fails has written nothing.
            start = ""
            if not sink.tally.lists:
                start = self.cover().page_start() if is_page else header(self.format)
            sink.append(replace(part, text=start + part.text))
        sink.end(PAGE_END if is_page else "")
