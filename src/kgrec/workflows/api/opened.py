"""A project's folder, and the engines kept warm on its current snapshot."""

from collections.abc import Iterable
from copy import copy
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self, cast, get_args

import numpy as np

from kgrec.arrays import Mask
from kgrec.config import read_config
from kgrec.errors import KgrecError, suggest
from kgrec.kg.folder import ProjectFolder, State
from kgrec.kg.ingest.side_tables import item_ids, read_whole_table
from kgrec.kg.snapshot import Snapshot
from kgrec.kg.tables.reader import TableSource
from kgrec.kg.tables.settings import SettingsByKind
from kgrec.match.matcher import MatchMode
from kgrec.progress import SILENT, ProgressBars
from kgrec.recsys.models import check_model_name
from kgrec.workflows.answering.engine import Engine, Options
from kgrec.workflows.answering.people import Request
from kgrec.workflows.api.arguments import Asking, Id, as_texts
from kgrec.workflows.learnt.artefacts import Artefacts
from kgrec.workflows.learnt.stored_artefacts import StoredArtefacts


class _Version(NamedTuple):
    """All that an answer depends on."""

    state: State
    settings: bytes
    learnt: list[Path]


class OpenedProject:
    def __init__(
        self, path: str | PathLike[str] = "kgrec-project", *, progress: bool = True
    ) -> None:
        """Names the folder, which need not exist yet. `progress=False` hides the progress bars."""
        self.path = Path(path).expanduser()
        self._folder = ProjectFolder(self.path)
        self._progress = ProgressBars() if progress else SILENT
        self._opened: tuple[_Version, Artefacts, dict[tuple[str, str], Engine]] | None = None
        self._is_pinned = False

    def version(self) -> object:
        """A value that changes whenever the folder's snapshot, settings or models do."""
        return self._version("models", "texts")

    def pinned(self) -> Self:
        """The project as it is now. Later updates don't reach it, and it trains no model.

        A question that needs one is refused, with the command that trains it. Nothing is written.
        """
        pinned = type(self)(self.path.resolve(), progress=False)
        pinned._load(pinned._version(), StoredArtefacts)
        pinned._is_pinned = True
        return pinned

    def _on(self, artefacts: Artefacts) -> Self:
        """The project as last opened, pinned, and answering from `artefacts`."""
        assert self._opened
        pinned = copy(self)
        pinned._opened, pinned._is_pinned = (self._opened[0], artefacts, {}), True
        return pinned

    def _version(self, *kinds: str) -> _Version:
        state, settings = self._folder.require_state(), self._folder.settings_file
        learnt = sorted(entry for kind in kinds for entry in self._folder.entry(kind, "").glob("*"))
        return _Version(state, settings.read_bytes() if settings.is_file() else b"", learnt)

    def _load(self, version: _Version, kind: type[Artefacts]) -> None:
        snapshot = Snapshot(self._folder.entry("snapshots", version.state.snapshot))
        config = read_config(self._folder.settings_file)
        self._opened = version, kind(self._folder, snapshot, config, self._progress), {}

    def _open(self) -> tuple[Artefacts, dict[tuple[str, str], Engine]]:
        """The current snapshot and settings, read again only when they or the models change."""
        if not self._is_pinned:
            version = self._version("models")
            if self._opened is None or self._opened[0] != version:
                self._load(version, Artefacts)
        assert self._opened
        return self._opened[1:]

    @property
    def _state(self) -> State:
        """As of the last `_open`."""
        assert self._opened
        return self._opened[0].state

    @property
    def _model_in_use(self) -> str:
        return self._state.model

    def _question(self, asking: Asking) -> tuple[Engine, Request, Options]:
        for name in asking.keys() - Asking.__annotations__.keys():
            raise KgrecError(
                f"There is no option {name!r}. {suggest(name, Asking.__annotations__)}"
            )
        given: dict[str, Any] = {name: value for name, value in asking.items() if value is not None}
        request = Request(*(as_texts(given.pop(name, ())) for name in ("wish", "require", "liked")))
        artefacts, engines = self._open()
        match, model = given.pop("match", "ontology"), given.pop("model", "") or self._model_in_use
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


def _among(
    engine: Engine, candidates: "TableSource | Iterable[Id] | None", settings: SettingsByKind
) -> Mask | None:
    if candidates is None:
        return None
    items = engine.snapshot.catalogue.items
    among = np.zeros(len(items), bool)
    if not (isinstance(candidates, str | PathLike) or hasattr(candidates, "columns")):
        among[[items.position(id_) for id_ in as_texts(candidates)]] = True
        return among
    table = read_whole_table(cast("TableSource", candidates), "candidates", settings)
    for id_, line in zip(item_ids(table), table.lines, strict=True):
        try:
            among[items.position(id_)] = True
        except KgrecError as error:
            raise KgrecError(f"{table.name}, line {line}: {error}") from None
    return among
