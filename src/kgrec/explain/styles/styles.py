"""Every style by name."""

from collections.abc import Callable

from kgrec.arrays import Positions
from kgrec.errors import KgrecError, suggest
from kgrec.explain.crowd import Crowd
from kgrec.explain.explanation import Reason
from kgrec.explain.paths import Paths
from kgrec.explain.styles import content
from kgrec.explain.styles.collaborative import Collaborative
from kgrec.explain.styles.hybrid import Form, Hybrid
from kgrec.explain.styles.keywords import KeywordFinder
from kgrec.kg.snapshot import Snapshot
from kgrec.match.person import Person
from kgrec.recsys.baselines.biased_mf import BiasedMf

STYLE_NAMES = (
    "default", "user-based", "item-based", "popularity", "content", "content-nonpersonal",
    "content-random", "hybrid-peer", "hybrid-self", "hybrid-peer-user", "hybrid-self-user",
)  # fmt: skip


def check_style(name: str) -> None:
    if name not in STYLE_NAMES:
        raise KgrecError(f"There is no style {name!r}. {suggest(name, STYLE_NAMES)}")


class Styles:
    def __init__(
        self, snapshot: Snapshot, crowd: Crowd, paths: Paths, factors: Callable[[], BiasedMf | None]
    ) -> None:
        catalogue = snapshot.catalogue
        self._crowd = crowd
        self._collaborative = Collaborative(catalogue, crowd, paths, factors)
        self._hybrid = Hybrid(
            catalogue, crowd, paths, KeywordFinder(catalogue, snapshot.reviews_of)
        )

    def reasons(self, style: str, person: Person, items: Positions) -> list[list[Reason]]:
        """What the style has to say for each item, which may be nothing."""
        if style.startswith("hybrid"):
            form: Form = "peer" if "peer" in style else "self"
            drawn = self._hybrid.reasons(person, items, form)
            joined = (
                self.reasons("user-based", person, items)
                if style.endswith("user")
                else [[]] * len(items)
            )
            return [first + second for first, second in zip(drawn, joined, strict=True)]
        finders: dict[str, Callable[[Person, Positions], list[Reason | None]]] = {
            "user-based": self._collaborative.user_based,
            "item-based": self._collaborative.item_based,
            "popularity": lambda _, items: [self._crowd.audience(item) for item in items.tolist()],
            "content": content.personal,
            "content-nonpersonal": content.nonpersonal,
            "content-random": content.at_random,
        }
        return [[reason] if reason else [] for reason in finders[style](person, items)]
