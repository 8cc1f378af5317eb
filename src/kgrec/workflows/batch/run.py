"""Running a batch: its parts, its key, and who makes what."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from kgrec.progress import SILENT, Advance
from kgrec.templates.written import Written
from kgrec.workflows.answering.questions import ForTexts, ForUsers, Questions
from kgrec.workflows.batch.memory import worker_bytes
from kgrec.workflows.batch.ordering import Executor, in_order
from kgrec.workflows.batch.output import Output, Sink
from kgrec.workflows.batch.parts import Job, Part, make_part
from kgrec.workflows.batch.processes import Processes, room_for_processes

if TYPE_CHECKING:
    from kgrec.workflows.distributed.cluster import Cluster

# A part should take a fraction of a second: long enough to be worth sending, and little to lose.
_PLAIN_ITEMS, _EXPLAINED_ITEMS, _SLOW_ITEMS = 1280, 640, 20
_MOST_LISTS = 128
# A worker needs about as long to start as this process needs for so many parts.
_PARTS_PER_WORKER = 4
_HASHED_ROWS = 10_000


def run_batch(
    questions: Questions,
    job: Job,
    output: Output,
    sink: Sink,
    workers: int | None,
    cluster: "Cluster | None",
) -> Written:
    engine, rows, size = questions.engine, questions.rows, _part_size(job)
    artefacts = engine.artefacts
    if _needs_model(questions, job.model):
        artefacts.model(job.model)
    sink.resume(_key(questions, job, output), output.charts)
    resumed = sink.tally.lists
    starts = range(resumed, len(rows), size)
    asker = "text" if isinstance(job.answer, ForTexts) else "user"
    stage = f"Resuming after {resumed:,} of {len(rows):,} {asker}s" if resumed else "Making lists"
    shows_bar = resumed or (len(starts) > 1 and (output.file or not sys.stdout.isatty()))
    with ExitStack() as stack:
        executor: Executor
        if cluster:
            executor = cluster
        else:
            count = _helper_count(job, workers, len(starts), worker_bytes(artefacts))
            warm_up = partial(make_part, job, rows.head(1).rows())
            executor = stack.enter_context(closing(Processes(count, warm_up)))
        here = partial(job.part, engine, is_alone=workers != 1 and not executor.size())
        tasks = (rows.slice(start, size).rows() for start in starts)
        parts = in_order(executor, partial(make_part, job), here, tasks)
        progress = artefacts.progress if shows_bar else SILENT
        advance = stack.enter_context(progress.stage(stage, len(rows)))
        advance(resumed)
        output.fill(sink, _counted(parts, advance))
    tally = sink.tally
    return Written(output.file, tally.lists, resumed, tally.charts, tally.notes, asker)


def _counted(parts: Iterator[Part], advance: Advance) -> Iterator[Part]:
    for part in parts:
        yield part
        advance(part.lists)


def _needs_model(questions: Questions, model: str) -> bool:
    """What else is missing is found by the first part that needs it, and made by this process."""
    artefacts = questions.engine.artefacts
    return (
        isinstance(questions.answer, ForUsers)
        and not artefacts.trained_on(model)
        and bool(artefacts.snapshot.interactions.positive.any())
    )


def _part_size(job: Job) -> int:
    """It depends on the question alone, so a run may be resumed with other workers."""
    options = job.options
    is_slow = job.chart_format or options.counterfactuals or _runs_a_transformer(job)
    items = _SLOW_ITEMS if is_slow else _EXPLAINED_ITEMS if options.explain else _PLAIN_ITEMS
    return max(min(items // options.n, _MOST_LISTS), 1)


def _helper_count(job: Job, workers: int | None, parts: int, bytes_each: int) -> int:
    """This process is one of the workers."""
    if workers:
        return max(min(workers, parts) - 1, 0)
    if _runs_a_transformer(job):
        return 0
    return min(room_for_processes(bytes_each) - 1, parts // _PARTS_PER_WORKER)


def _runs_a_transformer(job: Job) -> bool:
    """PyTorch uses every core by itself, and each worker would load its own copy."""
    options = job.options
    rewrites = options.rewrite or (job.project.config.tones.model and options.tone != "neutral")
    return options.explain and bool(options.explainer == "eper" or rewrites)


def _key(questions: Questions, job: Job, output: Output) -> str | None:
    """A digest of all that the lists depend on. A caller's function has none."""
    if job.options.rewrite:
        return None
    artefacts, among = questions.engine.artefacts, job.options.among
    vectors = artefacts.config.match.vectors
    facts = (
        version("kgrec"),
        job.project.snapshot,
        artefacts.folder.require_state().eper,
        [artefacts.model_name(name) for name in (job.model, "biased-mf")],
        artefacts.config.model_dump_json(),
        vectors and vectors.is_file() and (vectors.stat().st_size, vectors.stat().st_mtime_ns),
        [(tone.name, tone.read_bytes()) for tone in sorted(job.project.folder.glob("tones/*"))],
        (job.match, job.request, replace(job.options, among=None), job.answer),
        None if among is None else hashlib.sha256(among.tobytes()).hexdigest(),
        (job.format, job.chart_format, _part_size(job)),
        # Its last fact is the time.
        output.cover().facts[:-1] if job.format == "html" else None,
    )
    digest = hashlib.sha256(repr(facts).encode())
    for rows in questions.rows.iter_slices(_HASHED_ROWS):
        digest.update(rows.write_ndjson().encode())
    return digest.hexdigest()
