"""Giving each explanation its tone: built in, the project's own, chosen, or a model's."""

from functools import cached_property
from pathlib import Path

from kgrec.errors import KgrecError, suggest
from kgrec.explain.explanation import Explanation
from kgrec.templates.auto_tone import AutoTone, guess_domain
from kgrec.templates.results import ShownExplanation
from kgrec.templates.rewrite_guard import vocabulary
from kgrec.templates.rewriting import Rewriter, rewrites
from kgrec.templates.tone import BUILT_IN, Tone, built_in_tone
from kgrec.workflows.learnt.artefacts import Artefacts


class Toning:
    def __init__(self, artefacts: Artefacts) -> None:
        self._snapshot = artefacts.snapshot
        self._config = artefacts.config
        self._project = artefacts.folder.path
        self._own_files: dict[str, Path] = {}

    def names(self) -> list[str]:
        """The folder is read each time, so that a new file counts."""
        self._own_files = {path.stem: path for path in (self._project / "tones").glob("*.j2")}
        return [*dict.fromkeys((*BUILT_IN, "auto", *sorted(self._own_files)))]

    def prepare(self, name: str) -> None:
        """Once for each question, so that a mistake is found early."""
        if name not in (known := self.names()):
            raise KgrecError(f"There is no tone {name!r}. {suggest(str(name), known)}")
        if name in self._own_files:
            self._tone(name)

    def shown(
        self,
        found: Explanation,
        title: str,
        place: int,
        user_id: str | None,
        name: str,
        rewriter: Rewriter | None,
    ) -> ShownExplanation:
        name = self._auto.for_user(user_id) if name == "auto" else name
        if rewriter is None and name != "neutral":
            rewriter = self._model
        return ShownExplanation(
            **vars(found),
            title=title,
            tone=self._tone(name),
            place=place,
            rewrites=rewrites(found, name, rewriter, self._values) if rewriter else (),
        )

    def _tone(self, name: str) -> Tone:
        if not (file := self._own_files.get(name)):
            return built_in_tone(name)
        from kgrec.templates.own_tones import own_tone

        return own_tone(file)

    @cached_property
    def _auto(self) -> AutoTone:
        guess = guess_domain(self._snapshot.catalogue, self._config.ontology)
        return AutoTone(self._config.tones.domain or guess, self._snapshot.traits)

    @cached_property
    def _model(self) -> Rewriter | None:
        if not (name := self._config.tones.model):
            return None
        from kgrec.templates.language_model import LanguageModel

        folder = self._project / Path(name).expanduser()
        return LanguageModel(str(folder.resolve()) if folder.is_dir() else name)

    @cached_property
    def _values(self) -> frozenset[str]:
        catalogue = self._snapshot.catalogue
        values = (value for category in catalogue.categories for value in category.values)
        return vocabulary((*values, *(each.label for each in catalogue.classes)))
