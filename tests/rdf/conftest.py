import socket

import pytest

from kgrec import Project
from tests.rdf.graphs import AWKWARD_ID, AWKWARD_TITLE, PREFIXES
from tests.support import CARS, write

LOG = """\
user_id,item_id,rating,timestamp
ann,prius,5,2024-03-01
ann,golf,1,2024-03-02
bob,prius,4,2024-03-03
"""
ONTOLOGY = r"""
@prefix xml: <http://www.w3.org/XML/1998/namespace> .
:own a owl:Ontology ; owl:imports <urn:kgrec:vehicle>, <urn:missing> .
:opened rdfs:range xsd:date .
:shop :opened "2020-01-31"^^xsd:date ; :turnover "123456.78"^^xsd:double ;
    :share 0.0000000000000005 ; :tiny "5E-16"^^xsd:decimal ; :motto "one\r\ntwo \\b" ;
    :address [ :town "Metz" ] .
"""


@pytest.fixture
def listener():
    """The address of a socket of our own. The test fails if anything connects to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """`CARS` and one with an awkward id and title, a log, a wish and an ontology."""
    folder = tmp_path_factory.mktemp("shop")
    project = Project(folder / "project", progress=False)
    cells = (text.replace('"', '""') for text in (AWKWARD_ID, AWKWARD_TITLE))
    cars = CARS + '"{}","{}",123456.78,10,Petrol,,,2,2020\n'.format(*cells)
    project.build_kg(
        items=write(folder / "cars.csv", cars),
        interactions=write(folder / "log.csv", LOG),
        wishes=write(folder / "wishes.csv", "user_id,wish\nann,seats>=7\n"),
        ontology=write(folder / "own.ttl", PREFIXES + ONTOLOGY),
    )
    return project
