"""A dataset as RDF triples."""

from collections.abc import Iterator
from urllib.parse import quote

import numpy as np
import polars as pl

from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.ingest.numbers import graph_factor
from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.names import name_key, name_words, value_key
from kgrec.ontology.terms import KGREC, RDF, RDFS, TRIPLE_SCHEMA, XSD, literal, triple_table

_Terms = str | pl.Series


def nodes(kind: str, names: pl.Series) -> pl.Series:
    """Each kind has its own namespace, so item 7, user 7 and the value 7 stay apart."""
    return map_distinct(names, lambda name: f"<urn:kgrec:{kind}:{quote(name, safe='')}>")


def triples(subject: _Terms, predicate: _Terms, object_: _Terms) -> pl.DataFrame:
    """At least one of the three is a column."""
    parts = dict(zip(TRIPLE_SCHEMA, (subject, predicate, object_), strict=True))
    columns = pl.DataFrame({name: p for name, p in parts.items() if isinstance(p, pl.Series)})
    constants = {name: pl.lit(p) for name, p in parts.items() if isinstance(p, str)}
    return columns.with_columns(**constants).select(*TRIPLE_SCHEMA).cast(pl.String)


def stated_triples(dataset: Dataset, items: pl.Series) -> pl.DataFrame:
    """The ontology, the items and the users. `items` holds each item's node."""
    ontology = triple_table(dataset.ontology.index.triples)
    return pl.concat([ontology, *_item_triples(dataset, items), *_user_triples(dataset)])


def _literals(texts: pl.Series) -> pl.Series:
    return map_distinct(texts, literal)


def _item_triples(dataset: Dataset, items: pl.Series) -> Iterator[pl.DataFrame]:
    yield triples(items, RDF.type, KGREC.Item)
    yield triples(items, RDF.type, dataset.ontology.item_class)
    yield triples(items, KGREC.id, _literals(dataset.ids))
    yield triples(items, RDFS.label, _literals(dataset.titles))
    values = _ValueNodes(dataset, items)
    for attribute in dataset.attributes:
        subjects = items.gather(attribute.rows["item"])
        yield triples(subjects, attribute.attribute.node, _objects(attribute, values))
        yield _describe(attribute)
    facts = dataset.other_facts
    if len(facts):
        known = {
            name_key(s): a.attribute.node for a in dataset.attributes for s in a.attribute.synonyms
        }
        own = nodes(
            "attribute", map_distinct(facts["predicate"], lambda p: "_".join(name_words(p)))
        )
        predicates = map_distinct(facts["predicate"], lambda p: known.get(name_key(p))).fill_null(
            own
        )
        yield triples(values.of(facts["subject"]), predicates, values.of(facts["object"], True))
    yield values.labels()


class _ValueNodes:
    """Nodes for the values that the ontology doesn't know. Letter case makes no difference."""

    def __init__(self, dataset: Dataset, items: pl.Series) -> None:
        # A bare number is far more often a value than a reference to an item.
        worded = ~dataset.ids.str.contains(r"^[\d.]+$")
        self._ids, self._items = dataset.ids.filter(worded), items.filter(worded)
        self._spellings = [pl.DataFrame(schema={"node": pl.String, "text": pl.String})]

    def of(self, texts: pl.Series, may_be_item: pl.Series | bool = False) -> pl.Series:
        as_item = texts.replace_strict(self._ids, self._items, default=None, return_dtype=pl.String)
        rows = pl.DataFrame({"text": texts, "item": as_item}).with_columns(
            item=pl.when(may_be_item).then("item"),
            node=nodes("value", map_distinct(texts, value_key)),
        )
        self._spellings.append(
            rows.filter(pl.col("item").is_null()).select("node", "text").drop_nulls()
        )
        return rows["item"].fill_null(rows["node"])

    def labels(self) -> pl.DataFrame:
        """Each value's commonest spelling."""
        counts = pl.concat(self._spellings).group_by("node", "text").len()
        commonest = counts.sort("len", "text", descending=[True, False]).unique(
            "node", keep="first"
        )
        return triples(commonest["node"], RDFS.label, _literals(commonest["text"]))


def _objects(values: AttributeValues, value_nodes: _ValueNodes) -> pl.Series:
    rows = values.rows
    if values.attribute.kind == "text":
        return _literals(rows["value"])
    if values.attribute.kind == "number":
        return map_distinct(rows["value"] * graph_factor(values.unit, values.attribute), _number)
    unknown = rows["value"].set(rows["node"].is_not_null(), None)
    return rows["node"].fill_null(value_nodes.of(unknown, rows["may_be_item"]))


def _number(value: float) -> str:
    digits = np.format_float_positional(value, trim="-")
    return f'"{digits}"^^{XSD.decimal if "." in digits else XSD.integer}'


def _describe(values: AttributeValues) -> pl.DataFrame:
    attribute = values.attribute
    if not attribute.curated:
        return triple_table([(attribute.node, RDFS.label, literal(attribute.label))])
    # As a value, a class stands for its own typical member, which lets rules see its ancestors.
    return triple_table((v.node, RDF.type, v.node) for v in attribute.values if v.is_class)


def _user_triples(dataset: Dataset) -> Iterator[pl.DataFrame]:
    wishes, facts = dataset.wishes, dataset.user_facts.drop_nulls()
    ids = pl.concat([dataset.log["user"], wishes["user"], dataset.user_facts["user"]]).unique()
    users = nodes("user", ids)
    yield triples(users, RDF.type, KGREC.User)
    yield triples(users, KGREC.id, _literals(ids))
    verbs = wishes["required"].replace_strict(
        {True: KGREC.requires, False: KGREC.wishes}, return_dtype=pl.String
    )
    yield triples(nodes("user", wishes["user"]), verbs, _literals(wishes["expression"]))
    traits = nodes("trait", facts["attribute"])
    yield triples(nodes("user", facts["user"]), traits, _literals(facts["value"]))
