import shutil

import pytest

from kgrec import KgrecError, Project, extras
from kgrec.templates.rewrite_guard import is_faithful
from tests.support import write
from tests.tones.samples import REASONS, shown

WISHES = ["fuel=hybrid", "price<=18000"]
MERIT = "Its fuel is hybrid, as you asked."
TRADE_OFF = "Trade-off: it costs 18,500, which is 500 over your limit of 18,000."


def planted(project, original, rewrite):
    def rewriter(text, tone):
        return rewrite if text == original else text

    return project.explain("prius", wish=WISHES, tone="humorous", rewrite=rewriter)


@pytest.mark.parametrize(
    ("original", "rewrite"),
    [
        (MERIT, "Happy days! Its fuel is hybrid, just as you requested."),
        (TRADE_OFF, "Alas, a catch: it is priced at 18,500, so 500 above your limit of 18,000."),
    ],
)
def test_a_faithful_rewrite_is_kept_and_labelled(cars, original, rewrite):
    result = planted(cars, original, rewrite)
    record = result[0].explanation.to_dict()
    assert rewrite in record["text"] and "Model-written" in record["text"]
    assert record["model_written"]
    assert [r["text"] for r in record["reasons"] if r["model_written"]] == [rewrite]
    assert sum("2 of 3 discarded" in note for note in result.notes) == 1


@pytest.mark.parametrize(
    ("original", "rewrite"),
    [
        (TRADE_OFF, "Trade-off: it costs 18,400, which is 500 over your limit of 18,000."),
        (TRADE_OFF, "Trade-off: it costs 18,000, which is 500 over your limit of 18,500."),
        (TRADE_OFF, "Trade-off: it costs 18,500, which is 500 under your limit of 18,000."),
        (TRADE_OFF, "Trade-off: it costs 18,500, which isn't 500 over your limit of 18,000."),
        (TRADE_OFF, "Trade-off: it costs $18,500, which is 500 over your limit of 18,000."),
        (TRADE_OFF, "Trade-off: it costs 18,500, which is -500 over your limit of 18,000."),
        (TRADE_OFF, "Trade-off: it costs 18,500, which is over your limit of 18,000."),
        (TRADE_OFF, "Good news: it costs 18,500, which is 500 over your limit of 18,000."),
        (TRADE_OFF, "No catch: it costs 18,500, which is 500 over your limit of 18,000."),
        (TRADE_OFF, ""),
        (MERIT, "Its fuel is diesel, as you asked."),
        (MERIT, "Its fuel is hybrid and diesel, as you asked."),
        (MERIT, "Its fuel was formerly hybrid, as you asked."),
        (MERIT, "Its fuel is non-hybrid, as you asked."),
        (MERIT, "Its fuel is hybrid, as you asked, with 4 airbags."),
        (MERIT, "Its fuel is hybrid, as you asked, with four airbags."),
        (MERIT, "Its fuel is hybrid, as you asked, and is made by Lexus."),
        (MERIT, "Its fuel is hybrid, as you require."),
        (MERIT, "Its fuel is hybrid, as you asked. A bargain!"),
        (MERIT, "The drawback: its fuel is hybrid, as you asked."),
        (MERIT, MERIT + " La la la." * 10),
    ],
)
def test_an_unfaithful_rewrite_gives_way_to_the_tones_template(cars, original, rewrite):
    assert original in cars.explain("prius", wish=WISHES)[0].explanation.sentences
    result = planted(cars, original, rewrite)
    template = cars.explain("prius", wish=WISHES, tone="humorous")[0].explanation
    assert result[0].explanation.text == template.text
    assert not result[0].explanation.to_dict()["model_written"]
    assert any("3 of 3 discarded" in note for note in result.notes)


@pytest.mark.parametrize(
    ("original", "rewrite"),
    [
        ("It is no longer available.", "Hurry, it is available a little longer."),
        ("It doesn't count as sporty.", "It does count as sporty."),
        ("You interacted with Niro.", "You liked Niro."),
        ("You liked Niro, and it is like Zoe.", "You liked Zoe, and it is like Niro."),
        ("You liked Xbox One.", "You liked Xbox."),
        ("Its mileage is 900 km.", "Its mileage is 900 miles."),
        ("It has 4 seats.", "The company has 4 seats."),
        ("Its body is coupe.", "The body of the text is coupe."),
        ("Its trim is A.", "Its trim is fine."),
    ],
)
def test_negations_names_and_units_are_guarded(original, rewrite):
    assert not is_faithful(original, rewrite, False, frozenset())


def test_every_kind_of_reason_can_survive():
    for reason in REASONS:
        text = shown(reason).sentences[0]
        assert is_faithful(text, f"{text} Well, well.", reason.is_downside, frozenset())


def test_a_rewriter_must_be_a_function_that_returns_text(cars):
    with pytest.raises(KgrecError, match="returned NoneType"):
        cars.recommend(wish=WISHES, rewrite=lambda text, tone: None)
    with pytest.raises(KgrecError, match="takes a function"):
        cars.recommend(wish=WISHES, rewrite="gpt2")


@pytest.fixture
def with_model(cars, tmp_path):
    path = shutil.copytree(cars.path, tmp_path / "project")
    with (path / "kgrec.toml").open("a") as settings:
        settings.write('\n[tones]\nmodel = "nowhere"\n')
    return Project(path, progress=False)


def test_a_missing_extra_is_named_and_neutral_does_without(with_model, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert MERIT in with_model.explain("prius", wish=WISHES)[0].explanation.text
    with pytest.raises(KgrecError, match=r'pip install "\.\[rewrite\]"'):
        with_model.explain("prius", wish=WISHES, tone="formal")


@pytest.mark.parametrize(
    ("module", "message"),
    [("print('noise'); raise OSError('no such model')", "no such model"), ("exit(3)", "stopped")],
)
def test_a_failure_in_the_models_process(with_model, monkeypatch, tmp_path, module, message):
    write(tmp_path / "transformers.py", module)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(extras, "find_spec", lambda name: True)
    with pytest.raises(KgrecError, match=f"Can't rewrite with 'nowhere': .*{message}"):
        with_model.explain("prius", wish=WISHES, tone="formal")
