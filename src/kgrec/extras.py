"""Optional packages: refusing a feature that lacks them, and not loading them for nothing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from kgrec.errors import KgrecError

owns_process = False
"""Set by the command line and by workers, where no caller's code shares the libraries."""


def require_extra(extra: str, feature: str, *packages: str) -> None:
    """`extra` is its name in pyproject.toml. Each package is imported under its own name."""
    if missing := [name for name in packages if find_spec(name) is None]:
        raise KgrecError(
            f"{feature} needs {' and '.join(missing)}. Run `pip install {' '.join(missing)}`, or "
            f"""`pip install ".[{extra}]"` in kgrec's source folder."""
        )


@contextmanager
def hiding(*packages: str) -> Iterator[None]:
    """In kgrec's own processes, a library imported meanwhile takes these to be absent."""
    hidden = [name for name in packages if owns_process and name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
