"""An explanation as the plain data that `--format json` writes."""

from typing import Any

from kgrec.explain.explanation import (
    AttributeMatch,
    ClassMet,
    Drawback,
    Fact,
    MainDriver,
    Peers,
    Popular,
    Reason,
    Shortfall,
    SimilarItem,
    Support,
    TasteMet,
    Unavailable,
    WishMet,
)
from kgrec.kg.catalogue import NumberAttribute
from kgrec.templates.phrases import wanted
from kgrec.templates.proofs import proof_steps

Record = dict[str, Any]


def plain_value(fact: Fact) -> Any:
    """A whole figure as an integer, and a single-valued category as its one label."""
    value = fact.value
    if isinstance(value, tuple):
        return list(value) if getattr(fact.attribute, "is_multi_valued", False) else value[0]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def attribute_record(match: AttributeMatch) -> Record:
    attribute = match.preference.attribute
    return {
        "name": match.name,
        "source": match.source,
        "required": match.preference.required,
        "wanted": wanted(match.preference),
        "value": plain_value(match.fact),
        "unit": attribute.unit if isinstance(attribute, NumberAttribute) else None,
        "status": match.status,
        "match": match.match,
    }


def evidence(reason: Reason) -> list[Record]:
    """What a reader needs in order to check the reason against the input files."""
    match reason:
        case WishMet(match, fact):
            return [_fact(fact) | {"wanted": wanted(match.preference)}]
        case ClassMet(_, derivation):
            return proof_steps(derivation) if derivation else []
        case Unavailable():
            return [{"available": False}]
        case TasteMet(match, fact, support):
            return [_fact(fact) | {"usual": wanted(match.preference)} | _support(support)]
        case SimilarItem(past, shared):
            return [_fact(fact) | {"shared_with": past.item_id} for fact in shared]
        case Peers(past, count):
            return [{"history_item": past.item_id, "other_users": count}]
        case Popular(count, ahead_of):
            return [{"users": count, "ahead_of": ahead_of}]
        case MainDriver(driver):
            return [{"driver": driver.name, "contribution": driver.contribution}]
        case Shortfall(match, support, _):
            key = "wanted" if match.source == "stated" else "usual"
            shortfall = _fact(match.fact) | {key: wanted(match.preference)} | _support(support)
            return [shortfall, *map(_fact, match.basis)]
        case Drawback(fact, worse_than):
            return [_fact(fact) | {"worse_than": worse_than}]
    raise TypeError(reason)


def _fact(fact: Fact) -> Record:
    return {"attribute": fact.attribute.name, "value": plain_value(fact)}


def _support(support: Support | None) -> Record:
    return {"history_count": support.count, "history_total": support.total} if support else {}
