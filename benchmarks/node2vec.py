"""node2vec's speed beside PecanPy, fastnode2vec and the `node2vec` package, on lastfm.

KGREC_DATA=... python -m benchmarks.node2vec [--dimensions 32 --window 4 ...]
The peers need numpy < 2, so the first run installs them in an environment of their own, from
Python 3.11 or 3.12. Everybody gets one thread, and nobody's imports or compiling are timed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import mannwhitneyu

from benchmarks.node2vec_contenders import adjacency
from kgrec.arrays import row_products, unit_rows

PEERS = "pecanpy==2.0.9", "fastnode2vec==0.0.7", "node2vec==0.5.0", "gensim==4.4.0", "numpy<2"
# The dimensions and window are the node2vec paper's. Smaller ones favour kgrec.
SIZES = {"dimensions": 128, "walks": 10, "length": 40, "window": 10}
# PecanPy has a mode for plain walks, and two for biased walks on a sparse graph.
PECANPY_MODES = {(1, 1): ["FirstOrderUnweighted"], (0.5, 2): ["PreComp", "SparseOTF"]}
HELD_SHARE = 0.1
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("NUMBA", "OMP", "OPENBLAS", "MKL")}
ROOT = Path(__file__).parents[1]


def peers_python(folder):
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not folder.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
    return python


def split_links(file):
    """Edges to embed, held-out edges between their nodes, and as many pairs without an edge.

    The last are the held-out edges with the items shuffled, so popularity doesn't tell them apart.
    """
    log = pl.read_csv(file, infer_schema=False).unique(maintain_order=True)
    users, items = (log[column].rank("dense").to_numpy() for column in ("user_id", "item_id"))
    links = np.column_stack([users, users.max() + items]).astype(int)
    random = np.random.default_rng(0)
    hidden = random.random(len(links)) < HELD_SHARE
    nodes = np.unique(links[~hidden])
    held = links[hidden & np.isin(links, nodes).all(axis=1)]
    shuffled = np.column_stack([held[:, 0], random.permutation(held[:, 1])])
    unlinked = shuffled[adjacency(links)[*shuffled.T] == 0]
    return [np.searchsorted(nodes, pairs) for pairs in (links[~hidden], held, unlinked)]


def link_auc(vectors, held, unlinked):
    """The chance that a held-out edge has a higher cosine than a pair without an edge."""
    units = unit_rows(vectors)
    cosines = [row_products(*units[pairs.T]) for pairs in (held, unlinked)]
    return mannwhitneyu(*cosines).statistic / len(held) / len(unlinked)


def run(python, name, edges, settings):
    """The vectors, and the processor and elapsed seconds."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder) / "edges.npy", edges)
        arguments = "-m", "benchmarks.node2vec_contenders", name, folder, json.dumps(settings)
        subprocess.run([python, *arguments], check=True, cwd=ROOT, env=os.environ | ONE_THREAD)
        with np.load(Path(folder) / "result.npz") as result:
            return result["vectors"], result["seconds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--environment", type=Path, default=ROOT / ".node2vec_cache")
    for name, default in SIZES.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    sizes = vars(parser.parse_args())
    python = peers_python(sizes.pop("environment").absolute())
    edges, held, unlinked = split_links(
        Path(os.environ["KGREC_DATA"]) / "bench" / "lastfm" / "train.csv.gz"
    )
    print(f"{edges.max() + 1:,} nodes, {len(edges):,} edges, {len(held):,} held out; {sizes}")

    for (p, q), modes in PECANPY_MODES.items():
        print(f"\n{f'p = {p}, q = {q}':30}{'processor':>20}{'elapsed':>20}{'link AUC':>10}")
        settings = sizes | {"p": float(p), "q": float(q)}
        names = "kgrec", *(f"PecanPy {mode}" for mode in modes), "fastnode2vec", "node2vec"
        for name in names:
            vectors, seconds = run(
                sys.executable if name == "kgrec" else python, name, edges, settings
            )
            if name == "kgrec":
                ours = seconds
            times = "".join(
                f"{taken:10.2f} s {ratio:6.1f}x"
                for taken, ratio in zip(seconds, seconds / ours, strict=True)
            )
            print(f"{name:30}{times}{link_auc(vectors, held, unlinked):10.4f}", flush=True)


if __name__ == "__main__":
    main()
