"""Lists and explanations as polars frames."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from kgrec.errors import KgrecError, suggest
from kgrec.templates.phrases import shown_value
from kgrec.templates.records import attribute_record, evidence

if TYPE_CHECKING:
    from kgrec.templates.results import Recommendations, ShownExplanation

_TEXT, _NUMBER = pl.String, pl.Float64
_KEYS = {"user_id": _TEXT, "item_id": _TEXT, "rank": pl.Int64}
# Stated, so that an empty frame has its columns and any two can be joined end to end.
_PARTS: dict[str, dict[str, Any]] = {
    "attributes": {
        "name": _TEXT, "source": _TEXT, "required": pl.Boolean, "wanted": _TEXT, "value": _TEXT,
        "number": _NUMBER, "unit": _TEXT, "status": _TEXT, "match": _NUMBER,
    },
    "drivers": {"name": _TEXT, "contribution": _NUMBER, "baseline": _NUMBER},
    "reasons": {"kind": _TEXT, "is_downside": pl.Boolean, "text": _TEXT, "evidence": _TEXT},
}  # fmt: skip
_TABLES = {
    "items": {"score": _NUMBER, "title": _TEXT, "match": _NUMBER, "explanation": _TEXT},
    **_PARTS,
}


def to_frame(
    lists: "Recommendations | Iterable[Recommendations]", table: str = "items"
) -> pl.DataFrame:
    """Any number of lists as one table of their items, attributes, drivers or reasons."""
    from kgrec.templates.results import Recommendations

    schema = _KEYS | _columns(table, _TABLES)
    results = [lists] if isinstance(lists, Recommendations) else lists
    return pl.DataFrame([row for result in results for row in _list_rows(result, table)], schema)


def explanation_frame(explanation: "ShownExplanation", table: str) -> pl.DataFrame:
    schema = _columns(table, _PARTS)
    return pl.DataFrame([*_part_rows(explanation, table)], schema)


def _columns(table: str, tables: dict[str, dict[str, Any]]) -> dict[str, Any]:
    if table not in tables:
        raise KgrecError(f"There is no table {table!r}. {suggest(str(table), tables)}")
    return tables[table]


def _list_rows(result: "Recommendations", table: str) -> Iterator[dict[str, Any]]:
    for item in result:
        keys = {"user_id": result.user_id, "item_id": item.item_id, "rank": item.rank}
        why = item.explanation
        if table == "items":
            explained = {"match": why.match, "explanation": why.text} if why else {}
            yield keys | {"score": item.score, "title": item.title} | explained
        elif why:
            yield from (keys | row for row in _part_rows(why, table))
        else:
            raise KgrecError(f"Only explained lists have {table}. Ask with explain=True.")


def _part_rows(why: "ShownExplanation", table: str) -> Iterator[dict[str, Any]]:
    if table == "attributes":
        for match in why.attributes:
            yield attribute_record(match) | {
                "value": None if match.value is None else shown_value(match.fact),
                "number": match.value if isinstance(match.value, float) else None,
            }
    elif table == "drivers":
        for each in why.drivers:
            yield {"name": each.name, "contribution": each.contribution, "baseline": why.baseline}
    else:
        for reason, text in zip(why.reasons, why.sentences, strict=True):
            said = {"kind": reason.kind, "is_downside": reason.is_downside, "text": text}
            yield said | {"evidence": json.dumps(evidence(reason), ensure_ascii=False)}
