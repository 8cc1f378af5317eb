"""Deciding each attribute column's role, name and unit, around what the user has set."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

import polars as pl

from kgrec.errors import KgrecError, suggest
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.ingest.headers import Header
from kgrec.kg.ingest.number_lists import number_lists
from kgrec.kg.ingest.numbers import numeric_share, usual_unit
from kgrec.kg.ingest.recognition import mention_share, recognise
from kgrec.kg.tables.dates import looks_like_date
from kgrec.ontology.attributes import AttributeDefinition, AttributeKind
from kgrec.ontology.domain import Ontology
from kgrec.ontology.names import name_key, name_words

_CODE_WORDS = {
    "id", "zip", "zipcode", "postcode", "postal", "plz", "cep", "pincode", "code", "phone", "isbn",
    "ean", "upc", "gtin", "sku", "ref",
}  # fmt: skip
_GROUPED_FIGURE = re.compile(r"(?<![\d,])\d{1,3}(,\d{3})+(?!,?\d)")
_KINDS: tuple[AttributeKind, ...] = ("number", "category", "text")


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
    open_ = [c for c in sources if not settled[c].attribute and settled[c].role in (None, *_KINDS)]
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
        attribute = attribute or _own_attribute(cells, column, ontology, taken, reading)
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
        return column.model_copy(update={"separator": _separator(cells) or column.separator})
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


def _own_attribute(
    cells: Cells, column: Column, ontology: Ontology, taken: set[str], reading: Reading
) -> AttributeDefinition:
    """An unrecognised column stays usable under its own name."""
    header = Header.parse(cells.name, ontology.units)
    stem = header.stem
    attribute = AttributeDefinition("", "", "", "number", synonyms=(cells.name, stem))
    kind = next((kind for kind in _KINDS if kind == column.role), None)
    if not kind:
        kind = "category" if column.separator else _kind(cells, attribute, ontology)
        is_figure = column.decimal or column.unit or column.multiple or header.multiple
        if kind == "number" and not is_figure and _holds_lists(cells, header, reading):
            kind = "category"
    words = name_words(column.attribute or (stem if kind == "number" else cells.name)) or ["column"]
    name = column.attribute or "_".join(words)
    if not column.attribute and name in taken:
        name = next(f"{name}_{n}" for n in range(2, len(taken) + 3) if f"{name}_{n}" not in taken)
    return replace(
        attribute,
        node=f"<urn:kgrec:attribute:{quote(name)}>",
        name=name,
        label=" ".join(words),
        kind=kind,
        synonyms=(cells.name,),
        is_year=all(re.fullmatch(r"(1[5-9]|20)\d\d(\.0)?", text) for text in cells.sample)
        and not {"year", "yr", "built", "released", "vintage"}.isdisjoint(words),
    )


def _kind(cells: Cells, attribute: AttributeDefinition, ontology: Ontology) -> AttributeKind:
    if cells.are_resources or all(map(looks_like_date, cells.sample)):
        return "category"
    is_code = not _CODE_WORDS.isdisjoint(name_words(cells.name)) or any(
        re.fullmatch(r"0\d+", text) for text in cells.sample
    )
    if not is_code and numeric_share(cells, attribute, ontology.units) >= 0.8:
        return "number"
    if cells.section == "predicates":
        return "text" if cells.mean_words >= 10 else "category"
    if _separator(cells):
        return "category"
    wordy = cells.mean_words >= 5 and cells.distinct_share > 0.3
    return "text" if wordy or (cells.distinct_share > 0.9 and len(cells.rows) >= 50) else "category"


def _holds_lists(cells: Cells, header: Header, reading: Reading) -> bool:
    """For a column that can be read as figures."""
    lists = number_lists(cells)
    if lists is None or (header.unit and not lists.is_certain):
        return False
    if not lists.is_certain:
        line = cells.rows.filter(pl.col("text") == lists.example)["line"][0]
        raise KgrecError(
            f"{cells.file}, line {line}: {lists.example!r} in {cells.name!r} could be one figure "
            "or a list of several. "
            + reading.remedy(cells.section, cells.name, 'role = "number"')
            + ' For lists, use "category".'
        )
    return True


def _separator(cells: Cells) -> str | None:
    if cells.section == "predicates" or cells.are_resources:
        return None
    if all(map(looks_like_date, cells.sample)):
        return None
    if all(text.startswith("[") and text.endswith("]") for text in cells.sample):
        return ","
    if numbers := number_lists(cells):
        return numbers.separator
    texts = [_GROUPED_FIGURE.sub("0", text) for text in cells.sample]
    for separator in "|;,":
        lists = [text.split(separator) for text in texts]
        pieces = [piece.strip() for parts in lists for piece in parts]
        if len(pieces) == len(lists) or sum(len(p.split()) for p in pieces) > 4 * len(pieces):
            continue
        # "Bentley, WA" is one value: always two parts, and each keeps its side of the comma.
        varied = max(Counter(map(len, lists)).values()) < 0.9 * len(lists)
        later = {piece.strip() for parts in lists for piece in parts[1:]}
        mobile = sum(parts[0].strip() in later for parts in lists) >= 0.2 * len(lists)
        if separator == "|" or mobile or varied:
            return separator
    return None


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
        separator = _separator(cells)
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
