"""Every figure and claim in the simulated market's explanations, checked against its tables."""

import re
from collections import Counter, defaultdict

import pytest

COLUMNS = {"price": "price_eur", "mileage": "mileage_km"}
ROOMY_BODIES = {"SUV", "crossover", "wagon", "people carrier"}
CLASSES = {
    "eco-friendly": lambda row: row["fuel"] not in ("petrol", "diesel"),
    "electric-car": lambda row: row["fuel"] == "electric",
    "hybrid-car": lambda row: row["fuel"].endswith("hybrid"),
    "family-car": lambda row: row["seats"] >= 5 and row["body"] in ROOMY_BODIES,
    "low-mileage": lambda row: None if row["mileage_km"] is None else row["mileage_km"] < 50_000,
}


@pytest.fixture(scope="module")
def lists(market):
    return [result.to_dict() for result in market.recommend_all(n=5)]


@pytest.fixture(scope="module")
def rows(market):
    return {str(row["item_id"]): row for row in market.tables.vehicles.iter_rows(named=True)}


@pytest.fixture(scope="module")
def liked(market):
    by_user = defaultdict(set)
    for user, item, rating, _ in market.tables.interactions.iter_rows():
        if rating >= 4:
            by_user[user].add(str(item))
    return by_user


def cell(row, name):
    return CLASSES[name](row) if name in CLASSES else row[COLUMNS.get(name, name)]


def satisfies(value, wanted):
    if isinstance(value, bool) or value is None:
        return bool(value)
    if isinstance(value, str):
        options = re.split(", | or ", wanted)
        return value in options or (value == "plug-in hybrid" and "hybrid" in options)
    figures = [float(figure.replace(",", "")) for figure in re.findall(r"\d[\d,.]*", wanted)]
    if wanted.startswith("at "):
        return value <= figures[0] if "most" in wanted else value >= figures[0]
    return figures[0] <= value <= figures[-1]


def explanations(lists):
    return [(r["user_id"], item, item["explanation"]) for r in lists for item in r["items"]]


def test_baseline_plus_drivers_is_the_score(lists):
    for _, item, why in explanations(lists):
        total = why["baseline"] + sum(driver["contribution"] for driver in why["drivers"])
        assert total == pytest.approx(item["score"], abs=1e-6)


def test_values_and_statuses_agree_with_the_tables(market, lists, rows):
    wishers = set(market.tables.wishes["user_id"])
    for user, item, why in explanations(lists):
        for attribute in why["attributes"]:
            value = cell(rows[item["item_id"]], attribute["name"])
            assert attribute["value"] == value
            assert (attribute["status"] == "met") == satisfies(value, attribute["wanted"])
            assert (attribute["status"] == "unknown") == (value is None)
        matches = [attribute["match"] or 0 for attribute in why["attributes"]]
        assert why["match"] == pytest.approx(sum(matches) / len(matches))
        assert bool(re.search("you asked|your limit|stated", why["text"])) == (user in wishers)


def test_reasons_agree_with_the_log(lists, rows, liked):
    kinds = Counter()
    for user, item, why in explanations(lists):
        fans = {other for other, items in liked.items() if item["item_id"] in items}
        for reason in why["reasons"]:
            kinds[reason["kind"]] += 1
            for evidence in reason["evidence"]:
                name = evidence.get("attribute")
                if name:
                    assert evidence["value"] == cell(rows[item["item_id"]], name)
                if "history_count" in evidence:
                    names_one_value = reason["kind"] == "taste" and isinstance(
                        evidence["value"], str
                    )
                    usual = evidence["value"] if names_one_value else evidence["usual"]
                    count = sum(satisfies(cell(rows[past], name), usual) for past in liked[user])
                    assert (evidence["history_count"], evidence["history_total"]) == (
                        count,
                        len(liked[user]),
                    )
                if past := evidence.get("shared_with"):
                    assert past in liked[user]
                    assert cell(rows[past], name) == evidence["value"]
                if past := evidence.get("history_item"):
                    assert past in liked[user]
                    assert (
                        evidence["other_users"] == sum(past in liked[other] for other in fans) >= 5
                    )
                if "users" in evidence:
                    assert evidence["users"] == len(fans)
        assert not re.search(r"\bu\d+\b", why["text"])
    assert {"wish", "rule", "taste", "history", "peers", "popularity", "trade-off"} <= set(kinds)


def test_every_missed_wish_is_mentioned(lists):
    missed = 0
    for _, _, why in explanations(lists):
        unmet = {
            a["name"] for a in why["attributes"] if a["source"] == "stated" and a["status"] != "met"
        }
        told = {r["evidence"][0]["attribute"] for r in why["reasons"] if r["kind"] == "trade-off"}
        assert unmet <= told
        missed += len(unmet)
    assert missed > 0
