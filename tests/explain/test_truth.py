"""The simulated market's explanations, rechecked against its input tables by the checker."""

import json
import random
import re
from dataclasses import replace
from itertools import islice, product

import pytest

from benchmarks import input_tables
from kgrec.evaluation.explanations.checker.case import Tally
from kgrec.evaluation.explanations.checker.check import REASONS, check_list
from kgrec.evaluation.explanations.checker.tables import Event
from kgrec.explain import kinds
from kgrec.explain.explanation import Reason
from kgrec.explain.styles.styles import STYLE_NAMES
from kgrec.templates.tone import BUILT_IN as TONES


@pytest.fixture(scope="module")
def inputs(market, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    names = {"items": "vehicles", "interactions": "interactions", "wishes": "wishes"}
    files = {kind: folder / f"{name}.csv" for kind, name in names.items()}
    for kind, name in names.items():
        getattr(market.tables, name).write_csv(files[kind])
    return input_tables.market(files), input_tables.market_wishes(files["wishes"])


@pytest.fixture(scope="module")
def lists(market):
    users, results = [user for user in market.users if user != "u9"], []
    for turn, (style, tone) in enumerate(product(("default",) * 5 + STYLE_NAMES, TONES)):
        user = users[turn % len(users)]
        asking = {"style": style, "tone": tone, "n": 5}
        results.append(market.recommend(user, paths=True, counterfactuals=turn < 4, **asking))
        if style == "default":
            results += [market.why_not(turn + 1, user, **asking)]
            results += [market.explain([turn + 101, turn + 201], user, **asking)]
    return [json.loads(json.dumps(result.to_dict())) for result in results]


def checked(results, tables, wishes):
    tally = Tally()
    for result in results:
        check_list(result, wishes.get(result["user_id"], ()), tables, tally)
    return tally


def test_no_claim_is_false_in_any_style_or_tone(lists, inputs):
    tally = checked(lists, *inputs)
    assert tally.false == []
    needs_other_data = {"keywords", "unavailable", "unlisted", "driver", "no-reason"}
    assert set(tally.verified + tally.bounded) >= {*REASONS, "path"} - needs_other_data
    assert {"user-based", "item-based"} <= set(tally.bounded)


def test_the_checker_knows_every_kind_of_reason():
    made = (each for each in vars(kinds).values() if isinstance(each, type) and each is not Reason)
    # A generated sentence is a model's guess at a review, which no table can bear out.
    assert {each.kind for each in made if issubclass(each, Reason)} - {"generated"} == set(REASONS)


def one_by_one(lists):
    """In random order, a copy of each explanation: as a list of its own, and bare to be spoilt."""
    pairs = [(result, item) for result in lists for item in result["items"]]
    for result, item in random.Random(0).sample(pairs, len(pairs)):
        own = json.loads(json.dumps(item))
        yield result | {"items": [own]}, own["explanation"]


def reworded(pattern, replacement, *of_kinds):
    def spoil(why):
        for reason in why["reasons"]:
            text = re.sub(pattern, replacement, reason["text"], count=1)
            if reason["kind"] in of_kinds and text != reason["text"]:
                why["text"], reason["text"] = why["text"].replace(reason["text"], text), text
                return reason["kind"]
        return None

    return spoil


def miscounted(key):
    """In the evidence and the sentence alike, so that only the tables can tell."""

    def spoil(why):
        for reason in why["reasons"]:
            for fact in reason["evidence"]:
                if count := fact.get(key):
                    fact[key] += 1
                    reworded(rf"\b{count}\b", str(count + 1), reason["kind"])(why)
                    return reason["kind"]
        return None

    return spoil


def hide_trade_off(why):
    for reason in why["reasons"]:
        if reason["kind"] == "trade-off" and "wanted" in reason["evidence"][0]:
            why["reasons"].remove(reason)
            why["text"] = why["text"].replace(reason["text"], "")
            return "summary"
    return None


def change_row(key, before, after):
    def spoil(why):
        for row in why["attributes"]:
            if row[key] == before:
                row[key] = after
                return "attribute row"
        return None

    return spoil


def shift(key, part):
    def spoil(why):
        why[key] += 0.01
        return part

    return spoil


FALSEHOODS = {
    "a changed figure": reworded(r"\d+", lambda n: str(int(n[0]) + 7), *REASONS),
    "an added figure": reworded(r"\.$", ", and has 123,456 fans.", *REASONS),
    "over for under": reworded(" under your", " over your", "wish", "trade-off"),
    "under for over": reworded(" over your", " under your", "wish", "trade-off"),
    "at most for at least": reworded("at least", "at most", "wish", "trade-off", "rule"),
    "less for more": reworded(r"more (popular )?than", r"less \1than", "drawback", "popularity"),
    "swapped counts": reworded(r"(\d+) of the (?!\1 )(\d+)", r"\2 of the \1", "taste", "content"),
    "another value": reworded(r"is manual", "is automatic", "wish", "taste", "attribute"),
    "an added value": reworded(r"\.$", ", and is hydrogen or LPG.", "taste", "peers", "wish"),
    "another title": reworded(
        r"(20\d\d) [A-Z]\w+", r"\1 Trabant", "history", "peers", "item-based"
    ),
    "an added name": reworded(r"\.$", ", like any Toyota.", "popularity", "audience"),
    "a lost denial": reworded(r"does(n't| not) count", "counts", "trade-off"),
    "a taste called a wish": reworded(r"\.$", ", as you asked.", "taste", "history", "content"),
    "a wish called a requirement": reworded("you asked", "you require", "wish"),
    "a named user": reworded(r"\.$", ", says u9.", "peers", "user-based", "audience"),
    **{
        f"a wrong count of {key}": miscounted(key)
        for key in ("history_count", "history_total", "other_users", "users", "audience", "raters")
    },
    "a hidden trade-off": hide_trade_off,
    "a miss called met": change_row("status", "missed", "met"),
    "a taste called stated": change_row("source", "inferred", "stated"),
    "a wish called inferred": change_row("source", "stated", "inferred"),
    "a wrong value in a row": change_row("value", "manual", "automatic"),
    "a wrong mean": shift("match", "summary"),
    "drivers that don't add up": shift("baseline", "drivers"),
}


@pytest.mark.parametrize("falsehood", FALSEHOODS)
def test_a_planted_falsehood_is_caught(falsehood, lists, inputs):
    spoilt = ((r, FALSEHOODS[falsehood](why)) for r, why in one_by_one(lists))
    planted = list(islice(((r, part) for r, part in spoilt if part), 20))
    assert planted
    for result, part in planted:
        assert part in {each.part for each in checked([result], *inputs).false}, result


def test_a_view_called_liked_is_caught(lists, inputs):
    tables, wishes = inputs
    views = {
        user: {item: event._replace(rated=False) for item, event in events.items()}
        for user, events in tables.log.items()
    }
    false = checked(lists[:45], replace(tables, log=views), wishes).false
    assert {each.part for each in false if "'liked' is said" in each.fault} >= {
        "taste", "peers", "popularity", "path",
    }  # fmt: skip


def test_a_figure_with_four_people_behind_it_is_caught(inputs):
    tables = replace(inputs[0], log={f"p{n}": {"1": Event(True, True)} for n in range(4)})
    text, evidence = "4 people have rated it.", [{"audience": 4, "top_share": None}]
    why = {"text": text, "match": None, "attributes": [], "baseline": None, "drivers": []}
    why["reasons"] = [{"kind": "audience", "text": text, "evidence": evidence}]
    result = {"user_id": None, "items": [{"item_id": "1", "score": None, "explanation": why}]}
    assert [each.fault for each in checked([result], tables, {}).false] == [
        "only 4 people are behind it"
    ]
