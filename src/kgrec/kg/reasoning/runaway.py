"""Stops rules that would never end.

Only a rule that calculates can bring in new terms, so only such a rule can run for ever. One that
follows a long chain keeps reaching new subjects, while a runaway keeps returning to the same.
"""

from dataclasses import dataclass, field

from kgrec.errors import KgrecError
from kgrec.kg.reasoning.matches import Matches
from kgrec.ontology.rules.rule import Rule

_SPARE_ROUNDS = 2_000
_SPARE_CALCULATIONS = 200_000
_CALCULATIONS_PER_FACT = 10
# A rule that has added facts in more rounds than this is taken to be feeding itself.
_FEW_ROUNDS = 6
_LONGEST_RESULT = 10_000


@dataclass
class RunawayGuard:
    """Watches one rule that calculates."""

    rule: Rule
    stated_count: int
    _rounds: int = 0
    _last_round: int = -1
    _calculations: int = 0
    _subjects: set[int] = field(default_factory=set)

    def before_calculating(self, matches: Matches) -> None:
        if self._rounds > _FEW_ROUNDS:
            self._calculations += matches.count
            budget = _SPARE_CALCULATIONS + _CALCULATIONS_PER_FACT * self.stated_count
            if self._calculations > budget:
                self._stop(f"it has fed on its own results over {budget:,} times")

    def after_adding(self, matches: Matches, subjects: list[int], round_number: int) -> None:
        self._rounds += round_number != self._last_round
        self._last_round = round_number
        self._subjects.update(subjects)
        if self._rounds > _SPARE_ROUNDS + 2 * len(self._subjects):
            self._stop(f"it still finds new values after {self._rounds - 1:,} rounds")
        for result in filter(None, (builtin.result for builtin in self.rule.builtins)):
            newest = matches.bindings[result].max(keepdims=True)
            if (
                self._rounds > _FEW_ROUNDS
                and len(matches.terms.decode(newest)[0]) > _LONGEST_RESULT
            ):
                self._stop(f"its results have grown past {_LONGEST_RESULT:,} characters")

    def _stop(self, evidence: str) -> None:
        raise KgrecError(
            f"The rule {self.rule.name!r} does not seem to end: {evidence}. "
            "Give its result another property, or add a test that bounds it."
        )
