"""How much memory a batch's worker needs, and how much there is."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from kgrec.workflows.learnt.artefacts import Artefacts

# On the high side: 3 GB for a million items and ten million interactions.
_LIBRARY_BYTES, _ITEM_BYTES, _INTERACTION_BYTES = 400_000_000, 2000, 60
_ASSUMED_FREE_BYTES = 4_000_000_000
_PROC, _GROUPS = Path("/proc"), Path("/sys/fs/cgroup")
# By the controller's name, which is empty in version 2: the limit, the use, and the cache in that.
_GROUP_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def worker_bytes(artefacts: Artefacts) -> int:
    _, items, interactions = artefacts.snapshot.stages[0]
    texts = sum(file.stat().st_size for file in artefacts.folder.path.glob("texts/*/*"))
    return _LIBRARY_BYTES + _ITEM_BYTES * items + _INTERACTION_BYTES * interactions + texts


def free_bytes() -> int:
    """The machine's, or less under a container's or a job's limit."""
    return min([_free_on_machine(), *_free_in_groups()])


def _free_on_machine() -> int:
    with suppress(OSError, ValueError):
        return 1024 * _figure(_PROC / "meminfo", "MemAvailable")
    with suppress(AttributeError, OSError, ValueError):  # without /proc, half is taken to be free
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    return _ASSUMED_FREE_BYTES


def _free_in_groups() -> Iterator[int]:
    """For this process's control group, and each one above it, that has a limit."""
    try:
        groups = re.findall(r"^\d+:(|memory):/(.*)", (_PROC / "self/cgroup").read_text(), re.M)
    except OSError:
        return
    for controller, path in groups:
        limit, used, cache = _GROUP_FILES[controller]
        for group in Path(path), *Path(path).parents:
            folder = _GROUPS / controller / group
            with suppress(OSError, ValueError):
                free = int((folder / limit).read_text()) - int((folder / used).read_text())
                yield free + _figure(folder / "memory.stat", cache)


def _figure(file: Path, name: str) -> int:
    (figure,) = re.findall(rf"^{name}:? +(\d+)", file.read_text(), re.M)
    return int(figure)
