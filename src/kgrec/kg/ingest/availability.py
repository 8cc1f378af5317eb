"""Which items can still be had, from a column such as status, sold or in_stock."""

from dataclasses import replace

import polars as pl

from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.columns import Column, Reading, Role
from kgrec.kg.tables.quantities import parse_quantity
from kgrec.kg.tables.table import map_distinct
from kgrec.ontology.names import name_key, name_words


def _keys(text: str) -> frozenset[str]:
    return frozenset(map(name_key, text.split(",")))


_AVAILABLE_NAMES = _keys(
    "available,availability,is available,in stock,is in stock,active,is active,for sale,"
    "disponible,disponibilité,disponibilidad,verfügbar,Verfügbarkeit,disponibile,"
    "disponibilità,disponível,beschikbaar"
)
_COUNT_NAMES = _keys(
    "stock,stock level,inventory,quantity in stock,stock quantity,stock qty,inventory quantity,"
    "Bestand,Lagerbestand,existencias"
)
_SOLD_NAMES = _keys(
    "sold,is sold,sold out,out of stock,discontinued,vendu,verkauft,vendido,venduto,verkocht"
)
_SOLD_DATE_NAMES = _keys("sold at,sold on,sold date,date sold")
# A spreadsheet saves TRUE and FALSE in its own language.
_YES = _keys("yes,y,true,t,1,x,oui,ja,sí,sim,vrai,wahr,verdadero,verdadeiro,vero,waar")
_NO = _keys("no,n,false,f,0,non,nein,não,nee,faux,falsch,falso,onwaar")
_ON_OFFER = _keys(
    "available,in stock,active,for sale,on sale,live,listed,published,unsold,low stock,"
    "limited availability,in store only,online only,pre-order,pre-sale,back order,made to order,"
    "disponible,en stock,verfügbar,auf Lager,lieferbar,disponibile,disponível,beschikbaar,"
    "te koop,à vendre,en venta"
)
_SOLD = _keys(
    "sold,sold out,vendu,vendue,verkauft,vendido,vendida,venduto,venduta,verkocht,reserved,"
    "réservé,reserviert,reservado,riservato,gereserveerd"
)
_GONE = _SOLD | _keys(
    "draft,unavailable,not available,out of stock,inactive,removed,withdrawn,expired,"
    "deleted,archived,discontinued,pending,sale pending,under offer,on hold,deposit taken,"
    "épuisé,indisponible,ausverkauft,nicht verfügbar,agotado,no disponible,esaurito,esgotado"
)
_STATUS_ENDINGS = ("status", "state", "statut", "estado", "stato")
_PRICE_WORDS = _keys("price,prix,Preis,precio,prezzo,preço,prijs")


def read_availability(
    sources: list[Cells], count: int, reading: Reading
) -> tuple[pl.Series, list[Cells]]:
    """Whether each item is available, and the sources that are about something else."""
    available = pl.repeat(True, count, eager=True)
    others = []
    for cells in sources:
        edit = reading.edit(cells.section, cells.name)
        role = edit.role or (None if edit.attribute else _guess_role(cells))
        # A count of stock shows what it is only on the first day that something runs out.
        if (cells.section, cells.name) in reading.kept_guesses and role in ("number", "category"):
            role = _guess_role(cells)
        if role not in ("available", "sold"):
            if role != "ignore" and len(sold := _marked_sold(cells)):
                cells.report(reading, sold, "marks the item as not available")
                available.scatter(sold["item"], False)
                cells = replace(
                    cells,
                    rows=cells.rows.join(sold, ["item", "text"], "anti", maintain_order="left"),
                )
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


def _marked_sold(cells: Cells) -> pl.DataFrame:
    """The rows with "sold" in place of a price, or of a status such as new or used."""
    is_price = not _PRICE_WORDS.isdisjoint(map(name_key, name_words(cells.name)))
    if not (
        (is_price and any(map(parse_quantity, cells.sample)))
        or name_key(cells.name).endswith(_STATUS_ENDINGS)
    ):
        return cells.rows.clear()
    worded = cells.rows.filter(~pl.col("text").str.contains(r"\d"))
    return worded.filter(map_distinct(worded["text"], name_key).is_in(_SOLD))


def _guess_role(cells: Cells) -> Role | None:
    name, texts = name_key(cells.name), cells.sample
    if name in _SOLD_DATE_NAMES:
        return "sold" if len(texts) else None
    if name in _SOLD_NAMES:  # unless it counts the units sold
        return (
            "sold"
            if all(
                name_key(text) in _YES | _NO | _GONE | _ON_OFFER or _count(text) in (0, 1)
                for text in texts
            )
            else None
        )
    if name in _COUNT_NAMES | _AVAILABLE_NAMES:
        # With no 0 in it, "stock" may as well hold stock numbers.
        has_none_left = cells.rows["text"].str.contains(r"^0([.,]0+)?$").any()
        if has_none_left and 2 * sum(_count(text) is not None for text in texts) > len(texts):
            return "available"
    words = _ON_OFFER | _GONE | (_YES | _NO if name in _AVAILABLE_NAMES else frozenset())
    is_named = name in _AVAILABLE_NAMES | _COUNT_NAMES or name.endswith(_STATUS_ENDINGS)
    fits = sum(name_key(text) in words for text in texts)
    return (
        "available"
        if texts
        and fits >= (0.6 if is_named else 1) * len(texts)
        and (is_named or "sold" in map(name_key, texts))
        else None
    )


def _count(text: str) -> float | None:
    quantity = parse_quantity(text.strip("<>+"))
    return quantity.value(".") if quantity and not quantity.unit else None


def _is_available(text: str) -> bool | None:
    if (count := _count(text)) is not None:
        return count > 0
    key = name_key(text)
    if key in _YES | _ON_OFFER:
        return True
    return False if key in _NO | _GONE else None


def _is_unsold(text: str) -> bool:
    """Anything but a no, such as a date, means sold."""
    return name_key(text) in _NO | _ON_OFFER or _count(text) == 0
