"""Small graphs written in Turtle, for the reasoner's tests."""

from benchmarks.rdf_peers import parse
from kgrec.kg.reasoning import reason
from kgrec.ontology.terms import triple_table

PREFIXES = """
PREFIX : <urn:t#>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
PREFIX swrl: <http://www.w3.org/2003/11/swrl#>
PREFIX swrlb: <http://www.w3.org/2003/11/swrlb#>
"""


def turtle(text):
    return parse(PREFIXES + text)


def fact(text):
    return turtle(f"{text} .")[0]


def closure_of(text, **constructs):
    rules = {name: PREFIXES + query for name, query in constructs.items()}
    return reason(triple_table(turtle(text)), rules)


def inferred(closure):
    return set(closure.triples().filter("inferred").drop("inferred").rows())


def members(closure, name):
    _, predicate, value = fact(f":x a {name}")
    rows = closure.triples().filter(predicate=predicate, object=value)
    return {subject.removeprefix("<urn:t#")[:-1] for subject in rows["subject"]}
