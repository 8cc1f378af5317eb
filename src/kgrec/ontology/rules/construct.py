"""Users' SPARQL CONSTRUCT queries compiled to rules.

They run with the ontology's rules, rather than in a SPARQL engine, so that they keep their
premises and compare values in the same way.
"""

from itertools import pairwise
from typing import Any

from rdflib.paths import AlternativePath, InvPath, Path, SequencePath
from rdflib.plugins.sparql import prepareQuery

from kgrec.errors import KgrecError
from kgrec.ontology.rules.data_ranges import all_of
from kgrec.ontology.rules.offline import check_offline_query
from kgrec.ontology.rules.rule import Builtin, Rule, UnsupportedError, users_rule
from kgrec.ontology.rules.sparql_expressions import Expressions, term_of
from kgrec.ontology.terms import Triple

Body = tuple[Triple | Builtin, ...]
_REFUSED = {
    "LeftJoin": "OPTIONAL is not supported; write the cases with UNION",
    "Minus": "MINUS is not supported, since no proof can rest on an absence",
    "Graph": "GRAPH is not supported, since rules see one graph",
}


def construct_rules(name: str, query: str) -> list[Rule]:
    check_offline_query(query, f"The rule {name!r}")
    try:
        return _rules(name, _parsed(query))
    except UnsupportedError as reason:
        raise KgrecError(f"The rule {name!r} can't be used: {reason}.") from None


def _parsed(query: str) -> Any:
    try:
        algebra = prepareQuery(query).algebra
    except Exception as error:  # rdflib raises plain Exception, among others
        raise UnsupportedError(f"it is not SPARQL 1.1 ({error})") from error
    if algebra.name != "ConstructQuery":
        raise UnsupportedError("it must be a CONSTRUCT query")
    if algebra.datasetClause:
        raise UnsupportedError("FROM is not supported, since rules see the project's graph")
    return algebra


def _rules(name: str, algebra: Any) -> list[Rule]:
    pattern = algebra.p.p if algebra.p.name == "Project" else algebra.p
    bodies = _bodies(pattern, Expressions())
    rules = []
    for nodes in algebra.template or ():
        subject, predicate, value = head = tuple(map(term_of, nodes))
        if any(term.startswith("?_:") for term in head):
            raise UnsupportedError("its template has a blank node, and rules invent no individuals")
        usable, problem = [], None
        for body in bodies:
            builtins = [part for part in body if isinstance(part, Builtin)]
            facts = [part for part in body if not isinstance(part, Builtin)]
            try:
                usable.append(
                    users_rule("construct", name, facts, [(subject, predicate, value)], builtins)
                )
            except UnsupportedError as unbound:
                problem = unbound  # as in SPARQL, a branch that lacks a value yields nothing
        if problem and not usable:
            raise problem
        rules += usable
    return rules


def _bodies(node: Any, expressions: Expressions) -> list[Body]:
    """A graph pattern as alternatives, each a conjunction."""

    def within(part: Any) -> list[Body]:
        return _bodies(part, expressions)

    match node.name:
        case "BGP":
            return all_of(
                [_path(term_of(s), path, term_of(o), expressions) for s, path, o in node.triples]
            )
        case "Join":
            return all_of([within(node.p1), within(node.p2)])
        case "Union":
            return within(node.p1) + within(node.p2)
        case "Filter":
            return all_of([within(node.p), [*expressions.tests(node.expr)]])
        case "Extend":
            steps: list[Builtin] = []
            value = expressions.value(node.expr, steps)
            bound = (*steps, Builtin("copy", (value,), term_of(node.var)))
            return [body + bound for body in within(node.p)]
        case "ToMultiSet":
            return within(node.p) if node.p else []
        case "values":
            return [
                tuple(
                    Builtin("copy", (term_of(value),), term_of(variable))
                    for variable, value in row.items()
                    if type(value) is not str  # UNDEF
                )
                for row in node.res
            ]
    raise UnsupportedError(
        _REFUSED.get(node.name, "subqueries, aggregates, ORDER BY and LIMIT are not supported")
    )


def _path(source: str, path: Any, target: str, expressions: Expressions) -> list[Body]:
    if isinstance(path, InvPath):
        return _path(target, path.arg, source, expressions)
    if isinstance(path, AlternativePath):
        return [body for each in path.args for body in _path(source, each, target, expressions)]
    if isinstance(path, SequencePath):
        stops = [source, *(expressions.new_variable() for _ in path.args[1:]), target]
        legs = zip(pairwise(stops), path.args, strict=True)
        return all_of([_path(start, leg, end, expressions) for (start, end), leg in legs])
    if isinstance(path, Path):
        raise UnsupportedError(
            "paths with *, +, ? or ! are not supported; declare a transitive property instead"
        )
    return [((source, term_of(path), target),)]
