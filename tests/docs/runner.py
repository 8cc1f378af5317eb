"""Runs a page's fenced blocks in order, in the current folder.

`console` holds `$ kgrec ...` or `$ cat ...` and what each prints. `python` is run, and `pycon` is a
doctest. Any other block is a file, named at the end of the paragraph above it, as in `cars.csv`:

In output, `...` stands for any text, and line breaks count as spaces.
"""

import doctest
import io
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

from markdown_it import MarkdownIt

from kgrec.cli import main

_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
_FILE_NAME = re.compile(r"`([\w/-]+\.\w+)`:$")


def run_page(text):
    """Returns how many outputs were compared."""
    scope, compared, before = {}, 0, ""
    for token in MarkdownIt().parse(text):
        if token.type == "inline":
            before = token.content
        elif token.type == "fence":
            compared += _run_block(token.info, token.content, before, scope)
            before = ""
    return compared


def _run_block(language, content, before, scope):
    if language == "console":
        steps = re.split(r"(?m)^\$ (.*)\n", content)[1:]
        for command, shown in zip(steps[::2], steps[1::2], strict=True):
            printed = _output_of(command)
            is_same = doctest.OutputChecker().check_output(shown, printed, _FLAGS)
            assert is_same, f"$ {command}\nThe page shows:\n{shown}\nIt prints:\n{printed}"
        return len(steps) // 2
    if language == "pycon":
        test = doctest.DocTestParser().get_doctest(content, scope, "the page", None, 0)
        report = []
        runner = doctest.DocTestRunner(verbose=False, optionflags=_FLAGS)
        assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
        scope.update(test.globs)
        return sum(bool(example.want) for example in test.examples)
    if language == "python":
        exec(content, scope)
        return 0
    name = _FILE_NAME.search(before)
    assert name, f"Nothing runs this {language} block, and no file's name is above it:\n{content}"
    Path(name[1]).parent.mkdir(parents=True, exist_ok=True)
    Path(name[1]).write_text(content, "utf-8")
    return 0


def _output_of(command):
    lexer = shlex.shlex(command, punctuation_chars=True)
    assert not {"<", ">", "<=", ">=", "|"} & set(lexer), f"A shell would redirect here: {command}"
    program, *arguments = shlex.split(command)
    if program == "cat":
        return "".join(Path(name).read_text("utf-8") for name in arguments)
    assert program == "kgrec", f"Only kgrec and cat are run: {command}"
    printed = io.StringIO()
    with patch("sys.argv", [program, *arguments]), redirect_stdout(printed):
        try:
            main()
        except SystemExit as stop:
            assert not stop.code, f"$ {command}\nexits with status {stop.code}"
    return printed.getvalue()
