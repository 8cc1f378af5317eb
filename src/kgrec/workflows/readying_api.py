"""The methods of `Project` that do the slow work before a first question."""

from contextlib import suppress

from kgrec.errors import KgrecError
from kgrec.workflows.asking_api import AskingApi
from kgrec.workflows.browsing_api import BrowsingApi
from kgrec.workflows.stored_artefacts import lacks_rating_factors


class ReadyingApi(AskingApi, BrowsingApi):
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
        if has_history and not artefacts.trained_on(self._model_in_use):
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
        artefacts.word_vectors()
        self.find_users()
        self.find_items()
