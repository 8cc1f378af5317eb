"""Writing a file so that nobody sees half of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kgrec.errors import KgrecError


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """The path to write to. A file that exists is replaced only once its successor is whole."""
    if file.exists() and not file.is_file():  # a pipe or a device
        yield file
        return
    target = file.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.unfinished")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(file: Path) -> Iterator[Path]:
    """`draft_of`, for a file that the user named, and so can mend."""
    try:
        with draft_of(file) as draft:
            yield draft
    except OSError as error:
        raise write_error(file, error) from None


def write_error(place: object, error: OSError) -> KgrecError:
    return KgrecError(f"Could not write {place}: {error.strerror or error}. Name another place.")
