"""Which items can still be had, from a column such as status, sold or in_stock."""

import polars as pl

from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading, Role
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.names import name_key


def _keys(text: str) -> frozenset[str]:
    return frozenset(map(name_key, text.split(",")))


_AVAILABLE_NAMES = _keys(
    "available,availability,is available,in stock,is in stock,active,is active,for sale,"
    "disponible,disponibilité,disponibilidad,verfügbar,Verfügbarkeit"
)
_COUNT_NAMES = _keys("stock,stock level,inventory,quantity in stock,Bestand,existencias")
_SOLD_NAMES = _keys("sold,is sold,sold out,out of stock,discontinued,vendu,verkauft,vendido")
_SOLD_DATE_NAMES = _keys("sold at,sold on,sold date,date sold")
_YES, _NO = _keys("yes,y,true,t,1,1.0,x,oui,ja,sí"), _keys("no,n,false,f,0,0.0,non,nein")
_ON_OFFER = _keys(
    "available,in stock,active,for sale,on sale,live,listed,published,unsold,low stock,"
    "limited availability,in store only,online only,pre-order,pre-sale,back order,made to order,"
    "disponible,en stock,verfügbar,auf Lager,lieferbar"
)
_GONE = _keys(
    "sold,sold out,unavailable,not available,out of stock,inactive,removed,withdrawn,expired,"
    "deleted,archived,discontinued,reserved,pending,sale pending,under offer,on hold,deposit taken,"
    "vendu,vendue,épuisé,réservé,indisponible,verkauft,ausverkauft,reserviert,nicht verfügbar,"
    "vendido,agotado,reservado,no disponible"
)


def read_availability(
    sources: list[Cells], count: int, reading: Reading
) -> tuple[pl.Series, list[Cells]]:
    """Whether each item is available, and the sources that are about something else."""
    available = pl.repeat(True, count, eager=True)
    others = []
    for cells in sources:
        edit = reading.edit(cells.section, cells.name)
        role = edit.role or (None if edit.attribute else _guess_role(cells))
        if role not in ("available", "sold"):
            others.append(cells)
            continue
        reading.record(cells.section, cells.name, Column(role=role))
        read = _is_available if role == "available" else _is_unsold
        rows = cells.rows.with_columns(on_offer=map_distinct(cells.rows["text"], read, pl.Boolean))
        # Listing a sold item is far worse than passing one over.
        problem = "neither available nor sold, so taken as not available"
        cells.report(reading, rows.filter(pl.col("on_offer").is_null()), problem)
        gone = (
            rows.group_by("item")
            .agg(pl.col("on_offer").fill_null(False).any())
            .filter(~pl.col("on_offer"))
        )
        available.scatter(gone["item"], False)
    return available, others


def _guess_role(cells: Cells) -> Role | None:
    name, texts = name_key(cells.name), cells.sample
    if name in _SOLD_DATE_NAMES:
        return "sold" if len(texts) else None
    if name in _SOLD_NAMES:  # unless it counts the units sold
        return (
            "sold"
            if all(name_key(text) in _YES | _NO | _GONE | _ON_OFFER for text in texts)
            else None
        )
    if name in _COUNT_NAMES and "0" in texts and all(map(str.isdigit, texts)):
        return "available"
    words = _ON_OFFER | _GONE | (_YES | _NO if name in _AVAILABLE_NAMES else frozenset())
    is_named = name in _AVAILABLE_NAMES | _COUNT_NAMES or name.endswith(
        ("status", "state", "statut", "estado")
    )
    fits = sum(name_key(text) in words for text in texts)
    return (
        "available"
        if texts
        and fits >= (0.6 if is_named else 1) * len(texts)
        and (is_named or "sold" in map(name_key, texts))
        else None
    )


def _is_available(text: str) -> bool | None:
    key = name_key(text)
    if key in _YES | _ON_OFFER or (text.isdigit() and key not in _NO):
        return True
    return False if key in _NO | _GONE else None


def _is_unsold(text: str) -> bool:
    """Anything but a no, such as a date, means sold."""
    return name_key(text) in _NO | _ON_OFFER
