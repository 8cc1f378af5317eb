"""Writing a list's charts to a folder."""

import hashlib
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kgrec.templates.pictures import PictureFormat
    from kgrec.templates.results import Recommendations

_LONGEST_NAME = 40


def save_charts(result: "Recommendations", folder: Path, format_: "PictureFormat") -> list[Path]:
    """Each is named by user, rank and item."""
    from kgrec.templates.pictures import save

    folder.mkdir(parents=True, exist_ok=True)
    user = "" if result.user_id is None else f"{_file_safe(result.user_id)}-"
    figures = result.figures()
    for item in result:
        if item.explanation:
            name = f"{item.rank or 0:02}-{_file_safe(item.item_id)}"
            figures |= {name + ending: draw for ending, draw in item.explanation.figures().items()}
    paths = [folder / f"{user}{stem}.{format_}" for stem in figures]
    for path, draw in zip(paths, figures.values(), strict=True):
        save(draw(), path)
    return paths


def _file_safe(id_: str) -> str:
    """An id can't steer where a file goes, and two ids never share a name, in any letter case."""
    safe = re.sub(r"[^a-z0-9_]+", "_", id_.lower())[-_LONGEST_NAME:]
    return safe if safe == id_ else f"{safe}_{hashlib.sha256(id_.encode()).hexdigest()[:8]}"
