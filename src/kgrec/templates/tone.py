"""A tone: for each statement, a macro that gives one wording a line."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import jinja2
from jinja2.runtime import Macro

from kgrec.templates.phrases import upper_first

BUILT_IN = ("neutral", "formal", "attractive", "humorous", "romantic", "simple")
_Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class MacroLines:
    macro: Macro

    def __call__(self, values: Mapping[str, str]) -> list[str]:
        """From a statement's facts and the loose words, every way to say it."""
        rendered: str = self.macro(*[values[name] for name in self.macro.arguments])
        return [upper_first(text) for line in rendered.split("\n") if (text := line.strip())]


@dataclass(frozen=True, eq=False)
class Tone:
    name: str
    macros: Mapping[str, MacroLines]
    contractions: bool = True

    def say(self, macro: str, facts: Mapping[str, str], words: Mapping[str, str], turn: int) -> str:
        wordings = _wordings(self.macros[macro], tuple(facts.items()), tuple(words.items()))
        return wordings[turn % len(wordings)]


@lru_cache(maxsize=1024)
def _wordings(lines: MacroLines, facts: _Pairs, words: _Pairs) -> list[str]:
    """Cached, because the items on a list have many statements in common."""
    # A line break in a title would start another wording.
    return lines(dict(words) | {name: " ".join(fact.split()) for name, fact in facts})


def prepared(environment: jinja2.Environment) -> jinja2.Environment:
    environment.undefined = jinja2.StrictUndefined
    environment.filters["upper_first"] = upper_first
    return environment


def macros_of(module: Any) -> dict[str, Macro]:
    return {name: value for name, value in vars(module).items() if isinstance(value, Macro)}


@cache
def _environment() -> jinja2.Environment:
    # Users' text only ever enters as a value, so it is never run as a template.
    return prepared(jinja2.Environment(loader=jinja2.PackageLoader("kgrec.templates", "tones")))


@cache
def built_in_tone(name: str) -> Tone:
    module = _environment().get_template(f"{name}.j2").module
    macros = {key: MacroLines(macro) for key, macro in macros_of(module).items()}
    return Tone(name, macros, getattr(module, "contractions", True))
