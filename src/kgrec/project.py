"""The one entry point that the command line and notebooks call."""

from kgrec.workflows.api.asking import AskingApi
from kgrec.workflows.api.batch import BatchApi
from kgrec.workflows.api.building import BuildingApi
from kgrec.workflows.api.eper import EperApi
from kgrec.workflows.api.evaluating import EvaluatingApi
from kgrec.workflows.api.graph import GraphApi
from kgrec.workflows.api.readying import ReadyingApi


class Project(BuildingApi, BatchApi, ReadyingApi, AskingApi, EvaluatingApi, GraphApi, EperApi):
    """A folder that holds a catalogue's graph, its settings and its models.

    >>> project = Project("cars")
    >>> project.build_kg(items="listings.csv", interactions="log.csv")
    >>> print(project.recommend(user="u7", require="price<=20000"))

    Every method raises `KgrecError` for a mistake that the caller can mend.
    """
