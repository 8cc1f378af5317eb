"""Making one part of a batch, in whichever process."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Literal

from threadpoolctl import ThreadpoolController

from kgrec.match.matcher import MatchMode
from kgrec.templates.chart_files import save_charts
from kgrec.templates.formats import Format, formatted
from kgrec.templates.results import Recommendations
from kgrec.workflows.answering.engine import Engine, Options
from kgrec.workflows.answering.people import Request
from kgrec.workflows.answering.questions import Answer, Row

if TYPE_CHECKING:
    from kgrec.workflows.batch.frozen import Frozen

ChartFormat = Literal["png", "svg"]


@dataclass(frozen=True)
class Part:
    text: str
    lists: int = 0
    notes: Counter[str] = field(default_factory=Counter)
    """Counted only for CSV, which has no room for them."""
    charts: dict[str, bytes] = field(default_factory=dict)
    """By file name. They travel with the part, so a worker needs no access to their folder."""


def part_of(
    results: Iterable[Recommendations], format_: Format, chart_format: ChartFormat | None
) -> Part:
    texts, charts, notes = [], dict[str, bytes](), Counter[str]()
    for result in results:
        if chart_format:
            with TemporaryDirectory() as folder:
                files = save_charts(result, Path(folder), chart_format)
                charts |= {file.name: file.read_bytes() for file in files}
        texts.append(formatted(result, format_))
        notes.update(result.notes if format_ == "csv" else ())
    return Part("".join(texts), len(texts), notes, charts)


@dataclass(frozen=True, eq=False)
class Job:
    """All that the parts of one batch share."""

    project: "Frozen"
    match: MatchMode
    model: str
    request: Request
    options: Options
    answer: Answer
    format: Format
    chart_format: ChartFormat | None

    def part(self, engine: Engine, rows: list[Row], is_alone: bool = False) -> Part:
        with _one_thread(is_alone):
            results = self.answer(engine, self.request, self.options, rows)
            return part_of(results, self.format, self.chart_format)


_ENGINES: dict[Path, Engine] = {}
# A Dask worker may have several threads, and an engine serves one at a time.
_TURN = Lock()


def make_part(job: Job, rows: list[Row]) -> Part:
    """What a worker runs. It keeps the engine for the batch's next part."""
    with _TURN:
        if (folder := job.project.folder) not in _ENGINES:
            drop_finished_batches()
            artefacts = job.project.open()
            engine = Engine(artefacts, job.match, partial(artefacts.model, job.model))
            engine.toning.prepare(job.options.tone)
            _ENGINES[folder] = engine
        return job.part(_ENGINES[folder], rows)


def drop_finished_batches() -> None:
    for folder in [*_ENGINES]:
        if not folder.exists():
            _ENGINES.pop(folder, None)


@contextmanager
def _one_thread(is_alone: bool) -> Iterator[None]:
    """BLAS rounds by its number of threads, so it has one even in a process that works alone."""
    libraries = _libraries("lightgbm" in sys.modules, "scipy.linalg" in sys.modules)
    # LightGBM is told how many threads to use, which overrides OpenMP's usual limit.
    openmp = [] if is_alone else libraries.select(user_api="openmp").lib_controllers
    before = [
        (each.dynlib, each.dynlib.omp_get_max_active_levels())
        for each in openmp
        if hasattr(each.dynlib, "omp_get_max_active_levels")
    ]
    try:
        for library, _ in before:
            library.omp_set_max_active_levels(0)
        with libraries.limit(limits=1, user_api="blas"):
            yield
    finally:
        for library, levels in before:
            library.omp_set_max_active_levels(levels)


@cache
def _libraries(*_imported: bool) -> ThreadpoolController:
    """They are looked for again only after an import that brings one."""
    return ThreadpoolController()
