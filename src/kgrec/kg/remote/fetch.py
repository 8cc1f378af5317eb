"""Every triple of a SPARQL endpoint, checked against the server's own counts."""

import polars as pl

from kgrec.kg.remote.client import Endpoint
from kgrec.kg.remote.graphs import either_way, graphs_in_address, triple_pattern
from kgrec.kg.remote.paging import Pager, count_distinct
from kgrec.kg.remote.settings import EndpointSettings
from kgrec.kg.remote.terms import RemoteTerms
from kgrec.progress import Progress

_HAS_BLANK_NODE = "(isBlank(?s) || isBlank(?o))"


def fetch_triples(url: str, settings: EndpointSettings, progress: Progress) -> pl.DataFrame:
    """Distinct triples in N-Triples syntax, with blank nodes named `_:remoteN`.

    Raises KgrecError rather than return only some of them.
    """
    endpoint = Endpoint(url, settings)
    with progress.stage("Counting the endpoint's triples"):
        pattern = triple_pattern(endpoint, settings.graphs or graphs_in_address(url))
        total = count_distinct(endpoint, "?s ?p ?o", pattern)
        _check_size(endpoint, total, settings.max_triples)
        blank_pattern = f"{pattern} FILTER({_HAS_BLANK_NODE})"
        blank_total = count_distinct(endpoint, "?s ?p ?o", blank_pattern)
    terms = RemoteTerms(endpoint)
    with progress.stage(f"Reading {total:,} triples from the endpoint", total) as advance:
        # Apart, so that triples with blank nodes have the best chance to fit in one answer.
        ground_pattern = f"{pattern} FILTER(!{_HAS_BLANK_NODE})"
        ground = Pager(endpoint, terms, ground_pattern, total - blank_total, advance)
        blank = Pager(endpoint, terms, blank_pattern, blank_total, advance)
        pages = _read_ground(ground, settings.page_size) + _read_blank(blank, settings.page_size)
        if (now := count_distinct(endpoint, "?s ?p ?o", pattern)) != total:
            raise endpoint.error(
                f"went from {total:,} to {now:,} triples while it was read. "
                "Build again when nothing is writing to it."
            )
        return terms.decode(pl.concat(pages))


def _check_size(endpoint: Endpoint, total: int, limit: int) -> None:
    if not total:
        raise endpoint.error(
            "shows no triples. Load the store, or check endpoint.graphs and your access to it."
        )
    if total > limit:
        raise endpoint.error(
            f"holds {total:,} triples, over the limit of {limit:,}. In kgrec.toml, name the "
            "graphs to read in endpoint.graphs, or raise endpoint.max_triples."
        )


def _read_ground(pager: Pager, page_size: int) -> list[pl.DataFrame]:
    for sort in (False, True):
        if (pages := pager.read(page_size, sort=sort)) is not None:
            return pages
    raise pager.endpoint.error(
        f"counted {pager.total:,} triples without blank nodes but delivered {pager.arrived:,}. "
        "Build again when nothing is writing to it, or export the store and use --rdf."
    )


def _read_blank(pager: Pager, page_size: int) -> list[pl.DataFrame]:
    """SPARQL lets a server label blank nodes afresh in each answer, though many never do."""
    attempts = [(page_size, False), (max(page_size, pager.total), False), (page_size, True)]
    for size, sort in dict.fromkeys(attempts):
        pages = pager.read(size, sort=sort)
        if pages is not None and (len(pages) <= 1 or _labels_last(pager, pages, sort)):
            return pages
    raise pager.endpoint.error(
        f"won't send its {pager.total:,} triples with blank nodes in one answer, and its pages "
        "don't fit together: it renames blank nodes, or is being written to. Raise the server's "
        "row limit to that number, or export the store and use --rdf."
    )


def _labels_last(pager: Pager, pages: list[pl.DataFrame], sort: bool) -> bool:
    """Whether a label means the same node on every page.

    Labels made afresh for each answer split nodes, and labels that restart from b0 merge them.
    Either way their number differs from the server's count of nodes, unless restarting labels
    met every node on one page. Then cutting the pages elsewhere shows them up.
    """
    nodes = count_distinct(pager.endpoint, "?s", f"{either_way(pager.pattern)} FILTER(isBlank(?s))")
    rows = pl.concat(pages)
    if pager.terms.count_blank_nodes(rows) != nodes:
        return False
    if all(pager.terms.count_blank_nodes(page) < nodes for page in pages):
        return True
    recut = pager.read(max(1, pages[0].height // 2), sort=sort)
    return recut is not None and pl.concat([rows, *recut]).n_unique() == rows.height
