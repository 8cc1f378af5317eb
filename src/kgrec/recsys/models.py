"""Train, save and load the models by name."""

from pathlib import Path

from kgrec.errors import KgrecError, suggest
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.interactions import Interactions
from kgrec.progress import Progress
from kgrec.recsys.folds import is_dated
from kgrec.recsys.recipes import DefaultRecipe, Entity2recRecipe, Recipe
from kgrec.recsys.scorer import Scorer
from kgrec.recsys.settings import TrainSettings
from kgrec.recsys.storage import read_model, write_model
from kgrec.recsys.training import train_additive, train_ranked

_MODELS = {
    "default": (DefaultRecipe, train_ranked),
    "entity2rec": (Entity2recRecipe, train_ranked),
    "most-popular": (Recipe, train_additive),
}
MODEL_NAMES = tuple(_MODELS)


def train(
    name: str,
    catalogue: Catalogue,
    interactions: Interactions,
    settings: TrainSettings,
    progress: Progress,
) -> Scorer:
    """Learn from the positive interactions, of which there is at least one."""
    if name not in _MODELS:
        raise KgrecError(f"There is no model {name!r}. {suggest(name, MODEL_NAMES)}")
    recipe, fit = _MODELS[name]
    log = interactions.select(interactions.positive)
    return fit(name, recipe(catalogue, settings, is_dated(log)), log, progress)


def save(scorer: Scorer, folder: Path) -> None:
    write_model(scorer, folder)


def load(folder: Path, catalogue: Catalogue, interactions: Interactions) -> Scorer:
    """`catalogue` may have gained items and category values, after those trained on.

    The models hold all that they learnt from the log, so none reads `interactions`.
    """
    return read_model(folder, catalogue)
