import shutil
from importlib.resources import files

import pytest

from kgrec import KgrecError, Project
from kgrec.templates.tone import BUILT_IN
from tests.support import write

PIRATE = """\
{% macro _cry() %}Arr{% endmacro %}
{% macro trade_off(shortfall, noun) %}
  {{ _cry() }}, this {{ noun }} has a catch: {{ shortfall }}.
  Avast, a catch! {{ shortfall|upper_first }}.
{% endmacro %}
"""


@pytest.fixture
def project(cars, tmp_path):
    shutil.copytree(cars.path, tmp_path / "project")
    (tmp_path / "project" / "tones").mkdir()
    return Project(tmp_path / "project", progress=False)


def said(project, tone, source=None):
    if source is not None:
        write(project.path / "tones" / f"{tone}.j2", source)
    result = project.explain(["golf", "juke"], wish=["seats>=7", "transmission=manual"], tone=tone)
    return [item.explanation.sentences for item in result]


def test_a_new_tone_is_neutral_but_for_its_own_macros(project):
    first, second = said(project, "pirate", PIRATE)
    shortfall = "has 5 seats, where you asked for at least 7."
    assert first[0] == "Its transmission is manual, as you asked."
    assert first[1] == f"Arr, this vehicle has a catch: it {shortfall}"
    assert second[1] == f"Avast, a catch! It {shortfall}"


def test_a_built_in_tone_can_be_overridden_or_built_on(project):
    formal = said(project, "formal")[0]
    built_on = said(project, "pirate", '{% set base = "formal" %}' + PIRATE)[0]
    assert built_on == said(project, "formal", PIRATE)[0]
    assert built_on[0] == formal[0] and built_on[1].startswith("Arr")


def test_an_edit_shows_at_once(project):
    said(project, "pirate", PIRATE)
    assert said(project, "pirate", PIRATE.replace("Arr", "Yo ho"))[0][1].startswith("Yo ho")


@pytest.mark.parametrize("tone", BUILT_IN)
def test_a_copy_of_a_built_in_tone_passes_the_checks_on_a_users(project, tone):
    source = (files("kgrec.templates") / "tones" / f"{tone}.j2").read_text("utf-8")
    assert said(project, "copy", source) == said(project, tone)


@pytest.mark.parametrize(
    ("macro", "body", "message"),
    [
        ("wish(fact)", "{{ fact }", "line 3: unexpected '}'"),
        ("wish(fact)", "{{ fact|shout }}", "line 3: No filter named 'shout'"),
        ("wish(fact)", "{{ fcat }}", "line 3: 'fcat' is undefined"),
        ("wish(fact)", "{{ fact }} {{ 1 / 0 }}", "line 3: division by zero"),
        ("wish(fact)", "{{ fact.__class__ }}", "line 3: .* unsafe"),
        ("wish(fact)", "{% include 'kgrec.toml' %}", "line 3: no loader"),
        ("wish(fact)", "{{ fact if '<' in fact else 1 / 0 }}", "line 3: division by zero"),
        ("wish(fact)", "{{ fact }}.\nLovely!", "line 2: 'Lovely!' leaves out {{ fact }}"),
        ("wish(fact)", "{{ fact|replace('manual', 'auto') }}", "line 2: .* leaves out"),
        ("trade_off()", "All is well.", "line 2: .* leaves out {{ shortfall }}"),
        ("unavailable()", "", "line 2: unavailable says nothing"),
        ("tradeoff(shortfall)", "{{ shortfall }}", "line 2: .*Did you mean 'trade_off'"),
        ("wish(fcat)", "{{ fcat }}", "line 2: wish can't take 'fcat'. Did you mean 'fact'"),
    ],
)
def test_a_mistake_names_its_file_and_line(project, macro, body, message):
    with pytest.raises(KgrecError, match=rf"mine\.j2, {message}"):
        said(project, "mine", f"\n{{% macro {macro} %}}\n{body}\n{{% endmacro %}}")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('\n{% set base = "forml" %}', "line 2: .*Did you mean 'formal'"),
        ("\n\n{% set base = 1 / 0 %}", "line 3: division by zero"),
        (b"\xff", "UTF-8"),
    ],
)
def test_a_mistake_outside_any_macro(project, source, message):
    with pytest.raises(KgrecError, match=message):
        said(project, "mine", source)


def test_data_is_never_run_as_a_template(build):
    project = build(items="id,colour\na,{{7*7}}\nb,red\nc,red\n")
    (project.path / "tones").mkdir()
    write(project.path / "tones" / "mine.j2", "{% macro wish(fact) %}{{ fact }}!{% endmacro %}")
    for tone in (*BUILT_IN, "mine"):
        text = project.explain("a", wish="colour={{7*7}}", tone=tone)[0].explanation.text
        assert "{{7*7}}" in text and "49" not in text
