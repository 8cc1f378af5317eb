"""The one entry point that the command line and notebooks call."""

from kgrec.workflows.asking_api import AskingApi
from kgrec.workflows.batch_api import BatchApi
from kgrec.workflows.building_api import BuildingApi
from kgrec.workflows.eper_api import EperApi
from kgrec.workflows.evaluating_api import EvaluatingApi
from kgrec.workflows.graph_api import GraphApi
from kgrec.workflows.readying_api import ReadyingApi


class Project(BuildingApi, BatchApi, ReadyingApi, AskingApi, EvaluatingApi, GraphApi, EperApi):
    """A folder that holds a catalogue's graph, its settings and its models.

    >>> project = Project("cars")
    >>> project.build_kg(items="listings.csv", interactions="log.csv")
    >>> print(project.recommend(user="u7", require="price<=20000"))

    Every method raises `KgrecError` for a mistake that the caller can mend.
    """
