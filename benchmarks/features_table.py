"""Every feature once, in a form from which the command, the call and the request are all made.

In an option's text, {user}, {item}, {other}, {price} and {text} change from call to call, so that
no cache of answers can help. Files are those that `features_inputs` writes.
"""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Feature:
    name: str
    method: str
    """Of `Project`, or else a function of `kgrec`."""
    options: dict[str, Any] = field(default_factory=dict)
    project: str | None = "market"
    """The one that it starts from, which another feature `makes`."""
    makes: str | None = None
    """It changes the project, so it works on a copy, and there is no warm call."""
    http: bool = True
    is_long: bool = False
    """It has no warm call, and on the large input only the command is timed unless --thorough."""
    small_only: bool = False


# By method: the command, in which <name> takes that option's value; and the endpoint.
INTERFACES: dict[str, tuple[str | None, str | None]] = {
    "build_kg": ("build-kg", None),
    "train": ("train", None),
    "update": ("update", None),
    "recommend": ("recommend", "/recommend"),
    "recommend_queries": ("recommend", None),
    "explain": ("explain", "/explain"),
    "explain_lists": ("explain", None),
    "why_not": ("why-not", "/why-not"),
    "chart": ("explain --charts out/charts", "/chart"),
    "report": ("report", None),
    "query": ("query <sparql>", None),
    "prove": ("prove <subject> <predicate> <object_>", None),
    "check": ("check", None),
    "export": ("export", None),
    "evaluate": ("evaluate", None),
    "evaluate_explanations": ("evaluate --explanations", None),
    "analyse_study": ("study analyse <source>", None),
    "describe": (None, "/catalogue"),
    "find_users": (None, "/users"),
    "find_items": (None, "/items"),
    "profile": (None, "/user"),
    "train_eper": ("eper train", None),
}

_MARKET = {"items": "items.csv", "interactions": "interactions.csv", "wishes": "wishes.csv"}
_USER = {"user": "{user}"}
_PAIR = _USER | {"item": "{item}"}
_TIGHT = ["price<={price}", "seats>=7", "fuel=diesel,hybrid", "mileage<=60000"]
_STYLES = "user-based", "item-based", "popularity", "content", "hybrid-peer"
_QUERIES = {
    "one item": "DESCRIBE item:{item}",
    "a class": "SELECT ?car ?price {{ ?car a vehicle:EcoFriendly ; product:price ?price "
    "FILTER(?price < {price}) }} ORDER BY ?price LIMIT 10",
    "count by class": "SELECT ?class (COUNT(*) AS ?n) {{ ?x a kgrec:Item, ?class }} "
    "GROUP BY ?class",
    "a user's likes": "SELECT ?id {{ user:{user} kgrec:likes ?car . ?car kgrec:id ?id }}",
}
_ENDINGS = "ttl", "rdf", "nt", "nq", "jsonld", "graphml", "vec", "bin"


def _recommend(name: str, options: dict[str, Any], **rest: Any) -> Feature:
    return Feature(f"recommend, {name}", "recommend", options, **rest)


def _change(name: str, method: str, options: dict[str, Any], step: str, **rest: Any) -> Feature:
    """`step` is "from > to"."""
    start, _, end = (part.strip() for part in step.partition(">"))
    return Feature(name, method, options, start or None, end, http=False, is_long=True, **rest)


FEATURES = [
    _change("build-kg, CSV", "build_kg", _MARKET, "> built"),
    _change("build-kg, Turtle", "build_kg", {"rdf": "items.ttl"}, "> linked"),
    _change("build-kg, documents", "build_kg", {"documents": "documents.csv"}, "> library"),
    _change("train, wrmf", "train", {"model": "wrmf"}, "built > baseline"),
    _change("train", "train", {}, "baseline > trained"),
    _change("rating factors", "recommend", _USER | {"style": "user-based"}, "trained > rated"),
    _change("word vectors", "recommend", _USER | {"match": "triple"}, "rated > market"),
    _change("update, items", "update", {"items": "next-items.csv"}, "market > restocked"),
    _change("update, log", "update", {"interactions": "next-interactions.csv"}, "market > logged"),
    _recommend("user", _USER),
    _recommend("wishes only", {"wish": ["price<={price}", "seats>=5", "eco-friendly"]}),
    _recommend("wish on the title", {"wish": "title=sports tourer {item}"}),
    _recommend("tight requirements", _USER | {"require": _TIGHT}),
    _recommend("liked", {"liked": ["{item}", "{other}"]}),
    _recommend("candidates", _USER | {"candidates": "candidates.csv"}),
    _recommend("n=100", _USER | {"n": 100}),
    _recommend("triple match", _USER | {"match": "triple", "wish": "price<={price}"}),
    *(_recommend(f"style {style}", _USER | {"style": style}) for style in _STYLES),
    _recommend("tone", _USER | {"tone": "humorous"}),
    _recommend("paths", _USER | {"paths": True}),
    _recommend("counterfactuals", _USER | {"counterfactuals": True}),
    _recommend("wrmf", _USER | {"model": "wrmf"}),
    _recommend("text", {"text": "{text}"}, project="library"),
    Feature("recommend, 100 queries", "recommend_queries", {"queries": "queries.csv"}, "library"),
    Feature("explain", "explain", _PAIR),
    Feature("explain, 100 lists", "explain_lists", {"lists": "lists.csv"}),
    Feature("why-not", "why_not", _PAIR),
    Feature("chart", "chart", _PAIR),
    Feature("report", "report", _USER | {"out": "out/report.html"}),
    *(Feature(f"query, {name}", "query", {"sparql": text}) for name, text in _QUERIES.items()),
    Feature("prove", "prove", {"subject": "{item}", "predicate": "a", "object_": "vehicle"}),
    Feature("check", "check"),
    *(
        Feature(f"export, .{ending}", "export", {"out": f"out/graph.{ending}"}, is_long=True)
        for ending in _ENDINGS
    ),
    Feature("evaluate, lists", "evaluate", is_long=True),
    Feature("evaluate, explanations", "evaluate_explanations", {"users": 10}, is_long=True),
    Feature("study analyse", "analyse_study", {"source": "answers.csv"}, None),
    Feature("browse, catalogue", "describe"),
    Feature("browse, users", "find_users", {"query": "{item}"}),
    Feature("browse, items", "find_items", {"query": "golf {item}"}),
    Feature("browse, profile", "profile", _USER),
    _change(
        "eper, build-kg",
        "build_kg",
        {"items": "items.csv", "reviews": "reviews.csv"},
        "> reviewed",
        small_only=True,
    ),
    _change("eper, train", "train_eper", {"epochs": 1}, "reviewed > eper", small_only=True),
    Feature(
        "eper, recommend",
        "recommend",
        _USER | {"explainer": "eper", "model": "most-popular"},
        "eper",
        small_only=True,
    ),
]
