"""Input files as the checker's tables, by small mappings that use nothing of kgrec's."""

import re
import unicodedata
from collections import defaultdict
from datetime import datetime
from functools import cache
from pathlib import Path

from benchmarks.public_data import read_rows
from kgrec.evaluation.explanations.checker.tables import Column, Event, Tables, Wish

LIKED_FROM = 3.5
BLANKS = ("", "-", "- / -", "NA", "nan", "POA")
KINDS = {
    "fuel": {
        "premium petrol": ["petrol"], "leaded petrol": ["petrol"], "flex-fuel": ["petrol"],
        "plug-in hybrid": ["hybrid"], "petrol": [], "diesel": [], "hybrid": [], "electric": [],
        "hydrogen": [], "LPG": [],
    },
    "transmission": {"manual": [], "automatic": []},
    "body": {
        body: [] for body in (
            "SUV", "crossover", "wagon", "people carrier", "sedan", "hatchback", "coupe",
            "convertible", "pickup", "commercial",
        )
    },
}  # fmt: skip
ROOMY = ("SUV", "crossover", "wagon", "people carrier")
ELECTRIFIED = ("electric", "hybrid", "plug-in hybrid", "hydrogen")
# For each class: what sentences call it, the attributes that decide it, and its test.
CLASSES = {
    "eco-friendly": ("eco-friendly", ["fuel"], lambda fuel: fuel in ELECTRIFIED),
    "electric-car": ("an electric car", ["fuel"], lambda fuel: fuel == "electric"),
    "hybrid-car": ("a hybrid car", ["fuel"], lambda fuel: fuel.endswith("hybrid")),
    "hydrogen-car": ("a hydrogen car", ["fuel"], lambda fuel: fuel == "hydrogen"),
    "family-car": ("a family car", ["seats", "body"], lambda n, body: n >= 5 and body in ROOMY),
    "low-mileage": ("a low-mileage vehicle", ["mileage"], lambda km: km < 50_000),
}
TERMS = {
    "price": ("costs",), "year": ("is from",), "drive": ("drivetrain",),
    **{name: (f"number of {name}",) for name in ("seats", "doors", "cylinders")},
}  # fmt: skip
SPELLINGS = {
    "make": {
        "land": "Land Rover", "alfa": "Alfa Romeo", "aston": "Aston Martin",
    },
    "condition": {"demo": "ex-demo"},
    "drive": {
        "awd": "all-wheel drive", "4wd": "four-wheel drive", "front": "front-wheel drive",
        "fwd": "front-wheel drive", "rear": "rear-wheel drive", "rwd": "rear-wheel drive",
    },
    "fuel": {
        "unleaded": "petrol", "gasoline": "petrol", "premium": "premium petrol",
        "leaded": "leaded petrol", "e85": "flex-fuel", "flex fuel": "flex-fuel",
        "plug-in": "plug-in hybrid",
    },
    "body": {"ute / tray": "pickup", "people mover": "people carrier"},
}  # fmt: skip


@cache
def fold(text: str) -> str:
    """Listings are typed in freely, so case, accents and punctuation tell no labels apart."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def figure(text: str, suffix: str = "") -> float | None:
    found = re.fullmatch(rf"\s*([\d.]+){suffix}", text)
    return float(found[1]) if found else None


def label(attribute: str, text: str) -> tuple[str] | None:
    text = text.strip()
    known = {kind.lower(): kind for kind in KINDS.get(attribute, ())} | SPELLINGS.get(attribute, {})
    return None if text in BLANKS else (known.get(text.lower(), text),)


def membership(class_: str, row: dict) -> bool | None:
    _, names, test = CLASSES[class_]
    cells = [row.get(name) for name in names]
    plain = [cell[0] if isinstance(cell, tuple) else cell for cell in cells]
    pairs = zip(names, plain, strict=True)
    is_known = all(cell in KINDS[n] if n in KINDS else cell is not None for n, cell in pairs)
    return test(*plain) if is_known else None


def vehicles(rows: dict[str, dict], units: dict[str, str], **rest) -> Tables:
    titles = {item: row["title"] for item, row in rows.items()}
    values = {name: {i: row[name] for i, row in rows.items()} for name in next(iter(rows.values()))}
    columns = {n: Column(TERMS.get(n, ()), units.get(n), KINDS.get(n, {})) for n in values}
    for name, (phrase, _, _) in CLASSES.items():
        values[name] = {item: membership(name, row) for item, row in rows.items()}
        columns[name] = Column((phrase, name.replace("-", " ")), is_class=True)
    return Tables(titles, values, columns, fold=fold, **rest)


def ratings(rows: list[tuple[str, str, str]]) -> dict[str, dict[str, Event]]:
    """A user's last row on an item is the one that counts."""
    log = defaultdict(dict)
    for user, item, stars in rows:
        log[user][item] = Event(not stars or float(stars) >= LIKED_FROM, rated=bool(stars))
    return dict(log)


def market(files: dict[str, Path]) -> Tables:
    figures = {"price": "price_eur", "mileage": "mileage_km", "year": "year", "seats": "seats"}
    labels = "make", "model", "fuel", "transmission", "body", "colour"
    rows = {
        row["item_id"]: {"title": row["title"]}
        | {name: figure(row[column]) for name, column in figures.items()}
        | {name: label(name, row[name]) for name in labels}
        for row in read_rows(files["items"])
    }
    reviews = defaultdict(list)
    for row in read_rows(files["reviews"]) if "reviews" in files else ():
        reviews[row["item_id"]].append(row["text"])
    log = [(r["user_id"], r["item_id"], r["rating"]) for r in read_rows(files["interactions"])]
    return vehicles(rows, {"price": "€", "mileage": "km"}, log=ratings(log), reviews=reviews)


def market_wishes(file: Path) -> dict[str, list[Wish]]:
    return {
        row["user_id"]: [
            Wish("price", high=float(row["price_max"])),
            Wish("mileage", high=float(row["mileage_max"])),
            Wish("seats", low=float(row["seats_min"])),
            Wish("body", labels=tuple(row["body"].split(","))),
            Wish("transmission", labels=(row["transmission"],)),
            *([Wish(row["wish"])] if row["wish"] else []),
        ]
        for row in read_rows(file)
    }


def australia(files: dict[str, Path]) -> Tables:
    figures = {
        "year": ("Year", ""), "price": ("Price", ""), "mileage": ("Kilometres", ""),
        "seats": ("Seats", " Seats"), "doors": ("Doors", " Doors"),
        "cylinders": ("CylindersinEngine", " cyl"),
        "fuel_consumption": ("FuelConsumption", " L / 100 km"),
    }  # fmt: skip
    labels = {
        "make": "Brand", "model": "Model", "car_suv": "Car/Suv", "condition": "UsedOrNew",
        "transmission": "Transmission", "engine": "Engine", "drive": "DriveType",
        "fuel": "FuelType", "colour_ext_int": "ColourExtInt", "location": "Location",
        "body": "BodyType",
    }  # fmt: skip
    rows = {
        str(number): {"title": row["Title"].strip()}
        | {name: figure(row[column], end) or None for name, (column, end) in figures.items()}
        | {name: label(name, row[column]) for name, column in labels.items()}
        for number, row in enumerate(read_rows(files["items"]), 1)
    }
    return vehicles(rows, {"mileage": "km", "fuel_consumption": "L/100 km"})


def edmunds(files: dict[str, Path]) -> Tables:
    patterns = {
        "drive": r"\w+[- ][Ww]heel Drive|[AFR4]WD",
        "fuel": "Gasoline|Diesel|Hybrid|E85|Flex Fuel|Plug-In|Electric",
        "transmission": "Automatic|Manual",
    }
    rows = {}
    for row in read_rows(files["items"]):
        title, features = row["Make Model Year"], row["Features"]
        found = {name: re.search(pattern, features) for name, pattern in patterns.items()}
        labels = {name: each and label(name, each[0]) for name, each in found.items()}
        rows[row["carID"]] = labels | {
            "title": title, "features": features, "make": label("make", title.split()[0]),
            "year": figure(title.split()[-1]), "price": figure(row["Price"]),
        }  # fmt: skip

    def day(row: dict[str, str]) -> datetime:
        is_date = re.fullmatch(r" *\d+/\d+/\d+", row["Date"])
        return datetime.strptime(row["Date"].strip(), "%m/%d/%Y") if is_date else datetime.min

    log = sorted(read_rows(files["interactions"]), key=day)
    return vehicles(rows, {}, log=ratings([(r["userID"], r["carID"], r["Rating"]) for r in log]))


def lastfm(files: dict[str, Path]) -> Tables:
    titles = {row["item_id"]: row["title"] for row in read_rows(files["items"])}
    values = defaultdict(lambda: defaultdict(tuple))
    for fact in read_rows(files["facts"]):
        name = re.sub("([A-Z])", r"_\1", fact["predicate"]).lower()
        values[name][fact["subject"]] += (titles.get(fact["object"], fact["object"]),)
    log = [(row["user_id"], row["item_id"], "") for row in read_rows(files["interactions"])]
    by_item = {name: dict(cells) for name, cells in values.items()}
    return Tables(titles, by_item, log=ratings(log), fold=str.casefold)
