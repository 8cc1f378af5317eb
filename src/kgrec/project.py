"""The one entry point that the command line and notebooks call."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast, get_args

import numpy as np

from kgrec.arrays import Mask
from kgrec.config import read_config
from kgrec.errors import KgrecError, suggest
from kgrec.kg.folder import ProjectFolder
from kgrec.kg.ingest.lists import item_ids, read_lists, read_whole_table
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.tables.reader import TableSource
from kgrec.kg.tables.settings import SettingsByKind
from kgrec.match.matcher import MatchMode
from kgrec.progress import SILENT, ProgressBars
from kgrec.recsys.by_function import ScoringFunction
from kgrec.templates.results import Recommendations
from kgrec.templates.rewriting import Rewriter
from kgrec.templates.train_report import TrainReport
from kgrec.workflows.artefacts import Artefacts, check_model_name
from kgrec.workflows.engine import Engine, Options
from kgrec.workflows.eper_api import EperApi
from kgrec.workflows.graph_api import GraphApi
from kgrec.workflows.people import Request

if TYPE_CHECKING:
    from kgrec.evaluation.explanations.report import ExplanationEvaluation
    from kgrec.evaluation.report import Evaluation
    from kgrec.evaluation.splits import SplitKind
    from kgrec.kg.rdf.reader import RdfSource
    from kgrec.templates.build_report import BuildReport
    from kgrec.templates.findings import CheckReport, ShownProof
    from kgrec.templates.update_report import UpdateReport
    from kgrec.workflows.text_engine import TextEngine

File = str | PathLike[str]
Id = str | int
"""Ids are text. A number stands for its digits."""
Expressions = str | Iterable[str]


class Asking(TypedDict, total=False):
    """The options of every question. All may be left out."""

    wish: Expressions
    """Soft: expressions such as `seats>=7` or `eco-friendly`."""
    require: Expressions
    """Hard limits, written like wishes."""
    liked: Id | Iterable[Id]
    n: int
    """The length of the list, 10 by default."""
    candidates: "TableSource | Iterable[Id] | None"
    match: MatchMode
    model: str | None
    explain: bool
    explainer: str
    """`template`, or `eper` for a sentence generated from reviews."""
    style: str
    tone: str
    rewrite: Rewriter | None
    """A language model, as a function from a neutral text and the tone's name to a text."""
    counterfactuals: bool
    paths: bool


class Project(GraphApi, EperApi):
    """A folder that holds a catalogue's graph, its settings and its models.

    >>> project = Project("cars")
    >>> project.build_kg(items="listings.csv", interactions="log.csv")
    >>> print(project.recommend(user="u7", require="price<=20000"))

    Every method raises `KgrecError` for a mistake that the caller can mend.
    """

    def __init__(
        self, path: str | PathLike[str] = "kgrec-project", *, progress: bool = True
    ) -> None:
        self.path = Path(path).expanduser()
        self._folder = ProjectFolder(self.path)
        self._progress = ProgressBars() if progress else SILENT
        self._opened: tuple[object, Artefacts, dict[tuple[str, str], Engine]] | None = None

    def build_kg(
        self,
        *,
        items: "TableSource | None" = None,
        interactions: "TableSource | None" = None,
        wishes: "TableSource | None" = None,
        facts: "TableSource | None" = None,
        users: "TableSource | None" = None,
        reviews: "TableSource | None" = None,
        documents: "TableSource | None" = None,
        rdf: "RdfSource | Sequence[RdfSource]" = (),
        ontology: "RdfSource | Sequence[RdfSource]" = (),
        rules: "File | Sequence[File]" = (),
        endpoint: str | None = None,
    ) -> "BuildReport":
        """Build the graph from files, frames, rdflib graphs or a SPARQL endpoint.

        `rules` are files that each hold a SPARQL CONSTRUCT query. Given no data, it reads the
        last build's again.
        """
        from kgrec.workflows.inputs import Inputs
        from kgrec.workflows.updating import build_project

        given = _given(
            items=items,
            interactions=interactions,
            wishes=wishes,
            facts=facts,
            users=users,
            reviews=reviews,
            documents=documents,
        )
        inputs = Inputs(given, _as_tuple(rdf), _as_tuple(ontology), _as_tuple(rules), endpoint)
        report = build_project(self._folder, inputs, self._progress)
        self._index_documents()
        return report

    def update(
        self,
        *,
        items: "TableSource | None" = None,
        facts: "TableSource | None" = None,
        interactions: "TableSource | None" = None,
        wishes: "TableSource | None" = None,
        documents: "TableSource | None" = None,
        rdf: "RdfSource | Sequence[RdfSource]" = (),
        yes: bool = False,
    ) -> "UpdateReport":
        """Take in today's data without retraining.

        Items, facts, documents and RDF replace the current ones, interactions are added, and wishes
        replace those of the users named. Removing most of the catalogue needs `yes`.
        """
        from kgrec.workflows.inputs import Inputs
        from kgrec.workflows.updating import update_project

        tables = _given(
            items=items, facts=facts, interactions=interactions, wishes=wishes, documents=documents
        )
        report = update_project(self._folder, Inputs(tables, _as_tuple(rdf)), yes, self._progress)
        self._index_documents()
        return report

    def _index_documents(self) -> None:
        """Now, so that the first question doesn't have to wait for it."""
        artefacts, _ = self._open()
        if artefacts.snapshot.documents_digest:
            _ = artefacts.text_index

    def train(self, model: str = "default") -> TrainReport:
        """Train a model, unless the same one is stored, and use it from now on."""
        check_model_name(model)
        artefacts, _ = self._open()
        if not artefacts.snapshot.interactions.positive.any():
            return TrainReport("match", {}, ("There are no positive interactions to learn from.",))
        scorer = artefacts.model(model, fresh=True)
        with self._folder.writing():
            self._folder.switch_to(replace(self._folder.require_state(), model=model))
        return TrainReport(model, scorer.importance(), scorer.notes)

    @property
    def users(self) -> list[str]:
        return list(self._open()[0].snapshot.users)

    def recommend(
        self, user: Id | None = None, *, text: str | None = None, **asking: Unpack[Asking]
    ) -> Recommendations:
        """The best `n` items for a user, for wishes and liked items alone, or for both.

        Or for a `text`, such as a paper's abstract, by the items' documents.
        """
        if text is not None:
            from kgrec.workflows.text_engine import titled

            if user is not None:
                raise KgrecError("A list is for a user or for a text. Drop --user or --text.")
            query = None, titled(text)
            return next(self._text_engine(asking).recommend([query]))
        engine, request, options = self._question(asking)
        return next(engine.recommend([engine.person(_id(user), request)], options))

    def recommend_all(self, **asking: Unpack[Asking]) -> Iterator[Recommendations]:
        """What `recommend` gives each user, made in batches as it is read."""
        engine, request, options = self._question(asking)
        if not len(users := engine.snapshot.users):
            raise KgrecError("The project has no users. Build it with --interactions or --wishes.")
        return engine.recommend((engine.person(user, request) for user in users), options)

    def recommend_queries(
        self, queries: TableSource, **asking: Unpack[Asking]
    ) -> Iterator[Recommendations]:
        """A list for each row of id, and any of title, abstract, keywords and text."""
        from kgrec.kg.ingest.documents import read_queries

        rows = read_queries(queries, self._open()[0].config.tables).iter_rows()
        texts = ((id_, (title, body)) for id_, title, body in rows)
        return self._text_engine(asking).recommend(texts)

    def explain(
        self,
        item: Id | Iterable[Id],
        user: Id | None = None,
        *,
        scorer: ScoringFunction | None = None,
        **asking: Unpack[Asking],
    ) -> Recommendations:
        """How any item, or several, fits a user or some wishes, with `recommend`'s score.

        With `scorer`, the scores, drivers and counterfactuals are that function's.
        """
        engine, request, options = self._question(asking)
        person, ids = engine.person(_id(user), request), _several(item)
        items = np.array([*map(engine.snapshot.catalogue.items.position, ids)], int)
        if scorer:
            return engine.explain_theirs(person, ids, options, scorer)
        return engine.explain(person, items, options)

    def explain_lists(
        self,
        lists: TableSource,
        user: Id | None = None,
        *,
        scorer: ScoringFunction | None = None,
        **asking: Unpack[Asking],
    ) -> Iterator[Recommendations]:
        """Another recommender's lists (user_id, item_id, rank), each in its own order.

        `user` picks one list, or says whose it is where the table names no user.
        """
        engine, request, options = self._question(asking)
        name, rows = read_lists(lists, self._open()[0].config.tables)
        if scorer is None and options.counterfactuals:
            raise KgrecError(
                "Counterfactuals need the other model's scores. Give `scorer` in Python."
            )
        by_user = rows.with_columns(rows["user"].fill_null(_id(user) or "")).group_by(
            "user", maintain_order=True
        )
        chosen = [
            (id_ or None, part) for (id_,), part in by_user if user is None or id_ == _id(user)
        ]
        if not chosen:
            raise KgrecError(
                f"{name} has no list for user {user!r}. Leave the user out to explain all."
            )
        users = engine.snapshot.users

        def explained(id_: str | None, ids: list[str]) -> Recommendations:
            is_known = id_ is None or users.find(id_) is not None
            person = engine.person(id_ if is_known else None, request)
            own = options if "n" in asking else replace(options, n=len(ids))
            result = engine.explain_theirs(person, ids, own, scorer)
            stranger = f"The project has no user {id_}, so no history or stored wish could be used."
            return (
                result
                if is_known
                else replace(result, user_id=id_, notes=(*result.notes, stranger))
            )

        return (
            explained(id_, part.sort("order", "line")["item"].to_list()) for id_, part in chosen
        )

    def why_not(
        self, item: Id, user: Id | None = None, **asking: Unpack[Asking]
    ) -> Recommendations:
        """Why `recommend` leaves an item out, and the nearest one that it could list."""
        engine, request, options = self._question(asking)
        position = engine.snapshot.catalogue.items.position(str(item).strip())
        return engine.why_not(engine.person(_id(user), request), position, options)

    def evaluate(
        self,
        model: str | Iterable[str] = (),
        *,
        lists: "TableSource | Sequence[TableSource]" = (),
        split: "SplitKind | None" = None,
        test_share: float = 0.2,
        test: "TableSource | None" = None,
        k: int | Sequence[int] = 10,
        seed: int = 0,
        save_split: File | None = None,
    ) -> "Evaluation":
        """Measure models, and other systems' lists, on held-out rows of the log or on `test`."""
        from kgrec.evaluation.splits import split_log
        from kgrec.workflows.evaluating import Trial, trial_on_file

        artefacts, _ = self._open()
        snapshot = artefacts.snapshot
        if test is None:
            parts = split_log(snapshot.interactions, split, test_share, seed)
            trial = Trial(artefacts, parts, list(snapshot.users))
        elif split:
            raise KgrecError("A test file takes the place of a split. Give only one of them.")
        else:
            trial = trial_on_file(artefacts, test)
        if save_split:
            trial.save(Path(save_split))
        names = _several(model) or [self._folder.require_state().model, "most-popular"]
        return trial.evaluate(names, _as_tuple(lists), _as_tuple(k), seed)

    def evaluate_explanations(
        self,
        style: str = "default",
        *,
        tone: str = "neutral",
        users: int = 50,
        k: int = 10,
        model: str | None = None,
        seed: int = 0,
    ) -> "ExplanationEvaluation":
        """Measure the explanations of the top `k`, for a seeded sample of `users` users."""
        from kgrec.workflows.evaluating_explanations import evaluate_explanations

        engine, _, options = self._question({"style": style, "tone": tone, "n": k, "model": model})
        return evaluate_explanations(engine, options, users, seed, self._progress)

    def prove(self, subject: Id, predicate: str, object_: Id) -> "ShownProof":
        """Why a fact holds, as in `prove(412, "a", "eco-friendly")`."""
        from kgrec.workflows.inspection import prove

        return prove(self._open()[0].snapshot, str(subject), predicate, str(object_))

    def check(self) -> "CheckReport":
        """Contradictions with their facts, skipped axioms, and HermiT's verdict if it can run."""
        from kgrec.workflows.inspection import check

        return check(self._open()[0].snapshot)

    def _open(self) -> tuple[Artefacts, dict[tuple[str, str], Engine]]:
        """The current snapshot and settings, read again only when they or the models change."""
        settings = self._folder.settings_file
        name = self._folder.require_state().snapshot
        models = sorted(self._folder.entry("models", "").glob("*"))
        version = name, settings.read_bytes() if settings.is_file() else b"", models
        if self._opened is None or self._opened[0] != version:
            snapshot = Snapshot(self._folder.entry("snapshots", name))
            artefacts = Artefacts(self._folder, snapshot, read_config(settings), self._progress)
            self._opened = version, artefacts, {}
        return self._opened[1:]

    def _text_engine(self, asking: Asking) -> "TextEngine":
        from kgrec.workflows.text_engine import TextEngine, text_model

        model = text_model(asking)
        return TextEngine(*self._question(asking | {"model": None}), model)

    def _question(self, asking: Asking) -> tuple[Engine, Request, Options]:
        for name in asking.keys() - Asking.__annotations__.keys():
            raise KgrecError(
                f"There is no option {name!r}. {suggest(name, Asking.__annotations__)}"
            )
        given: dict[str, Any] = {name: value for name, value in asking.items() if value is not None}
        request = Request(*(_several(given.pop(name, ())) for name in ("wish", "require", "liked")))
        artefacts, engines = self._open()
        match, model = (
            given.pop("match", "ontology"),
            given.pop("model", None) or self._folder.require_state().model,
        )
        if match not in get_args(MatchMode):
            raise KgrecError(f"There is no match {match!r}. {suggest(match, get_args(MatchMode))}")
        check_model_name(model)
        if (match, model) not in engines:
            engines[match, model] = Engine(artefacts, match, partial(artefacts.model, model))
        among = _among(
            engines[match, model], given.pop("candidates", None), artefacts.config.tables
        )
        options = Options(among=among, **given)
        engines[match, model].toning.prepare(options.tone)
        return engines[match, model], request, options


def _given(**tables: "TableSource | None") -> dict[str, TableSource]:
    return {kind: table for kind, table in tables.items() if table is not None}


def _as_tuple(sources: Any) -> tuple[Any, ...]:
    return tuple(sources) if isinstance(sources, list | tuple) else (sources,)


def _id(id_: Id | None) -> str | None:
    return None if id_ is None else str(id_).strip()


def _several(values: Id | Iterable[Id] | None) -> list[str]:
    if values is None:
        return []
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    return [str(value).strip() for value in ([values] if is_one else values)]  # type: ignore[union-attr]


def _among(
    engine: Engine, candidates: "TableSource | Iterable[Id] | None", settings: SettingsByKind
) -> Mask | None:
    if candidates is None:
        return None
    items = engine.snapshot.catalogue.items
    among = np.zeros(len(items), bool)
    if not (isinstance(candidates, str | PathLike) or hasattr(candidates, "columns")):
        among[[items.position(id_) for id_ in _several(candidates)]] = True
        return among
    table = read_whole_table(cast("TableSource", candidates), "candidates", settings)
    for id_, line in zip(item_ids(table), table.lines, strict=True):
        try:
            among[items.position(id_)] = True
        except KgrecError as error:
            raise KgrecError(f"{table.name}, line {line}: {error}") from None
    return among
