"""Training the models by name."""

from functools import partial

from kgrec.errors import KgrecError, suggest
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.progress import Progress
from kgrec.recsys.baselines.biased_mf import fit_biased_mf, has_varied_ratings
from kgrec.recsys.baselines.bpr import fit_bpr
from kgrec.recsys.baselines.item_knn import fit_item_knn
from kgrec.recsys.baselines.scorer import Fit, train_baseline
from kgrec.recsys.baselines.translation import fit_translation
from kgrec.recsys.baselines.wrmf import fit_wrmf
from kgrec.recsys.recipes import DefaultRecipe, Entity2rec2017Recipe, Entity2recRecipe, Recipe
from kgrec.recsys.scorer import Scorer
from kgrec.recsys.settings import TrainSettings
from kgrec.recsys.training import train_additive, train_ranked
from kgrec.recsys.workers import Workers

_MODELS = {
    "default": (DefaultRecipe, train_ranked),
    "entity2rec": (Entity2recRecipe, train_ranked),
    "entity2rec-2017": (Entity2rec2017Recipe, train_ranked),
    "most-popular": (Recipe, train_additive),
}
_BASELINES: dict[str, Fit] = {
    "transe": partial(fit_translation, "transe"),
    "transh": partial(fit_translation, "transh"),
    "transr": partial(fit_translation, "transr"),
    "wrmf": fit_wrmf,
    "bpr-mf": fit_bpr,
    "biased-mf": fit_biased_mf,
    "item-knn": fit_item_knn,
}
MODEL_NAMES = (*_MODELS, *_BASELINES)
_NO_RATINGS = "BiasedMF needs ratings that differ, and the log has none, so scores are popularity."


def check_model_name(name: str) -> None:
    if name not in MODEL_NAMES:
        raise KgrecError(f"There is no model {name!r}. {suggest(name, MODEL_NAMES)}")


def train(
    name: str,
    catalogue: Catalogue,
    interactions: Interactions,
    settings: TrainSettings,
    progress: Progress,
    workers: Workers | None = None,
) -> Scorer:
    """At least one of the interactions is positive. A baseline is one job, and is trained here."""
    check_model_name(name)
    if name == "biased-mf" and not has_varied_ratings(interactions):
        stand_in = train("most-popular", catalogue, interactions, settings, progress)
        stand_in.name, stand_in.notes = name, (_NO_RATINGS,)
        return stand_in
    if name in _BASELINES:
        with progress.stage(f"Training {name}"):
            return train_baseline(name, _BASELINES[name], catalogue, interactions, settings)
    recipe, fit = _MODELS[name]
    log = interactions.select(interactions.positive)
    return fit(name, recipe(catalogue, settings, log.is_dated), log, progress, workers)
