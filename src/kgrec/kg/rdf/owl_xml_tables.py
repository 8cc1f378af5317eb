"""What each OWL/XML element becomes, after the W3C's "OWL 2 Mapping to RDF Graphs"."""

from kgrec.ontology.terms import OWL, RDF, RDFS, SWRL

_KINDS = "Object", "Data"
_CHARACTERISTICS = "InverseFunctional Reflexive Irreflexive Symmetric Asymmetric Transitive"

ENTITY_TYPES = {
    "Class": OWL.Class,
    "Datatype": RDFS.Datatype,
    "ObjectProperty": OWL.ObjectProperty,
    "DataProperty": OWL.DatatypeProperty,
    "AnnotationProperty": OWL.AnnotationProperty,
    "NamedIndividual": OWL.NamedIndividual,
    "Variable": SWRL.Variable,
}

PROPERTY_TYPES = {
    **{f"Functional{kind}Property": OWL.FunctionalProperty for kind in _KINDS},
    **{f"{name}ObjectProperty": OWL[f"{name}Property"] for name in _CHARACTERISTICS.split()},
}

LINKS = {
    "SubClassOf": RDFS.subClassOf,
    "EquivalentClasses": OWL.equivalentClass,
    "DatatypeDefinition": OWL.equivalentClass,
    "SameIndividual": OWL.sameAs,
    "InverseObjectProperties": OWL.inverseOf,
    "DisjointClasses": OWL.disjointWith,
    "DifferentIndividuals": OWL.differentFrom,
    **{f"Disjoint{kind}Properties": OWL.propertyDisjointWith for kind in _KINDS},
    **{f"Equivalent{kind}Properties": OWL.equivalentProperty for kind in _KINDS},
    **{f"Sub{kind}PropertyOf": RDFS.subPropertyOf for kind in (*_KINDS, "Annotation")},
    **{f"{kind}PropertyDomain": RDFS.domain for kind in (*_KINDS, "Annotation")},
    **{f"{kind}PropertyRange": RDFS.range for kind in (*_KINDS, "Annotation")},
}
"""Axioms that join each of their parts to the next."""

GROUPS = {
    "DisjointClasses": OWL.AllDisjointClasses,
    "DifferentIndividuals": OWL.AllDifferent,
    **{f"Disjoint{kind}Properties": OWL.AllDisjointProperties for kind in _KINDS},
}
"""With more than two parts, these become a node that lists them."""

LISTS_AFTER_FIRST = {"DisjointUnion": OWL.disjointUnionOf, "HasKey": OWL.hasKey}
ASSERTIONS = {"ObjectPropertyAssertion", "DataPropertyAssertion", "AnnotationAssertion"}

_NEGATIVE = OWL.NegativePropertyAssertion, OWL.assertionProperty, OWL.sourceIndividual
_PAIR = SWRL.argument1, SWRL.argument2
_RESTRICTIONS = {
    "SomeValuesFrom": OWL.someValuesFrom,
    "AllValuesFrom": OWL.allValuesFrom,
    "HasValue": OWL.hasValue,
}

NODES: dict[str, tuple[str, ...]] = {
    **{
        kind + name: (OWL.Restriction, OWL.onProperty, predicate)
        for kind in _KINDS
        for name, predicate in _RESTRICTIONS.items()
    },
    "ObjectComplementOf": (OWL.Class, OWL.complementOf),
    "DataComplementOf": (RDFS.Datatype, OWL.datatypeComplementOf),
    "NegativeObjectPropertyAssertion": (*_NEGATIVE, OWL.targetIndividual),
    "NegativeDataPropertyAssertion": (*_NEGATIVE, OWL.targetValue),
    "DLSafeRule": (SWRL.Imp, SWRL.body, SWRL.head),
    "ClassAtom": (SWRL.ClassAtom, SWRL.classPredicate, SWRL.argument1),
    "DataRangeAtom": (SWRL.DataRangeAtom, SWRL.dataRange, SWRL.argument1),
    "ObjectPropertyAtom": (SWRL.IndividualPropertyAtom, SWRL.propertyPredicate, *_PAIR),
    "DataPropertyAtom": (SWRL.DatavaluedPropertyAtom, SWRL.propertyPredicate, *_PAIR),
    "SameIndividualAtom": (SWRL.SameIndividualAtom, *_PAIR),
    "DifferentIndividualsAtom": (SWRL.DifferentIndividualsAtom, *_PAIR),
}
"""A blank node's type, and then the predicate for each part."""

LIST_NODES = {
    kind + name: (type_, predicate)
    for kind, type_ in zip(_KINDS, (OWL.Class, RDFS.Datatype), strict=True)
    for name, predicate in (
        ("IntersectionOf", OWL.intersectionOf),
        ("UnionOf", OWL.unionOf),
        ("OneOf", OWL.oneOf),
    )
}

CARDINALITIES = {
    f"{kind}{bound}Cardinality": (OWL[plain], OWL[qualified], filler)
    for kind, filler in zip(_KINDS, (OWL.onClass, OWL.onDataRange), strict=True)
    for bound, plain, qualified in (
        ("Min", "minCardinality", "minQualifiedCardinality"),
        ("Max", "maxCardinality", "maxQualifiedCardinality"),
        ("Exact", "cardinality", "qualifiedCardinality"),
    )
}

PLAIN_LITERAL = f"{RDF}PlainLiteral"
