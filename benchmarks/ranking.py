"""Ranks public benchmarks with kgrec's commands and with the peers, and scores both by trec_eval.

KGREC_DATA=... python -m benchmarks.ranking [NAME]... [--model NAME]... [--ablation]
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.measuring import run_kgrec
from benchmarks.ranking_data import Benchmark
from benchmarks.ranking_peers import PEERS
from kgrec.recsys.settings import FEATURE_FAMILIES

_ABLATIONS = [[family] for family in FEATURE_FAMILIES] + [
    [family for family in FEATURE_FAMILIES if family.endswith("node2vec")]
]


def run(project: Path, *arguments: object) -> str:
    """What the command took."""
    return f"{arguments[0]} {run_kgrec(*arguments, '--project', project)}"


def measure(data: Benchmark, project: Path, model: str, label: str) -> None:
    lists = project.parent / f"{data.name}.csv"
    among = ("--candidates", data.file("candidates.csv")) if data.is_cold else ()
    asked = "--all-users", "--no-explain", "--format", "csv", "--out", lists, *among
    costs = run(project, "train", "--model", model), run(project, "recommend", *asked)
    score = data.score(pl.read_csv(lists, infer_schema=False))
    print(f"  {label:<48}{score}  {', '.join(costs)}", flush=True)


def compare(data: Benchmark, project: Path, options: argparse.Namespace) -> None:
    files = {"items": "items.csv", "facts": "facts.csv.gz", "interactions": "train.csv.gz"}
    given = (f"--{kind}={data.file(name)}" for kind, name in files.items())
    print(f"{data.name}: {run(project, 'build-kg', *given)}", flush=True)
    for model in options.model or ["default"]:
        measure(data, project, model, f"kgrec {model}")
    settings = project / "kgrec.toml"
    as_built = settings.read_text()
    for left_out in _ABLATIONS if options.ablation else ():
        settings.write_text(f"{as_built}\n[train]\nwithout = {left_out}\n")
        measure(data, project, "default", f"without {', '.join(left_out)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(PEERS))
    parser.add_argument("--model", action="append")
    parser.add_argument("--ablation", action="store_true")
    parser.add_argument("--keep", type=Path, help="a new folder for the projects and lists")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.names:
            compare(Benchmark(name), (options.keep or Path(scratch)) / name, options)
    for data in map(Benchmark, options.names):
        for peer, scores in PEERS[data.name].items():
            print(f"{data.name}: {peer:<32}{data.score(data.lists(scores(data)))}", flush=True)
