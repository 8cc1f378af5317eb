import pytest

from kgrec import Project
from tests.support import write

PREFIXES = """\
@prefix ex: <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix schema: <http://schema.org/> .
@prefix gr: <http://purl.org/goodrelations/v1#> .
@prefix vso: <http://purl.org/vso/ns#> .
@prefix dbr: <http://dbpedia.org/resource/> .
@prefix kgrec: <urn:kgrec:core#> .
@prefix vehicle: <urn:kgrec:vehicle#> .
@prefix product: <urn:kgrec:product#> .
"""


@pytest.fixture
def build_linked(tmp_path):
    """Like `build`. `rdf` and `ontology` are Turtle without its prefixes."""

    def from_texts(settings="", **texts):
        project = Project(tmp_path / "project", progress=False)
        if settings:
            project.path.mkdir(exist_ok=True)
            write(project.path / "kgrec.toml", settings)
        endings = {"rdf": "ttl", "ontology": "ttl", "rules": "rq"}
        files = {
            kind: write(
                tmp_path / f"{kind}.{endings.get(kind, 'csv')}",
                (PREFIXES if endings.get(kind) == "ttl" and text.lstrip()[0] != "{" else "") + text,
            )
            for kind, text in texts.items()
        }
        project.built = project.build_kg(**files)
        return project

    return from_texts
