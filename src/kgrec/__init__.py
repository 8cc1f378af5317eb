"""Recommends items from an OWL knowledge graph, and says truthfully why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kgrec.errors import KgrecError

if TYPE_CHECKING:
    from kgrec.demo.run import build_demo
    from kgrec.evaluation.study.analysis import analyse_study
    from kgrec.project import Project
    from kgrec.templates.frames import to_frame

__all__ = ["KgrecError", "Project", "analyse_study", "build_demo", "to_frame"]

# Imported on first use, so that `kgrec --help` doesn't wait for numpy and polars.
_HOMES = {
    "Project": "kgrec.project",
    "analyse_study": "kgrec.evaluation.study.analysis",
    "build_demo": "kgrec.demo.run",
    "to_frame": "kgrec.templates.frames",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kgrec' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
