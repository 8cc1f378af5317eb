"""From stated triples to their closure: compile the ontology, run it, look for contradictions."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
import polars as pl

from kgrec.kg.reasoning.closure import Closure
from kgrec.kg.reasoning.facts import NO_CLASS, unpack
from kgrec.kg.reasoning.fixpoint import Fixpoint
from kgrec.kg.reasoning.tables import Tables
from kgrec.ontology.rules.axioms import AXIOM_PREDICATES, AXIOM_TYPES, Axioms
from kgrec.ontology.rules.compiler import compile_axioms
from kgrec.ontology.rules.rule import SCHEMA, TYPE, Rule
from kgrec.ontology.rules.standard import rules_for_terms
from kgrec.ontology.rules.unusable import unusable_parts
from kgrec.ontology.rules.values import text_of
from kgrec.ontology.terms import RDFS, SWRL, Triple

_EXAMPLES_PER_RULE = 10
_EXAMPLES = 100


def reason(stated: pl.DataFrame, constructs: Mapping[str, str] = MappingProxyType({})) -> Closure:
    """Everything that follows from ontology and data triples, with a proof for each fact.

    `constructs` gives users' own rules by name, as SPARQL CONSTRUCT queries. Raises KgrecError
    for one that cannot be used, and for a rule that never ends.
    """
    users_rules: list[Rule] = []
    if constructs:
        from kgrec.ontology.rules.construct import construct_rules  # rdflib is slow to import

        for name, text in sorted(constructs.items()):
            users_rules += construct_rules(name, text)

    fixpoint = Fixpoint(stated)
    triples, labels = _axiom_triples(fixpoint), _rule_labels(fixpoint)
    axioms = as_stated = Axioms(triples, labels)
    rules, skipped = compile_axioms(axioms, users_rules)
    fixpoint.run([*rules, *rules_for_terms(fixpoint.terms.stated_matching)])
    # Rules can infer axioms, which give more rules.
    while len(grown := _axiom_triples(fixpoint)) > len(triples):
        triples, axioms = grown, Axioms(grown, labels)
        fixpoint.run(compile_axioms(axioms, users_rules)[0])

    examples, count = _contradictions(fixpoint)
    skipped = list(dict.fromkeys([*skipped, *unusable_parts(as_stated)]))
    tables = Tables.of(fixpoint, axioms.anonymous, examples)
    return Closure(tables, tuple(skipped), count)


def _axiom_triples(fixpoint: Fixpoint) -> list[Triple]:
    """The axioms among the facts, oldest first, less those that only restate others."""
    terms = fixpoint.terms
    terms.learn([*AXIOM_PREDICATES, *AXIOM_TYPES])
    groups = [(terms[predicate], NO_CLASS) for predicate in AXIOM_PREDICATES]
    groups += [(terms[TYPE], terms[kind]) for kind in AXIOM_TYPES]
    found = [(g[0], relation) for g in groups if (relation := fixpoint.facts.groups.get(g))]
    if not found:
        return []
    rows = np.concatenate([relation.rows for _, relation in found])
    sizes = [fixpoint.stated_count, *map(len, fixpoint.steps)]
    restates = [False, *(fixpoint.rules[block[0, 0]].kind == SCHEMA for block in fixpoint.steps)]
    order = rows.argsort()
    order = order[~np.array(restates)[np.cumsum(sizes).searchsorted(rows[order], side="right")]]
    subjects, objects = unpack(np.concatenate([relation.pairs for _, relation in found]))
    predicates = np.repeat([number for number, _ in found], [len(each) for _, each in found])
    return list(
        zip(*(terms.decode(each[order]) for each in (subjects, predicates, objects)), strict=True)
    )


def _rule_labels(fixpoint: Fixpoint) -> dict[str, str]:
    terms = fixpoint.terms
    bodies, labels = (
        fixpoint.facts.groups.get((terms[predicate], NO_CLASS))
        for predicate in (SWRL.body, RDFS.label)
    )
    if not bodies or not labels:
        return {}
    nodes, texts = unpack(labels.pairs)
    of_rules = np.isin(nodes, unpack(bodies.pairs)[0])
    texts_of_rules = map(text_of, terms.decode(texts[of_rules]))
    return dict(zip(terms.decode(nodes[of_rules]), texts_of_rules, strict=True))


def _contradictions(fixpoint: Fixpoint) -> tuple[list[list[int]], int]:
    """Some contradictions, each as a rule's number and its premises' rows, and how many exist."""
    examples, count = [], 0
    for number, rule in enumerate(fixpoint.rules):
        if rule.head or not (matches := fixpoint.all_matches(number)).count:
            continue
        rows = np.array([matches.premises[at] for at in range(len(rule.body))], dtype=np.int32)
        rows = rows.T.reshape(matches.count, len(rule.body))
        # The same facts in another order are the same contradiction.
        _, first = np.unique(np.sort(rows, axis=1), axis=0, return_index=True)
        count += len(first)
        examples += [[number, *each] for each in rows[first[:_EXAMPLES_PER_RULE]].tolist()]
    return examples[:_EXAMPLES], count
