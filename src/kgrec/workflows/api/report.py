"""The methods of `Project` that make reports."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any

from kgrec.errors import KgrecError, suggest
from kgrec.templates.formats import formatted
from kgrec.templates.phrases import counted
from kgrec.templates.plain import shorten
from kgrec.templates.report import Cover, Report
from kgrec.workflows.api.arguments import Asking, File, Id, as_id, as_texts, as_tuple, rereadable
from kgrec.workflows.api.asking import AskingApi
from kgrec.workflows.api.evaluating import EvaluatingApi

_LIST_OPTIONS = Asking.__annotations__.keys()
_EVALUATION_OPTIONS = signature(EvaluatingApi.evaluate).parameters.keys() - {"self"}
_PREFERENCES = "wish", "require", "liked"
_HEADINGS = {
    "user": "User", "text": "Text", "queries": "Texts", "item": "About", "lists": "Other lists",
    "require": "Required", "wish": "Wished for", "liked": "Liked", "candidates": "Among",
    "n": "List length", "model": "Model", "match": "Match by", "explainer": "Explainer",
    "style": "Style", "tone": "Tone", "split": "Split", "test_share": "Test share",
    "test": "Test rows", "seed": "Seed",
}  # fmt: skip
_USUAL = {"match": "ontology", "explainer": "template", "style": "default", "tone": "neutral"}
_LONGEST_TEXT = 600


class ReportApi(AskingApi, EvaluatingApi):
    def report(
        self,
        user: Id | None = None,
        *,
        text: str | None = None,
        out: File | None = None,
        **options: Any,
    ) -> Report:
        """One HTML page, which is also saved if `out` names a file.

        With a user, a text, `wish`, `require` or `liked`, it shows the list that `recommend`
        gives for the options. Otherwise it shows what `evaluate` finds with them.
        """
        if out is not None and Path(out).is_dir():  # refused before any training, not after it
            raise KgrecError(f"{out} is a folder. Name a file for the report.")
        options = {name: value for name, value in rereadable(options).items() if value is not None}
        has_preferences = any(as_texts(options.get(name)) for name in _PREFERENCES)
        is_list = user is not None or text is not None or has_preferences
        _check(options, is_list)
        if is_list:
            report = self._list_report(as_id(user), text, options)
        else:
            result = self.evaluate(**options)
            asked = {"seed": 0} | options | {"model": list(result.importance)}
            report = Report.of(self.report_cover("Evaluation", asked), result.html_section())
        if out is not None:
            report.save(out)
        return report

    def report_cover(self, title: str, asked: Mapping[str, Any]) -> Cover:
        """What heads a page: the options that were `asked`, the data and the time."""
        facts = [
            (heading, described)
            for name, heading in _HEADINGS.items()
            if (described := self._described(name, asked.get(name))) not in ("", _USUAL.get(name))
        ]
        made = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC, by kgrec"
        return Cover(title, (*facts, ("Data", self._data()), ("Made", made)))

    def _list_report(self, user: str | None, text: str | None, options: dict[str, Any]) -> Report:
        if len(models := as_texts(options.pop("model", None))) > 1:
            raise KgrecError("A list comes from one model. Give --model once.")
        options["model"] = models[0] if models else None
        result = self.recommend(user, text=text, **options)
        if text is None and self._ranks_by_model(user, options):
            options["model"] = options["model"] or self._folder.require_state().model
        elif text is None:
            options["model"] = None
        cover = self.report_cover("Recommendations", options | {"user": user, "text": text})
        return Report.of(cover, formatted(result, "html"))

    def _ranks_by_model(self, user: str | None, options: Any) -> bool:
        engine, request, _ = self._question(options)
        has_log = engine.snapshot.interactions.positive.any()
        return bool(has_log and engine.person(user, request).history.positive.any())

    def _described(self, name: str, value: Any) -> str:
        if value is None:
            return ""
        is_one_table = hasattr(value, "columns") or isinstance(value, str | PathLike)
        if name in ("queries", "lists", "test") or (name == "candidates" and is_one_table):
            # A file's folder may tell of whoever made the report.
            tables = as_tuple(value)
            return ", ".join("a frame" if hasattr(t, "columns") else Path(t).name for t in tables)
        if name == "text":
            return shorten(value, _LONGEST_TEXT)
        if name == "candidates":
            return counted(len(set(as_texts(value))), "chosen item")
        if name in ("item", "liked"):
            catalogue = self._open()[0].snapshot.catalogue
            titled = ((catalogue.titles[catalogue.items.position(i)], i) for i in as_texts(value))
            return "; ".join(f"{title} (item {id_})" for title, id_ in titled)
        return "; ".join(as_texts(value))

    def _data(self) -> str:
        snapshot = self._open()[0].snapshot
        catalogue = snapshot.catalogue
        sizes = {
            "available item": int(catalogue.on_offer.sum()),
            "user": len(snapshot.users),
            "interaction": len(snapshot.interactions),
            "document": len(snapshot.documents) if snapshot.documents_digest else 0,
        }
        held = ", ".join(counted(size, noun) for noun, size in sizes.items() if size)
        return f"Project {self.path.resolve().name}, snapshot {snapshot.folder.name}: {held}"


def _check(options: Iterable[str], is_list: bool) -> None:
    for name in options:
        flag = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
        if name not in (known := _LIST_OPTIONS | _EVALUATION_OPTIONS):
            raise KgrecError(f"There is no option {name!r}. {suggest(name, sorted(known))}")
        if is_list and name not in _LIST_OPTIONS:
            raise KgrecError(f"{flag} is for a report on an evaluation, not on a list. Drop it.")
        if not is_list and name not in _EVALUATION_OPTIONS:
            raise KgrecError(
                f"{flag} is for a report on a list. Say whose, with --user, --text, --wish, "
                "--require or --liked."
            )
