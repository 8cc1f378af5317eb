"""Finding the feature words of English reviews, and the sentence that each review gives one.

A feature is a noun that people judge. Nouns are told by the words around them, so no parser or
trained tagger is needed.
"""

import polars as pl

from kgrec.ontology import english

_MOST_FEATURES = 400
_LEAST_REVIEWS = 3
_LEAST_NOUN_SHARE = 0.2
_MOST_ADJECTIVE_SHARE = 0.02
_FITTING_WORDS = 4, 15
_SENTENCE_END = r"[!?\n]+|\.+(?:\s|$)|\.{2,}"
_CLAUSE_END = r"[,;:()—–]|--| - "


def words_of(text: pl.Expr, pattern: str = english.WORD) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all("’", "'").str.extract_all(pattern)


def passages_of(reviews: pl.DataFrame) -> pl.DataFrame:
    """From `review` and `text`: the `words` of each sentence, and of a long one's clauses."""

    def pieces(rows: pl.DataFrame, ends: str) -> pl.DataFrame:
        split = pl.col("text").str.replace_all(ends, "\n").str.split("\n")
        parts = rows.select("review", split).explode("text")
        return parts.with_columns(words=words_of(pl.col("text"))).filter(_length() > 0)

    # People leave the space out, as in "It works.The cable".
    spaced = pl.col("text").str.replace_all(r"(\p{Ll}\.)(\p{Lu})", "$1 $2")
    sentences = pieces(reviews.with_columns(spaced), _SENTENCE_END)
    clauses = pieces(sentences.filter(_length() > _FITTING_WORDS[1]), _CLAUSE_END)
    both = [sentences.with_columns(is_whole=True), clauses.with_columns(is_whole=False)]
    return pl.concat(both).drop("text").with_row_index("passage")


def find_features(passages: pl.DataFrame) -> pl.Series:
    word = pl.col("words")

    def near(offset: int, among: frozenset[str]) -> pl.Expr:
        is_inside = pl.col("passage").shift(-offset) == pl.col("passage")
        return (is_inside & word.shift(-offset).is_in(sorted(among))).fill_null(False)

    is_last = pl.col("passage").shift(-1).ne_missing(pl.col("passage"))
    opens = near(-1, english.DETERMINERS | english.OPINIONS) | near(-2, english.DETERMINERS)
    opens &= ~near(-1, english.COPULAS | english.INTENSIFIERS)
    closes = is_last | near(1, english.COPULAS | english.LINKS)
    is_judged = near(-1, english.OPINIONS) | (
        near(1, english.COPULAS) & (near(2, english.OPINIONS) | near(3, english.OPINIONS))
    )
    uses = (
        passages.filter("is_whole")
        .explode("words")
        .select(
            "review",
            feature=word,
            noun=opens & closes,
            adjective=near(-1, english.INTENSIFIERS),
            judged=is_judged,
        )
    )
    name = pl.col("feature")
    return (
        uses.filter(
            name.str.contains(r"^\p{L}{3,}$"),
            ~name.is_in(sorted(english.FUNCTION_WORDS | english.OPINIONS)),
        )
        .group_by("feature")
        .agg(pl.col("noun", "adjective").mean(), pl.col("review").filter("judged").n_unique())
        .filter(
            pl.col("review") >= _LEAST_REVIEWS,
            pl.col("noun") >= _LEAST_NOUN_SHARE,
            pl.col("adjective") <= _MOST_ADJECTIVE_SHARE,
        )
        .sort("review", "feature", descending=[True, False])["feature"]
        .head(_MOST_FEATURES)
    )


def feature_sentences(passages: pl.DataFrame, features: pl.Series) -> pl.DataFrame:
    """`review`, `feature` and `sentence` for every mention, with each review's best one first.

    The best is of a length that the model can write, gives an opinion, and has the rarer feature.
    """
    shortest, longest = _FITTING_WORDS
    mentions = (
        passages.with_columns(
            feature=pl.col("words"),
            sentence=pl.col("words").list.join(" "),
            fits=_length().is_between(shortest, longest),
            judges=pl.col("words")
            .list.eval(pl.element().is_in(sorted(english.OPINIONS)))
            .list.any(),
        )
        .drop("words")
        .explode("feature")
        .join(features.to_frame().with_row_index("rarity"), on="feature", maintain_order="left")
    )
    merits = ["fits", "judges", "is_whole", "rarity"]
    ranked = mentions.sort(merits, descending=True, maintain_order=True)
    return ranked.select("review", "feature", "sentence")


def _length() -> pl.Expr:
    return pl.col("words").list.len()
