"""Letting a user's ontology speak of a catalogue in its own terms.

Its `ex:seats`, or `schema:seatingCapacity`, is given the values of the attribute seats, and
its `ex:Car` gets the items as members. So its rules fire with no mapping written by hand.
"""

from collections.abc import Iterator, Sequence

import polars as pl

from kgrec.kg.ingest.values import AttributeValues
from kgrec.kg.linked.data import IS_LITERAL
from kgrec.kg.linked.items import item_class_and_aliases
from kgrec.kg.linked.source import LinkedSource
from kgrec.ontology.domain import Ontology
from kgrec.ontology.index import TripleIndex
from kgrec.ontology.names import name_key
from kgrec.ontology.terms import OWL, RDF, SKOS, SWRL, lexical_form, local_name

_NAMES_OF_ITEMS = ("item", "product", "listing")


def property_aliases(
    source: LinkedSource,
    ontology: Ontology,
    attributes: Sequence[AttributeValues],
    items: pl.Series,
) -> dict[str, str]:
    """From each property that the user's rules read, and no data gives, to an attribute's name."""
    index = source.own.index
    read = {
        o
        for _, p, o in index.triples
        if p in (OWL.onProperty, SWRL.propertyPredicate) and o[0] == "<"
    }
    read |= {
        p
        for _, p, _ in source.rule_atoms
        if p[0] == "<" and not p.startswith("<urn:kgrec:") and p != RDF.type
    }
    used = source.triples.filter(
        pl.col("predicate").is_in(read), pl.col("subject").is_in(items.implode())
    )
    given, given_literally = (set(rows["predicate"]) for rows in (used, used.filter(IS_LITERAL)))
    aliases = {}
    for property_ in sorted(read - {values.attribute.node for values in attributes}):
        names = _keys(index, property_)
        for attribute in (values.attribute for values in attributes):
            aligned = ontology.index.objects(attribute.node, SKOS.closeMatch, SKOS.exactMatch)
            is_same = _https(property_) in aligned or not names.isdisjoint(attribute.keys)
            # A figure that is nested in a quantity is of no use to a rule that compares it.
            if is_same and property_ not in (
                given_literally if attribute.kind == "number" else given
            ):
                aliases[property_] = attribute.name
                break
    return aliases


def class_aliases(source: LinkedSource, ontology: Ontology) -> list[str]:
    """The user's classes that every item belongs to."""
    index = source.own.index
    aligned = item_class_and_aliases(ontology)
    names = {*map(name_key, (*ontology.index.spellings(ontology.item_class), *_NAMES_OF_ITEMS))}
    terms = {
        term
        for triple in (*index.triples, *source.rule_atoms)
        for term in triple[::2]
        if term[0] == "<"
    }
    found = {
        term
        for term in terms
        if local_name(term)[:1].isupper()
        and not term.startswith("<urn:kgrec:")
        and (_https(term) in aligned or name_key(local_name(term)) in names)
    }
    # Car and Truck are rivals, though both are aligned to a vehicle.
    found -= {term for term in found if name_key(local_name(term)) in ("truck", "van")}
    return sorted(found)


def value_aliases(source: LinkedSource, values: AttributeValues) -> Iterator[tuple[str, str, bool]]:
    """For each value that their ontology names: its text, their term, and if that is a class."""
    index = source.own.index
    named = (OWL.hasValue, SWRL.argument2, OWL.someValuesFrom, RDF.first)
    mentioned = [
        (term, p == OWL.someValuesFrom or bool(index.above(term)))
        for _, p, term in index.triples
        if p in named
    ]
    mentioned += [(term, p == RDF.type) for _, p, term in source.rule_atoms]
    theirs: dict[str, set[tuple[str, bool]]] = {}
    for term, is_class in mentioned:
        if term[0] in '<"' and not term.startswith("<urn:kgrec:"):
            for key in _keys(index, term):
                theirs.setdefault(key, set()).add((term, is_class))
    by_node = {value.node: value for value in values.attribute.values}
    for text, node in values.rows.select("value", "node").unique().sort(pl.all()).iter_rows():
        known = by_node.get(node)
        names = (text, *known.spellings, *known.ancestors) if known else (text,)
        for term, is_class in sorted({m for name in names for m in theirs.get(name_key(name), ())}):
            yield text, term, is_class


def _keys(index: TripleIndex, term: str) -> set[str]:
    if term.startswith('"'):
        return {name_key(lexical_form(term))}
    name = local_name(term)
    return {name_key(text) for text in (name, name.removeprefix("has"), *index.spellings(term))}


def _https(term: str) -> str:
    return term.replace("<http://schema.org/", "<https://schema.org/")
