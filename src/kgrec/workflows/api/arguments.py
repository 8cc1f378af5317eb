"""What callers may pass to `Project`, and its plain form."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any, TypedDict

from kgrec.errors import KgrecError
from kgrec.kg.tables.reader import TableSource
from kgrec.match.matcher import MatchMode
from kgrec.templates.rewriting import Rewriter

_UNDECODED = re.compile("[\ud800-\udfff]")

File = str | PathLike[str]
Id = str | int
"""Ids are text. A number stands for its digits."""
Expressions = str | Iterable[str]


class Asking(TypedDict, total=False):
    """The options of every question. All may be left out."""

    wish: Expressions
    """Soft: expressions such as `seats>=7` or `eco-friendly`."""
    require: Expressions
    """Hard limits, written like wishes."""
    liked: Id | Iterable[Id]
    """Items that the person liked, beside any stored history."""
    n: int
    """The length of the list, 10 by default."""
    candidates: "TableSource | Iterable[Id] | None"
    """Rank only these ids, or those in a table's item_id column."""
    match: MatchMode
    """`ontology`, the default, or `triple` for the similarity of triples."""
    model: str | None
    """In place of the one last trained."""
    explain: bool
    """False gives just the list."""
    explainer: str
    """`template`, or `eper` for a sentence generated from reviews."""
    style: str
    """How the reasons are chosen, such as `item-based` or `popularity`."""
    tone: str
    """How they are worded, such as `formal` or `simple`."""
    rewrite: Rewriter | None
    """A language model, as a function from a neutral text and the tone's name to a text."""
    counterfactuals: bool
    """Find a small change that would drop each item."""
    paths: bool
    """Give paths from the history to each item."""


def given_tables(**tables: "TableSource | None") -> dict[str, TableSource]:
    return {kind: table for kind, table in tables.items() if table is not None}


def rereadable(options: Mapping[str, Any]) -> dict[str, Any]:
    """Iterators become lists, since an option is read for the answer and for a page's cover."""
    return {name: [*v] if isinstance(v, Iterator) else v for name, v in options.items()}


def as_tuple(sources: Any) -> tuple[Any, ...]:
    return tuple(sources) if isinstance(sources, list | tuple) else (sources,)


def as_id(id_: Id | None) -> str | None:
    return None if id_ is None else str(id_).strip()


def as_texts(values: Id | Iterable[Id] | None) -> list[str]:
    if values is None:
        return []
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    texts = [str(value).strip() for value in ([values] if is_one else values)]  # type: ignore[union-attr]
    for text in filter(_UNDECODED.search, texts):
        raise KgrecError(f"{text!a} has bytes that aren't UTF-8. Set your terminal to UTF-8.")
    return texts
