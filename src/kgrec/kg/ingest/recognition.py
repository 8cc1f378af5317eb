"""Recognising an ontology's attributes among columns, by name and by value."""

from collections.abc import Sequence

from kgrec.kg.ingest.cells import Cells
from kgrec.kg.ingest.headers import Header
from kgrec.kg.ingest.mentions import MentionFinder
from kgrec.kg.ingest.numbers import numeric_share, sampled_quantities
from kgrec.ontology.attributes import AttributeDefinition
from kgrec.ontology.domain import Ontology, built_in
from kgrec.ontology.names import name_key

_ENOUGH_FIGURES = 0.6
_ENOUGH_KNOWN_VALUES = 0.8
_ENOUGH_MENTIONS = 0.25


def recognise(sources: Sequence[Cells], ontology: Ontology) -> dict[Cells, AttributeDefinition]:
    """Give each attribute to its best column. A name counts only if the values bear it out."""
    offers = [
        (strength, cells, attribute)
        for cells in sources
        for attribute in ontology.attributes
        if cells.sample and (strength := _strength(cells, attribute, ontology))
    ]
    chosen: dict[Cells, AttributeDefinition] = {}
    for _, cells, attribute in sorted(offers, key=lambda offer: -offer[0]):
        if cells not in chosen and attribute not in chosen.values():
            chosen[cells] = attribute
    return chosen


def _strength(cells: Cells, attribute: AttributeDefinition, ontology: Ontology) -> float:
    """0 for no match, up to 1 for a match by value, and more for a match by name."""
    header = Header.parse(cells.name, ontology.units, attribute.dimension)
    fits_unit = header.unit is None or header.unit.dimension == attribute.dimension
    named = name_key(cells.name) in attribute.keys or (
        fits_unit and not attribute.keys.isdisjoint((name_key(header.stem), header.inner_key))
    )
    if not named:
        share = _known_share(cells, attribute) if attribute.recognised_by_value else 0
        plain = _plainly_named(cells, attribute) if share >= _ENOUGH_KNOWN_VALUES else ()
        return share if len(plain) > 1 else 0
    exact = name_key(header.stem) == name_key(attribute.name)
    if attribute.kind == "number":
        share = numeric_share(cells, attribute, ontology.units)
        if share < _ENOUGH_FIGURES:
            return 0
        return 1.5 if not header.multiple and _too_fine(cells, attribute, ontology) else 2 + exact
    if attribute.values and all(text.isdigit() for text in cells.sample):
        return 0  # codes, or a count of gears
    share = _known_share(cells, attribute)
    # A synonym may mean something else: an "engine type" of V6, or an "estado" that is a state.
    has_tree = any(value.is_class for value in attribute.values)
    if has_tree and not (exact or share or mention_share(cells, attribute, ontology)):
        return 0
    return 2 + exact + 1.5 * (share > 0.5)


def _too_fine(cells: Cells, attribute: AttributeDefinition, ontology: Ontology) -> bool:
    """Bare figures such as 18.9 are unlikely readings of a coarse measure, such as an odometer."""
    if not (attribute.coarse and attribute.unit):
        return False
    found = sampled_quantities(cells, attribute, ontology.units)
    fine = [q for q in found if not (q.unit or q.is_ambiguous or q.value(".").is_integer())]
    return 2 * sum(q.value(".") < 100 for q in fine) > len(found)


def _known_share(cells: Cells, attribute: AttributeDefinition) -> float:
    known = {text for text in set(cells.sample) if attribute.known_value(text)}
    return sum(text in known for text in cells.sample) / len(cells.sample)


def _plainly_named(cells: Cells, attribute: AttributeDefinition) -> set[str]:
    """The known values that some cell names in a word that could mean little else."""
    return {
        value.label
        for text in set(cells.sample)
        if (value := attribute.known_value(text))
        and name_key(text) in map(name_key, value.spellings)
    }


def mention_share(cells: Cells, attribute: AttributeDefinition, ontology: Ontology) -> float:
    """The share of texts that give the attribute, or 0 where too few do to be no accident."""
    finder = MentionFinder(attribute, ontology.negations)
    find = finder.find_year if attribute.is_year else finder.find
    sample = cells.sample[:: len(cells.sample) // 200 + 1]
    share = sum(find(text) is not None for text in sample) / max(len(sample), 1)
    return share if share >= _ENOUGH_MENTIONS else 0


def choose_ontology(sources: Sequence[Cells]) -> Ontology:
    """The vehicle ontology where two signs point to it, and else the most that fits."""
    vehicle = built_in("vehicle")
    recognised = recognise(sources, vehicle)
    signs = 0
    for cells, attribute in recognised.items():
        if attribute.domain and attribute.kind == "number":
            signs += 1
        elif attribute.domain and _known_share(cells, attribute) > 0.5:
            named = name_key(cells.name) in attribute.keys
            # Petrol, Hybrid and Electric are a car's fuels. Gas and Electric may be a boiler's.
            plain = _plainly_named(cells, attribute)
            signs += 2 if named and len(plain) == len(set(map(name_key, cells.sample))) > 1 else 1
    texts = [cells for cells in sources if cells.mean_words >= 2 and cells not in recognised]
    signs += sum(
        any(mention_share(cells, attribute, vehicle) > 0.5 for cells in texts)
        for attribute in vehicle.attributes
        if attribute.domain and attribute.found_in_text and attribute not in recognised.values()
    )
    if signs >= 2:
        return vehicle
    return built_in("product" if recognise(sources, built_in("product")) else "none")
