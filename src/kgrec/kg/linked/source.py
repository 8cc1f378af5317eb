"""All the RDF of one build: ontologies, data and rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from kgrec.kg.linked.data import LinkedData
from kgrec.kg.linked.settings import RdfSettings
from kgrec.kg.reasoning import reason
from kgrec.ontology.domain import Ontology
from kgrec.ontology.terms import KGREC, OWL, RDF, RDFS, SKOS, TRIPLE_SCHEMA, Triple

_AXIOMS = rf"^<({OWL}|{RDFS}(sub|domain|range)|{RDF}(first|rest)|http://www\.w3\.org/2003/11/swrl#)"
_BUILT_IN_TERM = "^<urn:kgrec:(core|product|vehicle)[#>]"


def _nothing() -> pl.DataFrame:
    return pl.DataFrame(schema=TRIPLE_SCHEMA)


@dataclass(frozen=True, eq=False)
class LinkedSource:
    ontology: pl.DataFrame = field(default_factory=_nothing)
    data: pl.DataFrame = field(default_factory=_nothing)
    rules: Mapping[str, str] = field(default_factory=dict)
    """SPARQL CONSTRUCT queries by name."""
    prefixes: Mapping[str, str] = field(default_factory=dict)
    settings: RdfSettings = field(default_factory=RdfSettings)

    @cached_property
    def triples(self) -> pl.DataFrame:
        return pl.concat([self.ontology, self.data])

    @cached_property
    def inferred(self) -> LinkedData:
        """Items and their properties may be implied, and never stated."""
        return LinkedData(reason(self.triples, self.rules).triples(), self.prefixes)

    @cached_property
    def own(self) -> Ontology:
        """The user's ontologies, with whatever the data says of classes and properties."""
        return Ontology("own", [*self._schema_in_data(), *self.ontology.iter_rows()])

    @cached_property
    def rule_atoms(self) -> list[Triple]:
        """The patterns that the CONSTRUCT rules look for."""
        if not self.rules:
            return []
        from kgrec.ontology.rules.construct import construct_rules  # rdflib is slow to import

        rules = [rule for name, text in self.rules.items() for rule in construct_rules(name, text)]
        tested = [
            ("?x", OWL.hasValue, term)
            for rule in rules
            for test in rule.builtins
            for term in test.arguments
        ]
        return [*(atom for rule in rules for atom in rule.body), *tested]

    def extend(self, built_in: Ontology) -> Ontology:
        triples = self.own.index.triples
        return Ontology(built_in.name, [*built_in.index.triples, *triples]) if triples else built_in

    def _schema_in_data(self) -> list[Triple]:
        # An export holds a copy of the built-in ontologies, which a build adds for itself.
        data = self.data.filter(~pl.col("subject").str.contains(_BUILT_IN_TERM)).sort(pl.all())
        predicate = pl.col("predicate")
        is_axiom = predicate.str.contains(_AXIOMS) & ~predicate.is_in(
            [OWL.sameAs, OWL.differentFrom]
        )
        is_axiom |= predicate.is_in([KGREC.name, KGREC.itemClass])
        axioms = data.filter(is_axiom)
        classes = data.filter(predicate == RDF.type)["object"]
        described = pl.concat(
            [axioms["subject"], axioms["object"], classes, data["predicate"].unique()]
        )
        is_annotation = predicate.str.starts_with(f"<{SKOS}") | predicate.str.starts_with(
            f"<{KGREC}"
        )
        is_annotation |= predicate.is_in([RDFS.label, RDF.type])
        return data.filter(
            is_axiom | (is_annotation & pl.col("subject").is_in(described.implode()))
        ).rows()
