"""The ontologies' attributes, under their own terms and those that they are aligned to."""

import polars as pl

from kgrec.kg.linked.data import same_schema_org
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.domain import Ontology, built_in
from kgrec.ontology.names import name_key
from kgrec.ontology.terms import KGREC, SKOS, local_name

_AVAILABILITY = KGREC.available, "<https://schema.org/availability>"


class Alignment:
    def __init__(self, own: Ontology) -> None:
        self.units = built_in("none").units
        self.attributes: dict[str, AttributeDefinition] = {}
        rows = [(term, "availability", 0) for term in _AVAILABILITY]
        for ontology in (own, built_in("product"), built_in("vehicle")):
            for attribute in ontology.attributes:
                self.attributes[attribute.node] = attribute
                aligned = ontology.index.objects(attribute.node, SKOS.exactMatch, SKOS.closeMatch)
                rows += [
                    (term, attribute.name, n) for n, term in enumerate([attribute.node, *aligned])
                ]
        table = pl.DataFrame(rows, schema=["aligned", "name", "place"], orient="row")
        self.table = table.with_columns(same_schema_org(pl.col("aligned"))).unique(
            "aligned", keep="first"
        )
        """Of several terms for one attribute, the one with the lowest `place` is the most exact."""
        self.by_local_name = {
            local_name(term): (name, place) for term, name, place in reversed(rows)
        }
        index = built_in("vehicle").index
        self.via, self.back = (
            [
                term
                for subject in index.having(annotation)
                for term in index.objects(subject, annotation)
            ]
            for annotation in (KGREC.detailsVia, KGREC.detailsFrom)
        )

    def named(self, name: str) -> AttributeDefinition | None:
        return next((a for a in self.attributes.values() if name_key(name) in a.keys), None)
