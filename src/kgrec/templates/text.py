"""An explanation in sentences, by the templates in tones/."""

from functools import cache
from typing import Any

import jinja2

from kgrec.explain.explanation import Explanation, Reason, Support, Voice
from kgrec.match.preferences import Choice, Membership, Phrase
from kgrec.templates import phrases
from kgrec.templates.proofs import grounds


@cache
def _macros() -> Any:
    # Users' text only ever enters as a value, so it is never run as a template.
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("kgrec.templates", "tones"), undefined=jinja2.StrictUndefined
    )
    filters = (
        "clause", "listing", "margin", "percent", "percent_at_least", "percent_at_most", "plural",
        "preference_name", "wanted",
    )  # fmt: skip
    environment.filters |= {name: getattr(phrases, name) for name in filters}
    environment.filters |= {
        "count": "{:,}".format,
        "grounds": grounds,
        "amount": "{:.3g}".format,
        "item_name": lambda other: f"{other.title} (item {other.item_id})",
    }
    environment.tests |= {
        kind.__name__.lower(): lambda preference, kind=kind: isinstance(preference, kind)
        for kind in (Choice, Membership, Phrase)
    }
    return environment.get_template("neutral.j2").module


def _sentence(rendered: str) -> str:
    return phrases.upper_first(" ".join(rendered.split()))


def reason_text(reason: Reason, voice: Voice) -> str:
    return _sentence(getattr(_macros(), reason.kind.replace("-", "_"))(reason, voice))


def summary_text(explanation: Explanation) -> str:
    def tally(source: str) -> Support:
        statuses = [match.status for match in explanation.attributes if match.source == source]
        return Support(statuses.count("met"), len(statuses))

    return _sentence(_macros().summary(explanation, tally("stated"), tally("inferred")))
