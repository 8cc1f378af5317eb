"""The paper's method against its formulas, computed slowly on plain counters."""

from collections import Counter, defaultdict
from math import log, log2

import numpy as np
import pytest

from kgrec.explain.text.selection import decisive, leading
from tests.texts.library import documents

QUERIES = ["comet orbit comet study", "whale reef wheat harvest harvest method", "seed tide galaxy"]


def term_counts():
    return {
        id_: Counter(w for w in f"{title} {body[:-1]}".split() if w not in ("of", "the"))
        for id_, _, title, body, _ in documents().iter_rows()
    }


def term_scores(profiles, query):
    """By profile, each query term's score, best profile first."""
    collection = sum(profiles.values(), Counter())
    scores = {key: Counter() for key in profiles}
    for key, counts in profiles.items():
        for term in query.split():
            usual = (collection[term] + 1) / (collection.total() + 1)
            scores[key][term] += log(1 + (0.3 * counts[term] / counts.total()) / (0.7 * usual))
    ranked = sorted(scores.items(), key=lambda each: -each[1].total())
    return [(key, terms) for key, terms in ranked if terms.total()]


def retrieved(query):
    """The planted subjects stand in for the topics."""
    profiles, counts = defaultdict(Counter), term_counts()
    for id_, venue, _, _, subject in documents().iter_rows():
        profiles[venue, subject] += counts[id_]
    return term_scores(profiles, query)[:5]


def test_k_means_finds_the_planted_subjects(library):
    rows = library.query("SELECT ?id ?topic { ?d kgrec:documentId ?id ; kgrec:topic ?topic }").rows
    subjects = dict(documents().select("article_id", "subject").iter_rows())
    assert len(rows) == len(subjects)
    assert len({topic for _, topic in rows}) == 3
    assert len({(subjects[id_], topic) for id_, topic in rows}) == 3


@pytest.mark.parametrize("query", QUERIES)
def test_scores_and_contributions_match_the_formulas(library, query):
    expected = defaultdict(Counter)
    for rank, ((venue, _), terms) in enumerate(retrieved(query), 1):
        expected[venue].update({term: score / log2(rank + 1) for term, score in terms.items()})
    result = library.recommend(text=query, model="subprofiles")
    totals = {venue: terms.total() for venue, terms in expected.items()}
    assert [item.item_id for item in result] == sorted(totals, key=totals.get, reverse=True)
    for item in result:
        why = item.explanation
        assert item.score == pytest.approx(totals[item.item_id], rel=1e-5)
        assert why.confidence == pytest.approx(item.score / max(totals.values()), rel=1e-5)
        assert why.highlights.terms
        for term in why.highlights.terms:
            assert term.contribution == pytest.approx(expected[item.item_id][term.text], rel=1e-5)


@pytest.mark.parametrize("query", QUERIES)
def test_related_topics_are_chosen_by_sorensen(library, query):
    weights = Counter()
    for (_, subject), terms in retrieved(query):
        weights[subject] += terms.total()
    shares = [weight / weights.total() for _, weight in weights.most_common()]
    k = max(range(1, len(shares) + 1), key=lambda k: 2 * sum(shares[:k]) / (k + 1))
    topics = library.recommend(text=query, model="subprofiles").topics
    assert [topic.share for topic in topics] == pytest.approx(shares[:k], rel=1e-5)


def test_similar_documents_have_their_ranks_and_lights(library):
    query = "whale reef wheat harvest tide study method sample"
    ranked = [id_ for id_, _ in term_scores(term_counts(), query)][:50]
    lights = set()
    for item in library.recommend(text=query):
        own = [(id_, rank) for rank, id_ in enumerate(ranked, 1) if id_.startswith(item.item_id)]
        shown = item.explanation.documents
        assert [(each.document_id, each.rank) for each in shown] == own[:3]
        for each in shown:
            assert each.light == ["green", "orange", "red"][(each.rank > 10) + (each.rank > 25)]
            lights.add(each.light)
    assert len(lights) > 1


def test_the_papers_example_of_choosing_topics():
    weights = np.array([0.01, 0.29, 0.50, 0.19, 0.01])
    assert leading(weights, "dice").tolist() == [2]
    assert leading(weights, "sorensen").tolist() == [2, 1]


@pytest.mark.parametrize("seed", range(5))
def test_decisive_terms_are_the_fewest_with_a_cosine_of_nine_tenths(seed):
    values = np.random.default_rng(seed).exponential(size=30)

    def cosine(places):
        part = np.where(np.isin(np.arange(30), places), values, 0)
        return part @ values / np.linalg.norm(part) / np.linalg.norm(values)

    chosen = decisive(values)
    assert cosine(chosen) >= 0.9 > cosine(np.argsort(-values)[: len(chosen) - 1])
