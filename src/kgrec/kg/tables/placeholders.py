"""What people write in a cell when they have no value for it."""

import polars as pl

_WORDS = (
    "na", r"n/a", r"n\.a\.?", r"#n/a", "<na>", "nan", "(?-i:NaT)", "null", r"\\n", "unknown",
    "unspecified", "not specified", "not available", "tbd", "tba", "tbc",
    r"p\.?o\.?a\.?", "(price )?on (application|request)", "call for price", "contact dealer",
    "inconnu", "(prix )?sur demande", "unbekannt", "keine angabe", r"k\. ?a\.",
    "(preis )?auf anfrage", "desconocido", "(a )?consultar",
)  # fmt: skip
# Dashes and slashes alone, perhaps with a remark: "- / -", "-/- (Fuel)", "(not listed)".
_DASHES = r"[\s\-–—/?.]*(\(\D*\))?"
_PLACEHOLDER = f"(?i)^({'|'.join(_WORDS)}|{_DASHES})$"


def without_placeholders(cells: pl.Series) -> pl.Series:
    """Null in place of each placeholder. Never use it on ids: NA is a valid one."""
    return cells.set(cells.str.contains(_PLACEHOLDER).fill_null(False), None)
