"""The guides' examples, run as written."""

from pathlib import Path

import pytest

from tests.docs.runner import run_page

DOCS = Path(__file__).parents[2] / "docs"
GUIDES = [*sorted(DOCS.glob("guides/*.md")), DOCS / "other-recommenders.md"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("guide", GUIDES, ids=lambda path: path.stem)
def test_a_guide_shows_what_its_examples_print(guide):
    assert run_page(guide.read_text("utf-8")) >= 3


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("`a.txt`:\n```text\none\n```\n```console\n$ cat a.txt\ntwo\n```", "It prints:\none"),
        ("```console\n$ kgrec recommend\n...\n```", "exits with status 2"),
        ("```console\n$ kgrec recommend --wish seats>=7\n```", "would redirect"),
        ("```python\nx = 1\n```\n```pycon\n>>> x\n2\n```", "Got:\n *1"),
        ("```sh\nkgrec demo\n```", "Nothing runs this"),
    ],
)
def test_the_runner_fails_a_wrong_page(page, complaint):
    with pytest.raises(AssertionError, match=complaint):
        run_page(page)
