"""One made-up reason for every kind, and for every way in which a kind is put."""

import numpy as np
from scipy.sparse import csr_array

from kgrec.explain import kinds
from kgrec.explain.explanation import AttributeMatch, Driver, Fact, OtherItem, Support, Voice
from kgrec.kg.catalogue import CategoryAttribute, ItemClass, NumberAttribute, TextAttribute
from kgrec.match.preferences import Choice, Membership, Phrase, Range
from kgrec.recsys.scorer import Signal
from kgrec.templates.results import ShownExplanation
from kgrec.templates.tone import built_in_tone

PRICE = NumberAttribute(
    name="price", label="price", wording="costs {}", values=np.zeros(1), unit="€", better="lower"
)
SEATS = NumberAttribute(name="seats", label="seats", wording="has {} seats", values=np.zeros(1))
FUEL = CategoryAttribute(name="fuel", label="fuel", values=["diesel"], members=csr_array([[1]]))
BLURB = TextAttribute(name="blurb", label="blurb", texts=[])
ECO = ItemClass(name="eco", label="eco-friendly", phrase="eco-friendly", members=np.ones(1, bool))

DIESEL, COST = Fact(FUEL, ("diesel",)), Fact(PRICE, 18_500.0)
NIRO, ZOE = OtherItem("41", "Kia Niro", False), OtherItem("52", "Renault\nZoe", True)
SUPPORT = Support(3, 8)
DRIVER = Driver("recency", 0.25, Signal.HISTORY)


def match(preference, value, status="met"):
    return AttributeMatch(preference, value, status, None if status == "unknown" else 0.5)


def met(preference, fact):
    return kinds.WishMet(match(preference, fact.value), fact)


def missed(preference, value, **options):
    status = "unknown" if value is None else "missed"
    return kinds.Shortfall(match(preference, value, status), **options)


WISHES = [
    met(Range(PRICE, high=20_000), COST),
    met(Range(SEATS, low=4), Fact(SEATS, 7.0)),
    met(Choice(FUEL, ("diesel",)), DIESEL),
    met(Choice(FUEL, ("diesel",), required=True), DIESEL),
    met(Choice(FUEL, ("petrol",), excluded=True), DIESEL),
    met(Choice(FUEL, ("hybrid",)), Fact(FUEL, ("plug-in",))),
    met(Phrase(BLURB, "towbar"), Fact(BLURB, "towbar")),
    kinds.ClassMet(match(Membership(ECO), True), None),
]
FROM_THE_LOG = [
    kinds.TasteMet(match(Choice(FUEL, ("diesel",), source="inferred"), None), DIESEL, SUPPORT),
    kinds.TasteMet(match(Range(PRICE, 15_000, 19_000, source="inferred"), None), COST, SUPPORT),
    kinds.SimilarItem(ZOE, (DIESEL, COST)),
    kinds.Peers(NIRO, 1_200, (DIESEL,)),
    kinds.Popular(64, 0.93),
    kinds.MainDriver(DRIVER),
    kinds.Neighbours(100, 12, None),
    kinds.Resembles(NIRO, (DIESEL,)),
    kinds.Audience(64, False, 0.07),
    kinds.Favoured(DIESEL, SUPPORT, 0.11),
    kinds.Feature(DIESEL),
    kinds.Keywords(("towbar", "roomy"), "reviews"),
    kinds.Influence((NIRO, ZOE)),
]
TRADE_OFFS = [
    missed(Range(PRICE, high=18_000), 18_500.0),
    missed(Range(SEATS, low=7), 5.0, is_main=False),
    missed(Choice(FUEL, ("diesel",), excluded=True), ("diesel",)),
    missed(Phrase(BLURB, "towbar"), "roomy"),
    missed(Membership(ECO), False),
    missed(Choice(FUEL, ("petrol",), source="inferred"), ("diesel",), support=SUPPORT),
    kinds.Drawback(COST, 0.9),
]
FAILED = missed(Range(PRICE, high=18_000, required=True), 18_500.0)
UNKNOWNS = [missed(Range(PRICE, high=18_000), None), missed(Membership(ECO), None)]
CAUSES = ("listed", "sold", "seen", "not-a-candidate", "requirement", "near-duplicate")
REASONS = [
    *WISHES,
    *FROM_THE_LOG,
    *TRADE_OFFS,
    *UNKNOWNS,
    FAILED,
    kinds.Neighbours(100, 12, 9),
    kinds.WordOfMouth(9, 12),
    kinds.Unavailable(),
    kinds.Unlisted(),
    kinds.NoReason(),
    kinds.NoReason(is_about_style=True),
    kinds.Counterfactual(10, 5),
    kinds.Counterfactual(10, 5, past=(NIRO,)),
    kinds.Counterfactual(10, 5, preference=Range(PRICE, high=20_000)),
    *(kinds.WhyNot(cause, 10, 4, NIRO) for cause in (*CAUSES, "never-retrieved", "outscored")),
    kinds.WhyNot("outscored", 10, 10, NIRO, 0.5, (DRIVER,)),
    kinds.Alternative(NIRO, (DIESEL,), (COST,)),
]


def shown(reason, tone="neutral", place=0, liked=True):
    attributes = (WISHES[0].match, TRADE_OFFS[0].match, TRADE_OFFS[5].match)
    voice = Voice("car", said_liked=liked, others_liked=liked)
    return ShownExplanation(
        0.66, attributes, None, (), (reason,), voice, tone=built_in_tone(tone), place=place
    )
