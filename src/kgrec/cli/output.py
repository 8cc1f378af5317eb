"""Where a command's lists go: standard output or a file, and charts to a folder."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TextIO

from kgrec.drafts import draft_of, write_error
from kgrec.progress import SILENT, ProgressBars
from kgrec.templates.chart_files import save_charts
from kgrec.templates.formats import Format, formatted, header
from kgrec.templates.plain import one_line
from kgrec.templates.report import PAGE_END, Cover

if TYPE_CHECKING:
    from kgrec.templates.results import Recommendations


@dataclass(frozen=True)
class Output:
    format: Format = "text"
    file: Path | None = None
    charts: Path | None = None
    chart_format: Literal["png", "svg"] = "png"
    cover: Callable[[], Cover] = lambda: Cover("Recommendations", ())

    def write(self, results: Iterable["Recommendations"], total: int = 1) -> None:
        # The first list may train or fail, and neither should happen amid the output.
        remaining = iter(results)
        first = next(remaining)
        notes: Counter[str] = Counter()
        chart_count = written = 0
        is_page = self.format == "html"
        shows_bar = total > 1 and (self.file is not None or not sys.stdout.isatty())
        progress = ProgressBars() if shows_bar else SILENT
        try:
            with self._stream() as stream, progress.stage("Recommending", total) as advance:
                stream.write(self.cover().page_start() if is_page else header(self.format))
                for result in chain([first], remaining):
                    if self.charts:
                        chart_count += len(save_charts(result, self.charts, self.chart_format))
                    stream.write(formatted(result, self.format))
                    notes.update(result.notes)
                    written += 1
                    advance(1)
                stream.write(PAGE_END if is_page else "")
        except BrokenPipeError:
            raise
        except OSError as error:
            raise write_error(error.filename or self.file or "the output", error) from None
        sys.stdout.flush()
        if self.format == "csv":  # which has no room for notes
            for note, count in notes.most_common(5):
                scope = f" ({count:,} of {written:,} {first.asker}s)" if written > 1 else ""
                print(one_line(f"Note{scope}: {note}"), file=sys.stderr)
        if self.charts:
            print(f"Saved {chart_count:,} charts in {self.charts}\n", file=sys.stderr)

    @contextmanager
    def _stream(self) -> Iterator[TextIO]:
        if self.file is None:
            yield sys.stdout
            return
        with draft_of(self.file) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            yield stream
