"""Inferences from the SWRL examples, beside HermiT's.

KGREC_DATA=... python -m benchmarks.swrl     needs the `bench` extra and Java
"""

import io
import os
from pathlib import Path

import owlready2

from benchmarks.rdf_peers import about_individuals, kgrec_closure, n_triples, read
from kgrec.ontology.terms import OWL, RDF, SWRL, XSD, local_name


def runnable(triples):
    """Without imports, which owlready2 would fetch, or what HermiT lacks: built-ins and dates."""
    dropped = {s for s, p, _ in triples if p == SWRL.builtin}
    parts = (RDF.first, RDF.rest, SWRL.body, SWRL.head)
    while wider := {s for s, p, o in triples if p in parts and o in dropped} - dropped:
        dropped |= wider
    return [
        (s, p, o)
        for s, p, o in triples
        if s not in dropped and p != OWL.imports and not o.endswith(XSD.date)
    ]


def hermit_closure(triples):
    world = owlready2.World()
    text = io.BytesIO(n_triples(triples).encode())
    world.get_ontology("urn:example").load(fileobj=text, format="ntriples")
    owlready2.sync_reasoner_hermit(world, infer_property_values=True, debug=0)
    found = set()
    named = (world[term[1:-1]] for term in {each for triple in triples for each in triple})
    for individual in (each for each in named if isinstance(each, owlready2.Thing)):
        facts = [(RDF.type, kind) for kind in individual.INDIRECT_is_a]
        facts += [(f"<{link.iri}>", o) for link in world.object_properties()
                  for each in link.descendants() for o in each[individual]]  # fmt: skip
        found |= {(f"<{individual.iri}>", p, f"<{o.iri}>") for p, o in facts if hasattr(o, "iri")}
    return found


def main():
    folder = Path(os.environ["KGREC_DATA"]) / "ontologies" / "swrl"
    for name in ["dl-safe.owl", "family.swrl.owl", "daycare.swrl.owl"]:
        stated = runnable(read(folder / name))
        ours = about_individuals(kgrec_closure(stated)[0], stated)
        try:
            theirs = about_individuals(hermit_closure(stated), stated)
        except owlready2.OwlReadyJavaError as error:
            print(f"{name}: HermiT can't run it: {str(error)[:300]}")
            continue
        print(f"{name}: {len(ours & theirs)} inferred by both")
        for who, only in [("kgrec", ours - theirs), ("HermiT", theirs - ours)]:
            listed = "; ".join(" ".join(map(local_name, triple)) for triple in sorted(only))
            print(f"  {len(only)} only by {who}: {listed}")


if __name__ == "__main__":
    main()
