"""OWL/XML as triples.

owlready2's converter is not used: it silently drops SWRL rules, keys, and all but two of a list
of equivalent classes.
"""

from dataclasses import dataclass, field
from itertools import count, pairwise
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from xml.parsers import expat

import pyoxigraph as ox

from kgrec.kg.rdf import owl_xml_tables as tables
from kgrec.kg.rdf.document import BASE, Document, syntax_error
from kgrec.ontology.terms import OWL, PREFIXES, RDF, RDFS, SWRL, XSD, Triple, literal, triple_table

_XML = "http://www.w3.org/XML/1998/namespace"


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""
    children: list["_Element"] = field(default_factory=list)


def parse_owl_xml(data: bytes, path: Path) -> Document:
    root = _tree(data)
    mapping = _Mapping(root)
    try:
        mapping.add_ontology(root)
    except (KeyError, ValueError, IndexError, RecursionError) as error:
        at = mapping.current
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise syntax_error(
            path, at.line, "OWL/XML", f"{at.tag} can't be read ({problem})"
        ) from None
    return Document(triple_table(dict.fromkeys(mapping.triples)), mapping.prefixes, path)


def _tree(data: bytes) -> _Element:
    """ElementTree would forget the lines."""
    parser = expat.ParserCreate("utf-8", namespace_separator="")
    open_elements = [_Element("", {}, 0)]

    def start(name: str, attributes: dict[str, str]) -> None:
        element = _Element(name.removeprefix(str(OWL)), attributes, parser.CurrentLineNumber)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def add_text(text: str) -> None:
        if not open_elements[-1].children:
            open_elements[-1].text += text

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = add_text
    parser.Parse(data, True)
    return open_elements[0].children[0]


class _Mapping:
    def __init__(self, root: _Element) -> None:
        self.triples: list[Triple] = []
        self.prefixes: dict[str, str] = {}
        self.current = root
        self._base = root.attributes.get(f"{_XML}base") or root.attributes.get("ontologyIRI", BASE)
        self._numbers = count()
        self._anonymous: dict[str, str] = {}

    def add_ontology(self, root: _Element) -> None:
        name, version = map(root.attributes.get, ("ontologyIRI", "versionIRI"))
        ontology = self._iri(name) if name else self._node()
        self.triples.append((ontology, RDF.type, OWL.Ontology))
        if version:
            self.triples.append((ontology, OWL.versionIRI, self._iri(version)))
        for element in root.children:
            self.current = element
            if element.tag == "Prefix":
                self.prefixes[element.attributes["name"]] = element.attributes["IRI"]
            elif element.tag == "Import":
                self.triples.append((ontology, OWL.imports, self._iri(element.text)))
            elif element.tag == "Annotation":
                self._annotate(ontology, [element])
            else:
                self._add_axiom(element)

    def _add_axiom(self, element: _Element) -> None:
        tag, parts = element.tag, self._parts(element)
        notes = [child for child in element.children if child.tag == "Annotation"]
        if tag in tables.NODES:
            self._annotate(self._expression(element, parts), notes)
        elif tag in tables.GROUPS and len(parts) > 2:
            members = OWL.members, self._list(parts)
            self._annotate(self._node((RDF.type, tables.GROUPS[tag]), members), notes)
        else:
            for triple in self._axiom_triples(element, parts):
                self.triples.append(triple)
                if notes:
                    places = OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget
                    axiom = self._node((RDF.type, OWL.Axiom), *zip(places, triple, strict=True))
                    self._annotate(axiom, notes)

    def _axiom_triples(self, element: _Element, parts: list[str]) -> list[Triple]:
        tag = element.tag
        if tag == "Declaration":
            return [(parts[0], RDF.type, tables.ENTITY_TYPES[element.children[-1].tag])]
        if tag in tables.PROPERTY_TYPES:
            return [(parts[0], RDF.type, tables.PROPERTY_TYPES[tag])]
        if tag == "ClassAssertion":
            return [(parts[1], RDF.type, parts[0])]
        if tag in tables.ASSERTIONS:
            predicate, subject, object_ = parts
            if (inverse := element.children[-3]).tag == "ObjectInverseOf":
                return [(object_, self._term(inverse.children[0]), subject)]
            return [(subject, predicate, object_)]
        if tag in tables.LISTS_AFTER_FIRST:
            return [(parts[0], tables.LISTS_AFTER_FIRST[tag], self._list(parts[1:]))]
        if tag not in tables.LINKS:
            raise ValueError("OWL 2 has no such axiom")
        if element.children[-2].tag == "ObjectPropertyChain":
            return [(parts[1], OWL.propertyChainAxiom, parts[0])]
        return [(first, tables.LINKS[tag], second) for first, second in pairwise(parts)]

    def _annotate(self, subject: str, annotations: list[_Element]) -> None:
        for annotation in annotations:
            predicate, value = self._parts(annotation)
            self.triples.append((subject, predicate, value))

    def _parts(self, element: _Element) -> list[str]:
        parts = [self._term(child) for child in element.children if child.tag != "Annotation"]
        self.current = element
        return parts

    def _term(self, element: _Element) -> str:
        self.current = element
        tag, attributes = element.tag, element.attributes
        if tag in tables.ENTITY_TYPES:
            entity = self._entity(attributes)
            if tag == "Variable":
                self.triples.append((entity, RDF.type, SWRL.Variable))
            return entity
        if tag == "IRI":
            return self._iri(element.text)
        if tag == "AbbreviatedIRI":
            return self._entity({"abbreviatedIRI": element.text})
        if tag == "AnonymousIndividual":
            return self._anonymous.setdefault(attributes["nodeID"], self._node())
        if tag == "Literal":
            return _literal(element.text, attributes)
        return self._expression(element, self._parts(element))

    def _expression(self, element: _Element, parts: list[str]) -> str:
        tag, attributes = element.tag, element.attributes
        if tag in tables.NODES:
            type_, *predicates = tables.NODES[tag]
            if len(parts) != len(predicates):
                raise ValueError(f"it has {len(parts)} parts, not {len(predicates)}")
            return self._node((RDF.type, type_), *zip(predicates, parts, strict=True))
        if tag in tables.LIST_NODES:
            type_, predicate = tables.LIST_NODES[tag]
            return self._node((RDF.type, type_), (predicate, self._list(parts)))
        if tag in tables.CARDINALITIES:
            plain, qualified, filler = tables.CARDINALITIES[tag]
            number = f'"{int(attributes["cardinality"])}"^^{XSD.nonNegativeInteger}'
            limit = [(qualified, number), (filler, parts[1])] if parts[1:] else [(plain, number)]
            return self._restriction(parts[0], *limit)
        match tag:
            case "ObjectHasSelf":
                return self._restriction(parts[0], (OWL.hasSelf, literal(True)))
            case "ObjectInverseOf":
                return self._node((OWL.inverseOf, parts[0]))
            case "ObjectPropertyChain" | "Body" | "Head":
                return self._list(parts)
            case "FacetRestriction":
                return self._node((self._iri(attributes["facet"]), parts[0]))
            case "DatatypeRestriction":
                facets = OWL.withRestrictions, self._list(parts[1:])
                return self._node((RDF.type, RDFS.Datatype), (OWL.onDatatype, parts[0]), facets)
            case "BuiltInAtom":
                call = (SWRL.builtin, self._entity(attributes)), (SWRL.arguments, self._list(parts))
                return self._node((RDF.type, SWRL.BuiltinAtom), *call)
        raise ValueError("OWL 2 has no such expression")

    def _restriction(self, property_: str, *facts: tuple[str, str]) -> str:
        return self._node((RDF.type, OWL.Restriction), (OWL.onProperty, property_), *facts)

    def _node(self, *facts: tuple[str, str]) -> str:
        node = f"_:n{next(self._numbers)}"
        self.triples += [(node, predicate, value) for predicate, value in facts]
        return node

    def _list(self, members: list[str]) -> str:
        rest = RDF.nil
        for member in reversed(members):
            rest = self._node((RDF.first, member), (RDF.rest, rest))
        return rest

    def _entity(self, attributes: dict[str, str]) -> str:
        if "abbreviatedIRI" not in attributes:
            return self._iri(attributes["IRI"])
        prefix, _, name = attributes["abbreviatedIRI"].strip().partition(":")
        return self._iri((PREFIXES | self.prefixes)[prefix] + name)

    def _iri(self, text: str) -> str:
        iri = text.strip()
        if iri.startswith("#"):  # urljoin would ignore a base such as urn:cars
            iri = self._base.partition("#")[0] + iri
        elif not urlsplit(iri).scheme:
            # Protégé cuts the base off the front of an IRI, even where that ends in a fragment.
            iri = self._base + iri if "#" in self._base else urljoin(self._base, iri)
        return str(ox.NamedNode(iri))


def _literal(text: str, attributes: dict[str, str]) -> str:
    if language := attributes.get(f"{_XML}lang"):
        return str(ox.Literal(text, language=language))
    datatype = attributes.get("datatypeIRI", tables.PLAIN_LITERAL)
    if datatype == tables.PLAIN_LITERAL:
        return literal(text)
    return str(ox.Literal(text, datatype=ox.NamedNode(datatype)))
