"""How long jobs report their stages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

Advance = Callable[[int], None]


class Progress:
    """Reports nothing. `ProgressBars` draws."""

    @contextmanager
    def stage(self, description: str, total: int | None = None) -> Iterator[Advance]:
        """Yield a function to call, from any thread, with each number of steps done."""
        yield lambda steps: None


class ProgressBars(Progress):
    """A bar per stage on standard error, or a line per stage where that is no terminal."""

    @contextmanager
    def stage(self, description: str, total: int | None = None) -> Iterator[Advance]:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True)
        # In a notebook, rich draws with ipywidgets.
        if not (find_spec("ipywidgets") if console.is_jupyter else console.is_terminal):
            console.print(f"{description} ...", markup=False, highlight=False)
            yield lambda steps: None
            return
        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
        )
        with progress.Progress(
            *columns, console=console, transient=True, redirect_stdout=False
        ) as bars:
            task = bars.add_task(description, total=total)
            yield lambda steps: bars.advance(task, steps)


SILENT = Progress()
