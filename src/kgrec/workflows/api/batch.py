"""The method of `Project` that writes many lists."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack, cast, get_args

from kgrec.errors import KgrecError, suggest
from kgrec.kg.tables.reader import TableSource
from kgrec.templates.formats import Format
from kgrec.templates.written import Written
from kgrec.workflows.api.arguments import Asking, File, Id, as_texts, rereadable
from kgrec.workflows.api.report import ReportApi

if TYPE_CHECKING:
    from kgrec.workflows.answering.questions import Questions

_FORMAT_BY_ENDING: dict[str, Format] = {
    ".json": "json", ".jsonl": "json", ".csv": "csv", ".html": "html",
}  # fmt: skip


class BatchApi(ReportApi):
    def write_lists(
        self,
        out: File | None = None,
        *,
        users: Id | Iterable[Id] | None = None,
        queries: "TableSource | None" = None,
        lists: "TableSource | None" = None,
        format: Format | None = None,
        charts: File | None = None,
        chart_format: Literal["png", "svg"] = "png",
        workers: int | None = None,
        scheduler: str | None = None,
        **asking: Unpack[Asking],
    ) -> Written:
        """Write a list for every user, or for `users` or `queries`, or explain others' `lists`.

        It runs on every core, on so many `workers`, or on the Dask cluster at `scheduler`. If it
        is interrupted, the same call resumes it. `format` defaults to what `out` ends in.
        """
        from kgrec.workflows.batch.frozen import Frozen, frozen
        from kgrec.workflows.batch.output import Output
        from kgrec.workflows.batch.parts import Job, drop_finished_batches
        from kgrec.workflows.batch.run import run_batch
        from kgrec.workflows.distributed.cluster import connected

        file, folder = (None if path is None else Path(path).expanduser() for path in (out, charts))
        format = format or _FORMAT_BY_ENDING.get(file.suffix.lower() if file else "", "text")
        asking = cast("Asking", rereadable(asking))
        _check(format, chart_format, workers, scheduler, asking)
        chosen = None if users is None else as_texts(users)
        with ExitStack() as stack:
            cluster = stack.enter_context(connected(scheduler))
            if cluster:
                stack.callback(cluster.tell_workers, drop_finished_batches)
            source = replace(self._open()[0], workers=cluster)
            artefacts = stack.enter_context(frozen(source, self._state, bool(cluster)))
            if cluster:
                cluster.check_sees(artefacts.folder.path, self.path.resolve())
            project = self._on(replace(artefacts, workers=cluster))
            questions = project._questions(chosen, queries, lists, asking)
            asked = {**asking, "user": chosen, "queries": queries, "lists": lists}
            title = "Recommendations" if lists is None else "Explanations"
            cover = partial(project.report_cover, title, asked)
            output = Output(format, file, folder, chart_format, cover)
            job = Job(
                Frozen(artefacts.folder.path, project._state.snapshot, artefacts.config),
                asking.get("match") or "ontology",
                (asking.get("model") if queries is None else None) or project._state.model,
                questions.request,
                questions.options,
                questions.answer,
                format,
                output.drawn_as,
            )
            sink = stack.enter_context(output.opened())
            return run_batch(questions, job, output, sink, workers, cluster)

    def _questions(
        self,
        users: list[str] | None,
        queries: "TableSource | None",
        lists: "TableSource | None",
        asking: Asking,
    ) -> "Questions":
        if users == []:
            raise KgrecError("users is empty. Name some, or leave it out for all.")
        if queries is not None:
            if users or lists is not None:
                raise KgrecError("queries can't go with users or lists. Give only one of them.")
            return self._for_texts(queries, asking)
        if lists is not None:
            return self._for_their_lists(lists, users or [], None, asking)
        return self._for_users(users, asking)


def _check(
    format_: str, chart_format: str, workers: int | None, scheduler: str | None, asking: Asking
) -> None:
    for given, known in (format_, get_args(Format)), (chart_format, ("png", "svg")):
        if given not in known:
            raise KgrecError(f"There is no format {given!r}. {suggest(str(given), known)}")
    if workers is not None and not (isinstance(workers, int) and workers >= 1):
        raise KgrecError(f"Can't run {workers!r} workers. Ask for a whole number, 1 or more.")
    if workers and scheduler is not None:
        raise KgrecError("--workers is for this machine, --scheduler for Dask. Drop one of them.")
    if asking.get("rewrite") and (scheduler is not None or (workers or 1) > 1):
        raise KgrecError("A rewrite function runs only in this process. Drop workers or scheduler.")
