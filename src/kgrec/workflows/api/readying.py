"""The methods of `Project` that do the slow work before a first question."""

from contextlib import suppress
from typing import Self

from kgrec.errors import KgrecError
from kgrec.workflows.api.asking import AskingApi
from kgrec.workflows.api.browsing import BrowsingApi
from kgrec.workflows.learnt.stand_ins import StandInArtefacts
from kgrec.workflows.learnt.stored_artefacts import lacks_rating_factors


class ReadyingApi(AskingApi, BrowsingApi):
    @property
    def needs_training(self) -> bool:
        """Whether there is a log to learn from, and the model in use isn't trained on it."""
        artefacts = self._open()[0]
        has_history = artefacts.snapshot.interactions.positive.any()
        return bool(has_history and not artefacts.trained_on(self._model_in_use))

    def for_serving(self) -> Self:
        """`pinned`, but popularity stands in for an untrained model in use, with a note.

        Rating factors that the folder lacks are learnt in memory, when a style first needs them.
        """
        served = self.pinned()
        stored = served._open()[0]
        return served._on(StandInArtefacts(**vars(stored), model_in_use=served._model_in_use))

    def prepare(self) -> None:
        """Learn what the usual questions need and the folder lacks, so that none has to."""
        artefacts = self._open()[0]
        if artefacts.snapshot.documents_digest:
            _ = artefacts.text_index
        has_history = artefacts.snapshot.interactions.positive.any()
        # In a folder that can't be written, only a few styles are lost.
        with suppress(KgrecError):
            if not artefacts.config.match.vectors:
                artefacts.word_vectors()
            if has_history and lacks_rating_factors(artefacts):
                artefacts.rating_factors()
        if self.needs_training:
            artefacts.model(self._model_in_use)

    def warm(self) -> None:
        """Ask one question of each usual kind, so that the next finds everything loaded."""
        artefacts = self._open()[0]
        snapshot = artefacts.snapshot
        log, classes = snapshot.interactions, snapshot.catalogue.classes
        self.recommend(wish=[each.name for each in classes[:1]]).to_dict()
        if len(active := log.users[log.positive]):
            self.recommend(snapshot.users[int(active[0])]).to_dict()
        if snapshot.documents_digest:
            self.recommend(text=str(snapshot.documents["label"][0] or "")).to_dict()
        # A missing file of vectors stops only the questions that need it.
        with suppress(KgrecError):
            artefacts.word_vectors()
        self.find_users()
        self.find_items()
