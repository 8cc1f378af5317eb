"""Items as rows of numbers for a regression: their values, their titles and how much is known."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array, hstack

from kgrec.arrays import Floats, Positions
from kgrec.kg.catalogue import Catalogue
from kgrec.recsys.features.relations import Relation

_MAX_WORDS = 20_000
_STEM_LETTERS = 3
_RARITY_POWER = 0.7
_COUNT_STEPS = np.unique(np.rint(1.4 ** np.arange(18))) - 1


@dataclass(frozen=True, eq=False)
class Descriptions:
    """Blocks of columns that can be read off any later catalogue.

    There is one for each relation, one for the titles' words and their first letters, and one
    for how many values an item has in each relation, since well-known items have more facts.
    """

    relations: tuple[Relation, ...]
    words: tuple[str, ...]
    rarities: tuple[Floats, ...]
    """For each relation and then the words. A value of one item has 0."""

    def blocks(self, catalogue: Catalogue) -> list[csr_array]:
        links = [relation.links(catalogue) for relation in self.relations]
        weighted = map(_weighted, [*links, _word_links(catalogue, self.words)], self.rarities)
        return [*weighted, *([_count_steps(links)] if links else [])]


def describe(catalogue: Catalogue, relations: tuple[Relation, ...]) -> Descriptions:
    counts = _title_words(catalogue)["word"].value_counts().filter(pl.col("count") > 1)
    words = tuple(counts.sort("count", "word", descending=True)["word"][:_MAX_WORDS])
    links = [*(relation.links(catalogue) for relation in relations), _word_links(catalogue, words)]
    return Descriptions(relations, words, tuple(map(_rarity, links)))


def _title_words(catalogue: Catalogue) -> pl.DataFrame:
    titles = pl.Series("word", catalogue.titles, pl.String)
    found = titles.str.to_lowercase().str.extract_all(r"\w\w+").to_frame().with_row_index("item")
    words = found.explode("word").drop_nulls()
    stems = words.with_columns(pl.col("word").str.head(_STEM_LETTERS) + "-")
    return pl.concat([words, stems]).unique(maintain_order=True)


def _word_links(catalogue: Catalogue, words: tuple[str, ...]) -> csr_array:
    columns = pl.Series("word", words, pl.String).to_frame().with_row_index("column")
    found = _title_words(catalogue).join(columns, on="word")
    at = found["item"].to_numpy(), found["column"].to_numpy()
    return csr_array((np.ones(len(found), np.float32), at), shape=(len(catalogue), len(words)))


def _rarity(links: csr_array) -> Floats:
    counts: Positions = np.bincount(links.indices, minlength=links.shape[1])
    rarity = (1 + np.log(links.shape[0] / np.maximum(counts, 1))) ** _RARITY_POWER
    return np.where(counts > 1, rarity, 0).astype(np.float32)


def _weighted(links: csr_array, rarity: Floats) -> csr_array:
    """Rows are scaled only halfway to one length, so that more facts still say more."""
    scale = np.maximum(links @ rarity**2, 1e-6) ** -0.25
    return csr_array(diags_array(scale) @ links @ diags_array(rarity))


def _count_steps(links: list[csr_array]) -> csr_array:
    """A column for each of a series of counts that an item's number of values exceeds."""
    steps = [csr_array(np.diff(each.indptr)[:, None] > _COUNT_STEPS) for each in links]
    return csr_array(hstack(steps, format="csr", dtype=np.float32))
