"""A study's files: the answers as CSV, and beside them each participant's place."""

import csv
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from kgrec.drafts import draft_of, write_error
from kgrec.errors import KgrecError
from kgrec.service.page.study.participant import Participant
from kgrec.service.page.study.questions import Row
from kgrec.templates.formats import csv_lines


class Logbook:
    """Files are replaced whole under one lock, so workers and readers never see half of one."""

    def __init__(self, answers: Path, columns: Sequence[str]) -> None:
        self._answers, self._columns = answers.expanduser().resolve(), list(columns)
        self._folder = self._answers.with_name(f"{self._answers.name}.participants")

    def prepare(self) -> None:
        """Finds a wrong or unwritable file before anyone has spent time on answering."""
        if self._answers.suffix.lower() != ".csv":
            raise KgrecError(f"Answers are saved as CSV. End the name {self._answers} in .csv.")
        self._rows()
        with self.locked():
            if not self._rows():
                _replace(self._answers, csv_lines([self._columns]))

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self._folder / "lock"):
                yield
        except OSError as error:
            raise write_error(self._answers, error) from None

    def count(self) -> int:
        return sum(1 for _ in self._folder.glob("*.json"))

    def find(self, id_: str) -> Participant | None:
        file = self._folder / f"{id_}.json"
        return Participant.model_validate_json(file.read_bytes()) if file.is_file() else None

    def save(self, participant: Participant, rows: Iterable[Row]) -> None:
        """The rows replace the participant's earlier ones, so saving twice does no harm.

        They go first: after a crash between the two files, the screen is only asked again.
        """
        own = [[participant.id, *(row.get(name, "") for name in self._columns[1:])] for row in rows]
        if own:
            others = [row for row in self._rows() if row[0] != participant.id]
            _replace(self._answers, csv_lines([self._columns, *others, *own]))
        _replace(self._folder / f"{participant.id}.json", participant.model_dump_json())

    def _rows(self) -> list[list[str]]:
        try:
            with self._answers.open(encoding="utf-8-sig", newline="") as file:
                header, *rows = [row for row in csv.reader(file) if row] or [self._columns]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise write_error(self._answers, error) from None
        except (UnicodeDecodeError, csv.Error):
            header = []
        if header != self._columns:
            raise KgrecError(
                f"{self._answers} holds something other than this kind of study, and was left as "
                "it is. Name another file with --answers."
            )
        return rows


def _replace(file: Path, text: str) -> None:
    # Answers include age and personality, so a new file is its owner's alone.
    mode = file.stat().st_mode if file.exists() else 0o600
    with draft_of(file) as draft, draft.open("w", encoding="utf-8", newline="") as out:
        draft.chmod(mode)
        out.write(text)
        out.flush()
        os.fsync(out.fileno())
