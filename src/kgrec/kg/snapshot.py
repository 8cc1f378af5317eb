"""One build's results: an immutable folder of plain data."""

import hashlib
import io
import json
import mmap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kgrec.arrays import Positions
from kgrec.errors import KgrecError
from kgrec.kg.catalogue import (
    Attribute,
    Catalogue,
    CategoryAttribute,
    ItemClass,
    Kind,
    NumberAttribute,
    TextAttribute,
)
from kgrec.kg.interactions import Interactions
from kgrec.kg.reasoning import Closure
from kgrec.kg.reviews import Reviews
from kgrec.kg.vocabulary import Vocabulary
from kgrec.kg.wishes import Wishes

_GROUPS = {
    "numbers": NumberAttribute,
    "categories": CategoryAttribute,
    "texts": TextAttribute,
    "classes": ItemClass,
}
_ARRAY_FIELDS = "values", "members", "texts", "available"
_LOG_COLUMNS = "users", "items", "ratings", "times", "positive"


class Stage(NamedTuple):
    fingerprint: str
    items: int
    interactions: int


@dataclass(frozen=True, eq=False)
class Contents:
    catalogue: Catalogue
    interactions: Interactions
    users: pl.DataFrame
    """`id` and `node`."""
    wishes: pl.DataFrame
    """`user`, `expression` and `required`."""
    reviews: Reviews
    documents: pl.DataFrame | None
    """`id`, `item`, `year`, `label`, `title` and `body`."""
    traits: pl.DataFrame
    """`user`, `attribute` and `value`."""
    labels: Mapping[str, str]
    """What to call the ontology's terms in a proof."""
    kinds: Sequence[str]
    """The nodes of the values in the ontology's trees."""
    item_classes: Sequence[str]
    """The classes that say what the items are, and so tell none from another."""
    aliases: Mapping[str, str]
    """From the properties of the user's ontology that stand for attributes, to their names."""
    prefixes: Mapping[str, str]
    ontology: pl.DataFrame
    """The triples about classes and properties, without those about the catalogue."""
    closure: Closure
    lineage: Sequence[Stage] = ()
    """The snapshots that this one was updated from, newest first. Their models still fit."""


def write_snapshot(folder: Path, contents: Contents) -> None:
    catalogue = contents.catalogue
    columns = {
        "id": list(catalogue.items),
        "title": catalogue.titles,
        "node": catalogue.nodes,
        "available": catalogue.on_offer,
    }
    items = pl.DataFrame(columns).with_columns(
        *(pl.Series(f"numbers {a.name}", a.values) for a in catalogue.numbers),
        *(pl.Series(f"classes {a.name}", a.members) for a in catalogue.classes),
        *(pl.Series(f"texts {a.name}", a.texts, pl.String) for a in catalogue.texts),
    )
    write_table(items, folder / "items.parquet")
    members: dict[str, Any] = {
        f"{part}{n}": getattr(attribute.members, part)
        for n, attribute in enumerate(catalogue.categories)
        for part in ("indices", "indptr")
    }
    np.savez(folder / "categories.npz", **members)
    values = {"values": [attribute.values for attribute in catalogue.categories]}
    write_table(pl.DataFrame(values, {"values": pl.List(pl.String)}), folder / "values.parquet")
    log = {name: getattr(contents.interactions, name) for name in _LOG_COLUMNS}
    write_table(pl.DataFrame(log), folder / "interactions.parquet")
    write_table(contents.users, folder / "users.parquet")
    write_table(contents.ontology, folder / "ontology.parquet")
    write_table(contents.wishes, folder / "wishes.parquet")
    write_table(contents.reviews.texts, folder / "reviews.parquet")
    write_table(contents.reviews.sentences, folder / "sentences.parquet")
    write_table(contents.reviews.mentions, folder / "mentions.parquet")
    write_table(contents.traits, folder / "traits.parquet")
    (folder / "graph").mkdir()
    contents.closure.save(folder / "graph")

    description = {group: [*map(_description, getattr(catalogue, group))] for group in _GROUPS}
    digest = hashlib.sha256(json.dumps(description, default=vars).encode())
    for name in ("items", "values"):
        digest.update((folder / f"{name}.parquet").read_bytes())
    without_log = digest.copy()
    digest.update((folder / "interactions.parquet").read_bytes())
    for array in members.values():
        digest.update(array)
        without_log.update(array.astype(np.int64))  # a build and an update differ in width
    manifest = {
        "stages": [
            Stage(digest.hexdigest(), len(catalogue), len(contents.interactions)),
            *contents.lineage,
        ],
        "catalogue": without_log.hexdigest(),
        "documents": _write_documents(folder, contents.documents),
        "noun": catalogue.noun,
        "negations": sorted(catalogue.negations),
        "labels": contents.labels,
        "kinds": contents.kinds,
        "item_classes": contents.item_classes,
        "aliases": contents.aliases,
        "prefixes": contents.prefixes,
    }
    (folder / "catalogue.json").write_text(json.dumps(manifest | description, default=vars))


def _write_documents(folder: Path, documents: pl.DataFrame | None) -> str | None:
    """Gives a digest of what their index is made from, which a question never has to read."""
    if documents is None:
        return None
    write_table(documents.select("id", "item", "year", "label"), folder / "documents.parquet")
    write_table(documents.select("item", "year", "title", "body"), folder / "texts.parquet")
    return hashlib.sha256(_mapped(folder / "texts.parquet")).hexdigest()


def write_table(table: pl.DataFrame, file: Path) -> None:
    """By way of memory, since polars reports a full disk as a fault in the data."""
    encoded = io.BytesIO()
    table.write_parquet(encoded)
    file.write_bytes(encoded.getbuffer())


def _description(attribute: Attribute) -> dict[str, Any]:
    names = (field.name for field in fields(attribute) if field.name not in _ARRAY_FIELDS)
    return {name: getattr(attribute, name) for name in names}


class Snapshot:
    """Maps its files at once, so that pruning can't take them away, and reads each when needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self._files = {file.name: _mapped(file) for file in folder.iterdir() if file.is_file()}
            self._manifest = json.loads(self._files["catalogue.json"][:])
            self.stages = [Stage(*stage) for stage in self._manifest["stages"]]
            """This snapshot's, and then its lineage."""
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise KgrecError(
                f"The snapshot {folder} can't be read ({error}). Build again from your files."
            ) from None
        self.closure = Closure.load(folder / "graph")
        self.fingerprint = self.stages[0].fingerprint
        """Of all that a model learns from."""
        self.catalogue_digest: str = self._manifest.get("catalogue", self.fingerprint)
        """Of the items alone, so an update to the log leaves it as it is."""
        self.documents_digest: str | None = self._manifest.get("documents")
        """None where there are no documents."""
        self.labels: dict[str, str] = self._manifest["labels"]
        self.kinds: set[str] = set(self._manifest["kinds"])
        self.item_classes: set[str] = set(self._manifest["item_classes"])
        self.aliases: dict[str, str] = self._manifest["aliases"]
        self.prefixes: dict[str, str] = self._manifest["prefixes"]

    def _table(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self._files[f"{name}.parquet"][:])

    def _described(self, group: str) -> list[dict[str, Any]]:
        return [_with_tuples(description) for description in self._manifest[group]]

    @cached_property
    def catalogue(self) -> Catalogue:
        items = self._table("items")
        return Catalogue(
            items=Vocabulary(items["id"].to_list(), "item"),
            titles=items["title"].to_list(),
            nodes=items["node"].to_list(),
            numbers=tuple(
                NumberAttribute(**spec, values=items[f"numbers {spec['name']}"].to_numpy())
                for spec in self._described("numbers")
            ),
            categories=self._categories(len(items)),
            texts=tuple(
                TextAttribute(**spec, texts=items[f"texts {spec['name']}"].to_list())
                for spec in self._described("texts")
            ),
            classes=tuple(
                ItemClass(**spec, members=items[f"classes {spec['name']}"].to_numpy())
                for spec in self._described("classes")
            ),
            noun=self._manifest["noun"],
            negations=frozenset(self._manifest["negations"]),
        ).with_availability(items["available"].to_numpy())

    def _categories(self, item_count: int) -> tuple[CategoryAttribute, ...]:
        labels = self._table("values")["values"].to_list()
        categories = []
        with np.load(io.BytesIO(self._files["categories.npz"])) as arrays:
            for n, spec in enumerate(self._described("categories")):
                indices = arrays[f"indices{n}"]
                parts = np.ones(len(indices), np.float32), indices, arrays[f"indptr{n}"]
                spec["kinds"] = {k: Kind(**_with_tuples(kind)) for k, kind in spec["kinds"].items()}
                members = csr_array(parts, (item_count, len(labels[n])))
                categories.append(CategoryAttribute(**spec, values=labels[n], members=members))
        return tuple(categories)

    @cached_property
    def users(self) -> Vocabulary:
        return Vocabulary(self._table("users")["id"].to_list(), "user")

    @cached_property
    def user_nodes(self) -> list[str]:
        return self._table("users")["node"].to_list()

    @cached_property
    def _reviews(self) -> tuple[Positions, pl.Series]:
        return self.reviews.texts["item"].to_numpy(), self.reviews.texts["text"]

    @cached_property
    def reviews(self) -> Reviews:
        return Reviews(*map(self._table, ("reviews", "sentences", "mentions")))

    def reviews_of(self, item: int) -> list[str]:
        items, texts = self._reviews
        start, end = items.searchsorted((item, item + 1)).tolist()
        return texts[start:end].to_list() if end > start else []

    @cached_property
    def documents(self) -> pl.DataFrame:
        return self._table("documents")

    def document_texts(self) -> pl.DataFrame:
        return self._table("texts")

    @cached_property
    def traits(self) -> dict[str, dict[str, str]]:
        """By user id, what the users table says of them."""
        by_user: dict[str, dict[str, str]] = {}
        for user, attribute, value in self._table("traits").iter_rows():
            by_user.setdefault(user, {})[attribute] = value
        return by_user

    def ontology_triples(self) -> pl.DataFrame:
        return self._table("ontology")

    @cached_property
    def interactions(self) -> Interactions:
        log = self._table("interactions")
        columns = {name: log[name].to_numpy(writable=True) for name in _LOG_COLUMNS}
        return Interactions(**columns, user_count=len(self.users), item_count=len(self.catalogue))

    @cached_property
    def wishes(self) -> Wishes:
        return Wishes(self._table("wishes"))


def _mapped(file: Path) -> mmap.mmap:
    with file.open("rb") as opened:
        return mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)


def _with_tuples(description: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in description.items()}
