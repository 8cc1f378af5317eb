"""Deciding each attribute column's role, name and unit, around what the user has set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kgrec.errors import KgrecError, suggest
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.ingest.headers import Header
from kgrec.kg.ingest.numbers import usual_unit
from kgrec.kg.ingest.own_attributes import ATTRIBUTE_KINDS, own_attribute
from kgrec.kg.ingest.recognition import mention_share, recognise
from kgrec.kg.ingest.separators import guess_separator
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.domain import Ontology
from kgrec.ontology.names import name_key


@dataclass(frozen=True)
class Plan:
    cells: Cells
    column: Column
    attribute: AttributeDefinition | None
    """None for a column that is ignored, or is the title."""


def plan_columns(sources: Sequence[Cells], ontology: Ontology, reading: Reading) -> list[Plan]:
    """`reading` already holds the title column, which is only searched for mentions."""
    settled = {cells: _settled(cells, reading) for cells in sources}
    claimed = {column.attribute for column in settled.values()}
    open_ = [
        c
        for c in sources
        if not settled[c].attribute and settled[c].role in (None, *ATTRIBUTE_KINDS)
    ]
    recognised = {
        cells: attribute
        for cells, attribute in recognise(open_, ontology).items()
        if attribute.name not in claimed and settled[cells].role in (None, attribute.kind)
    }
    taken = {"title", *(attribute.name for attribute in ontology.attributes)}
    plans = []
    for cells, column in settled.items():
        if column.role in ("title", "unit", "ignore"):
            plans.append(Plan(cells, column, None))
            continue
        attribute = recognised.get(cells) or ontology.attribute(column.attribute or "")
        attribute = attribute or own_attribute(cells, column, ontology, taken, reading)
        _note_unread_figures(cells, attribute, ontology, reading)
        if column.role not in (None, attribute.kind):
            setting = f'role = "{attribute.kind}"'
            raise KgrecError(
                f"The column {cells.name!r} can't have the role {column.role!r} as the attribute "
                f"{attribute.name!r}. " + reading.remedy(cells.section, cells.name, setting)
            )
        taken.add(attribute.name)
        plans.append(Plan(cells, _completed(cells, column, attribute, ontology), attribute))
    plans = _with_picks(plans, ontology, reading)
    for plan in plans:
        reading.record(plan.cells.section, plan.cells.name, plan.column)
    return plans


def _settled(cells: Cells, reading: Reading) -> Column:
    column = reading.understood.get(cells.section, {}).get(cells.name)
    column = column or reading.edit(cells.section, cells.name)
    is_row_number = cells.name.startswith("Unnamed: ") and all(map(str.isdigit, cells.sample))
    if not cells.sample or (is_row_number and not column.role):
        return column if column.role == "title" else Column(role="ignore")
    is_guess = (cells.section, cells.name) in reading.kept_guesses
    if (
        is_guess
        and column.separator
        and not cells.rows["text"].str.contains_any([column.separator]).any()
    ):
        return column.model_copy(update={"separator": guess_separator(cells) or column.separator})
    return column


def _note_unread_figures(
    cells: Cells, attribute: AttributeDefinition, ontology: Ontology, reading: Reading
) -> None:
    meant = ontology.attribute(name_key(cells.name))
    if (
        meant
        and meant.kind == "number"
        and not (attribute.curated or reading.edit(cells.section, cells.name).role)
    ):
        example = cells.sample[len(cells.sample) // 2][:40]
        reading.problems.notes.append(
            f"{cells.name!r} holds values such as {example!r}, so it is called "
            f"{attribute.name}, and wishes about {meant.name} don't use it."
        )


def _completed(
    cells: Cells, column: Column, attribute: AttributeDefinition, ontology: Ontology
) -> Column:
    unit = multiple = separator = None
    if attribute.kind == "number":
        header = Header.parse(cells.name, ontology.units, attribute.dimension)
        stated, multiple = header.unit, header.multiple
        if stated and attribute.curated and stated.dimension != attribute.dimension:
            stated = None
        unit = stated.symbol if stated else usual_unit(cells, attribute, ontology.units)
    elif attribute.kind == "category":
        separator = guess_separator(cells)
    guess = Column(
        role=attribute.kind,
        attribute=attribute.name,
        unit=unit,
        multiple=multiple,
        separator=separator,
    )
    return column.filled_from(guess)


def _with_picks(plans: list[Plan], ontology: Ontology, reading: Reading) -> list[Plan]:
    """Look in text columns for the attributes that no column gives outright."""
    findable = {a.name: a for a in ontology.attributes if a.found_in_text}
    picks = {plan.cells: list(plan.column.picks or ()) for plan in plans}
    for name in (name for names in picks.values() for name in names if name not in findable):
        raise KgrecError(
            f"{reading.settings_file}: {name!r} can't be picked out of text. "
            + suggest(name, findable)
        )
    given = {plan.column.attribute for plan in plans}
    for cells, names in picks.items():
        if (cells.section, cells.name) in reading.kept_guesses:
            picks[cells] = [name for name in names if name not in given]
    given = given.union(*picks.values())
    texts = [plan.cells for plan in plans if plan.column.picks is None and _is_prose(plan)]
    for name, attribute in findable.items():
        if name not in given and texts:
            shares = {cells: mention_share(cells, attribute, ontology) for cells in texts}
            if shares[best := max(shares, key=shares.__getitem__)]:
                picks[best].append(name)

    def with_picks(plan: Plan) -> Plan:
        picked = Column(picks=tuple(picks[plan.cells]))
        return replace(plan, column=picked.filled_from(plan.column))

    return [with_picks(p) if picks[p.cells] or p.column.picks else p for p in plans]


def _is_prose(plan: Plan) -> bool:
    if plan.column.role in ("title", "text"):
        return True
    is_own = plan.attribute is not None and not plan.attribute.curated
    is_list = plan.column.separator or name_key(plan.cells.name) in ("features", "specs")
    return is_own and plan.column.role == "category" and bool(is_list or plan.cells.mean_words >= 3)
