"""Rechecks explanations in every style and tone against the input files.

    KGREC_DATA=... python -m benchmarks.explanations FOLDER [DATA_SET]...

FOLDER keeps the trained projects for the next run. The demo's market is simulated, and so are the
wishes that are put to the car listings.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

from benchmarks import input_tables
from benchmarks.public_data import DATA, LASTFM, kept_project
from kgrec import Project, build_demo
from kgrec.evaluation.explanations.checker.case import Tally
from kgrec.evaluation.explanations.checker.check import check_list
from kgrec.evaluation.explanations.checker.tables import Tables, Wish
from kgrec.explain.styles.styles import STYLE_NAMES
from kgrec.templates.tone import BUILT_IN as TONES

FILES = {
    "edmunds": {
        "items": DATA / "cars/edmunds/df_cars_clean.csv",
        "interactions": DATA / "cars/edmunds/df_ratings_clean.csv",
    },
    "australia": {"items": DATA / "cars/australia/Australian Vehicle Prices.csv"},
    "lastfm": LASTFM,
}
# For each tone. The default style has the most kinds of reason.
LISTS = {style: 30 if style == "default" else 4 for style in STYLE_NAMES}


def random_wishes(tables: Tables, chance: random.Random) -> Iterator[tuple[str, Wish]]:
    """Each as it is typed, and as it is meant. The figures are other listings' own."""
    names = ["price", "mileage", "year", "seats", "fuel", "body", "transmission"]
    names = [
        name
        for name in (*names, *input_tables.CLASSES)
        if any(tables.values.get(name, {}).values())
    ]
    for place, name in enumerate(chance.sample(names, chance.randint(2, 5))):
        required = place == 0 and chance.random() < 0.7
        if name in input_tables.CLASSES:
            yield name, Wish(name, required)
        elif name in input_tables.KINDS:
            kinds = [k for k in input_tables.KINDS[name] if tables.holders_of(name, k)]
            excluded = chance.random() < 0.3
            labels = tuple(chance.sample(kinds, 1 if excluded else chance.randint(1, 2)))
            text = f"{name}{'!=' if excluded else '='}{','.join(labels)}"
            yield text, Wish(name, required, labels=labels, excluded=excluded)
        else:
            low, high = sorted(chance.sample(tables.figures[name], 2))
            yield chance.choice([
                (f"{name}<={low:.0f}", Wish(name, required, high=low)),
                (f"{name}<{high:.0f}", Wish(name, required, high=high, strict=(False, True))),
                (f"{name}>={high:.0f}", Wish(name, required, low=high)),
                (f"{name}>{low:.0f}", Wish(name, required, low=low, strict=(True, False))),
                (f"{name}={low:.0f}..{high:.0f}", Wish(name, required, low, high)),
            ])  # fmt: skip


def load(name: str, folder: Path) -> tuple[Project, Tables, dict[str, list[Wish]]]:
    if name != "demo":
        return kept_project(folder, FILES[name]), getattr(input_tables, name)(FILES[name]), {}
    project = Project(folder, progress=False) if folder.exists() else build_demo(folder)
    data = folder / "simulated"
    files = {name: data / f"{name}.csv" for name in ("interactions", "reviews")}
    files["items"] = data / "vehicles.csv"
    return project, input_tables.market(files), input_tables.market_wishes(data / "wishes.csv")


def check(name: str, folder: Path, tallies: dict[str, Tally]) -> None:
    """Beside each list go an explanation and a why-not of random items, which miss more wishes."""
    project, tables, stored = load(name, folder / name)
    chance, users, items = random.Random(0), sorted(tables.log) or [None], list(tables.titles)
    for style, tone in product(STYLE_NAMES, TONES):
        for turn in range(LISTS[style]):
            user = chance.choice(users)
            makes_wishes = name == "australia" or (name == "edmunds" and turn % 2)
            asked = list(random_wishes(tables, chance)) if makes_wishes else []
            wishes = stored.get(user, [wish for _, wish in asked])
            asking = {
                "style": style,
                "tone": tone,
                "wish": [text for text, wish in asked if not wish.required],
                "require": [text for text, wish in asked if wish.required],
            }
            has_extras = style == "default" and turn < 2
            listed = project.recommend(user, paths=True, counterfactuals=has_extras, **asking)
            results = [(style, listed)]
            if style == "default":
                results += [
                    ("any item", project.explain(chance.sample(items, 3), user, **asking)),
                    ("why-not", project.why_not(chance.choice(items), user, **asking)),
                ]
            for group, result in results:
                record = json.loads(json.dumps(result.to_dict()))
                check_list(record, wishes, tables, tallies.setdefault(group, Tally()))


def main(folder: Path, names: list[str]) -> None:
    everything: list[Tally] = []
    for name in names:
        check(name, folder, tallies := {})
        print(f"\n{name:20} explanations verified  bounded    false coverage personal")
        for group, t in tallies.items():
            counts = t.explanations, t.verified.total(), t.bounded.total(), len(t.false)
            shares = (f"{count / t.explanations:9.1%}" for count in (t.covered, t.personal))
            print(f"  {group:22}", *(f"{count:8,}" for count in counts), "".join(shares))
        by_item = {each.item_id: each for tally in tallies.values() for each in tally.false}
        for falsehood in islice(by_item.values(), 20):
            print("  False, such as", *falsehood, sep=" | ")
        everything += tallies.values()
    verified, bounded = (
        sum((getattr(tally, kind) for tally in everything), Counter())
        for kind in ("verified", "bounded")
    )
    false = sum(len(tally.false) for tally in everything)
    print(f"\nVerified: {dict(verified.most_common())}\nBounded: {dict(bounded.most_common())}")
    print(
        f"{sum(tally.explanations for tally in everything):,} explanations: {verified.total():,} "
        f"claims verified, {bounded.total():,} bounded and {false:,} false"
    )
    sys.exit(bool(false))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["demo", *FILES])
