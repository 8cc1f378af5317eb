"""Columns such as 100,200,300: lists, figures, or a question."""

import random

import pytest

from kgrec import KgrecError
from tests.support import ids, values


def items(cells, header="sizes"):
    return f"id,{header}\n" + "".join(f'i{n},"{cell}"\n' for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["100,200,300", "200,300", "100", "300,400"], {"100", "200", "300"}),
        (["100 200 300", "200 300", "100", "300 400"], {"100", "200", "300"}),
        (["50,100,200", "100,200", "200,400"], {"50", "100", "200"}),
        (["1,2", "2,3", "1,3", "2,4", "3", "1,2,3"], {"1", "2"}),
        (["38,40", "40,42", "36,38", "42"], {"38", "40"}),
        (["1001,1002", "1002,1003", "1003,1001"], {"1001", "1002"}),
    ],
)
def test_lists_of_numbers_give_several_values(build, cells, first):
    project = build(items=items(cells))
    assert set(values(project, "sizes")["i0"]) == first
    assert "i0" in ids(project.recommend(require=f"sizes={max(first)}"))


@pytest.mark.parametrize(
    ("header", "cells", "first"),
    [
        ("sizes", ["100,200,300", "250,000,000"], 100_200_300),
        ("sizes", ["1,250", "12,500", "950"], 1250),
        ("sizes", ["12,745,178", "3,512,204"], 12_745_178),
        ("sizes", ["1,5", "2,5", "5,1"], 1.5),
        ("sizes", ["12,50", "19,99", "24,95"], 12.5),
        ("sizes", ["$100,200,300", "$400,500,600"], 100_200_300),
        ("sizes (km)", ["100,200", "400,500"], 100_200),
        ("price", ["100,200", "200,300", "300,400"], 100_200),
    ],
)
def test_figures_stay_figures(build, header, cells, first):
    assert values(build(items=items(cells, header)), header.split()[0])["i0"] == first


def test_a_long_column_of_large_figures_is_no_question(build):
    figures = random.Random(0).sample(range(10**8, 10**9), 60)
    project = build(items=items(f"{figure:,}" for figure in figures))
    assert values(project, "sizes")["i0"] == figures[0]


@pytest.mark.parametrize(
    ("setting", "first"),
    [
        ('role = "number"', 100_200_300),
        ('role = "category"', ("100", "200", "300")),
        ('separator = ","', ("100", "200", "300")),
    ],
)
def test_an_unclear_column_is_asked_about(build, tmp_path, setting, first):
    table = items(["100,200,300", "400,500,600"])
    with pytest.raises(KgrecError, match=r"line 2: '100,200,300' in 'sizes' could be one figure"):
        build(items=table)
    (tmp_path / "project").mkdir(exist_ok=True)
    (tmp_path / "project/kgrec.toml").write_text(f"[columns.items]\nsizes = {{ {setting} }}\n")
    assert values(build(items=table), "sizes")["i0"] == first
