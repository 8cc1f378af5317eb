"""Look-ups over a graph of any size, as joins."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from urllib.parse import unquote

import polars as pl

from kgrec.errors import KgrecError, suggest
from kgrec.kg.tables.problems import Problems
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.names import name_key
from kgrec.ontology.terms import RDF, expand, lexical_form, local_name

SOURCE = "the RDF"
"""What messages call it. It has no lines, so problems in it are on line 0."""
LABEL_NAMES = ("preflabel", "label", "name", "title", "marketingname", "headline")
IS_LITERAL = pl.col("object").str.starts_with('"')


def same_schema_org(terms: pl.Expr) -> pl.Expr:
    """schema.org's terms are in use with both http and https."""
    return terms.str.replace("^<http://schema\\.org/", "<https://schema.org/")


class LinkedData:
    """`triples` has `key` too: the predicate's local name, which most vocabularies agree on."""

    def __init__(self, triples: pl.DataFrame, prefixes: Mapping[str, str]) -> None:
        keys = map_distinct(triples["predicate"], lambda term: name_key(local_name(term)))
        self.triples = triples.with_columns(key=keys)
        self._prefixes = prefixes

    @cached_property
    def types(self) -> pl.DataFrame:
        """`subject`, `object` for each named class of it, and `inferred`."""
        is_named = pl.col("object").str.starts_with("<")
        return self.triples.filter(pl.col("predicate") == RDF.type, is_named)

    def members(self, classes: Iterable[str]) -> pl.Series:
        wanted = pl.Series(list(classes), dtype=pl.String).to_frame("object")
        wanted_terms = wanted.select(same_schema_org(pl.col("object"))).to_series().implode()
        return self.types.filter(same_schema_org(pl.col("object")).is_in(wanted_terms))[
            "subject"
        ].unique()

    def pairs(self, keys: Sequence[str]) -> pl.DataFrame:
        return self.triples.filter(pl.col("key").is_in(keys))

    def first(self, subjects: pl.Series, keys: Sequence[str]) -> pl.Series:
        """For each subject, its object under the first of the keys that it has, or null."""
        pairs = self.pairs(keys).with_columns(
            place=pl.col("key").replace_strict(keys, range(len(keys)), return_dtype=pl.Int32)
        )
        best = pairs.sort("place", foreignness(), "object").unique("subject", keep="first")
        return looked_up(subjects, best["subject"], best["object"])

    def texts(self, terms: pl.Series) -> pl.Series:
        """A literal's text, or a resource's label or else its local name. Null for a bare blank."""
        labels = self.first(terms, LABEL_NAMES)
        terms = labels.zip_with(labels.str.starts_with('"').fill_null(False), terms)
        plain = terms.str.extract(r'(?s)^"([^\\]*)"[^"]*$')
        rest = map_distinct(terms.set(plain.is_not_null(), None), _text)
        return plain.fill_null(rest).str.strip_chars().replace("", None)

    def term(self, name: str, among: pl.Series, setting: str) -> str:
        """The term that a user's name for it means."""
        known: list[str] = among.unique().sort().to_list()
        full = expand(name, self._prefixes)
        if full in known:
            return full
        by_name = [
            term for term in known if name_key(local_name(term)) == name_key(local_name(full))
        ]
        if len(by_name) == 1:
            return by_name[0]
        names = [term.strip("<>") for term in by_name] or list(map(local_name, known))
        raise KgrecError(
            f"In kgrec.toml, {setting} is {name!r}, which names no one term of the data. "
            + suggest(name, names)
        )


def report(problems: Problems, terms: pl.Series, problem: str, column: str | None = None) -> None:
    problems.add(SOURCE, [0] * len(terms), problem, column, terms.str.strip_chars("<>"))


def foreignness() -> pl.Expr:
    """0 for an English object, 1 for one with no language, 2 for another language."""
    language = pl.col("object").str.extract(r'"@([a-zA-Z]+)[^"]*$').str.to_lowercase()
    return pl.when(language == "en").then(0).when(language.is_null()).then(1).otherwise(2)


def looked_up(keys: pl.Series, known: pl.Series, values: pl.Series) -> pl.Series:
    return keys.replace_strict(known, values, default=None, return_dtype=values.dtype)


def _text(term: str) -> str | None:
    if term.startswith('"'):
        return lexical_form(term)
    return unquote(local_name(term)).replace("_", " ") if term.startswith("<") else None
