"""The example notebooks run in a kernel, and show what their text says that they do."""

import base64
import re
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, folder, last_cell):
    """What each code cell shows, by its last line. `last_cell` checks the kernel's variables."""
    notebook = nbformat.read(EXAMPLES / name, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(last_cell))
    kernel = AsyncKernelManager(ip="127.0.0.1")
    kernel.kernel_spec.argv[0] = sys.executable
    client = NotebookClient(notebook, kernel, resources={"metadata": {"path": folder}}, timeout=300)
    client.execute(cleanup_kc=True)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    # implicit imports tqdm, which warns where ipywidgets is missing.
    assert set(re.findall(r"\w+Warning", str([cell.outputs for cell in cells]))) <= {"TqdmWarning"}
    return [
        (cell.source.split("\n")[-1], cell.outputs[-1].get("data") if cell.outputs else None)
        for cell in cells
    ]


def is_picture(shown):
    return base64.b64decode(shown["image/png"]).startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["cars.ipynb", "another-model.ipynb"])
def test_no_output_is_stored(name):
    notebook = nbformat.read(EXAMPLES / name, 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_cars(tmp_path):
    # Once pyplot is in use, the notebook draws figures in its own way.
    shown = dict(run("cars.ipynb", tmp_path, "%matplotlib inline\nresult[1].explanation.chart()"))
    cards = shown["result"]["text/html"]
    assert cards.count("<svg") == cards.count("<table") == 5 and "as you asked" in cards
    charts = "why.chart()", "why.waterfall()", "result.compare()", "result[1].explanation.chart()"
    assert all(is_picture(shown[line]) for line in charts)
    (wished,) = (data["text/html"] for line, data in shown.items() if "eco-friendly" in line)
    prices = re.findall(r"at most 25,000 €</td><td>([\d,]+) €", wished)
    assert len(prices) == 2 and all(int(price.replace(",", "")) <= 25_000 for price in prices)
    assert (
        "over your limit" in shown['project.why_not(dearest, require="price<=25000")']["text/html"]
    )
    assert "shape: (5, 7)" in shown["result.to_frame()"]["text/plain"]
    assert "For user u4" in (tmp_path / "u4.html").read_text("utf-8")


def test_another_model(tmp_path):
    check = "np.allclose([item.score for item in result], _theirs, atol=1e-3)"
    scores = "_theirs = als.recommend(row, liked[row], N=5, recalculate_user=True)[1]"
    shown = dict(run("another-model.ipynb", tmp_path, f"{scores}\n{check}"))
    listed = re.findall(r"<td>&quot;u4&quot;</td><td>&quot;(\d+)", shown["theirs"]["text/html"])
    cards = shown["result"]["text/html"]
    assert len(listed) == 5 and re.findall(r"item&nbsp;<bdi>(\d+)", cards) == listed
    assert cards.count("the other recommender&#39;s, and unknown") == 5
    assert is_picture(shown["result.compare()"])
    assert is_picture(shown["result[0].explanation.waterfall()"])
    assert shown[check]["text/plain"] == "True"
    assert not (tmp_path / "als-project" / "models").exists()
