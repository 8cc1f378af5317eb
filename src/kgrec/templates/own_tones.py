"""A user's own tone: a file of macros that replace those of a built-in one."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from kgrec.errors import KgrecError, suggest
from kgrec.explain.explanation import Voice
from kgrec.templates.statement import loose_words
from kgrec.templates.tone import BUILT_IN, MacroLines, Tone, built_in_tone, macros_of, prepared

_SAMPLE_WORDS = loose_words(Voice("item", said_liked=True, others_liked=True), is_required=False)


def own_tone(path: Path) -> Tone:
    try:
        return _compiled(path, path.read_text("utf-8-sig"))
    except (OSError, UnicodeDecodeError) as error:
        raise KgrecError(f"Can't read {path} as text in UTF-8: {error}.") from None


@lru_cache(maxsize=32)
def _compiled(path: Path, source: str) -> Tone:
    environment = prepared(ImmutableSandboxedEnvironment())
    try:
        tree = environment.parse(source)
        code = environment.compile(tree, filename=str(path))
    except jinja2.TemplateSyntaxError as error:
        raise _mistake(path, error.lineno, str(error.message)) from None
    template = jinja2.Template.from_code(environment, code, environment.make_globals(None))
    try:
        module = template.module
    except Exception as error:  # a template can raise whatever its expressions can
        raise _failure(template, error) from None
    lines = {node.name: node.lineno for node in tree.find_all(jinja2.nodes.Macro)} | {
        node.target.name: node.lineno
        for node in tree.find_all(jinja2.nodes.Assign)
        if isinstance(node.target, jinja2.nodes.Name)
    }
    name = str(getattr(module, "base", path.stem if path.stem in BUILT_IN else "neutral"))
    if name not in BUILT_IN:
        problem = f"there is no built-in tone {name!r}. {suggest(name, BUILT_IN)}"
        raise _mistake(path, lines.get("base", 1), problem)
    base = built_in_tone(name)
    own = {
        key: _CheckedLines(macro, template, lines.get(key, 1))
        for key, macro in macros_of(module).items()
    }
    for key, macro in own.items():
        macro.try_out(key)
    contractions = bool(getattr(module, "contractions", base.contractions))
    return Tone(path.stem, {**base.macros, **own}, contractions)


@dataclass(frozen=True)
class _CheckedLines(MacroLines):
    template: jinja2.Template
    line: int

    def try_out(self, name: str) -> None:
        """Finds most mistakes when the file is read, and not halfway through a batch."""
        known = built_in_tone("neutral").macros
        if name not in known:
            raise self._mistake(
                f"there is no macro {name!r} to replace. {suggest(name, known)} "
                "A helper's name starts with _."
            )
        facts = [each for each in known[name].macro.arguments if each not in _SAMPLE_WORDS]
        allowed = [*facts, *_SAMPLE_WORDS]
        for argument in self.macro.arguments:
            if argument not in allowed:
                raise self._mistake(f"{name} can't take {argument!r}. {suggest(argument, allowed)}")
        self(_SAMPLE_WORDS | {fact: f"<{fact}>" for fact in facts})

    def __call__(self, values: Mapping[str, str]) -> list[str]:
        try:
            wordings = super().__call__(values)
        except Exception as error:
            raise _failure(self.template, error) from None
        if not wordings:
            raise self._mistake(f"{self.macro.name} says nothing. Give it a wording, or remove it.")
        for wording in wordings:
            for name, fact in values.items():
                if name not in _SAMPLE_WORDS and fact.casefold() not in wording.casefold():
                    raise self._mistake(
                        f"{wording!r} leaves out {{{{ {name} }}}}. Each line of {self.macro.name} "
                        "is one wording, and must hold every fact."
                    )
        return wordings

    def _mistake(self, problem: str) -> KgrecError:
        return _mistake(self.template.filename, self.line, problem)


def _failure(template: jinja2.Template, error: Exception) -> KgrecError:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == template.filename]
    line = template.get_corresponding_lineno(lines[-1]) if lines else 1
    return _mistake(template.filename, line, str(error))


def _mistake(path: Path | str | None, line: int, problem: str) -> KgrecError:
    return KgrecError(f"{path}, line {line}: {problem}")
