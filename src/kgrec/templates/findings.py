"""What `prove` and `check` return."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from kgrec.kg.derivation import Derivation
from kgrec.templates.plain import one_line
from kgrec.templates.proofs import proof_steps, sentence, statement
from kgrec.templates.records import Record

if TYPE_CHECKING:
    from kgrec.kg.rdf.hermit import Verdict
    from kgrec.kg.reasoning import Skipped

_CONFLICTS = {
    "disjoint-classes": "nothing may be in both classes",
    "functional": "it may have only one value",
    "max-cardinality": "that is more values than it may have",
    "different": "they are stated to be different",
    "irreflexive": "nothing may have this link to itself",
    "asymmetric": "the link may not go both ways",
    "disjoint-properties": "no two things may have both links",
    "negative-assertion": "that is stated not to hold",
    "ill-typed": "the value is not of its datatype",
    "nothing": "nothing may be in this class",
    "range": "the value is outside its range",
}


@dataclass(frozen=True, repr=False)
class ShownProof:
    derivation: Derivation

    @property
    def sentence(self) -> str:
        return sentence(self.derivation)

    def to_dict(self) -> Record:
        """As plain data, the same that `--format json` prints."""
        return {"sentence": self.sentence, "steps": proof_steps(self.derivation)}

    def __repr__(self) -> str:
        return "\n".join(map(one_line, [self.sentence, "", *_outline(self.derivation)]))


def _outline(step: Derivation, depth: int = 0) -> list[str]:
    """Each statement, with its premises indented below it."""
    source = " ".join(
        filter(None, [step.rule or "stated", step.rule_name and f"({step.rule_name})"])
    )
    lines = [f"{'  ' * depth}{statement(step)}  [{source}]"]
    # That a value is a kind of itself is needed by the rules, and by no reader.
    premises = (p for p in step.premises if not (p.link == "kind" and p.is_obvious))
    return lines + [line for premise in premises for line in _outline(premise, depth + 1)]


@dataclass(frozen=True)
class ShownContradiction:
    kind: str
    name: str | None
    """The class or property whose axiom is broken."""
    facts: tuple[Derivation, ...]

    @property
    def heading(self) -> str:
        conflict = _CONFLICTS.get(self.kind, f"it breaks a {self.kind} axiom")
        return f"{self.name}: {conflict}" if self.name else conflict

    def to_dict(self) -> Record:
        """As plain data, with a proof of each fact."""
        facts = [ShownProof(fact).to_dict() for fact in self.facts]
        return {"kind": self.kind, "name": self.name, "text": self.heading, "facts": facts}


@dataclass(frozen=True, repr=False)
class CheckReport:
    contradictions: tuple[ShownContradiction, ...]
    """Up to a hundred examples."""
    contradiction_count: int
    skipped: tuple["Skipped", ...]
    hermit: "Verdict"

    @property
    def is_sound(self) -> bool:
        """Neither the rules nor HermiT, if it ran, found a fault."""
        hermit_objects = self.hermit.status == "inconsistent" or self.hermit.unsatisfiable
        return not (self.contradiction_count or hermit_objects)

    def to_dict(self) -> Record:
        """As plain data, the same that `--format json` prints."""
        return {
            "contradiction_count": self.contradiction_count,
            "contradictions": [each.to_dict() for each in self.contradictions],
            "skipped": [axiom._asdict() for axiom in self.skipped],
            "hermit": vars(self.hermit),
        }

    def __repr__(self) -> str:
        count, shown = self.contradiction_count, len(self.contradictions)
        lines = [f"The rules found {count or 'no'} contradiction{'' if count == 1 else 's'}."]
        lines += [f"{shown} of them follow."] * (shown < count)
        for number, contradiction in enumerate(self.contradictions, 1):
            lines += ["", f"{number}. {contradiction.heading}"]
            lines += [line for fact in contradiction.facts for line in _outline(fact, 2)]
        for heading, partly in (
            ("Axioms that were skipped:", False),
            ("Axioms used in part:", True),
        ):
            if axioms := [axiom.description for axiom in self.skipped if axiom.partly == partly]:
                lines += ["", heading, *(f"    {axiom}" for axiom in axioms)]
        hermit = self.hermit
        verdict = (
            f"was not run: {hermit.reason}"
            if hermit.status == "not run"
            else f"finds the ontology {hermit.status}."
        )
        lines += ["", f"HermiT {verdict}"]
        lines += [f"    Nothing can be a {class_}" for class_ in hermit.unsatisfiable]
        return "\n".join(map(one_line, lines))
