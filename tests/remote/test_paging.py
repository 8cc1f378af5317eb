import re
from contextlib import contextmanager

import pyoxigraph as ox
import pytest

from kgrec.errors import KgrecError
from kgrec.progress import Progress
from tests.remote.graphs import AXIOMS, PREFIXES, assert_same_graph, fetch, hub, offers
from tests.remote.mock import is_page, results

GRAPH = PREFIXES + AXIOMS + hub(20) + offers(6)


@pytest.mark.parametrize("cap", [1, 2, 7, 26, 1000])
@pytest.mark.parametrize("shuffle", [False, True])
def test_everything_arrives_under_any_cap_and_order(mock, cap, shuffle):
    assert_same_graph(fetch(mock(GRAPH, cap=cap, shuffle=shuffle).url), GRAPH)


@pytest.mark.parametrize("relabel", ["restart", "fresh"])
def test_blank_nodes_that_are_renamed_in_each_answer_come_in_one(mock, relabel):
    assert_same_graph(fetch(mock(GRAPH, relabel=relabel).url, page_size=5), GRAPH)


@pytest.mark.parametrize("relabel", ["restart", "fresh"])
def test_renamed_blank_nodes_under_a_cap_are_refused_not_mislinked(mock, relabel):
    with pytest.raises(KgrecError, match="renames blank nodes"):
        fetch(mock(GRAPH, relabel=relabel, cap=5).url)


def test_renaming_is_noticed_even_when_every_count_agrees(mock):
    turtle = f"{PREFIXES} _:a :p 1 . _:b :p 2 . _:b :p 3 . _:a :p 4 ."
    with pytest.raises(KgrecError, match="renames blank nodes"):
        fetch(mock(turtle, relabel="restart", cap=2).url)


def test_a_server_that_stops_early_is_an_error(mock):
    def nothing_after_the_first_page(request):
        return results([]) if is_page(request.query) and "OFFSET 0" not in request.query else None

    with pytest.raises(KgrecError, match=r"counted 20 .* delivered 7\."):
        fetch(mock(PREFIXES + hub(20), cap=7, fault=nothing_after_the_first_page).url)


def test_a_server_that_ignores_offsets_is_an_error(mock):
    def first_page(request):
        if is_page(request.query):
            return endpoint.answer(re.sub(r"OFFSET \d+", "OFFSET 0", request.query))
        return None

    endpoint = mock(PREFIXES + hub(20), cap=5, fault=first_page)
    with pytest.raises(KgrecError, match=r"counted 20 .* delivered 5\."):
        fetch(endpoint.url)


def test_a_store_that_grows_meanwhile_is_an_error(mock):
    def write_after_the_page(request):
        reply = endpoint.answer(request.query)
        if is_page(request.query):
            endpoint.store.load("<urn:s> <urn:p> <urn:o> .", ox.RdfFormat.TURTLE)
        return reply

    endpoint = mock(fault=write_after_the_page)
    with pytest.raises(KgrecError, match="went from 1 to 2 triples"):
        fetch(endpoint.url)


def test_a_store_over_the_limit_is_refused_unread(mock):
    endpoint = mock(PREFIXES + hub(20))
    with pytest.raises(KgrecError, match=r"20 triples, over the limit of 19.*max_triples"):
        fetch(endpoint.url, max_triples=19)
    assert not any(is_page(request.query) for request in endpoint.requests)
    assert fetch(endpoint.url, max_triples=20).height == 20


def test_progress_counts_each_triple_once_though_pages_are_read_again(mock):
    steps = []

    class Recorded(Progress):
        @contextmanager
        def stage(self, description, total=None):
            yield steps.append

    table = fetch(mock(GRAPH, cap=7, shuffle=True).url, Recorded())
    assert sum(steps) == table.height
