"""Units of measure, as the ontology defines them."""

from dataclasses import dataclass

from kgrec.ontology.index import TripleIndex
from kgrec.ontology.names import fold
from kgrec.ontology.terms import KGREC, RDF, SKOS


@dataclass(frozen=True)
class Unit:
    symbol: str
    dimension: str | None = None
    factor: float | None = None
    sign: str | None = None
    """A vaguer symbol that may stand for it, as $ does for USD."""
    coarse: bool = False
    """Figures in it never have three decimals."""

    def factor_to(self, other: "Unit") -> float | None:
        """What turns a figure in this unit into one in `other`, if anything does."""
        if other.symbol in (self.symbol, self.sign) or self.symbol == other.sign:
            return 1.0
        if self.dimension == other.dimension and self.factor and other.factor:
            return self.factor / other.factor
        return None


def unit_key(spelling: str) -> str:
    return "".join(fold(spelling).split()).strip(".")


class Units:
    def __init__(self, index: TripleIndex) -> None:
        self.by_node: dict[str, Unit] = {}
        self._by_key: dict[str, Unit] = {}
        self._by_dimension: dict[tuple[str, str | None], Unit] = {}
        for node in index.subjects(RDF.type, KGREC.Unit):
            factor = index.text(node, KGREC.factor)
            unit = self.by_node[node] = Unit(
                symbol=index.label(node),
                dimension=index.text(node, KGREC.dimension),
                factor=float(factor) if factor else None,
                sign=next(map(index.label, index.objects(node, SKOS.broader)), None),
                coarse=index.text(node, KGREC.coarse) == "true",
            )
            for spelling in index.texts(node, SKOS.hiddenLabel):
                self._by_dimension[unit_key(spelling), unit.dimension] = unit
            self._by_key.update({unit_key(spelling): unit for spelling in index.spellings(node)})

    def find(self, spelling: str, dimension: str | None = None) -> Unit | None:
        """A hidden label counts only for its own dimension: as a power, KM is Polish for PS."""
        key = unit_key(spelling)
        return self._by_dimension.get((key, dimension)) or self._by_key.get(key)

    def named(self, spelling: str) -> Unit:
        """The known unit, or else one that converts to nothing."""
        return self.find(spelling) or Unit(spelling)

    def conversions(self, target: Unit) -> dict[str, float]:
        """From each spelling's `unit_key`, the factor that gives `target`."""
        hidden = {k: u for (k, kind), u in self._by_dimension.items() if kind == target.dimension}
        factors = {key: unit.factor_to(target) for key, unit in (self._by_key | hidden).items()}
        return {unit_key(target.symbol): 1.0} | {k: f for k, f in factors.items() if f}
