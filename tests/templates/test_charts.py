import gc
import itertools
import math
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import matplotlib
import polars as pl
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.lines import Line2D

from kgrec import KgrecError
from kgrec.explain.explanation import Driver
from kgrec.recsys.scorer import Signal
from kgrec.templates.pictures import render
from kgrec.templates.spokes import radius
from kgrec.templates.steps import NO_SCORE, score_steps

WISHES = ["price<=15000", "seats>=7", "year>=1990"]


def texts(figure):
    return [text.get_text() for text in figure.texts]


def distances(figure, marker):
    """From the centre, of each point with this marker that isn't in the key."""
    lines = (line for line in figure.findobj(Line2D) if line.get_marker() == marker)
    every = (math.hypot(*at) for line in lines for at in line.get_xydata())
    return [distance for distance in every if distance < 1.1]


def with_drivers(cars, baseline, amounts):
    drivers = tuple(Driver(f"d{n}", amount, Signal.OTHER) for n, amount in enumerate(amounts))
    return replace(cars.explain("golf")[0].explanation, baseline=baseline, drivers=drivers)


def test_a_waterfall_runs_from_the_baseline_to_the_score(cars):
    why = with_drivers(cars, 1, [4, 3, 2, 1, 0.5, 0.25, 0.25, 0.125, 0, -0.125, -2, -8])
    axes = why.waterfall().axes[0]
    names = [label.get_text() for label in axes.get_yticklabels()]
    assert names == [
        "baseline",
        "d11",
        "d0",
        "d1",
        "d2",
        "d10",
        "d3",
        "d4",
        "d5",
        "3 others",
        "score",
    ]
    bars = [(bar.get_x(), bar.get_width()) for bar in axes.patches]
    assert bars[:3] == [(1, -8), (-7, 4), (-3, 3)] and bars[-1] == (1.75, 0.25)
    assert axes.texts[-1].get_text() == "2.00"


def test_small_scores_keep_their_digits(cars):
    steps = score_steps(with_drivers(cars, 0, [0.0031, -0.0012, 1e-9, -2e-9]))
    assert [step.label for step in steps] == ["0.0000", "+0.0031", "-0.0012", "+0.0000", "0.0019"]


def test_a_waterfall_ends_at_the_lists_score(market):
    for item in market.recommend("u2", n=3):
        assert score_steps(item.explanation)[-1].end == pytest.approx(item.score)


def test_another_recommenders_item_has_no_waterfall(cars):
    (result,) = cars.explain_lists(pl.DataFrame({"item_id": ["golf"], "rank": [1]}))
    figure = result[0].explanation.waterfall()
    assert NO_SCORE in texts(figure) and not figure.axes


def test_a_comparison_never_draws_an_unknown_as_a_match(cars):
    theirs = pl.DataFrame({"item_id": ["gone", "mystery", "galaxy"], "rank": [1, 2, 3]})
    (result,) = cars.explain_lists(theirs, wish=WISHES)
    figure = result.compare()
    assert {"price", "seats", "year"} <= set(texts(figure))
    assert distances(figure, "$?$") == pytest.approx([radius(0)] * 5)
    assert distances(figure, "o") == []
    assert distances(figure, "s") == pytest.approx([1])
    galaxy = [radius(match.match) for match in result[2].explanation.attributes]
    assert distances(figure, "^") == pytest.approx(galaxy) and min(galaxy) < 1


def test_choosing_what_to_compare(cars):
    result = cars.recommend(wish=WISHES, n=8)
    keys = [text for text in texts(result.compare(["golf", result[0]])) if "(item" in text]
    assert "VW Golf (item golf)" in keys[0] and keys[1].startswith("1. ") and len(keys) == 2
    assert "No wishes or history to compare them by" in texts(cars.explain("golf").compare())
    for items, message in (("nope", "isn't on this list"), (result, "up to 6")):
        with pytest.raises(KgrecError, match=message):
            result.compare(items)
    with pytest.raises(KgrecError, match="explain=True"):
        cars.recommend(wish=WISHES, explain=False).compare()


def test_a_full_comparisons_labels_stay_apart_and_in_the_picture(cars):
    result = cars.explain(["mystery", "golf", "kuga", "juke", "tesla", "prius"], wish=WISHES)
    figure = result.compare(result)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer).padded(-1) for text in figure.texts]
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in boxes)
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


def test_a_texts_items_are_compared_by_its_terms(build):
    project = build(documents="venue,title\nsky,Comet orbit\nsea,Coral reef\nsky,Comet\nsea,Reef\n")
    result = project.recommend(text="comet reef")
    figure = result.compare()
    assert {"comet", "reef"} <= set(texts(figure))
    assert min(distances(figure, "o")) == pytest.approx(radius(0))  # the other's term is against it
    assert max(distances(figure, "o") + distances(figure, "s")) == pytest.approx(1)
    assert score_steps(result[0].explanation)[-1].end == pytest.approx(result[0].score)


def test_rendered_figures_are_freed(cars):
    result = cars.recommend(wish=WISHES, n=3)
    why, left = result[0].explanation, []
    for draw, format_ in itertools.product(
        (why.chart, why.waterfall, result.compare), ("png", "svg")
    ):
        figure = draw()
        render(figure, format_)
        left.append(weakref.ref(figure))
    del figure
    gc.collect()
    assert [reference() for reference in left] == [None] * 6


def test_threads_get_the_same_pictures_and_leave_no_setting_behind(cars):
    whys = [item.explanation for item in cars.recommend(wish=WISHES, n=4)]
    jobs = list(itertools.product(whys, ("png", "svg")))
    serial = [why.chart_bytes(format_) for why, format_ in jobs]
    before = matplotlib.rcParams["svg.fonttype"], list(warnings.filters)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda job: job[0].chart_bytes(job[1]), jobs * 2)) == serial * 2
    assert (matplotlib.rcParams["svg.fonttype"], warnings.filters) == before
