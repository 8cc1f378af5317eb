"""What `recommend` and `explain` return: frozen results that can show themselves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from kgrec.explain.explanation import Explanation
from kgrec.templates.phrases import path_sentence
from kgrec.templates.plain import one_line
from kgrec.templates.records import Record, attribute_record, evidence, path_record
from kgrec.templates.table import HEADINGS, match_rows, score_sum, text_table
from kgrec.templates.text import worded
from kgrec.templates.tone import Tone, built_in_tone

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

    from kgrec.templates.pictures import PictureFormat

_MODEL_LABEL = "[Model-written, in whole or in part.]"


@dataclass(frozen=True, repr=False)
class ShownExplanation(Explanation):
    """An explanation with its text, table and chart."""

    title: str = ""
    tone: Tone = field(default_factory=lambda: built_in_tone("neutral"))
    place: int = 0
    """On its list, from 0. It decides between a tone's wordings."""
    rewrites: tuple[str | None, ...] = ()
    """A language model's text for each reason and the summary. None where it was discarded."""

    @cached_property
    def _texts(self) -> tuple[str, ...]:
        templates = worded(self, self.tone, self.place)
        return tuple(rewrite or text for text, rewrite in zip_longest(templates, self.rewrites))

    @property
    def model_written(self) -> bool:
        return any(self.rewrites)

    @property
    def sentences(self) -> tuple[str, ...]:
        """One for each of `reasons`."""
        return self._texts[:-1]

    @cached_property
    def text(self) -> str:
        label = _MODEL_LABEL if self.model_written else ""
        return " ".join(filter(None, (*self._texts, label)))

    @property
    def path_sentences(self) -> tuple[str, ...]:
        return tuple(path_sentence(path, self.voice) for path in self.paths)

    @property
    def details(self) -> tuple[str, ...]:
        """The lines below its text or table."""
        return tuple(f"Path: {sentence}" for sentence in self.path_sentences)

    def figures(self) -> dict[str, Callable[[], "Figure"]]:
        """How to draw each of its charts, by the ending of the file's name."""
        return {"": self.chart} | ({"-paths": self.path_chart} if self.paths else {})

    def table(self) -> str:
        """The match on each attribute as aligned text, and then what makes up the score."""
        rows = match_rows(self)
        return "\n".join([*(text_table(HEADINGS, rows) if rows else ()), score_sum(self)])

    def chart(self) -> "Figure":
        """A radar chart of the match on each attribute."""
        from kgrec.templates.radar import radar_figure

        return radar_figure(self, self.title)

    def waterfall(self) -> "Figure":
        """From the baseline, by each driver, to the score. Without a score, it says so."""
        from kgrec.templates.waterfall import waterfall_figure

        return waterfall_figure(self, self.title)

    def chart_bytes(self, format: "PictureFormat" = "png") -> bytes:
        """`chart`, as the contents of a PNG or SVG file."""
        from kgrec.templates.pictures import render

        return render(self.chart(), format)

    def save_chart(self, path: str | Path) -> None:
        """As PNG or SVG, by the path's ending."""
        from kgrec.templates.pictures import save

        save(self.chart(), Path(path))

    def path_chart(self) -> "Figure":
        """The evidence paths, which a question gives when asked with `paths=True`."""
        from kgrec.templates.path_chart import path_figure

        return path_figure(self, self.title)

    def to_frame(self, table: str = "attributes") -> "pl.DataFrame":
        """Its `attributes`, `drivers` or `reasons`."""
        from kgrec.templates.frames import explanation_frame

        return explanation_frame(self, table)

    def to_dict(self) -> Record:
        """The text, the match, the drivers, and each reason with its evidence, as plain data."""
        paths = (
            {"paths": [path_record(path, self.voice) for path in self.paths]} if self.paths else {}
        )
        record = {
            "text": self.text,
            "tone": self.tone.name,
            "model_written": self.model_written,
            "match": self.match,
            "attributes": [attribute_record(match) for match in self.attributes],
            "baseline": self.baseline,
            "drivers": [{"name": d.name, "contribution": d.contribution} for d in self.drivers],
            "reasons": [
                {"kind": reason.kind, "text": text, "evidence": evidence(reason)}
                | ({"model_written": bool(self.rewrites[at])} if self.rewrites else {})
                for at, (reason, text) in enumerate(zip(self.reasons, self.sentences, strict=True))
            ],
        }
        return record | paths | ({"fallback": self.fallback} if self.fallback else {})

    def __repr__(self) -> str:
        return one_line(self.text)

    def _repr_html_(self) -> str:
        return _html("explanation", self)


@dataclass(frozen=True)
class RankedItem:
    """One item on a list, with its explanation if one was asked for."""

    item_id: str
    title: str
    rank: int | None
    """None for an item that `why_not` finds off the list."""
    score: float | None
    """None on another recommender's list."""
    explanation: ShownExplanation | None = field(default=None, repr=False)

    def to_dict(self) -> Record:
        """As plain data, with its explanation's."""
        head = {
            "item_id": self.item_id,
            "title": self.title,
            "rank": self.rank,
            "score": self.score,
        }
        return head | {"explanation": self.explanation.to_dict() if self.explanation else None}

    def _repr_html_(self) -> str:
        return _html("item", self)


ItemChoice = RankedItem | str | int


@dataclass(frozen=True)
class Recommendations:
    """One person's list. Iterate over it, or index it, to get its items."""

    user_id: str | None
    items: tuple[RankedItem, ...]
    notes: tuple[str, ...] = ()
    asker: ClassVar[str] = "user"

    def __post_init__(self) -> None:
        """Noted here, so that no list with rewrites can lack the note."""
        tried = [text for item in self if item.explanation for text in item.explanation.rewrites]
        if tried:
            note = (
                f"Rewrites by the language model: {tried.count(None)} of {len(tried)} discarded "
                "for the template, having altered the facts or left the text as it was."
            )
            object.__setattr__(self, "notes", tuple(dict.fromkeys((*self.notes, note))))

    @property
    def details(self) -> tuple[str, ...]:
        """The lines below the list."""
        return ()

    def figures(self) -> dict[str, Callable[[], "Figure"]]:
        """How to draw each chart of the list as a whole, by name."""
        return {}

    def compare(self, items: "ItemChoice | Iterable[ItemChoice] | None" = None) -> "Figure":
        """One radar chart of some of its items, or of their ids. By default, the first three."""
        from kgrec.templates.comparison import chosen, comparison_figure, match_profile

        profiles = [match_profile(*each) for each in chosen(self, items).items()]
        return comparison_figure(profiles, "Match with each preference")

    def to_frame(self, table: str = "items") -> "pl.DataFrame":
        """A row for each item, or for each of their `attributes`, `drivers` or `reasons`."""
        from kgrec.templates.frames import to_frame

        return to_frame(self, table)

    def to_dict(self) -> Record:
        """As plain data, the same that `--format json` prints."""
        items = [item.to_dict() for item in self.items]
        return {"user_id": self.user_id, "notes": list(self.notes), "items": items}

    def __iter__(self) -> Iterator[RankedItem]:
        return iter(self.items)

    def __getitem__(self, position: int) -> RankedItem:
        return self.items[position]

    def __len__(self) -> int:
        return len(self.items)

    def __str__(self) -> str:
        from kgrec.templates.formats import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        return _html("recommendations", self)


def _html(macro: str, result: Any) -> str:
    from kgrec.templates.html import notebook_html

    return notebook_html("results", macro, result)
