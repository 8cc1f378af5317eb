"""Writes cli.md from the typer app, and api.md from signatures and docstrings.

The API is read from its source, where annotations look the same in every version of Python.
"""

import ast
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import typer

import kgrec
from kgrec.cli import app

DOCS = Path(__file__).parent
SOURCE = Path(kgrec.__file__).parents[1]
COMMAND = "python docs/make_reference.py"
STAMP = f"<!-- Written by `{COMMAND}`. Edit the source, and run that. -->"
# Results lead on to the engine's own types, which are no part of the API.
RESULT_MODULES = (
    "kgrec.templates",
    "kgrec.explain",
    "kgrec.evaluation",
    "kgrec.kg.tables.problems",
)
MAIN_RESULTS = [
    ("kgrec.templates.results", name)
    for name in ("Recommendations", "RankedItem", "ShownExplanation")
]
NOT_IN_SIGNATURES = [
    ("kgrec.errors", "NeedsConfirmationError"),
    ("kgrec.errors", "NotFoundError"),
    ("kgrec.templates.text_results", "TextRecommendations"),
    ("kgrec.templates.text_results", "TextExplanation"),
]
# What the wording and the pages are made with.
INTERNAL = {"Tone", "Voice", "Cover", "report_cover", "beside", "of"}


def cli_page():
    commands = dict(leaves(typer.main.get_command(app), "kgrec"))
    rows = {name: [row(p, command) for p in command.params] for name, command in commands.items()}
    counts = Counter(line for own in rows.values() for line in own)
    # Where an option's name has several meanings, the commonest is the shared one.
    commonest = {option(line): line for line in sorted(counts, key=counts.get) if counts[line] > 1}
    shared = {line: option(line) for line in counts if line in commonest.values()}
    parts = [
        "# Command line",
        STAMP,
        "Results go to standard output, and progress to standard error. A mistake gets one message "
        "and\nexit status 2. `kgrec COMMAND --help` shows a command's part of this page.",
    ]
    for name, command in commands.items():
        parts += [f"## {name}", *map(paragraph, command.help.split("\n\n"))]
        parts.append(table(line for line in rows[name] if line not in shared))
        if common := [f"`{shared[line]}`" for line in rows[name] if line in shared]:
            parts.append(f"[Shared options](#shared-options): {', '.join(common)}.")
    return page([*parts, "## Shared options", table(shared)])


def leaves(command, name):
    if not hasattr(command, "commands"):
        yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from leaves(inner, f"{name} {word}")


def row(parameter, command):
    hint = get_type_hints(command.callback)[parameter.name]
    literal = next((h for h in (hint, *get_args(hint)) if get_origin(h) is Literal), None)
    is_number = int in (hint, *get_args(hint)) or list[int] in get_args(hint)
    value = parameter.metavar or "\\|".join(get_args(literal))
    if parameter.param_type_name == "argument":
        usage = value or parameter.name.upper()
    else:
        value = "" if parameter.is_flag else value or ("N" if is_number else parameter.name.upper())
        usage = f"{', '.join(parameter.opts + parameter.secondary_opts)} {value}".strip()
    has_default = parameter.default is not None and parameter.default is not False
    default = "required" if parameter.required else f"`{parameter.default}`" * has_default
    meaning = (parameter.help or "").replace("|", "\\|")
    return f"| `{usage}` | {meaning} | {default} |"


def option(line):
    return line.split("`")[1].split()[0]


def table(rows):
    lines = list(rows)
    return "\n".join(["| Option | Meaning | Default |", "|---|---|---|", *lines]) if lines else ""


def paragraph(text):
    examples = [line.strip() for line in text.strip("\b\n").splitlines()]
    is_code = text.startswith(("\b", "kgrec "))
    return "\n".join(["```text", *examples, "```"]) if is_code else " ".join(examples)


@cache
def names_in(module):
    """Each name's definition, or the import that brings it, even if only for type checking."""
    path = SOURCE / module.replace(".", "/")
    body = ast.parse(
        (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()
    ).body
    found = {}
    for node in (n for top in body for n in (top.body if isinstance(top, ast.If) else [top])):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("kgrec"):
            found |= {alias.name: node for alias in node.names}
    return found | {name: node for name, node, _ in defined(body)}


def defined(body):
    """Name, node and docstring."""
    for node, after in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            has_doc = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
            yield ast.unparse(target), node, after.value.value if has_doc else ""


def resolved(module, name):
    while isinstance(node := names_in(module).get(name), ast.ImportFrom):
        module = node.module
    return module, node


def written(annotation):
    text = ast.unparse(annotation)
    return text if "Literal" in text else text.replace("'", "")


def members(module, class_):
    """The public ones, with those of any base that has no section of its own."""
    found = {}
    for base in class_.bases:
        home, node = resolved(module, ast.unparse(base))
        found |= members(home, node) if node and not is_described(node.name) else {}
    for name, node, doc in defined(class_.body):
        if name == "__init__" or not (name.startswith("_") or name in INTERNAL):
            found[name] = module, node, doc
    return found


def is_described(base):
    return base in ("Recommendations", "ShownExplanation")


class ApiPage:
    def __init__(self):
        self.pending = [("kgrec", "Project"), *(("kgrec", n) for n in kgrec.__all__)]
        self.pending += MAIN_RESULTS + NOT_IN_SIGNATURES
        self.sections = {"Project": [], "Functions": [], "Results": [], "Errors": [], "Types": []}

    def text(self):
        seen = set()
        for module, name in self.pending:  # which grows as signatures name more types
            module, node = resolved(module, name)
            if node and node not in seen and name not in INTERNAL:
                seen.add(node)
                self.add(module, name, node)
        parts = [
            "# Python API",
            STAMP,
            "`Project`, the functions and `KgrecError` are imported from `kgrec`. Methods do what "
            "the\n[commands](cli.md) of the same names do. `**asking` stands for the options of "
            "[`Asking`](#asking).",
        ]
        self.sections["Types"].sort(key=lambda entry: entry.startswith("#"))
        for heading, entries in self.sections.items():
            parts += [
                f"## {heading}",
                re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", "\n\n".join(entries)),
            ]
        return page(parts)

    def add(self, module, name, node):
        if isinstance(node, ast.FunctionDef):
            doc = ast.get_docstring(node) or ""
            self.sections["Functions"].append(self.entry(module, name, node, doc))
        elif not isinstance(node, ast.ClassDef):
            self.follow(module, node.value)
            self.sections["Types"].append(f"- `{name} = {written(node.value)}`")
        elif module == "kgrec.errors":
            self.sections["Errors"].append(f"- `{module}.{name}`: {ast.get_docstring(node)}")
        elif name in ("Project", "Asking") or module.startswith(RESULT_MODULES):
            entries = [
                self.entry(home, name if member == "__init__" else member, part, doc)
                for member, (home, part, doc) in members(module, node).items()
            ]
            bases = [b for b in map(ast.unparse, node.bases) if is_described(b)]
            # What needs no description goes on one line.
            plain = [entry[2:] for entry in entries if entry.endswith("`") and "`: " not in entry]
            plain = [] if name == "Project" else plain
            entries = [
                *(f"Adds to [`{base}`](#{base.lower()})." for base in bases),
                ", ".join(plain),
                *(entry for entry in entries if entry[2:] not in plain),
            ]
            heading = [] if name == "Project" else [f"### {name}"]
            section = {"Project": "Project", "Asking": "Types"}.get(name, "Results")
            intro = prose(ast.get_docstring(node) or "")
            self.sections[section].append("\n\n".join(filter(None, [*heading, intro, *entries])))

    def entry(self, module, name, node, doc):
        if isinstance(node, ast.FunctionDef):
            arguments = [a for a in ast.walk(node.args) if isinstance(a, ast.arg) and a.annotation]
            self.follow(module, node.returns, *(argument.annotation for argument in arguments))
            is_property = any("property" in ast.unparse(d) for d in node.decorator_list)
            head = f"{name}: " if is_property else f"{name}({parameters(module, node)}) -> "
            head = (head + written(node.returns)).removesuffix(" -> None")
        else:
            annotation = getattr(node, "annotation", None)
            self.follow(module, annotation)
            head = f"{name}: {written(annotation)}" if annotation else name
        return f"- `{head}`" + (f": {' '.join(prose(doc, inline=True).split())}" if doc else "")

    def follow(self, module, *annotations):
        for annotation in filter(None, annotations):
            self.pending += [(module, name) for name in re.findall(r"\w+", written(annotation))]


def parameters(module, function):
    text = re.sub(r"^(self|cls)(, |$)", "", ast.unparse(function.args))
    text = re.sub(r"(?<=: )'([^']*)'", r"\1", text).replace(": Unpack[Asking]", "")
    text = re.sub(r"\b_[A-Z_]+", lambda name: ast.unparse(resolved(module, name[0])[1].value), text)
    return text.replace("=", " = ")


def prose(doc, inline=False):
    if inline:
        return re.sub(r"(?m)^>>> (.*)", r"Example: `\1`", doc)
    return re.sub(r"(?m)(^>>> .*\n?)+", lambda lines: f"```pycon\n{lines[0].strip()}\n```\n", doc)


def page(parts):
    return "\n\n".join(filter(None, parts)) + "\n"


def pages():
    return {DOCS / "cli.md": cli_page(), DOCS / "api.md": ApiPage().text()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="")
