"""A rule as plain data. Its atoms are triples of terms, in which `?name` is a variable."""

from typing import NamedTuple

from kgrec.ontology.terms import RDF, Triple

TYPE = RDF.type

# Rules of this kind only restate the ontology, so their conclusions need no compiling.
SCHEMA = "schema"


class Builtin(NamedTuple):
    """A test on values or, when it has a `result` variable, a calculation."""

    operator: str
    arguments: tuple[str, ...]
    result: str | None = None


class Rule(NamedTuple):
    """Where `body` and `builtins` hold, so does `head`. With no head, they contradict.

    `name` is the class, property or user's rule behind it, and `axioms` are the triples that a
    proof cites after the body's.
    """

    kind: str
    name: str | None
    body: tuple[Triple, ...]
    head: tuple[Triple, ...]
    builtins: tuple[Builtin, ...] = ()
    axioms: tuple[Triple, ...] = ()

    @property
    def calculates(self) -> bool:
        """Whether it can bring in terms that are in neither the graph nor the rule."""
        return any(each.result and each.operator != "copy" for each in self.builtins)

    @property
    def transitive_property(self) -> str | None:
        """The property that this rule closes, if it was made by `transitive`."""
        if len(self.body) != 2 or self.builtins:
            return None
        link = self.body[0][1]
        return link if self == transitive(self.kind, link, self.axioms) else None


class Skipped(NamedTuple):
    """An axiom that was not used, or only `partly` used."""

    description: str
    partly: bool = False


class UnsupportedError(Exception):
    """Raised while compiling an axiom or rule. The message says what stands in the way."""


def is_variable(term: str) -> bool:
    return term[0] == "?"


def is_blank(term: str) -> bool:
    return term[0] == "_"


def is_literal(term: str) -> bool:
    return term[0] == '"'


def distinct(first: str, second: str) -> Builtin:
    return Builtin("distinct", (first, second))


def transitive(kind: str, link: str, axioms: tuple[Triple, ...] = ()) -> Rule:
    body = (("?x", link, "?y"), ("?y", link, "?z"))
    return Rule(kind, link, body, (("?x", link, "?z"),), axioms=axioms)


def users_rule(
    kind: str, name: str, body: list[Triple], head: list[Triple], builtins: list[Builtin]
) -> Rule:
    """A rule whose literals match by value, with each built-in after those that it depends on."""
    atoms, waiting = [], list(builtins)
    for number, (subject, predicate, value) in enumerate(body):
        if is_literal(value):
            waiting.append(Builtin("=", (f"?literal {number}", value)))
            value = f"?literal {number}"
        atoms.append((subject, predicate, value))

    bound = {term for atom in atoms for term in atom}

    def unbound(terms: tuple[str, ...]) -> list[str]:
        return [term for term in terms if is_variable(term) and term not in bound]

    ordered: list[Builtin] = []
    while ready := next((each for each in waiting if not unbound(each.arguments)), None):
        waiting.remove(ready)
        if ready.result and not unbound((ready.result,)):
            # A calculation whose result is already known is a test of that result.
            calculated = f"?calculated {len(ordered)}"
            waiting.append(Builtin("=", (calculated, ready.result)))
            ready = ready._replace(result=calculated)
        bound.add(ready.result or "")
        ordered.append(ready)
    for terms in [*(builtin.arguments for builtin in waiting), *head]:
        if missing := unbound(terms):
            raise UnsupportedError(f"nothing gives {missing[0]} a value")
    return Rule(kind, name, tuple(atoms), tuple(head), tuple(ordered))
