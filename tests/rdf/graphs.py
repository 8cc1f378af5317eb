"""Helpers for comparing graphs, with rdflib as the independent reader."""

import rdflib

from kgrec.kg.rdf.reader import read_rdf
from kgrec.kg.store import n_triples

AWKWARD_ID = 'a "b" } > c'
AWKWARD_TITLE = '=SUM("<b>") & {x}'
PREFIXES = """\
@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix swrl: <http://www.w3.org/2003/11/swrl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def turtle(text):
    return rdflib.Graph().parse(data=PREFIXES + text, format="turtle")


def read(*sources):
    return read_rdf(sources, "s")


def as_rdflib(triples):
    return rdflib.Graph().parse(data="".join(n_triples(triples)), format="nt")
