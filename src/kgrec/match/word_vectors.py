"""Word vectors for triple similarity: learnt from the catalogue's text, or from a file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kgrec.errors import KgrecError
from kgrec.kg.catalogue import Catalogue
from kgrec.match.triple_similarity import WordVectors
from kgrec.ontology.names import words

_MOST_ITEMS = 50_000


def train_vectors(catalogue: Catalogue, folder: Path) -> None:
    from gensim.models import Word2Vec

    sentences = [sentence for sentence in _sentences(catalogue) if sentence] or [["item"]]
    # One worker, because gensim's threads race and would make each run differ.
    model = Word2Vec(sentences, vector_size=48, sg=1, min_count=1, workers=1, seed=0)
    # Vectors from little text all point one way, and would make every pair of words alike.
    centred = model.wv.vectors - model.wv.vectors.mean(axis=0)
    np.save(folder / "vectors.npy", centred)
    (folder / "words.txt").write_text("\n".join(model.wv.index_to_key), "utf-8")


def _sentences(catalogue: Catalogue) -> Iterator[list[str]]:
    for item in range(0, len(catalogue), len(catalogue) // _MOST_ITEMS + 1):
        texts = [catalogue.titles[item], *(a.texts[item] or "" for a in catalogue.texts)]
        texts += [a.values[value] for a in catalogue.categories for value in a.of_item(item)[:5]]
        yield words(" ".join(texts))


def load_trained(folder: Path) -> WordVectors:
    vocabulary = (folder / "words.txt").read_text("utf-8").split("\n")
    return dict(zip(vocabulary, np.load(folder / "vectors.npy"), strict=True))


def load_file(path: Path) -> WordVectors:
    """A word2vec file: binary if its name has .bin, and else text."""
    from gensim.models import KeyedVectors

    try:
        # Absolute, so that gensim can't take it for an address to fetch.
        vectors: WordVectors = KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=".bin" in path.suffixes
        )
    except (OSError, ValueError, EOFError) as error:
        raise KgrecError(
            f"The word vectors in {path} can't be read ({error}). Under [match] in kgrec.toml, "
            "name a file in word2vec's text or binary format."
        ) from None
    return vectors
