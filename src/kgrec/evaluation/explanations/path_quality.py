"""The quality and diversity of a list's evidence paths, after Balloccu et al. (2022)."""

from collections.abc import Iterable
from statistics import fmean

from kgrec.evaluation.explanations.checker.case import as_labels
from kgrec.evaluation.explanations.checker.tables import Record, Tables

_SMOOTHING = 0.3


def smoothed_places(figures: Iterable[float]) -> dict[float, float]:
    """For each distinct figure, the moving average up to it in ascending order, from 0 to 1."""
    ascending = sorted(set(figures))
    averages = ascending[:1]
    for figure in ascending[1:]:
        averages.append((1 - _SMOOTHING) * averages[-1] + _SMOOTHING * figure)
    span = averages[-1] - averages[0]
    return {
        figure: (average - averages[0]) / span if span else 1.0
        for figure, average in zip(ascending, averages, strict=True)
    }


class PathJudge:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._popularity = {
            name: smoothed_places(map(len, tables.holders[name].values()))
            for name in tables.values
            if tables.holders[name]
        }

    def measure(self, result: Record) -> dict[str, float]:
        """Of each item's first path. Empty for a list with none."""
        explanations = (item["explanation"] for item in result["items"])
        paths = [why["paths"][0] for why in explanations if why.get("paths")]
        if not paths:
            return {}
        linking = [path["history_item"] for path in paths]
        shared = [(path["attribute"], as_labels(path["value"])[0]) for path in paths]
        popularity = (
            self._popularity[name][len(self._tables.holders_of(name, label))]
            for name, label in shared
        )
        return self._recency(result["user_id"], linking) | {
            "SEP": fmean(popularity),
            "LID": len(set(linking)) / len(paths),
            "SED": len(set(shared)) / len(paths),
            "PTD": len({name for name, _ in shared}) / min(len(paths), len(self._popularity)),
        }

    def _recency(self, user: str, linking: list[str]) -> dict[str, float]:
        events = self._tables.log[user].items()
        times = {item: e.time for item, e in events if e.positive and e.time is not None}
        dated = [times[item] for item in linking if item in times]
        if not dated or len(set(times.values())) < 2:
            return {}
        places = smoothed_places(times.values())
        return {"LIR": fmean(places[time] for time in dated)}
