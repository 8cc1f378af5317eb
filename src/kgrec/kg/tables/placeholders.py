"""What people write in a cell when they have no value for it."""

import polars as pl

PLACEHOLDER_PROBLEM = "a placeholder, so unknown"

FAILED_FORMULA = (
    r"(#(n/[ad]|nv|div/0!|(value|valeur|¡?valor|wert|¡?ref|bezug|¡?num|nombre|zahl|null?|spill|calc"
    r"|field|blocked|connect|busy|unknown|error|uncalculated)!|(name|nom|¿nombre)\?|getting_data)"
    r"|err:5\d\d)"
)

# "Not available" is none: it may say that the item is sold.
_WORDS = (
    "na", r"n/[acd]", r"n\.[acd]\.?", "<na>", "nan", "(?-i:NaT)", "null", r"\\n", "undefined",
    "unknown", "unspecified", "not (specified|stated|listed|provided|priced)", "tb[acd]",
    r"p\.?o\.?a\.?", "(price )?on (application|request)", "(please )?call( us)? for( a)? price",
    "contact (dealer|seller|us)( for price)?", "ask for price",
    "inconnue?", "non (renseign|communiqu|précis|spécifi)ée?", "(prix )?sur demande",
    "nous consulter", "unbekannt", "keine angaben?", r"k\. ?a\.", "(preis )?auf anfrage",
    "desconocid[oa]", "(precio )?(a )?consultar", "sin (datos|especificar)", "no especificado",
    "sob consulta", "a combinar", "não informado", "brak danych", "zapytaj o cenę",
    FAILED_FORMULA, "###+",  # a spreadsheet's column that is too narrow
)  # fmt: skip
# Dashes and slashes alone, perhaps with a remark: "- / -", "-/- (Fuel)", "(not listed)".
_DASHES = r"[\s\-–—/?.]*(\(\D*\))?"
_PLACEHOLDER = f"(?i)^({'|'.join(_WORDS)}|{_DASHES})$"


def without_placeholders(cells: pl.Series) -> pl.Series:
    """Null in place of each placeholder. Never use it on ids: NA is a valid one."""
    found = cells.str.contains(_PLACEHOLDER).fill_null(False)
    return cells.set(found, None) if found.any() else cells
