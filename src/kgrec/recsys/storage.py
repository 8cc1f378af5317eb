"""A model as plain data: model.json describes its parts, and the other files hold them."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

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
from kgrec.recsys.features.content import Content
from kgrec.recsys.features.descriptions import Descriptions
from kgrec.recsys.features.family import Family, Feature
from kgrec.recsys.features.learned import Learned
from kgrec.recsys.features.neighbours import Neighbours, View
from kgrec.recsys.features.network import Network
from kgrec.recsys.features.novelty import Novelty
from kgrec.recsys.features.popularity import Popularity
from kgrec.recsys.features.predicted import Predicted, Predictions
from kgrec.recsys.features.products import ItemVectors
from kgrec.recsys.features.relatedness import Relatedness
from kgrec.recsys.features.relation_index import EmbeddedRelation, RelationIndex
from kgrec.recsys.features.relations import Relation
from kgrec.recsys.features.ridge import Ridge
from kgrec.recsys.rankers import Additive, Boosted, Paired, Trees
from kgrec.recsys.runtime import serial_blas
from kgrec.recsys.scorer import DriverName, Scorer, Signal
from kgrec.recsys.sketch import Sketch
from kgrec.recsys.vector_index import VectorIndex

FORMAT = 2
PREPARED_FORMAT = 2
_MANIFEST = "model.json"
_MAKER = "maker.sha256"
# A mapped array is shared between processes, but holds a file open.
_MAPPED_BYTES = 8_000_000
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
    ItemVectors,
    Paired,
    Predictions,
    Relation,
    RelationIndex,
    Ridge,
    Sketch,
    View,
)
# Loading builds these dataclasses and nothing else.
_PARTS: dict[str, Any] = {part.__name__: part for part in (*_FAMILIES, *_BASELINES, *_RECORDS)}


def write_model(scorer: Scorer, folder: Path) -> None:
    _write(scorer, folder)


def read_model(folder: Path, catalogue: Catalogue) -> Scorer:
    scorer: Scorer = _read(folder, catalogue, "Run `kgrec train` to replace it.")
    return scorer


def write_prepared(scorer: FeatureScorer, model: Path, folder: Path) -> None:
    """The indexes and predictions that the scorer, stored in `model`, makes for its catalogue."""
    with serial_blas():  # as when a question makes them
        values = tuple(getattr(*each) for each in _prepared(scorer.feature_set))
    _write(values, folder)
    (folder / _MAKER).write_bytes(_digest(model))


def read_prepared(scorer: FeatureScorer, model: Path, folder: Path, catalogue: Catalogue) -> bool:
    """False if they are damaged, or were made by a model that has since been replaced."""
    try:
        if (folder / _MAKER).exists() and (folder / _MAKER).read_bytes() != _digest(model):
            return False
        values = _read(folder, catalogue, "")
        places = [*zip(_prepared(scorer.feature_set), values, strict=True)]
    except (KgrecError, OSError, ValueError, TypeError):
        return False
    for (owner, name), value in places:
        vars(owner)[name] = value  # where a cached property keeps it
    return True


def _digest(model: Path) -> bytes:
    """The manifest holds the spread of the scores, which any change to the model moves."""
    return hashlib.sha256((model / _MANIFEST).read_bytes()).hexdigest().encode()


def _prepared(owner: FeatureSet | Family) -> Iterator[tuple[object, str]]:
    yield from ((owner, name) for name in owner.prepared)
    for family in owner.families if isinstance(owner, FeatureSet | Learned) else ():
        yield from _prepared(family)


def _write(whole: object, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)

    def pack(value: Any, place: str) -> Any:
        match value:
            case np.ndarray():
                np.save(folder / f"{place}.npy", value, allow_pickle=False)
                return {"array": place}
            case csr_array():
                parts = value.data, value.indices, value.indptr
                return {"sparse": pack(parts, place), "shape": [*map(int, value.shape)]}
            case VectorIndex():
                return {"index": pack(value.to_array(), place)}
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

    manifest = {"format": FORMAT, "model": pack(whole, "model")}
    (folder / _MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def _read(folder: Path, catalogue: Catalogue, remedy: str) -> Any:
    def refusal(cause: str) -> KgrecError:
        return KgrecError(f"The model in {folder} {cause}. {remedy}")

    def unpack(value: Any) -> Any:
        match value:
            case {"array": place}:
                file = folder / f"{place}.npy"
                is_large = file.stat().st_size > _MAPPED_BYTES
                return np.asarray(np.load(file, "r" if is_large else None, allow_pickle=False))
            case {"sparse": parts, "shape": shape}:
                return csr_array(unpack(parts), shape=tuple(shape))
            case {"index": array}:
                return VectorIndex.from_array(unpack(array))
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
        return unpack(manifest["model"])
    except (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError) as error:
        raise refusal(f"can't be read ({error})") from error
