"""An attribute for a column that no ontology knows: its name, and what kind it is."""

import re
from dataclasses import replace
from urllib.parse import quote

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading
from kgrec.kg.ingest.headers import Header
from kgrec.kg.ingest.number_lists import number_lists
from kgrec.kg.ingest.numbers import numeric_share
from kgrec.kg.ingest.separators import guess_separator
from kgrec.kg.tables.dates import looks_like_date
from kgrec.ontology.attributes import AttributeDefinition, AttributeKind
from kgrec.ontology.domain import Ontology
from kgrec.ontology.names import name_words

_CODE_WORDS = {
    "id", "zip", "zipcode", "postcode", "postal", "plz", "cep", "pincode", "code", "phone", "isbn",
    "ean", "upc", "gtin", "sku", "ref",
}  # fmt: skip
ATTRIBUTE_KINDS: tuple[AttributeKind, ...] = ("number", "category", "text")


def own_attribute(
    cells: Cells, column: Column, ontology: Ontology, taken: set[str], reading: Reading
) -> AttributeDefinition:
    """An unrecognised column stays usable under its own name."""
    header = Header.parse(cells.name, ontology.units)
    stem = header.stem
    attribute = AttributeDefinition("", "", "", "number", synonyms=(cells.name, stem))
    kind = next((kind for kind in ATTRIBUTE_KINDS if kind == column.role), None)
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
    if guess_separator(cells):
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
