"""`prove` and `check`: asking a snapshot why a fact holds, and whether any contradict."""

from functools import cache

import polars as pl

from kgrec.errors import KgrecError
from kgrec.kg.derivation import Deriver
from kgrec.kg.rdf.hermit import hermit_verdict
from kgrec.kg.reasoning import Skipped, reason
from kgrec.kg.snapshot import Snapshot
from kgrec.ontology.domain import built_in
from kgrec.ontology.names import name_key
from kgrec.ontology.rules.values import text_of
from kgrec.ontology.terms import RDF, expand, local_name, triple_table
from kgrec.templates.findings import CheckReport, ShownContradiction, ShownProof

_HERMIT_SECONDS = 120


def prove(snapshot: Snapshot, subject: str, predicate: str, object_: str) -> ShownProof:
    """Each name is an id, an attribute or class, a label, a prefixed name or an IRI."""
    # An id or an IRI spares reading the whole graph.
    triples = snapshot.closure.triples(pl.Series(sorted(_exact_terms(snapshot, subject))))
    if not len(triples):
        triples = snapshot.closure.triples()
    for column, name in (("subject", subject), ("predicate", predicate), ("object", object_)):
        terms = _meant(snapshot, name, triples[column].unique().sort().to_list())
        if not terms:
            where = "in the graph" if column == "subject" else f"that goes with {subject!r}"
            raise KgrecError(
                f"That fact is neither stated nor inferred: there is no {column} {name!r} {where}. "
                "`kgrec query` shows what is."
            )
        triples = triples.filter(triples[column].is_in(terms))
    found = triples.sort(triples.columns[:3]).row(0)
    proof = snapshot.closure.proof(found[:3])
    assert proof is not None
    return ShownProof(Deriver(snapshot).derive(proof))


def _exact_terms(snapshot: Snapshot, name: str) -> set[str]:
    catalogue = snapshot.catalogue
    exact = {name, expand(name, snapshot.prefixes), RDF.type if name == "a" else ""}
    if name in catalogue.items:
        exact.add(catalogue.nodes[catalogue.items.position(name)])
    if name in snapshot.users:
        exact.add(snapshot.user_nodes[snapshot.users.position(name)])
    return exact | {a.node for a in catalogue.attributes.values() if name in (a.name, a.label)}


def _meant(snapshot: Snapshot, name: str, terms: list[str]) -> list[str]:
    exact = _exact_terms(snapshot, name)
    if found := [term for term in terms if term in exact]:
        return found[:1]

    def is_called(term: str) -> bool:
        if term[0] == '"':
            return text_of(term) == name
        return name_key(name) in (
            name_key(local_name(term)),
            name_key(snapshot.labels.get(term, "")),
        )

    return list(filter(is_called, terms))


def check(snapshot: Snapshot) -> CheckReport:
    closure, deriver = snapshot.closure, Deriver(snapshot)
    contradictions = tuple(
        ShownContradiction(
            each.kind,
            each.name and deriver.name(each.name),
            tuple(deriver.derive(fact, each.conditions) for fact in each.facts),
        )
        for each in closure.contradictions
    )
    skipped = tuple(axiom for axiom in closure.skipped if axiom not in _skipped_in_built_ins())
    verdict = hermit_verdict(snapshot.ontology_triples(), _HERMIT_SECONDS)
    return CheckReport(contradictions, closure.contradiction_count, skipped, verdict)


@cache
def _skipped_in_built_ins() -> set[Skipped]:
    """They are meant to be used in one direction only, and a user can do nothing about them."""
    return set(reason(triple_table(built_in("vehicle").index.triples)).skipped)
