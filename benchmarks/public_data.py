"""What the benchmarks of explanations share: input files, and projects kept between runs."""

import csv
import gzip
import os
from pathlib import Path

import kgrec

DATA = Path(os.environ.get("KGREC_DATA", "."))
LASTFM = {
    "items": DATA / "bench/lastfm/items.csv",
    "facts": DATA / "bench/lastfm/facts.csv.gz",
    "interactions": DATA / "bench/lastfm/train.csv.gz",
}


def read_rows(path: Path) -> list[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def kept_project(folder: Path, files: dict[str, Path]) -> kgrec.Project:
    """Built on the first run. Its model is trained when first needed, and kept too."""
    project = kgrec.Project(folder, progress=False)
    if not folder.exists():
        project.build_kg(**files)
    return project
