"""From documents to their index."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from kgrec.arrays import Floats
from kgrec.progress import Progress
from kgrec.recsys.text.features import Features, Kind, choose_features
from kgrec.recsys.text.fusion import Examples, document_ages, learn_linear_model
from kgrec.recsys.text.index import TextIndex
from kgrec.recsys.text.lexicon import learn_lexicon
from kgrec.recsys.text.settings import TextSettings
from kgrec.recsys.text.subprofiles import build_subprofiles, find_topics
from kgrec.recsys.text.weighting import inverse_frequency, jelinek_mercer, tf_idf

# Of its rarer word's uses. "Cerebral palsy" is a phrase to show, and "results show" is not.
_LEAST_COHESION = 0.1
_SHORTEST_SHOWN = 3
_ADDED_USES, _USES_PER_ADDED = 30, 10_000


def build_index(documents: pl.DataFrame, settings: TextSettings, progress: Progress) -> TextIndex:
    """`documents` has `item`, `year`, `title` and `body`. Large arrays are let go of early."""
    items, owners = np.unique(documents["item"].to_numpy(), return_inverse=True)
    ages = document_ages(documents["year"].cast(pl.Float64).to_numpy())
    with progress.stage("Reading the documents' words"):
        lexicon, tokens = learn_lexicon(documents.select("title", "body").iter_rows())
        del documents
        features = choose_features(lexicon, tokens)
        counts, spellings = features.counts(tokens), features.spellings(tokens)
        del tokens
    with progress.stage("Finding topics"):
        term_count = features.end(Kind.TERM)
        terms = counts[:, :term_count]
        topics = find_topics(terms, settings)
        document_weights = jelinek_mercer(terms, settings.smoothing).T.tocsr()
        del terms
        subprofiles = build_subprofiles(
            counts[:, : features.end(Kind.PHRASE)], term_count, owners, topics, settings.smoothing
        )
    with progress.stage("Learning to rank from texts"):
        idf = inverse_frequency(counts) * features.emphasis
        examples = Examples(tf_idf(counts, idf), owners, ages, term_count)
        del counts
        linear = learn_linear_model(examples, idf, settings.seed)
    shares = _shares(features, subprofiles.counts)
    return TextIndex(
        items, features, spellings, shares, owners, topics, document_weights, subprofiles, linear
    )


def _shares(features: Features, counts: csr_array) -> Floats:
    uses, term_count = counts.sum(axis=0).astype(float), features.end(Kind.TERM)
    words = (features.lexicon.words[word] for word in features.words_of(np.arange(term_count))[0])
    is_word = np.array([len(word) >= _SHORTEST_SHOWN and word[0].isalpha() for word in words])
    first, second = map(features.term_columns, features.words_of(np.arange(term_count, len(uses))))
    is_cohesive = uses[term_count:] >= _LEAST_COHESION * np.minimum(uses[first], uses[second])
    is_phrase = is_word[first] & is_word[second] & is_cohesive
    # Added uses keep one document's own abbreviations from seeming the most distinctive.
    added = min(_ADDED_USES, uses.sum() / _USES_PER_ADDED)
    shares: Floats = (uses + added) * np.append(is_word, is_phrase) / uses.sum()
    return shares
