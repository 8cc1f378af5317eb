"""Which items meet requirements, and best fit wishes, without matching each of them.

Items are grouped by their value of an attribute. A preference is matched once against each
group, and the groups that pass become a bitmap.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from math import inf

import numpy as np
from numpy.typing import NDArray

from kgrec.arrays import Floats, Mask, Positions
from kgrec.kg.catalogue import Attribute
from kgrec.match.matcher import Matcher
from kgrec.match.preferences import Preference

# How far below its best each wish's match may be, as the search widens.
_SLACKS = (0.0, 0.25, 0.55, 0.95, inf)
# With fewer items than this, widening in steps costs more than it saves.
_FEW_ITEMS = 10_000
_CACHED_BITS = 1_000_000_000
_CACHED_MATCHES = 40_000_000
_ROUNDING = 1e-9

_Bitmap = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class _Groups:
    of_item: Positions
    items: Positions
    """Group by group."""
    starts: Positions

    @classmethod
    def by(cls, keys: Floats) -> "_Groups":
        items = np.argsort(keys)
        ordered = keys[items]
        is_first = np.append(True, (ordered[1:] != ordered[:-1]) & ~np.isnan(ordered[:-1]))
        of_item = np.empty(len(keys), np.int32)
        of_item[items] = is_first.cumsum() - 1
        return cls(of_item, items, np.append(np.flatnonzero(is_first), len(keys)))

    @property
    def examples(self) -> Positions:
        return self.items[self.starts[:-1]]

    def bitmap(self, chosen: Mask) -> _Bitmap:
        """Only the smaller of the two sides is written, a run of groups at a time."""
        is_most = bool(2 * np.diff(self.starts)[chosen].sum() > len(self.items))
        edges = np.flatnonzero(np.diff(chosen != is_most, prepend=False, append=False))
        mask = np.full(len(self.items), is_most)
        for start, end in self.starts[edges].reshape(-1, 2).tolist():
            mask[self.items[start:end]] = not is_most
        return np.packbits(mask)


class ValueIndex:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._count = matcher, len(matcher.catalogue)
        self._groups = cache(self._grouped)
        self._matches = lru_cache(min(_CACHED_MATCHES // self._count + 1, 4096))(self._by_group)
        self._bitmap = lru_cache(min(_CACHED_BITS // self._count + 1, 4096))(self._passing)

    def meeting(self, requirements: Sequence[Preference]) -> Mask:
        return self._all_passing(requirements, None)

    def match(self, wishes: Sequence[Preference], items: Positions) -> Floats:
        """As `overall_match` gives it."""
        total = np.zeros(len(items))
        for wish in wishes:
            total += self._matches(wish).take(self._groups(wish.attribute).of_item.take(items))
        return total / len(wishes)

    def best_fitting(
        self, wishes: Sequence[Preference], allowed: Mask, count: int
    ) -> tuple[Positions, Mask]:
        """Those that surely are among the `count` best, and the many that may tie for the rest.

        It is exact: an item that is past the slack on one wish is past it in their sum.
        """
        ceiling = sum(float(self._matches(wish).max()) for wish in wishes)
        for slack in (0.0, inf) if self._count < _FEW_ITEMS else _SLACKS:
            near = allowed if slack == inf else allowed & self._all_passing(wishes, slack)
            if np.count_nonzero(near) < count:
                continue
            if not slack:
                return np.empty(0, int), near
            items = np.flatnonzero(near)
            match = self.match(wishes, items)
            least = np.partition(match, -count)[-count]
            if ceiling - least * len(wishes) < slack - _ROUNDING:
                tied = np.zeros(self._count, bool)
                tied[items[match == least]] = True
                return items[match > least], tied
        return np.flatnonzero(allowed), np.zeros(self._count, bool)

    def _all_passing(self, preferences: Sequence[Preference], slack: float | None) -> Mask:
        bits = reduce(np.bitwise_and, (self._bitmap(each, slack) for each in preferences))
        return np.unpackbits(bits, count=self._count).view(bool)

    def _passing(self, preference: Preference, slack: float | None) -> _Bitmap:
        """The items that meet it or, with a slack, that match it nearly as well as any."""
        groups = self._groups(preference.attribute)
        if slack is None:
            return groups.bitmap(self._matcher.met(preference, groups.examples))
        matches = self._matches(preference)
        return groups.bitmap(matches >= matches.max() - slack)

    def _by_group(self, preference: Preference) -> Floats:
        examples = self._groups(preference.attribute).examples
        return np.nan_to_num(self._matcher.fit(preference, examples).match)

    def _grouped(self, attribute: Attribute) -> _Groups:
        return _Groups.by(self._matcher.value_keys(attribute))
