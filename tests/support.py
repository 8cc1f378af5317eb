"""Tables and helpers that many tests share. The listings are made up."""

import os
import subprocess
import sys
from textwrap import dedent

from kgrec.explain.matches import value_of
from kgrec.kg.snapshot import Snapshot

CARS = """\
id,title,price,Mileage (km),fuel,gearbox,body,seats,year
tesla,Tesla Model 3,28500,31000,Electric,Automatic,Saloon,5,2021
prius,Toyota Prius+,18500,92000,Hybrid,CVT,MPV,7,2017
golf,VW Golf,12000,50000,Unleaded,Manual,Hatchback,5,2016
galaxy,Ford Galaxy,20000,120000,Diesel,Manual,MPV,7,2015
kuga,Ford Kuga,20001,49999,Plug-in hybrid,Automatic,SUV,5,2021
juke,Nissan Juke,9000,70000,Petrol,Manual,Crossover,5,2014
mystery,Barn find,POA,- / -,,,,NA,1999
mirai,Toyota Mirai,35000,12000,Hydrogen,Automatic,Sedan,4,2022
"""


def write(path, content):
    path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return path


def snapshot_of(project):
    name = project._folder.require_state().snapshot
    return Snapshot(project.path / "snapshots" / name)


def values(project, name):
    """An attribute's value by item id. A category's one label is given bare."""
    catalogue = snapshot_of(project).catalogue
    found = {id_: value_of(catalogue.attributes[name], n) for n, id_ in enumerate(catalogue.items)}
    return {k: v[0] if isinstance(v, tuple) and len(v) == 1 else v for k, v in found.items()}


def ids(result):
    return [item.item_id for item in result]


def problems(project):
    return {(found.column, found.problem): found.count for found in project.built.problems}


def run_cli(*arguments, cwd, **environment):
    return subprocess.run(
        [sys.executable, "-m", "kgrec", *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        check=False,
    )


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
