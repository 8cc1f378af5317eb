"""Refusing a feature whose optional packages aren't installed."""

from importlib.util import find_spec

from kgrec.errors import KgrecError


def require_extra(extra: str, feature: str, *packages: str) -> None:
    """`extra` is its name in pyproject.toml. Each package is imported under its own name."""
    if missing := [name for name in packages if find_spec(name) is None]:
        raise KgrecError(
            f"{feature} needs {' and '.join(missing)}. Run `pip install {' '.join(missing)}`, or "
            f"""`pip install ".[{extra}]"` in kgrec's source folder."""
        )
