"""A dataset as RDF triples."""

from collections.abc import Iterator

import polars as pl

from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.ingest.numbers import graph_factor
from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.linked.aliases import class_aliases, value_aliases
from kgrec.kg.log_triples import LOG_TERMS, log_triples
from kgrec.kg.tables.table import map_distinct
from kgrec.kg.triples import literals, nodes, number_literals, triples
from kgrec.ontology.domain import built_in
from kgrec.ontology.names import name_key, name_words, value_key
from kgrec.ontology.terms import KGREC, RDF, RDFS, literal, triple_table


def stated_triples(dataset: Dataset) -> pl.DataFrame:
    ontology = triple_table(built_in(dataset.ontology.name).index.triples)
    parts = [ontology, _given_triples(dataset), *_item_triples(dataset), *_user_triples(dataset)]
    parts += _feature_triples(dataset)
    if _rules_read_the_log(dataset):
        parts.append(log_triples(dataset.interactions, dataset.users["node"], dataset.all_nodes))
    return pl.concat(parts)


def _given_triples(dataset: Dataset) -> pl.DataFrame:
    """The user's RDF, less what it says in kgrec's own terms, which is written afresh."""
    given = dataset.source.triples
    blank = dataset.described_as.str.starts_with("_").fill_null(False)
    named = dict(zip(dataset.described_as.filter(blank), dataset.nodes.filter(blank), strict=True))
    given = given.with_columns(pl.col("subject", "object").replace(named)) if named else given
    attributes = [values.attribute.node for values in dataset.attributes]
    predicate = pl.col("predicate")
    rewritten = predicate.is_in(attributes) & pl.col("subject").is_in(dataset.nodes.implode())
    rewritten |= predicate.is_in(
        [KGREC.id, KGREC.wishes, KGREC.requires, KGREC.shownIn, KGREC.available, *LOG_TERMS]
    )
    return given.filter(~rewritten, pl.col("object") != KGREC.Interaction)


def _rules_read_the_log(dataset: Dataset) -> bool:
    source = dataset.source
    return any(not LOG_TERMS.isdisjoint(t) for t in (*source.own.index.triples, *source.rule_atoms))


def _item_triples(dataset: Dataset) -> Iterator[pl.DataFrame]:
    items = dataset.nodes
    classes = [KGREC.Item, dataset.ontology.item_class]
    if dataset.described_as.is_null().all():
        classes += class_aliases(dataset.source, dataset.ontology)
        classes += [dataset.item_class] if dataset.item_class else []
    yield from (triples(items, RDF.type, class_) for class_ in classes)
    yield triples(items, KGREC.id, literals(dataset.ids))
    yield triples(items, RDFS.label, literals(dataset.titles))
    yield triples(items.filter(~dataset.available), KGREC.available, literal(False))
    value_nodes = _ValueNodes(dataset)
    for values in dataset.attributes:
        subjects, objects = items.gather(values.rows["item"]), _objects(values, value_nodes)
        yield triples(subjects, values.attribute.node, objects)
        yield _describe(values)
        for alias, name in dataset.aliases.items():
            if name == values.attribute.name:
                yield from _aliased(dataset, values, subjects, alias, objects)
    if len(facts := dataset.other_facts):
        predicates = _predicates(facts["predicate"], dataset)
        yield triples(
            value_nodes.of(facts["subject"]), predicates, value_nodes.of(facts["object"], True)
        )
    yield value_nodes.labels()


def _feature_triples(dataset: Dataset) -> Iterator[pl.DataFrame]:
    items = pl.DataFrame({"item": dataset.ids, "node": dataset.nodes})
    mentions = dataset.reviews.mentions.join(items, on="item", maintain_order="left")
    yield triples(mentions["node"], KGREC.reviewsMention, nodes("feature", mentions["feature"]))
    features = mentions["feature"].unique(maintain_order=True)
    yield triples(nodes("feature", features), RDF.type, KGREC.ReviewFeature)
    yield triples(nodes("feature", features), RDFS.label, literals(features))


def _predicates(names: pl.Series, dataset: Dataset) -> pl.Series:
    attributes = [values.attribute for values in dataset.attributes]
    known = {name_key(synonym): a.node for a in attributes for synonym in a.synonyms}
    own = nodes("attribute", map_distinct(names, lambda name: "_".join(name_words(name))))
    return map_distinct(names, lambda name: known.get(name_key(name))).fill_null(own)


class _ValueNodes:
    """Nodes for the values that the ontology doesn't know. Letter case makes no difference."""

    def __init__(self, dataset: Dataset) -> None:
        # A bare number is far more often a value than a reference to an item.
        worded = ~dataset.ids.str.contains(r"^[\d.]+$")
        self._ids, self._items = dataset.ids.filter(worded), dataset.nodes.filter(worded)
        self._spellings = [pl.DataFrame(schema={"node": pl.String, "text": pl.String})]

    def of(self, texts: pl.Series, may_be_item: pl.Series | bool = False) -> pl.Series:
        as_item = texts.replace_strict(self._ids, self._items, default=None, return_dtype=pl.String)
        rows = pl.DataFrame({"text": texts, "item": as_item}).with_columns(
            item=pl.when(may_be_item).then("item"),
            node=nodes("value", map_distinct(texts, value_key)),
        )
        plain = rows.filter(pl.col("item").is_null())
        self._spellings.append(plain.select("node", "text").drop_nulls())
        return rows["item"].fill_null(rows["node"])

    def labels(self) -> pl.DataFrame:
        """Each value's commonest spelling."""
        counts = pl.concat(self._spellings).group_by("node", "text").len()
        commonest = counts.sort("len", "text", descending=[True, False]).unique(
            "node", keep="first"
        )
        return triples(commonest["node"], RDFS.label, literals(commonest["text"]))


def _objects(values: AttributeValues, value_nodes: _ValueNodes) -> pl.Series:
    rows = values.rows
    if values.attribute.kind == "text":
        return literals(rows["value"])
    if values.attribute.kind == "number":
        return number_literals(
            _converted(rows["value"], graph_factor(values.unit, values.attribute))
        )
    unknown = rows["value"].set(rows["node"].is_not_null(), None)
    return rows["node"].fill_null(value_nodes.of(unknown, rows["may_be_item"]))


def _converted(figures: pl.Series, factor: float) -> pl.Series:
    """A round figure that came by way of another unit is round again, and so meets its limit."""
    if factor == 1:
        return figures
    exact, short = figures * factor, (figures * factor).round_sig_figs(8)
    return short.zip_with((short - exact).abs() <= 1e-11 * exact.abs(), exact)


def _aliased(
    dataset: Dataset, values: AttributeValues, subjects: pl.Series, alias: str, objects: pl.Series
) -> Iterator[pl.DataFrame]:
    """The attribute again under the user's property: in the catalogue's unit, with their values."""
    cells = values.rows["value"]
    if values.attribute.kind == "number":
        objects = number_literals(cells)
    elif values.attribute.kind == "category":
        has_their_term = pl.repeat(False, len(cells), eager=True)
        for text, term, is_class in value_aliases(dataset.source, values):
            if is_class:
                yield triples(objects.filter(cells == text).unique(), RDF.type, term)
                yield triples(subjects.filter(cells == text), alias, objects.filter(cells == text))
            else:
                yield triples(subjects.filter(cells == text), alias, term)
            has_their_term |= cells == text
        subjects, objects = subjects.filter(~has_their_term), objects.filter(~has_their_term)
    yield triples(subjects, alias, objects)


def _describe(values: AttributeValues) -> pl.DataFrame:
    attribute = values.attribute
    # As a value, a class stands for its own typical member, which lets rules see its ancestors.
    facts = [(value.node, RDF.type, value.node) for value in attribute.values if value.is_class]
    if not attribute.curated:
        facts.append((attribute.node, RDFS.label, literal(attribute.label)))
    if attribute.kind == "number" and (values.unit or attribute.unit):
        facts.append(
            (attribute.node, KGREC.shownIn, literal(values.unit.symbol if values.unit else ""))
        )
    return triple_table(facts)


def _user_triples(dataset: Dataset) -> Iterator[pl.DataFrame]:
    users, wishes, facts = dataset.users, dataset.wishes, dataset.user_facts.drop_nulls()

    def nodes_of(ids: pl.Series) -> pl.Series:
        return ids.replace_strict(users["id"], users["node"], return_dtype=pl.String)

    yield triples(users["node"], RDF.type, KGREC.User)
    yield triples(users["node"], KGREC.id, literals(users["id"]))
    verbs = wishes["required"].replace_strict(
        {True: KGREC.requires, False: KGREC.wishes}, return_dtype=pl.String
    )
    yield triples(nodes_of(wishes["user"]), verbs, literals(wishes["expression"]))
    yield triples(
        nodes_of(facts["user"]), nodes("trait", facts["attribute"]), literals(facts["value"])
    )
