"""SPARQL's FILTER and BIND expressions, as rdflib parses them, compiled to built-ins."""

from itertools import count
from typing import Any

import pyoxigraph as ox
import rdflib

from kgrec.ontology.rules.data_ranges import Tests, all_of
from kgrec.ontology.rules.operators import folded, negated
from kgrec.ontology.rules.rule import Builtin, UnsupportedError
from kgrec.ontology.terms import literal

_TESTS = {
    "CONTAINS": "contains",
    "STRSTARTS": "starts with",
    "STRENDS": "ends with",
    "isIRI": "is IRI",
    "isURI": "is IRI",
    "isBLANK": "is blank",
    "isLITERAL": "is literal",
}
_FUNCTIONS = {
    "UnaryMinus": "negate",
    "UnaryPlus": "copy",
    "ABS": "abs",
    "CEIL": "ceiling",
    "FLOOR": "floor",
    "ROUND": "round",
    "STR": "text",
    "STRLEN": "length",
    "LCASE": "lower case",
    "UCASE": "upper case",
    "YEAR": "year",
}


def term_of(node: Any) -> str:
    """An rdflib term as ours. In a pattern, a blank node is a variable."""
    if isinstance(node, rdflib.Variable):
        return f"?{node}"
    if isinstance(node, rdflib.BNode):
        return f"?_:{node}"
    if isinstance(node, rdflib.Literal):
        datatype = ox.NamedNode(node.datatype) if node.datatype else None
        return str(ox.Literal(str(node), language=node.language, datatype=datatype))
    return f"<{node}>"


class Expressions:
    """Compiles the expressions of one query, naming their intermediate values."""

    def __init__(self) -> None:
        self._serial = count()

    def new_variable(self) -> str:
        return f"?step {next(self._serial)}"

    def tests(self, node: Any, *, wanted: bool = True) -> list[Tests]:
        """Alternative ways for a condition to have the `wanted` outcome."""
        name = _name(node)
        if name == "UnaryNot":
            return self.tests(node.expr, wanted=not wanted)
        if name in ("ConditionalAndExpression", "ConditionalOrExpression"):
            parts = [self.tests(part, wanted=wanted) for part in [node.expr, *node.other]]
            if (name == "ConditionalAndExpression") == wanted:
                return all_of(parts)
            return [tests for part in parts for tests in part]
        if name == "RelationalExpression" and node.op in ("IN", "NOT IN"):
            listed = node.other if isinstance(node.other, list) else []
            inside = (node.op == "IN") == wanted
            checks = [self._test("=", [node.expr, each], wanted=inside) for each in listed]
            return checks if inside else all_of([[check] for check in checks])
        return [self._test(*self._simple_test(node), wanted=wanted)]

    def value(self, node: Any, steps: list[Builtin]) -> str:
        """The term or variable that holds an expression's value, once `steps` have run."""
        if isinstance(node, rdflib.term.Identifier):
            return term_of(node)
        name = _name(node)
        if name in ("AdditiveExpression", "MultiplicativeExpression"):
            so_far = self.value(node.expr, steps)
            for operator, other in zip(node.op, node.other, strict=True):
                operands = (so_far, self.value(other, steps))
                steps.append(Builtin(operator, operands, so_far := self.new_variable()))
            return so_far
        result = self.new_variable()
        if name == "CONCAT":
            steps += folded("concat", [self.value(each, steps) for each in node.arg], result)
        elif name in _FUNCTIONS:
            operand = self.value(node.expr if name.startswith("Unary") else node.arg, steps)
            steps.append(Builtin(_FUNCTIONS[name], (operand,), result))
        else:
            what = f"<{node.iri}>" if name == "Function" else name
            raise UnsupportedError(f"{what} is not supported in a rule's expressions")
        return result

    def _simple_test(self, node: Any) -> tuple[str, list[Any]]:
        name = _name(node)
        if name == "RelationalExpression":
            return node.op, [node.expr, node.other]
        if name in _TESTS:
            return _TESTS[name], [node.arg] if "arg" in node else [node.arg1, node.arg2]
        if name == "REGEX":
            flags = f"(?{node.flags})" if node.flags else ""
            pattern = rdflib.Literal(f"{flags}{node.pattern}") if flags else node.pattern
            return "matches", [node.text, pattern]
        if name in ("EXISTS", "NOTEXISTS"):
            raise UnsupportedError("EXISTS is not supported, and no proof can rest on an absence")
        return "=", [node, literal(True)]

    def _test(self, operator: str, operands: list[Any], *, wanted: bool) -> Tests:
        steps: list[Builtin] = []
        terms = [each if type(each) is str else self.value(each, steps) for each in operands]
        test = Builtin(operator, tuple(terms))
        return (*steps, test if wanted else negated(test))


def _name(node: Any) -> str:
    return str(getattr(node, "name", "")).removeprefix("Builtin_")
