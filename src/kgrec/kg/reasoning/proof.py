"""Why a fact holds, as plain data."""

from dataclasses import dataclass

from kgrec.ontology.terms import Triple


@dataclass(frozen=True, slots=True)
class Condition:
    """A test that held, such as `value < limit`, or a calculation: `value * limit = result`.

    All but the operator are terms. An operator with one operand has no `limit`.
    """

    value: str
    operator: str
    limit: str | None = None
    result: str | None = None


@dataclass(frozen=True, slots=True)
class Proof:
    """A stated fact, whose `rule` is None, or one step from premises that have proofs in turn."""

    triple: Triple
    rule: str | None = None
    rule_name: str | None = None
    premises: tuple["Proof", ...] = ()
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True, slots=True)
class Contradiction:
    """Facts that cannot all hold, given the class or property that `name` gives."""

    kind: str
    name: str | None
    facts: tuple[Proof, ...]
    conditions: tuple[Condition, ...] = ()
