"""All that a question about a text reads, and its files."""

import json
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from kgrec.arrays import Floats, Mask, Positions
from kgrec.errors import KgrecError
from kgrec.recsys.text.features import Features, Kind
from kgrec.recsys.text.linear import LinearModel
from kgrec.recsys.text.subprofiles import Subprofiles
from kgrec.recsys.text.weighting import with_values

FORMAT = 1
_SPARSE_PARTS = "data", "indices", "indptr"


@dataclass(frozen=True, eq=False)
class TextIndex:
    """An owner is an item that has documents. Owners are numbered among themselves."""

    items: Positions
    """Each owner's position in the catalogue."""
    features: Features
    spellings: Positions
    shares: Floats
    """Of each term and phrase in the collection. 0 for one that would describe no topic well."""
    document_owners: Positions
    document_topics: Positions
    document_weights: csr_array
    """Terms x documents, by Jelinek-Mercer."""
    subprofiles: Subprofiles
    linear: LinearModel

    @property
    def term_count(self) -> int:
        return self.features.end(Kind.TERM)

    @cached_property
    def _owners_by_term(self) -> csr_array:
        weights = self.linear.weights[: self.term_count]
        return with_values(weights, np.ones(weights.nnz, np.float32))

    def shares_a_term(self, queries: csr_array) -> Mask:
        """Queries x owners."""
        shared: Mask = (queries[:, : self.term_count] @ self._owners_by_term).toarray() > 0
        return shared

    def name(self, column: int, lemma: int) -> str:
        """What to show a term or a phrase as. `lemma` is its first."""
        lexicon = self.features.lexicon
        if column < self.term_count:
            return lexicon.words[int(lexicon.shown[lemma])]
        first, second = self.spellings[column - self.term_count]
        return f"{lexicon.words[first]} {lexicon.words[second]}"

    def save(self, folder: Path) -> None:
        _save(self, folder / "index")

    @classmethod
    def load(cls, folder: Path) -> "TextIndex":
        try:
            index: TextIndex = _load(cls, folder / "index")
        except (OSError, EOFError, ValueError) as error:
            raise KgrecError(
                f"The text index {folder} can't be read ({error}). Delete that folder, and it "
                "will be made again."
            ) from None
        return index


def _save(value: Any, stem: Path) -> None:
    if is_dataclass(value):
        for field in fields(value):
            _save(getattr(value, field.name), Path(f"{stem}.{field.name}"))
    elif isinstance(value, csr_array):
        for name in (*_SPARSE_PARTS, "shape"):
            _save(np.asarray(getattr(value, name)), Path(f"{stem}.{name}"))
    elif isinstance(value, list | bool):
        Path(f"{stem}.json").write_text(json.dumps(value))
    else:
        np.save(f"{stem}.npy", value, allow_pickle=False)


def _load(type_: Any, stem: Path) -> Any:
    """Arrays are mapped, so a question reads only the rows of its own words."""
    if is_dataclass(type_) and isinstance(type_, type):
        return type_(*(_load(field.type, Path(f"{stem}.{field.name}")) for field in fields(type_)))
    if type_ is csr_array:
        *parts, shape = (_load(None, Path(f"{stem}.{name}")) for name in (*_SPARSE_PARTS, "shape"))
        return csr_array(tuple(parts), tuple(shape))
    if type_ in (list[str], bool):
        return json.loads(Path(f"{stem}.json").read_bytes())
    return np.asarray(np.load(f"{stem}.npy", mmap_mode="r", allow_pickle=False))
