"""Running an ontology's rules over a graph, and proving what they infer."""

from kgrec.kg.reasoning.closure import Closure
from kgrec.kg.reasoning.engine import reason
from kgrec.kg.reasoning.proof import Condition, Contradiction, Proof
from kgrec.ontology.rules.rule import Skipped

__all__ = ["Closure", "Condition", "Contradiction", "Proof", "Skipped", "reason"]
