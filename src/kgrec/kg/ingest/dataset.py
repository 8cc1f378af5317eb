"""Everything that one build's input says, read and checked."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from kgrec.kg.ingest.log import LOG_SCHEMA, as_interactions
from kgrec.kg.ingest.people import WISH_SCHEMA
from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.interactions import Interactions
from kgrec.kg.linked.aliases import class_aliases
from kgrec.kg.linked.items import item_class_and_aliases
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.reviews import Reviews
from kgrec.kg.triples import nodes
from kgrec.ontology.domain import Ontology
from kgrec.ontology.index import reachable
from kgrec.ontology.terms import KGREC, OWL, RDFS

USER_SCHEMA = {"id": pl.String, "node": pl.String}


def _no_texts() -> pl.Series:
    return pl.Series([], dtype=pl.String)


@dataclass(frozen=True, eq=False)
class Earlier:
    """What an update starts from. A first build starts from nothing."""

    ids: pl.Series = field(default_factory=_no_texts)
    nodes: pl.Series = field(default_factory=_no_texts)
    users: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=USER_SCHEMA))
    log: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=LOG_SCHEMA))
    wishes: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=WISH_SCHEMA))
    has_read_rdf: bool = False
    """The RDF's own log and wishes are already in these."""

    def with_new(self, ids: pl.Series) -> pl.Series:
        """Every id ever known, in the order of positions."""
        return pl.concat([self.ids, ids.filter(~ids.is_in(self.ids.implode()))])


@dataclass(frozen=True, eq=False)
class Dataset:
    """Its items are today's. The log also speaks of earlier ones, by their place in `all_ids`."""

    ontology: Ontology
    source: LinkedSource
    ids: pl.Series
    titles: pl.Series
    available: pl.Series
    described_as: pl.Series
    """Each item's resource in the user's RDF, or null."""
    item_class: str | None
    """The items' class in the user's RDF, unless it is one that kgrec knows."""
    attributes: list[AttributeValues]
    aliases: dict[str, str]
    """From the properties of the user's ontology that stand for attributes, to their names."""
    other_facts: pl.DataFrame
    """Subject, predicate and object as plain text, about things that aren't items."""
    users: pl.DataFrame
    """`id`, sorted, and `node`."""
    log: pl.DataFrame
    wishes: pl.DataFrame
    user_facts: pl.DataFrame
    reviews: Reviews
    documents: pl.DataFrame | None
    earlier: Earlier

    @cached_property
    def nodes(self) -> pl.Series:
        iris = self.described_as.str.extract("^(<.*>)$")
        return iris.fill_null(nodes("item", self.ids.set(iris.is_not_null(), None)))

    @cached_property
    def all_ids(self) -> pl.Series:
        return self.earlier.with_new(self.ids)

    @cached_property
    def all_nodes(self) -> pl.Series:
        is_new = ~self.ids.is_in(self.earlier.ids.implode())
        return pl.concat([self.earlier.nodes, self.nodes.filter(is_new)])

    @cached_property
    def item_classes(self) -> set[str]:
        """The classes that say what the items are, such as schema:Car, and those above them."""
        named = {KGREC.Item, OWL.Thing, OWL.NamedIndividual, *item_class_and_aliases(self.ontology)}
        named.update(class_aliases(self.source, self.ontology), filter(None, [self.item_class]))
        named |= {term.replace("<https://schema.org/", "<http://schema.org/") for term in named}
        index = self.ontology.index

        def implied(class_: str) -> list[str]:
            wider = index.objects(class_, RDFS.subClassOf, OWL.equivalentClass)
            return wider + index.subjects(OWL.equivalentClass, class_)

        return named.union(*(reachable(class_, implied) for class_ in named))

    @cached_property
    def interactions(self) -> Interactions:
        return as_interactions(self.log, self.users["id"], len(self.all_ids))
