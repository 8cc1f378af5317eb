"""A model as plain data: model.json describes its parts, and the other files hold them."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from kgrec.errors import KgrecError
from kgrec.kg.catalogue import Catalogue
from kgrec.recsys.baselines.biased_mf import BiasedMf
from kgrec.recsys.baselines.bpr import Bpr
from kgrec.recsys.baselines.item_knn import ItemKnn
from kgrec.recsys.baselines.scorer import BaselineScorer
from kgrec.recsys.baselines.translation import Translation
from kgrec.recsys.baselines.wrmf import Wrmf
from kgrec.recsys.feature_scorer import FeatureScorer
from kgrec.recsys.feature_set import FeatureSet
from kgrec.recsys.features.als import Factors
from kgrec.recsys.features.content import Content, EmbeddedRelation
from kgrec.recsys.features.descriptions import Descriptions
from kgrec.recsys.features.family import Feature
from kgrec.recsys.features.learned import Learned
from kgrec.recsys.features.neighbours import Neighbours, View
from kgrec.recsys.features.network import Network
from kgrec.recsys.features.novelty import Novelty
from kgrec.recsys.features.popularity import Popularity
from kgrec.recsys.features.predicted import Predicted
from kgrec.recsys.features.relatedness import Relatedness
from kgrec.recsys.features.relations import Relation
from kgrec.recsys.features.ridge import Ridge
from kgrec.recsys.rankers import Additive, Boosted, Paired, Trees
from kgrec.recsys.scorer import DriverName, Scorer, Signal

FORMAT = 2
_MANIFEST = "model.json"
_FAMILIES = (
    Content,
    Factors,
    Learned,
    Neighbours,
    Network,
    Novelty,
    Popularity,
    Predicted,
    Relatedness,
)
_BASELINES = BaselineScorer, BiasedMf, Bpr, ItemKnn, Translation, Wrmf
_RECORDS = (
    Additive,
    Boosted,
    Descriptions,
    DriverName,
    EmbeddedRelation,
    Feature,
    FeatureScorer,
    FeatureSet,
    Paired,
    Relation,
    Ridge,
    View,
)
# Loading builds these dataclasses and nothing else.
_PARTS: dict[str, Any] = {part.__name__: part for part in (*_FAMILIES, *_BASELINES, *_RECORDS)}


def write_model(scorer: Scorer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)

    def pack(value: Any, place: str) -> Any:
        match value:
            case np.ndarray():
                np.save(folder / f"{place}.npy", value, allow_pickle=False)
                return {"array": place}
            case Trees():
                (folder / f"{place}.txt").write_text(value.text, encoding="utf-8")
                return {"trees": f"{place}.txt"}
            case Catalogue():
                return {"catalogue": len(value)}
            case Signal():
                return {"signal": value.value}
            case tuple():
                return [pack(each, f"{place}.{at}") for at, each in enumerate(value)]
            case str() | int() | float() | None:
                return value
        names = [field.name for field in fields(value)]
        packed = {name: pack(getattr(value, name), f"{place}.{name}") for name in names}
        return {"part": type(value).__name__, "fields": packed}

    manifest = {"format": FORMAT, "model": pack(scorer, "model")}
    (folder / _MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def read_model(folder: Path, catalogue: Catalogue) -> Scorer:
    def refusal(cause: str) -> KgrecError:
        return KgrecError(f"The model in {folder} {cause}. Run `kgrec train` to replace it.")

    def unpack(value: Any) -> Any:
        match value:
            case {"array": place}:
                return np.load(folder / f"{place}.npy", allow_pickle=False)
            case {"trees": name}:
                return Trees((folder / name).read_text(encoding="utf-8"))
            case {"catalogue": size}:
                if len(catalogue) < size:
                    raise refusal(f"knows {size:,} items, but there are {len(catalogue):,}")
                return catalogue
            case {"signal": name}:
                return Signal(name)
            case {"part": part, "fields": packed}:
                return _PARTS[part](**{name: unpack(each) for name, each in packed.items()})
            case list():
                return tuple(map(unpack, value))
        return value

    try:
        manifest = json.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] != FORMAT:
            raise refusal(f"has format {manifest['format']}, and this kgrec reads {FORMAT}")
        scorer: Scorer = unpack(manifest["model"])
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise refusal(f"can't be read ({error})") from error
    return scorer
