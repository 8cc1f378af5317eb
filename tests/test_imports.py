"""A command imports only what it uses, which is most of what keeps it quick to start."""

from tests.support import run_cli, snapshot_of

NOT_FOR_A_QUESTION = {
    "faiss", "fastapi", "fastexcel", "gensim", "implicit", "matplotlib", "networkx", "numba",
    "pyoxigraph", "rapidfuzz", "rdflib", "simplemma", "tomlkit", "torch",
    "kgrec.evaluation", "kgrec.kg.build", "kgrec.kg.ingest.guessing", "kgrec.kg.rdf",
    "kgrec.service", "kgrec.workflows.changing.building", "kgrec.workflows.answering.text_engine",
}  # fmt: skip


def imported(*arguments, cwd):
    shown = run_cli(*arguments, cwd=cwd, PYTHONPROFILEIMPORTTIME="1")
    assert shown.returncode == 0, shown.stderr[-1000:]
    return {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}


def test_help(tmp_path):
    modules = imported("--help", cwd=tmp_path)
    assert "typer" in modules
    unused = {"jinja2", "lightgbm", "numpy", "polars", "pydantic", "rich", "scipy", "kgrec.project"}
    assert not modules & (NOT_FOR_A_QUESTION | unused)


def test_a_list_for_a_user(market):
    # The proof of a wish for a class may need Oxigraph to read its figures.
    user = next(user for user in market.users if user not in snapshot_of(market).wishes)
    modules = imported("recommend", "--user", user, "--project", market.path, cwd=market.path)
    assert "kgrec.explain.explainer" in modules
    assert not modules & (NOT_FOR_A_QUESTION | {"sklearn.base", "pandas.core", "dask.base"})


def test_a_list_for_wishes_needs_no_model(market):
    modules = imported("recommend", "--wish", "seats=5", "--project", market.path, cwd=market.path)
    assert "kgrec.explain.explainer" in modules
    assert not modules & (NOT_FOR_A_QUESTION | {"lightgbm", "sklearn", "scipy.special"})
