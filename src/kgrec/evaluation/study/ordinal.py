"""Ordinal logistic regression: logit P(answer <= j) = threshold_j - x'beta."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from kgrec.arrays import Floats

_ANSWERS_PER_PARAMETER = 5
_FLAT = 1e-5


class UnfittableError(Exception):
    """The answers don't settle the model. The message is a clause that says why."""


@dataclass(frozen=True)
class OrdinalFit:
    coefficients: Floats
    errors: Floats
    """Standard errors if the answers are independent."""
    influence: Floats
    """Answers by coefficients: how far each answer moves each, for clustered errors."""
    thresholds: Floats
    log_likelihood: float


def fit_ordinal(answers: Floats, design: Floats) -> OrdinalFit:
    """`design` is answers by terms, with no constant: the thresholds stand in for one."""
    levels, ranks = np.unique(answers, return_inverse=True)
    count, terms = design.shape
    if count < (needed := _ANSWERS_PER_PARAMETER * (terms + len(levels) - 1)):
        raise UnfittableError(f"it has {count} answers, and needs at least {needed}")
    if len(levels) == 1:
        raise UnfittableError("every answer is the same")
    if np.linalg.matrix_rank(np.column_stack([np.ones(count), design])) <= terms:
        raise UnfittableError("some of its effects can't be told apart")
    model = _ExactModel(ranks, design, distr="logit")
    if model.is_separated():
        raise UnfittableError(
            "some answers are predicted without fail (perfect separation), so an effect is infinite"
        )
    with warnings.catch_warnings():
        # BFGS also warns when rounding stops it at the optimum, so the slope is checked below.
        warnings.simplefilter("ignore")
        fit = model.fit(method="bfgs", gtol=_FLAT / 100, maxiter=2000, disp=0, skip_hessian=True)
    scores = model.score_obs(fit.params)
    if not np.abs(scores.mean(axis=0)).max() < _FLAT:
        raise UnfittableError("the fit did not converge")
    covariance = np.linalg.inv(-model.hessian(fit.params))
    return OrdinalFit(
        coefficients=fit.params[:terms],
        errors=np.sqrt(np.diag(covariance)[:terms]),
        influence=scores @ covariance[:, :terms],
        thresholds=model.transform_threshold_params(fit.params)[1:-1],
        log_likelihood=float(fit.llf),
    )


class _ExactModel(OrderedModel):  # type: ignore[misc]
    """statsmodels differentiates this model numerically, which is slow with forty terms.

    Its parameters are the coefficients, the first threshold, and the logs of the steps between
    thresholds. An answer's probability is the logistic's mass between a lower and an upper bound.
    """

    def score(self, params: Floats) -> Floats:
        return np.asarray(self.score_obs(params).sum(axis=0))

    def score_obs(self, params: Floats) -> Floats:
        (low, low_slopes), (high, high_slopes) = self._bounds_with_slopes(params)
        mass = np.maximum(high - low, 1e-300)[:, None]
        return (_density(high) * high_slopes - _density(low) * low_slopes) / mass

    def hessian(self, params: Floats) -> Floats:
        (low, low_slopes), (high, high_slopes) = self._bounds_with_slopes(params)
        scores = self.score_obs(params)
        total = -scores.T @ scores
        for sign, below, slopes in ((-1, low, low_slopes), (1, high, high_slopes)):
            bend = _density(below) * ((1 - 2 * below) / (high - low))[:, None]
            total += sign * slopes.T @ (bend * slopes)
        steps = np.arange(self.k_vars + 1, len(params))
        total[steps, steps] += scores.sum(axis=0)[steps]
        return total

    def is_separated(self) -> bool:
        """Whether some direction widens an answer's bounds and narrows none, without end."""
        (_, low), (_, high) = self._bounds_with_slopes(np.zeros(self.k_vars + self.k_levels - 1))
        widening = np.vstack([-low[self.endog > 0], high[self.endog < self.k_levels - 1]])
        best = linprog(-widening.sum(axis=0), -widening, np.zeros(len(widening)), bounds=(-1, 1))
        return bool(best.success and -best.fun > 1e-3)

    def _bounds_with_slopes(self, params: Floats) -> list[tuple[Floats, Floats]]:
        """For the lower and upper bounds: the mass below, and derivatives by each parameter."""
        thresholds = self.transform_threshold_params(params)
        steps = np.append(1, np.exp(params[self.k_vars + 1 :]))
        slopes = np.tri(len(thresholds), len(steps), -1) * steps
        utility = self.exog @ params[: self.k_vars]
        return [
            (expit(thresholds[at] - utility), np.hstack([-self.exog, slopes[at]]))
            for at in (self.endog, self.endog + 1)
        ]


def _density(below: Floats) -> Floats:
    return (below * (1 - below))[:, None]
