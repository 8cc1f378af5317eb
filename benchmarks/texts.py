"""Accuracy and speed of recommending from a text, beside bm25s.

    python benchmarks/texts.py FOLDER...

Each folder holds train.csv.gz and test.csv.gz, with article_id, venue, title and abstract.
Times are processor time in one thread, so that other work on the machine matters less.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")

import re
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time

import bm25s
import numpy as np
import polars as pl

from kgrec import Project

MODELS = "default", "subprofiles"
DEPTH = 100
EXPLAINED = 200
REPEATS = 3


def seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def texts(rows: pl.DataFrame) -> list[str]:
    return (rows["title"] + "\n" + rows["abstract"]).to_list()


def accuracy(project: Project, test: pl.DataFrame, model: str) -> str:
    results = project.recommend_queries(test.drop("venue"), n=DEPTH, explain=False, model=model)
    ranks = np.array(
        [
            next((item.rank for item in result if item.item_id == venue), np.inf)
            for result, venue in zip(results, test["venue"], strict=True)
        ]
    )
    top_1, top_10, mrr = (ranks == 1).mean(), (ranks <= 10).mean(), (1 / ranks).mean()
    return f"top-1 {top_1:.3f}, top-10 {top_10:.4f}, MRR {mrr:.4f}"


def latency(project: Project, queries: list[str], model: str) -> str:
    def ask(text: str) -> None:
        project.recommend(text=text, model=model).to_dict()

    times = [1000 * seconds(partial(ask, text)) for text in queries[: EXPLAINED + 1]][1:]
    return f"median {np.median(times):.0f} ms, 95th percentile {np.percentile(times, 95):.0f} ms"


def deletion(project: Project, queries: list[str], model: str) -> str:
    """How often the first item falls, without its highlights or as many words taken at random."""
    random, fallen = np.random.default_rng(0), []
    for text in queries[:EXPLAINED]:
        first = project.recommend(text=text, n=1, model=model)[0]
        why = first.explanation
        words = [word.span() for word in re.finditer(r"\w{4,}", why.query)]
        marked = {span for term in why.highlights.terms for span in term.spans}
        count = sum(any(a <= start < b for a, b in marked) for start, _ in words)
        drawn = [words[at] for at in random.permutation(len(words))[:count]]
        for spans in (marked, drawn):
            gone = {at for span in spans for at in range(*span)}
            rest = "".join(letter for at, letter in enumerate(why.query) if at not in gone)
            after = project.recommend(text=rest, n=1, model=model, explain=False)
            fallen.append(first.item_id not in [item.item_id for item in after])
    return (
        f"{np.mean(fallen[::2]):.0%} without the highlights, {np.mean(fallen[1::2]):.0%} at random"
    )


def batch_seconds(project: Project, test: pl.DataFrame, model: str) -> float:
    def ask() -> None:
        list(project.recommend_queries(test, explain=False, model=model))

    return min(seconds(ask) for _ in range(REPEATS))


def bm25s_seconds(train: pl.DataFrame, queries: list[str]) -> float:
    """With its default backend, and with tokenising the queries, as kgrec's time is."""
    tokenised = partial(bm25s.tokenize, stopwords="en", show_progress=False)
    retriever = bm25s.BM25()
    retriever.index(tokenised(texts(train)), show_progress=False)

    def ask() -> None:
        retriever.retrieve(tokenised(queries), k=10, show_progress=False)

    return min(seconds(ask) for _ in range(REPEATS))


def measure(folder: Path, scratch: Path) -> None:
    train, test = (
        pl.read_csv(folder / f"{n}.csv.gz", infer_schema=False) for n in ("train", "test")
    )
    project = Project(scratch / "project", progress=False)
    built = seconds(partial(project.build_kg, documents=folder / "train.csv.gz"))
    print(f"{folder.name}: {len(train):,} documents built in {built:.0f} s, {len(test):,} queries")
    print(f"  bm25s: batch {bm25s_seconds(train, texts(test)):.2f} s")
    for model in MODELS:
        print(f"  {model}: {accuracy(project, test, model)}")
        print(f"    batch {batch_seconds(project, test, model):.2f} s")
        print(f"    the first falls: {deletion(project, texts(test), model)}")
        print(f"    one explained list of 10: {latency(project, texts(test), model)}", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or sys.exit(__doc__):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(name), Path(scratch))
