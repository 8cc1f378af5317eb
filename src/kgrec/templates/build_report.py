"""What a build understood and what it left out."""

from dataclasses import dataclass
from pathlib import Path

from kgrec.kg.ingest.columns import Column, Columns
from kgrec.kg.tables.problems import ProblemCount
from kgrec.templates.phrases import listing
from kgrec.templates.plain import one_line, shorten
from kgrec.templates.table import text_table

_MOST_LINES = 40


@dataclass(frozen=True, repr=False)
class BuildReport:
    folder: Path
    ontology: str
    items: int
    users: int
    interactions: int
    wishes: int
    documents: int
    stated_triples: int
    inferred_triples: int
    columns: Columns
    classes: dict[str, int]
    """How many items are in each class."""
    problems: tuple[ProblemCount, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        ontology = "no ontology" if self.ontology == "none" else f"the {self.ontology} ontology"
        documents = f", {self.documents:,} documents" if self.documents else ""
        lines = [
            f"Built {self.folder} with {ontology}: {self.items:,} items, {self.users:,} users, "
            f"{self.interactions:,} interactions, {self.wishes:,} wishes{documents}.",
            f"The graph has {self.stated_triples:,} stated and {self.inferred_triples:,} "
            "inferred triples.",
        ]
        for section, columns in self.columns.items():
            rows = [(shorten(name, 40), _meaning(column)) for name, column in columns.items()]
            lines += ["", *text_table((f"Column of {section}", "Read as"), rows[:_MOST_LINES])]
            lines += [f"... and {len(rows) - _MOST_LINES:,} more"] * (len(rows) > _MOST_LINES)
        if members := [f"{name} ({count:,})" for name, count in self.classes.items() if count]:
            lines += ["", f"Classes: {', '.join(members[:_MOST_LINES])}"]
        lines += problem_lines(self.problems, self.folder)
        lines += ["", *(f"Note: {note}" for note in self.notes)]
        lines.append(f"To correct any of this, edit {self.folder / 'kgrec.toml'} and build again.")
        return "\n".join(map(one_line, lines))


def problem_lines(problems: tuple[ProblemCount, ...], folder: Path) -> list[str]:
    heading = ["", f"Left out or unreadable, all listed in {folder / 'problems.csv'}:"]
    return [*heading, *map(_problem, problems[:_MOST_LINES])] if problems else []


def _meaning(column: Column) -> str:
    if column.role == "ignore":
        return "left out"
    details = [
        f"{column.attribute} ({column.role})" if column.attribute else str(column.role),
        column.unit and f"in {column.unit}",
        column.multiple and f"times {column.multiple:,}",
        column.separator and f"a list split at {column.separator!r}",
        column.picks and f"gives {listing(column.picks)}",
        column.liked_from is not None and f"liked from {column.liked_from:g}",
    ]
    return ", ".join(str(detail) for detail in details if detail)


def _problem(found: ProblemCount) -> str:
    place = f"{found.file}, {found.column}" if found.column else found.file
    example = f": {shorten(found.first_value, 40)!r}" if found.first_value else ""
    first = f"line {found.first_line}" if found.first_line else "such as"
    return f"{found.count:8,}  {place}: {found.problem} ({first}{example})"
