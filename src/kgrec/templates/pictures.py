"""Turning a figure into a PNG or an SVG."""

import io
import warnings
from pathlib import Path
from typing import Literal

from matplotlib import rc_context
from matplotlib.figure import Figure

from kgrec.drafts import write_error
from kgrec.errors import KgrecError

PictureFormat = Literal["png", "svg"]

BLUE, GRID, INK, FAINT = "#0072B2", "#D5D9DE", "#1F2328", "#59636E"


def render(figure: Figure, format_: PictureFormat) -> bytes:
    """The same figure always gives the same bytes."""
    image = io.BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "kgrec"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(image, format=format_, metadata={"Date": None} if format_ == "svg" else None)
    return image.getvalue()


def format_of(path: Path) -> PictureFormat:
    if path.suffix.lower() not in (".png", ".svg"):
        raise KgrecError(f"Can't save a chart as {path}. End the name in .png or .svg.")
    return "svg" if path.suffix.lower() == ".svg" else "png"


def save(figure: Figure, path: Path) -> None:
    image = render(figure, format_of(path))
    try:
        path.write_bytes(image)
    except OSError as error:
        raise write_error(path, error) from None
