"""Reasoning time beside `reasonable` and owlrl, on LUBM.

KGREC_DATA=... python -m benchmarks.reasoning [--owlrl]     needs the `bench` extra
Each reasoner starts from a graph that is already loaded in its own form.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import owlrl
import reasonable

from benchmarks.rdf_peers import n_triples, rdflib_graph, read
from kgrec.kg.reasoning import reason
from kgrec.ontology.terms import triple_table

DEPARTMENTS = 20


def lubm(folder, departments):
    """The ontology, and renamed copies of the generator's first department."""
    first = read(folder / "university0-0.owl")
    copies = [
        tuple(term.replace("Department0.", f"Department{number}.") for term in triple)
        for number in range(departments)
        for triple in first
    ]
    return list(dict.fromkeys(read(folder / "univ-bench.owl") + copies))


def seconds(action):
    """Processor time on all threads, which other work on the machine disturbs least."""
    start = time.process_time()
    action()
    return time.process_time() - start


def time_kgrec(triples):
    table = triple_table(triples)
    return min(seconds(lambda: reason(table).triples()) for _ in range(3))


def time_reasonable(triples):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "graph.ttl"
        path.write_text(n_triples(triples), encoding="utf-8")
        reasoners = [reasonable.PyReasoner() for _ in range(3)]
        for reasoner in reasoners:
            reasoner.load_file(str(path))
    return min(seconds(reasoner.reason) for reasoner in reasoners)


def time_owlrl(triples):
    graph = rdflib_graph(triples)
    return seconds(lambda: owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--owlrl", action="store_true", help="time owlrl too: takes minutes")
    peers = {"reasonable": time_reasonable}
    if parser.parse_args().owlrl:
        peers["owlrl"] = time_owlrl
    folder = Path(os.environ["KGREC_DATA"]) / "ontologies" / "classics"

    triples = lubm(folder, DEPARTMENTS)
    ours = time_kgrec(triples)
    print(f"{len(triples):,} triples: kgrec {ours:.2f} s")
    larger = lubm(folder, 10 * DEPARTMENTS)
    taken = time_kgrec(larger)
    print(f"{len(larger):,} triples: kgrec {taken:.2f} s, {taken / ours:.1f} times as long")
    del larger
    for name, timed in peers.items():
        taken = timed(triples)
        print(f"{len(triples):,} triples: {name} {taken:.2f} s, {taken / ours:.1f} times kgrec's")


if __name__ == "__main__":
    main()
