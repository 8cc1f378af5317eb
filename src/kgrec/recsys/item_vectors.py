"""A trained model's node2vec vectors of items, for use in other programs."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import numpy as np

from kgrec.arrays import Floats, Positions
from kgrec.errors import KgrecError, suggest
from kgrec.kg.vocabulary import Vocabulary
from kgrec.recsys.feature_scorer import FeatureScorer
from kgrec.recsys.features.content import Content
from kgrec.recsys.features.family import Family
from kgrec.recsys.features.learned import Learned
from kgrec.recsys.features.relatedness import Relatedness
from kgrec.recsys.scorer import Scorer

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def keyed_vectors(scorer: Scorer, items: Vocabulary, relation: str) -> "KeyedVectors":
    """By item id. An item with no link in the relation has no vector."""
    from gensim.models import KeyedVectors

    families = scorer.feature_set.families if isinstance(scorer, FeatureScorer) else ()
    found = {name: (rows, vectors) for name, rows, vectors in _relations(families)}
    if not found:
        raise KgrecError(f"The model {scorer.name} has no embeddings. Run `kgrec train` first.")
    if relation not in found:
        raise KgrecError(f"The model has no relation {relation!r}. {suggest(relation, found)}")
    rows, vectors = found[relation]
    ids = list(items)
    keyed = KeyedVectors(vectors.shape[1])
    keyed.add_vectors([ids[row] for row in rows], vectors)
    return keyed


def _relations(families: Iterable[Family]) -> Iterator[tuple[str, Positions, Floats]]:
    for family in families:
        if isinstance(family, Learned):
            for name, slots, vectors in _relations(family.families):
                yield name, family.items[slots], vectors
        elif isinstance(family, Relatedness):
            linked = np.flatnonzero(family.degrees)
            yield family.relation.removeprefix("feedback and "), linked, family.inputs[linked]
        elif isinstance(family, Content):
            for name, vectors in family.item_vectors().items():
                linked = np.flatnonzero(vectors.any(axis=1))
                yield name, linked, vectors[linked]


def write_word2vec(vectors: "KeyedVectors", file: Path, binary: bool) -> None:
    """The format ends a key at white space, so that and `%` are percent-encoded."""
    encoded = type(vectors)(vectors.vector_size)
    keys = [re.sub(r"[\s%]", lambda found: quote(found[0]), key) for key in vectors.index_to_key]
    encoded.add_vectors(keys, vectors.vectors)
    # gensim writes keys in order of frequency, and warns when it has none.
    encoded.expandos["count"] = np.ones(len(keys), int)
    encoded.save_word2vec_format(str(file.absolute()), binary=binary)
