"""An explanation as the plain data that `--format json` writes."""

from typing import Any

from kgrec.explain import kinds
from kgrec.explain.explanation import (
    AttributeMatch,
    EvidencePath,
    Fact,
    OtherItem,
    Reason,
    Support,
    Voice,
)
from kgrec.explain.text.elements import TextReason
from kgrec.kg.catalogue import NumberAttribute
from kgrec.templates.phrases import path_sentence, wanted
from kgrec.templates.proofs import proof_steps
from kgrec.templates.text_wording import text_evidence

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
        case kinds.WishMet(match, fact):
            return [_fact(fact) | {"wanted": wanted(match.preference)}]
        case kinds.ClassMet(_, derivation):
            return proof_steps(derivation) if derivation else []
        case kinds.Unavailable():
            return [{"available": False}]
        case kinds.TasteMet(match, fact, support):
            return [_fact(fact) | {"usual": wanted(match.preference)} | _support(support)]
        case kinds.SimilarItem(past, shared):
            return _shared(shared, past)
        case kinds.Peers(past, count, shared):
            return [{"history_item": past.item_id, "other_users": count}, *_shared(shared, past)]
        case kinds.Popular(count, ahead_of):
            return [{"users": count, "ahead_of": ahead_of}]
        case kinds.MainDriver(driver):
            return [{"driver": driver.name, "contribution": driver.contribution}]
        case kinds.Shortfall(match, support, _):
            key = "wanted" if match.source == "stated" else "usual"
            shortfall = _fact(match.fact) | {key: wanted(match.preference)} | _support(support)
            return [shortfall, *map(_fact, match.basis)]
        case kinds.Drawback(fact, worse_than):
            return [_fact(fact) | {"worse_than": worse_than}]
        case kinds.NoReason():
            return []
        case kinds.Unlisted():
            return [{"in_catalogue": False}]
        case kinds.Neighbours(among, met, liked):
            return [{"neighbours": among, "met": met, "liked": liked}]
        case kinds.Resembles(past, shared):
            return [{"history_item": past.item_id}, *_shared(shared, past)]
        case kinds.Audience(count, _, top_share):
            return [{"audience": count, "top_share": top_share}]
        case kinds.Favoured(fact, support, usual_share):
            return [_fact(fact) | _support(support) | {"catalogue_share": usual_share}]
        case kinds.Feature(fact):
            return [_fact(fact)]
        case kinds.Keywords(words, source):
            return [{"words": list(words), "source": source}]
        case kinds.WordOfMouth(liked, raters):
            return [{"liked": liked, "raters": raters}]
        case kinds.Generated():
            return [dict(vars(reason))]
        case kinds.Influence(items):
            return [{"history_items": [each.item_id for each in items]}]
        case kinds.Counterfactual(n, most_items, items, preference):
            dropped = preference and {
                "attribute": preference.attribute.name,
                "wanted": wanted(preference),
            }
            return [
                {
                    "n": n,
                    "without_items": [each.item_id for each in items],
                    "without_preference": dropped,
                    "most_items_tried": most_items,
                }
            ]
        case kinds.WhyNot(cause, n, rank, rival, shortfall, drivers):
            head = {
                "cause": cause,
                "n": n,
                "rank": rank,
                "rival": rival and rival.item_id,
                "shortfall": shortfall,
            }
            return [head, *({"driver": d.name, "shortfall": d.contribution} for d in drivers)]
        case kinds.Alternative(other, shared, differing):
            own = (_fact(fact) | {"of_item": other.item_id} for fact in differing)
            return [{"alternative": other.item_id}, *_shared(shared, other), *own]
        case TextReason():
            return text_evidence(reason)
    raise TypeError(reason)


def path_record(path: EvidencePath, voice: Voice) -> Record:
    link = {"history_item": path.past.item_id, "direct": path.is_direct}
    quality = {"recency": path.recency, "catalogue_share": path.share}
    return {"text": path_sentence(path, voice)} | link | _fact(path.shared) | quality


def _shared(facts: tuple[Fact, ...], other: OtherItem) -> list[Record]:
    return [_fact(fact) | {"shared_with": other.item_id} for fact in facts]


def _fact(fact: Fact) -> Record:
    return {"attribute": fact.attribute.name, "value": plain_value(fact)}


def _support(support: Support | None) -> Record:
    return {"history_count": support.count, "history_total": support.total} if support else {}
