"""Figures, and turning one into a PNG or an SVG."""

import io
import threading
import warnings
from functools import lru_cache
from pathlib import Path
from typing import Literal

from matplotlib import rc_context
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from kgrec.drafts import write_error
from kgrec.errors import KgrecError

PictureFormat = Literal["png", "svg"]

BLUE, GRID, INK, FAINT = "#0072B2", "#D5D9DE", "#1F2328", "#59636E"
DPI = 100

# Matplotlib's settings and Python's warning filters belong to the whole process.
_RENDERING = threading.Lock()


class Chart(Figure):
    """A figure that pyplot doesn't hold, so it is freed like any other object."""

    def __init__(self, size: tuple[float, float], layout: Literal["constrained", "none"] = "none"):
        super().__init__(size, dpi=DPI, facecolor="white")
        self.set_layout_engine(layout)

    def _repr_mimebundle_(self, **_: object) -> dict[str, bytes]:
        """A notebook shows a plain figure only once pyplot has been used."""
        return {"image/png": render(self, "png")}


def render(figure: Figure, format_: PictureFormat) -> bytes:
    """The same figure always gives the same bytes. Any thread may call this."""
    image = io.BytesIO()
    with _RENDERING, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        if format_ == "svg":
            with rc_context({"svg.fonttype": "none", "svg.hashsalt": "kgrec"}):
                figure.savefig(image, format="svg", metadata={"Date": None})
        else:
            _pixels(figure).save(image, "png", compress_level=2)
    return image.getvalue()


def _pixels(figure: Figure) -> Image.Image:
    size = round(figure.bbox.width), round(figure.bbox.height)
    renderer = _renderer(*size, figure.dpi)
    renderer.clear()
    figure.draw(renderer)
    return Image.frombuffer("RGBA", size, renderer.buffer_rgba()).convert("RGB")


@lru_cache(maxsize=4)
def _renderer(width: int, height: int, dpi: float) -> RendererAgg:
    """Kept, because Matplotlib remembers the sizes of texts for each renderer."""
    return RendererAgg(width, height, dpi)


def format_of(path: Path) -> PictureFormat:
    if path.suffix.lower() not in (".png", ".svg"):
        raise KgrecError(f"Can't save a chart as {path}. End the name in .png or .svg.")
    return "svg" if path.suffix.lower() == ".svg" else "png"


def save(figure: Figure, path: Path) -> None:
    image = render(figure, format_of(path))
    try:
        path.expanduser().write_bytes(image)
    except OSError as error:
        raise write_error(path, error) from None
