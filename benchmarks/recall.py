"""What the indexes miss: lists beside those from weighing every allowed item.

python -m benchmarks.recall PROJECT [USERS]    # a project built from benchmarks.large_market
"""

import sys
from unittest.mock import patch

import numpy as np

from kgrec import Project
from kgrec.recsys import retrieval

REQUIREMENTS = [
    [],
    ["price<=15000"],
    ["body=SUV", "price<=25000"],
    ["seats>=7", "year>=2020"],
    ["fuel=electric", "mileage<=30000"],
    ["body=convertible", "transmission=automatic"],
    ["make=Toyota", "colour=green"],
    ["make=BMW", "fuel=diesel", "year>=2022", "colour=red"],
]


def main(folder: str, user_count: int) -> None:
    project = Project(folder, progress=False)
    users = np.random.default_rng(0).choice(project.users, user_count, replace=False).tolist()

    def lists(require: list[str]) -> list[set[str]]:
        found = (project.recommend(user, require=require, explain=False) for user in users)
        return [{item.item_id for item in each} for each in found]

    print("| Requirements | Items allowed | Recall of the top ten |\n|---|---|---|")
    for require in REQUIREMENTS:
        engine, request, _ = project._question({"require": require})
        allowed = engine.ranker.allowed(engine.person(None, request), None).sum()
        searched = lists(require)
        with patch.object(retrieval, "FEW_ALLOWED", sys.maxsize):
            scanned = lists(require)
        hits = sum(len(a & b) for a, b in zip(searched, scanned, strict=True))
        named = ", ".join(f"`{each}`" for each in require) or "None"
        print(f"| {named} | {allowed:,} | {hits / sum(map(len, scanned)):.3f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 50)
