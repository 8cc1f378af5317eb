"""Means, correlations and tests, allowing for each participant giving many answers."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import binom_test
from statsmodels.stats.sandwich_covariance import S_crosssection

from kgrec.arrays import Floats
from kgrec.evaluation.study.report import Row

ALPHA = 0.05
FEWEST_PARTICIPANTS = 5


def mean(answers: pl.Series, people: pl.Series) -> Row:
    (values,), who = _complete([answers], people)
    count = len(values)
    row: Row = {
        "n": count,
        "mean": float(values.mean()) if count else None,
        "sd": float(values.std(ddof=1)) if count > 1 else None,
    }
    if not _can_be_tested(who, [values]):
        return row | {"low": None, "high": None}
    plain = row["sd"] / np.sqrt(count)
    errors, freedom = clustered_errors((values - row["mean"])[:, None] / count, who, plain)
    return row | interval(row["mean"], errors[0], freedom)


def correlation(first: pl.Series, second: pl.Series, people: pl.Series) -> Row:
    """Pearson's r. It is the slope between the standardised answers, and is tested as one."""
    pair, who = _complete([first, second], people)
    count = len(who)
    if count < 3 or not all(map(np.ptp, pair)):
        return {"n": count, "r": None, "p": None}
    x, y = map(stats.zscore, pair)
    r = float(np.clip(np.mean(x * y), -1, 1))
    if not _can_be_tested(who, pair):
        return {"n": count, "r": r, "p": None}
    plain = np.sqrt((1 - r**2) / (count - 2))
    errors, freedom = clustered_errors((x * (y - r * x))[:, None] / count, who, plain, spent=2)
    return {"n": count, "r": r, "p": two_sided_p(r, errors[0], freedom)}


def proportion_test(answers: pl.Series, middle: float) -> Row:
    """Whether answers above the scale's middle outnumber those below it. Exact and one-sided."""
    positive, negative = int((answers > middle).sum()), int((answers < middle).sum())
    sided = positive + negative
    return {
        "positive": positive,
        "neutral": answers.count() - sided,
        "negative": negative,
        "p": float(binom_test(positive, sided, 0.5, alternative="larger")) if sided else None,
    }


def corrected(rows: list[Row]) -> list[Row]:
    """With Benjamini and Hochberg's correction, taking the rows as one family of tests."""
    tested = [row["p"] for row in rows if row["p"] is not None]
    adjusted = iter(multipletests(tested, method="fdr_bh")[1].tolist() if tested else [])
    values = (None if row["p"] is None else next(adjusted) for row in rows)
    return [
        row | {"adjusted_p": p, "significant": p is not None and p <= ALPHA}
        for row, p in zip(rows, values, strict=True)
    ]


def clustered_errors(
    influence: Floats, people: pl.Series, plain: Floats | float, spent: int = 1
) -> tuple[Floats, int]:
    """Standard errors clustered by participant, and their degrees of freedom.

    `influence` is answers by estimates, and `spent` counts the terms fitted across participants.
    Few clusters can understate an error, so none goes below `plain`, that of independent answers.
    """
    clusters = people.n_unique()
    freedom = clusters - spent
    numbers = people.rank("dense").cast(pl.Int64).to_numpy() - 1
    variances = np.diag(S_crosssection(influence, numbers)) * clusters / freedom
    return np.maximum(np.sqrt(variances), plain), freedom


def interval(estimate: float, error: float, freedom: int) -> Row:
    reach = error * stats.t.isf(ALPHA / 2, freedom)
    return {"low": float(estimate - reach), "high": float(estimate + reach)}


def two_sided_p(estimate: float, error: float, freedom: int) -> float:
    return float(2 * stats.t.sf(abs(estimate) / error, freedom)) if error else 0.0


def _complete(columns: list[pl.Series], people: pl.Series) -> tuple[list[Floats], pl.Series]:
    values = np.array([column.to_numpy() for column in columns], dtype=float)
    given = ~np.isnan(values).any(axis=0)
    return list(values[:, given]), people.filter(given)


def _can_be_tested(people: pl.Series, columns: Iterable[Floats]) -> bool:
    return people.n_unique() >= FEWEST_PARTICIPANTS and all(map(np.ptp, columns))
