"""Times reading 200,000 triples from each server: `python -m tests.remote.benchmark`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.remote.graphs import PREFIXES, fetch, offers
from tests.remote.servers import running_oxigraph, running_virtuoso


def main():
    turtle = PREFIXES + offers(50_000)
    for running in (running_oxigraph, running_virtuoso):
        with TemporaryDirectory() as folder, running(Path(folder)) as server:
            server.load(turtle)
            start = time.perf_counter()
            triples = fetch(server.url)
            seconds = time.perf_counter() - start
        print(f"{type(server).__name__}: {triples.height:,} triples in {seconds:.1f} s")


if __name__ == "__main__":
    main()
