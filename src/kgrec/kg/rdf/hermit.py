"""HermiT's verdict on an ontology. It covers OWL 2 DL, which is more than our rules do."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import polars as pl

from kgrec.kg.store import n_triples
from kgrec.ontology.terms import OWL

_MAIN_CLASS = "org.semanticweb.HermiT.cli.CommandLine"
_CLASS_LINE = re.compile(r"^\t(.+)$", re.MULTILINE)
_EXCEPTION = re.compile(r"(?:Exception|Error): (.+?)(?:\n\tat |$)", re.DOTALL)


@dataclass(frozen=True)
class Verdict:
    status: Literal["consistent", "inconsistent", "not run"]
    unsatisfiable: tuple[str, ...] = ()
    """The classes that can have no member, in an ontology that is consistent."""
    reason: str = ""
    """Why it was not run."""


def hermit_verdict(triples: pl.DataFrame, timeout: float) -> Verdict:
    """Runs the copy of HermiT inside owlready2, whose own call can't be given a time limit."""
    package, java = find_spec("owlready2"), shutil.which("java")
    if package is None or package.origin is None:
        return Verdict("not run", reason="owlready2 is missing: pip install owlready2")
    if java is None:
        return Verdict("not run", reason="Java is missing: put a Java runtime on the PATH")
    home = Path(package.origin).parent / "hermit"
    class_path = os.pathsep.join(map(str, (home, home / "HermiT.jar")))
    with TemporaryDirectory() as folder:
        file = Path(folder) / "ontology.nt"
        # HermiT would fetch the imports.
        local = triples.filter(pl.col("predicate") != OWL.imports)
        file.write_text("".join(n_triples(local)), "utf-8")
        command = [java, "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-cp", class_path]
        try:
            run = subprocess.run(
                [*command, _MAIN_CLASS, "--no-prefixes", "--unsatisfiable", file.as_uri()],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=timeout,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Verdict("not run", reason=f"it gave no answer within {timeout:g} seconds")
    return _read_output(run.stdout, run.stderr)


def _read_output(output: str, errors: str) -> Verdict:
    if "InconsistentOntologyException" in errors:
        return Verdict("inconsistent")
    if output.startswith("Classes equivalent to"):
        classes = {f"<{iri}>" for iri in _CLASS_LINE.findall(output)} - {OWL.Nothing}
        return Verdict("consistent", tuple(sorted(classes)))
    found = _EXCEPTION.search(errors)
    problem = " ".join((found[1] if found else errors or output).split())
    return Verdict("not run", reason=f"it can't handle this ontology: {problem[:400]}")
