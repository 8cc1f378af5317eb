"""Items' and users' subgraphs, taken out of the store by SPARQL and turned into arrays."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kgrec.kg.catalogue import (
    Catalogue,
    CategoryAttribute,
    ItemClass,
    Kind,
    NumberAttribute,
    TextAttribute,
)
from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.ingest.ids import positions
from kgrec.kg.ingest.numbers import graph_factor
from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.store import select_by_subject
from kgrec.kg.vocabulary import Vocabulary
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.names import name_key, name_words
from kgrec.ontology.terms import OWL, RDF

_ITEM_SUBGRAPHS = """
SELECT ?item ?property ?value WHERE { ?item a kgrec:Item ; ?property ?value }
"""
_LABELS = "SELECT ?node ?label WHERE { ?node rdfs:label ?label }"
_USER_SUBGRAPHS = """
SELECT ?user ?expression (?verb = kgrec:requires AS ?required) WHERE {
    VALUES ?verb { kgrec:wishes kgrec:requires }
    ?node ?verb ?expression ; kgrec:id ?user
}
"""


class Subgraphs(NamedTuple):
    items: pl.DataFrame
    labels: pl.DataFrame
    wishes: pl.DataFrame
    """`user`, `expression` and `required`."""


def select_subgraphs(triples: pl.DataFrame) -> Subgraphs:
    items, labels, wishes = select_by_subject(triples, _ITEM_SUBGRAPHS, _LABELS, _USER_SUBGRAPHS)
    wishes = wishes.with_columns(pl.col("required") == "true").sort(pl.all())
    return Subgraphs(items, labels, wishes)


def extract_catalogue(subgraphs: Subgraphs, dataset: Dataset, chosen: pl.Series) -> Catalogue:
    """Of the chosen items. Nothing need have been selected on the others."""
    graphs = _ItemSubgraphs(subgraphs, dataset, chosen)
    by_kind = {
        kind: [values for values in dataset.attributes if values.attribute.kind == kind]
        for kind in ("number", "category", "text")
    }
    noun = dataset.ontology.index.label(dataset.item_class or dataset.ontology.item_class)
    return Catalogue(
        items=Vocabulary(dataset.ids.filter(chosen).to_list(), "item"),
        titles=dataset.titles.filter(chosen).to_list(),
        nodes=dataset.nodes.filter(chosen).to_list(),
        numbers=tuple(map(graphs.number, by_kind["number"])),
        categories=tuple(map(graphs.category, by_kind["category"])),
        texts=tuple(graphs.text(values.attribute) for values in by_kind["text"]),
        classes=tuple(graphs.classes()),
        negations=dataset.ontology.negations,
        noun=noun.lower() if noun.istitle() else noun,
    )


class _ItemSubgraphs:
    def __init__(self, subgraphs: Subgraphs, dataset: Dataset, chosen: pl.Series) -> None:
        items = dataset.nodes.filter(chosen)
        self._dataset = dataset
        self._count = len(items)
        rows = subgraphs.items
        rows = rows.with_columns(positions(rows["item"], items.str.strip_chars("<>"))).drop_nulls()
        self._nothing = rows.clear()
        self._by_property = rows.partition_by("property", as_dict=True)
        titles = pl.DataFrame(
            {"node": dataset.nodes.str.strip_chars("<>"), "label": dataset.titles}
        )
        is_value = pl.col("node").is_in(rows["value"].unique().implode())
        titles = titles.filter(is_value)
        self._item_iris = titles["node"]
        labels = subgraphs.labels.drop_nulls().filter(is_value)
        self._labels = pl.concat([titles, labels.sort(pl.all())]).unique("node", keep="first")

    def _rows(self, property_: str) -> pl.DataFrame:
        return self._by_property.get((property_[1:-1],), self._nothing)

    def number(self, values: AttributeValues) -> NumberAttribute:
        attribute, unit = values.attribute, values.unit
        rows = self._rows(attribute.node).with_columns(
            pl.col("value").cast(pl.Float64, strict=False)
        )
        if (factor := graph_factor(unit, attribute)) != 1:
            rows = rows.with_columns((pl.col("value") / factor).round_sig_figs(12))
        # Rules may give an item rival figures, and then none can be stated as its own.
        rows = rows.drop_nulls().unique(["item", "value"]).unique("item", keep="none")
        figures = np.full(self._count, np.nan)
        figures[rows["item"].to_numpy()] = rows["value"].to_numpy()
        return NumberAttribute(
            **_common(attribute),
            values=figures,
            unit=unit.symbol if unit else None,
            conversions=self._dataset.ontology.units.conversions(unit) if unit else {},
            graph_factor=factor,
            graph_unit=attribute.unit.symbol if attribute.unit else None,
            is_money=(unit.dimension if unit else attribute.dimension) == "money",
            better=attribute.better,
            is_year=attribute.is_year,
            coarse=attribute.coarse,
            limit_names=attribute.limit_names,
        )

    def category(self, values: AttributeValues) -> CategoryAttribute:
        attribute = values.attribute
        rows = self._rows(attribute.node)
        given = values.rows.select("node", "value").drop_nulls().unique().sort(pl.all())
        known = {node[1:-1]: text for node, text in given.iter_rows()}
        known |= {value.node[1:-1]: value.label for value in attribute.values}
        own = rows["value"].replace(self._labels["node"], self._labels["label"])
        labels = rows["value"].replace_strict(known, default=own, return_dtype=pl.String)
        distinct = labels.unique().sort()
        pairs = pl.DataFrame({"item": rows["item"], "value": positions(labels, distinct)}).unique()
        at = pairs["item"].to_numpy(), pairs["value"].to_numpy()
        members = csr_array((np.ones(len(pairs), np.float32), at), (self._count, len(distinct)))
        members.sort_indices()
        kinds = {
            value.label: Kind(
                value.label,
                (*value.spellings, *value.whole_cell_spellings),
                value.ancestors,
                value.related,
            )
            for value in attribute.values
        }
        return CategoryAttribute(
            **_common(attribute),
            values=distinct.to_list(),
            members=members,
            kinds=kinds,
            names_items=rows["value"].is_in(self._item_iris.implode()).any(),
            has_tree=any(value.is_class for value in attribute.values),
        )

    def text(self, attribute: AttributeDefinition) -> TextAttribute:
        texts: list[str | None] = [None] * self._count
        for item, text in self._rows(attribute.node).select("item", "value").sort("value").rows():
            texts[item] = text
        return TextAttribute(**_common(attribute), texts=texts)

    def classes(self) -> Iterator[ItemClass]:
        """The ontology's kinds of item, and any other class that some item is in."""
        ontology = self._dataset.ontology
        members = self._rows(RDF.type).partition_by("value", as_dict=True)
        present = {f"<{iri}>": len(rows) for (iri,), rows in members.items() if iri[0] != "_"}
        # vso:Van says what the items are only in a catalogue of vans.
        universal = {
            c for c in self._dataset.item_classes if present.get(c, self._count) == self._count
        }
        names = {a.node: a.name for a in ontology.attributes}
        names |= {
            values.attribute.node: values.attribute.name for values in self._dataset.attributes
        }
        names |= self._dataset.aliases
        by_key = {
            key: v.attribute.name for v in self._dataset.attributes for key in v.attribute.keys
        }
        taken = {"title", *names.values()}
        for node in sorted(
            {*present, *ontology.item_subclasses()} - universal - {OWL.NamedIndividual}
        ):
            definition = ontology.describe_class(node)
            name = "-".join(name_words(definition.label)) or "class"
            while name in taken:
                name += "-class"
            taken.add(name)
            mask = np.zeros(self._count, bool)
            mask[members.get((node[1:-1],), self._nothing)["item"].to_numpy()] = True
            yield ItemClass(
                name=name,
                label=definition.label,
                node=node,
                synonyms=definition.synonyms,
                curated=True,
                members=mask,
                depends_on=tuple(
                    dict.fromkeys(
                        read
                        for p in definition.properties
                        if (read := names.get(p) or by_key.get(name_key(ontology.index.label(p))))
                    )
                ),
                phrase=definition.phrase,
            )


def _common(attribute: AttributeDefinition) -> dict[str, Any]:
    fields = "name", "label", "node", "synonyms", "curated", "wording"
    return {field: getattr(attribute, field) for field in fields}
