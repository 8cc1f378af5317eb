"""GraphML, written piece by piece from tables. networkx would hold it all in memory, twice."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from kgrec.kg.rdf.network import Network
from kgrec.kg.snapshot import Snapshot

_START = (
    '<?xml version="1.0" encoding="utf-8"?>\n'
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
)
_EDGE_TYPES = {"label": "string", "predicate": "string", "rating": "double", "time": "string"}
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}
_NODES_IN_PIECE = 50_000


def write_graphml(snapshot: Snapshot, file: Path, stated_only: bool = False) -> None:
    with file.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(_pieces(Network(snapshot, stated_only)))


def _pieces(network: Network) -> Iterator[str]:
    own = network.nodes.columns[1:]
    keys = _literal_keys(network.literals)
    declared = [
        *((f"node-{name}", "node", name, "string") for name in own),
        *((id_, "node", key, type_) for id_, key, type_ in keys.iter_rows()),
        *((f"edge-{name}", "edge", name, type_) for name, type_ in _EDGE_TYPES.items()),
    ]
    yield _START
    yield _lines(
        pl.DataFrame(declared, ["id", "for", "name", "type"], orient="row"),
        pl.format(
            '<key id="{}" for="{}" attr.name="{}" attr.type="{}"/>',
            *map(_escaped, ("id", "for", "name", "type")),
        ),
    )
    yield '<graph edgedefault="directed">\n'
    literals = (
        network.literals.join(keys, on="key", maintain_order="left")
        .select("node", literals=_data(pl.col("id"), "text"))
        .group_by("node")
        .agg(pl.col("literals").str.join(""))
    )
    nodes = network.nodes.join(literals, on="node", how="left", maintain_order="left")
    for piece in nodes.iter_slices(_NODES_IN_PIECE):
        start = pl.format('<node id="{}">', _escaped("node"))
        data = (_data(pl.lit(f"node-{name}"), name) for name in own)
        yield _lines(piece, start, *data, pl.col("literals"), pl.lit("</node>"))
    written = 0
    for piece in network.edges():
        start = pl.format(
            '<edge id="{}" source="{}" target="{}">', "id", _escaped("source"), _escaped("target")
        )
        data = (_data(pl.lit(f"edge-{name}"), name) for name in _EDGE_TYPES if name in piece)
        yield _lines(piece.with_row_index("id", written), start, *data, pl.lit("</edge>"))
        written += len(piece)
    yield "</graph>\n</graphml>\n"


def _literal_keys(literals: pl.DataFrame) -> pl.DataFrame:
    """`id`, `key` and `type`. A key has one type, which must hold all its values."""
    type_ = pl.col("type")
    common = (
        pl.when(type_.n_unique() == 1)
        .then(type_.first())
        .when(type_.is_in(["long", "double"]).all())
        .then(pl.lit("double"))
        .otherwise(pl.lit("string"))
    )
    keys = literals.group_by("key").agg(type=common).sort("key")
    return keys.select(pl.format("literal-{}", pl.int_range(pl.len())).alias("id"), "key", "type")


def _data(key: pl.Expr, column: str) -> pl.Expr:
    """Null where the cell is."""
    return pl.concat_str(
        pl.lit('<data key="'), key, pl.lit('">'), _escaped(column), pl.lit("</data>")
    )


def _escaped(column: str) -> pl.Expr:
    text = pl.col(column).cast(pl.String).str.replace_all(_NOT_IN_XML, " ")
    return text.str.replace_many(_ENTITIES)


def _lines(table: pl.DataFrame, *parts: pl.Expr) -> str:
    line = pl.concat_str(*parts, pl.lit("\n"), ignore_nulls=True)
    return str(table.select(line.str.join("")).item())
