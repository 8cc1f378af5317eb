"""A project built from the simulated market."""

from os import PathLike
from typing import Any

from kgrec.demo.market import simulate_market
from kgrec.demo.reviews import simulate_reviews
from kgrec.errors import KgrecError
from kgrec.kg.folder import ProjectFolder
from kgrec.project import Project

DEMO_QUESTIONS: list[tuple[str, dict[str, Any]]] = [
    ("A buyer with a history and stated wishes", {"user": "u7", "n": 3}),
    ("A buyer with only a history", {"user": "u2", "n": 3}),
    (
        "A visitor who needs price<=30000, and wishes for eco-friendly, make=Tesla and low mileage",
        {"require": "price<=30000", "wish": ["eco-friendly", "make=Tesla", "low mileage"], "n": 2},
    ),
]


def build_demo(
    path: str | PathLike[str] = "kgrec-demo", *, seed: int = 0, progress: bool = True
) -> Project:
    """Write the simulated market's tables under `path`, and build and train a project there."""
    project = Project(path, progress=progress)
    folder = ProjectFolder(project.path)
    folder.check_writable()
    data = project.path / "simulated"
    if folder.settings_file.exists() and not data.exists():
        raise KgrecError(f"{project.path} holds a project of yours. Name another with --project.")
    tables = {name: data / f"{name}.csv" for name in ("vehicles", "interactions", "wishes")}
    market = simulate_market(seed)
    with folder.writing():
        data.mkdir(exist_ok=True)
        for name, file in tables.items():
            getattr(market, name).write_csv(file)
        simulate_reviews(market, seed).write_csv(data / "reviews.csv")
    project.build_kg(
        items=tables["vehicles"],
        interactions=tables["interactions"],
        wishes=tables["wishes"],
        reviews=data / "reviews.csv",
    )
    project.train()
    return project
