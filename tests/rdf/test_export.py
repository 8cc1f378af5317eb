from datetime import date

import networkx as nx
import numpy as np
import polars as pl
import pytest
import rdflib
from gensim.models import KeyedVectors
from rdflib import OWL, RDF, RDFS, Literal, URIRef

from kgrec.errors import KgrecError
from kgrec.kg.rdf.export import exported_pieces
from kgrec.recsys.item_vectors import write_word2vec
from tests.rdf.graphs import AWKWARD_ID, AWKWARD_TITLE, PREFIXES, read
from tests.support import CARS, run_cli, snapshot_of, values, write

K = rdflib.Namespace("urn:kgrec:core#")
E = rdflib.Namespace("http://example.org/")
IS_ELECTRIC = URIRef("urn:kgrec:item:tesla"), RDF.type, URIRef("urn:kgrec:vehicle#ElectricCar")


def without_blanks(triples):
    return sorted(tuple("_" if term[0] == "_" else term for term in row) for row in triples.rows())


@pytest.mark.parametrize("ending", ["ttl", "owl", "nt", "nq", "jsonld"])
def test_rdf_comes_back_unchanged(shop, tmp_path, ending):
    file = shop.export(tmp_path / f"shop.{ending}")
    expected = pl.concat(exported_pieces(snapshot_of(shop)))
    assert without_blanks(read(file).triples) == without_blanks(expected)

    graph = rdflib.Graph().parse(file)
    assert len(graph) == len(expected)
    assert graph.value(E.shop, E.turnover).toPython() == 123456.78
    assert graph.value(E.shop, E.motto) == Literal("one\r\ntwo \\b")
    assert graph.value(E.shop, E.opened) == Literal(date(2020, 1, 31))
    assert float(graph.value(E.shop, E.share)) == float(graph.value(E.shop, E.tiny)) == 5e-16
    car = graph.value(None, K.id, Literal(AWKWARD_ID))
    assert graph.value(car, RDFS.label) == Literal(AWKWARD_TITLE)


def test_the_graph_is_one_whole_ontology(shop):
    graph = shop.to_rdflib()
    assert len(list(graph.subjects(RDF.type, OWL.Ontology))) == 1
    assert (None, OWL.imports, None) not in graph
    ann = graph.value(None, K.id, Literal("ann"))
    assert graph.value(ann, K.wishes) == Literal("seats>=7")
    assert graph.value(graph.value(ann, K.dislikes), K.id) == Literal("golf")
    assert IS_ELECTRIC in graph
    assert IS_ELECTRIC not in shop.to_rdflib(stated_only=True)


def test_columns_are_declared_as_properties(build):
    graph = build(items="id,zest,tribe\na,1.5,x\nb,2.5,x\nc,7.5,y\nd,9.1,y\n").to_rdflib()
    kinds = {str(p).rpartition(":")[2]: set(graph.objects(p, RDF.type)) for p in graph.predicates()}
    assert (kinds["zest"], kinds["tribe"]) == ({OWL.DatatypeProperty}, {OWL.ObjectProperty})


@pytest.mark.parametrize("fact", [':a :p "\\u0001" .', ":a <http://example.org/2020> 1 ."])
def test_what_xml_cannot_hold_leaves_the_old_file(build, tmp_path, fact):
    project = build(items=CARS, ontology=PREFIXES + fact)
    (tmp_path / "out").mkdir()
    file = write(tmp_path / "out" / "cars.rdf", "old")
    with pytest.raises(KgrecError, match="Export as Turtle"):
        project.export(file)
    assert [each.read_text() for each in file.parent.iterdir()] == ["old"]


def test_graphml(shop, tmp_path):
    graph = nx.read_graphml(shop.export(tmp_path / "shop.graphml"), force_multigraph=True)
    by_label = {node["label"]: name for name, node in graph.nodes.items()}
    prius = by_label["Toyota Prius+"]
    expected = {"kind": "item", "item_id": "prius", "price": 18500, "seats": 7}
    assert expected.items() <= graph.nodes[prius].items()
    assert graph.nodes[by_label[AWKWARD_TITLE]]["price"] == 123456.78
    linked = {(graph.nodes[n]["label"], graph.nodes[n]["kind"]) for n in graph.successors(prius)}
    assert {("hybrid", "value"), ("eco-friendly", "class")} <= linked
    (edge,) = graph[by_label["user bob"]][prius].values()
    assert (edge["rating"], edge["time"]) == (4, "2024-03-03T00:00:00+00:00")
    assert nx.is_weakly_connected(graph)


@pytest.mark.parametrize(("ending", "binary"), [("vec", False), ("bin", True)])
def test_items_with_one_fuel_share_its_vector(market, tmp_path, ending, binary):
    file = market.export(tmp_path / f"fuel.{ending}", relation="fuel")
    vectors = KeyedVectors.load_word2vec_format(file, binary=binary)
    fuels = {id_: fuel for id_, fuel in values(market, "fuel").items() if fuel}
    assert set(vectors.index_to_key) == set(fuels)
    pairs = {(fuel, vectors[id_].round(4).tobytes()) for id_, fuel in fuels.items()}
    assert len(pairs) == len(set(fuels.values())) == len({vector for _, vector in pairs})


def test_feedback_vectors_belong_to_their_items(market):
    vectors, snapshot = market.keyed_vectors(), snapshot_of(market)
    ids, chosen = list(snapshot.catalogue.items), snapshot.interactions.popularity > 0
    assert vectors.index_to_key == [ids[n] for n in np.flatnonzero(chosen)]
    liked = snapshot.interactions.positive_matrix.toarray()[:, chosen]
    units = vectors.get_normed_vectors()
    pairs = np.triu_indices(len(units), 1)
    shared, cosines = (liked.T @ liked)[pairs], (units @ units.T)[pairs]
    assert np.corrcoef(shared > 0, cosines)[0, 1] > 0.2


def test_spaces_in_ids_are_encoded(tmp_path):
    vectors = KeyedVectors(2)
    vectors.add_vectors(["a b", "a%20b", "é"], np.eye(3, 2))
    write_word2vec(vectors, tmp_path / "v.vec", binary=False)
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "v.vec")
    assert loaded.index_to_key == ["a%20b", "a%2520b", "é"]
    assert (loaded.vectors == np.eye(3, 2)).all()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("x.pdf", {}, "names no format"),
        ("x", {"format": "turtel"}, "Did you mean 'turtle'"),
        ("x.ttl", {"relation": "fuel"}, "is for embeddings"),
        ("x.vec", {"stated_only": True}, "is for graphs"),
        ("x.vec", {"relation": "fule"}, "Did you mean 'fuel'"),
        ("", {"format": "turtle"}, "Could not write"),
    ],
)
def test_mistakes(market, tmp_path, name, options, message):
    with pytest.raises(KgrecError, match=message):
        market.export(tmp_path / name, **options)


def test_no_embeddings_without_a_log(cars):
    with pytest.raises(KgrecError, match="--interactions"):
        cars.keyed_vectors()


def test_the_command(shop, tmp_path):
    arguments = "--out", "shop", "--format", "ntriples", "--stated-only", "--project", shop.path
    assert run_cli("export", *arguments, cwd=tmp_path).returncode == 0
    graph = rdflib.Graph().parse(tmp_path / "shop", format="nt")
    assert len(graph) == len(shop.to_rdflib(stated_only=True))


def test_graphml_holds_what_networkx_gets(build, tmp_path):
    facts = r""":a :knows <urn:kgrec:item:golf> ; :open true ; :size 2, 3 ; :label "<&\"\r\n" ;
        :share 0.5 . :b :knows <urn:kgrec:item:golf> ; :share 2 ."""
    log = "user_id,item_id,rating\nann,golf,4.1\nbob,golf,\n"
    project = build(items=CARS, interactions=log, ontology=PREFIXES + facts)
    graph = project.to_networkx()
    expected = {"open": True, "size": "2 | 3", "stated_label": '<&"\r\n', "share": 0.5}
    assert expected.items() <= graph.nodes[str(E.a)].items()
    assert graph["urn:kgrec:user:ann"]["urn:kgrec:item:golf"][0]["rating"] == 4.1
    written = nx.read_graphml(project.export(tmp_path / "a.graphml"), force_multigraph=True)
    assert dict(written.nodes) == dict(graph.nodes)
    assert list(written.edges(data=True)) == list(graph.edges(data=True))


def test_a_log_that_rules_read_is_written_once(build, tmp_path):
    rule = "<urn:kgrec:core#likes> rdfs:subPropertyOf :enjoys ."
    log = "user_id,item_id,rating\nann,golf,5\nbob,golf,1\n"
    project = build(items=CARS, interactions=log, ontology=PREFIXES + rule)
    lines = project.export(tmp_path / "a.nt").read_text().splitlines()
    assert len(lines) == len(set(lines))
    assert f"<urn:kgrec:user:ann> <{K.likes}> <urn:kgrec:item:golf> ." in lines


def test_too_much_for_another_library_is_refused(shop, monkeypatch):
    monkeypatch.setattr("kgrec.kg.rdf.export._MOST_IN_RDFLIB", 10)
    monkeypatch.setattr("kgrec.kg.rdf.network._MOST_IN_NETWORKX", 10)
    for convert in (shop.to_rdflib, shop.to_networkx):
        with pytest.raises(KgrecError, match=r"too many for .* `export`"):
            convert()
