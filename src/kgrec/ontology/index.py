"""Look-ups in a graph that is small enough for Python objects, such as an ontology."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from kgrec.ontology.names import name_words
from kgrec.ontology.terms import RDFS, SKOS, Triple, lexical_form, local_name


class TripleIndex:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self.triples = list(dict.fromkeys(triples))
        self._about: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._subjects: dict[tuple[str, str], list[str]] = defaultdict(list)
        for subject, predicate, object_ in self.triples:
            self._about[subject][predicate].append(object_)
            self._subjects[predicate, object_].append(subject)

    def objects(self, subject: str, *predicates: str) -> list[str]:
        about = self._about.get(subject, {})
        return [object_ for predicate in predicates for object_ in about.get(predicate, ())]

    def subjects(self, predicate: str, object_: str) -> list[str]:
        return self._subjects.get((predicate, object_), [])

    def having(self, predicate: str) -> list[str]:
        return [subject for subject, about in self._about.items() if predicate in about]

    def texts(self, subject: str, *predicates: str) -> list[str]:
        terms = self.objects(subject, *predicates)
        return [lexical_form(term) for term in terms if term.startswith('"')]

    def text(self, subject: str, predicate: str) -> str | None:
        """The last one given, so that a later file can overrule an earlier."""
        return next(reversed(self.texts(subject, predicate)), None)

    def label(self, term: str) -> str:
        """English first, then no language, then any; failing those, words from the IRI."""
        labels = [t for t in self.objects(term, SKOS.prefLabel, RDFS.label) if t.startswith('"')]
        if not labels:
            return " ".join(name_words(local_name(term))) or term
        return lexical_form(min(labels, key=lambda t: ('"@en' not in t, not t.endswith('"'))))

    def spellings(self, term: str) -> list[str]:
        return [self.label(term), *self.texts(term, SKOS.prefLabel, RDFS.label, SKOS.altLabel)]

    def above(self, term: str) -> list[str]:
        """Superclasses, nearest first."""
        return reachable(term, lambda node: self.objects(node, RDFS.subClassOf))

    def below(self, term: str) -> list[str]:
        return reachable(term, lambda node: self.subjects(RDFS.subClassOf, node))


def reachable(start: str, neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    """Breadth first, without `start`. Cycles are fine."""
    found, seen = [start], {start}
    for node in found:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen.add(neighbour)
                found.append(neighbour)
    return found[1:]
