"""Everything that one build's input says, read and checked."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from kgrec.kg.ingest.log import as_interactions
from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.interactions import Interactions
from kgrec.kg.linked.aliases import class_aliases
from kgrec.kg.linked.items import item_class_and_aliases
from kgrec.kg.linked.source import LinkedSource
from kgrec.kg.triples import nodes
from kgrec.ontology.domain import Ontology
from kgrec.ontology.terms import KGREC, OWL


@dataclass(frozen=True, eq=False)
class Dataset:
    ontology: Ontology
    source: LinkedSource
    ids: pl.Series
    titles: pl.Series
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

    @cached_property
    def nodes(self) -> pl.Series:
        iris = self.described_as.str.extract("^(<.*>)$")
        return iris.fill_null(nodes("item", self.ids.set(iris.is_not_null(), None)))

    @cached_property
    def item_classes(self) -> set[str]:
        """The classes that say what the items are, such as schema:Car, and those above them."""
        named = {KGREC.Item, OWL.Thing, OWL.NamedIndividual, *item_class_and_aliases(self.ontology)}
        named.update(
            class_aliases(self.source, self.ontology, self.aliases), filter(None, [self.item_class])
        )
        named |= {term.replace("<https://schema.org/", "<http://schema.org/") for term in named}
        return named | {above for class_ in named for above in self.ontology.index.above(class_)}

    @cached_property
    def interactions(self) -> Interactions:
        return as_interactions(self.log, self.users["id"], len(self.ids))
