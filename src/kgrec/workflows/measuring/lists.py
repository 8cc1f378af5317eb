"""`evaluate`: training on one part of a log, and scoring lists on the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from kgrec.arrays import Positions
from kgrec.drafts import writing
from kgrec.errors import KgrecError
from kgrec.evaluation.judge import Judge
from kgrec.evaluation.report import Evaluation
from kgrec.evaluation.splits import Split
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.ids import positions, with_one_id_per_user
from kgrec.kg.ingest.lists import read_lists, repeat_notes
from kgrec.kg.ingest.log import as_interactions, find_log_columns, read_log
from kgrec.kg.tables.reader import TableSource, read_table
from kgrec.recsys import models
from kgrec.recsys.models import check_model_name
from kgrec.templates.formats import csv_lines
from kgrec.workflows.answering.engine import Engine
from kgrec.workflows.answering.people import Request
from kgrec.workflows.learnt.artefacts import Artefacts

_MOST_USERS = 20_000


@dataclass(frozen=True)
class Trial:
    """One split of a log, on which any number of models and lists are scored."""

    artefacts: Artefacts
    split: Split
    users: list[str]
    """The project's, and then any that only a test file has."""
    is_whole_log: bool = False
    """The split's train side is the project's log, so its stored models can serve."""

    def evaluate(
        self,
        names: Sequence[str],
        lists: Sequence[TableSource],
        cutoffs: tuple[int, ...],
        seed: int,
    ) -> Evaluation:
        if not cutoffs or not all(isinstance(k, int) and 1 <= k <= 1000 for k in cutoffs):
            raise KgrecError("Each cut-off k must be a whole number from 1 to 1,000.")
        for name in names:
            check_model_name(name)
        judge = Judge(self.split, cutoffs, _MOST_USERS, seed)
        figures, importance = [], {}
        notes = list(self._stock_notes())
        others = [self._read(source, judge, max(cutoffs), notes) for source in lists]
        for name in dict.fromkeys(names):
            engine = self._engine(name)
            figures += judge.score(name, self._lists(engine, name, judge.users, max(cutoffs)))
            importance[name] = engine.ranker.scorer.importance()
            notes += [f"{name}: {note}" for note in engine.ranker.scorer.notes]
        for number, (name, ranked) in enumerate(others, 1):
            has_namesake = sum(name == other for other, _ in others) > 1
            figures += judge.score(f"{name} ({number})" if has_namesake else name, ranked)
        if lists and not self.is_whole_log:
            notes.append(
                "Lists are comparable only if they were made without the test rows. --save-split "
                "writes the rows to learn from."
            )
        sizes = len(self.split.train), len(self.split.test)
        return Evaluation(self.split.description, *sizes, tuple(figures), importance, tuple(notes))

    def _stock_notes(self) -> Iterator[str]:
        gone, test = ~self.artefacts.snapshot.catalogue.on_offer, self.split.test
        if gone.any() and not self.is_whole_log:
            yield (
                f"The lists may hold items that are no longer available ({gone.sum():,} of "
                f"{len(gone):,}), since the log dates from when they were."
            )
        elif missed := gone[test.items[test.positive]].sum():
            yield (
                f"No model lists an item that is no longer available, so {missed:,} of the "
                f"{test.positive.sum():,} relevant rows are misses for each. Build the project "
                "with the stock of the test's time."
            )

    def _engine(self, name: str) -> Engine:
        artefacts, train = self.artefacts, self.split.train
        catalogue, config = artefacts.snapshot.catalogue, artefacts.config
        if self.is_whole_log:
            scorer = artefacts.model(name)
        else:
            scorer = models.train(name, catalogue, train, config.train, artefacts.progress)
        # What is sold today was on offer when the log's held-out rows were made.
        return Engine(artefacts, "ontology", lambda: scorer, train, not self.is_whole_log)

    def _lists(self, engine: Engine, name: str, users: Positions, length: int) -> Positions:
        known = engine.snapshot.users
        lists = np.full((len(users), length), -1)
        people = (
            engine.person(self.users[u] if u < len(known) else None, Request()) for u in users
        )
        with self.artefacts.progress.stage(f"Listing with {name}", len(users)) as advance:
            for row, ranking in enumerate(engine.rankings(people, length)):
                lists[row, : len(ranking.items)] = ranking.items
                advance(1)
        return lists

    def _read(
        self, source: TableSource, judge: Judge, length: int, notes: list[str]
    ) -> tuple[str, Positions]:
        name, rows = read_lists(source, self.artefacts.config.tables)
        tested = pl.Series([self.users[user] for user in judge.users])
        items = pl.Series(list(self.artefacts.snapshot.catalogue.items))
        rows = rows.with_columns(
            row=positions(rows["user"], tested), item=positions(rows["item"], items).fill_null(-1)
        )
        rows = rows.drop_nulls("row")
        if not len(rows):
            raise KgrecError(
                f"{name} has no list for any tested user, such as {tested[0]!r}. "
                "Give it a user_id column with the log's ids."
            )
        notes += [*_list_notes(name, rows, len(tested)), *repeat_notes(name, rows)]
        # Among ties the relevant go last, so that the order of a file gains nothing.
        rows = rows.with_columns(
            hit=judge.is_relevant(rows["row"].to_numpy(), rows["item"].to_numpy())
        )
        rows = rows.sort("row", "order", "hit", "item")
        # 7 and 7.0 may be one item, which counts once.
        rows = rows.filter(pl.struct("row", "item").is_first_distinct() | (pl.col("item") < 0))
        rows = rows.with_columns(place=pl.int_range(pl.len()).over("row"))
        rows = rows.filter(pl.col("place") < length)
        lists = np.full((len(tested), length), -1)
        lists[rows["row"].to_numpy(), rows["place"].to_numpy()] = rows["item"].to_numpy()
        return name, lists

    def save(self, folder: Path) -> None:
        """train.csv and test.csv, for another system to be tested on the same rows."""
        items = self.artefacts.snapshot.catalogue.items
        for name, log in (("train", self.split.train), ("test", self.split.test)):
            columns = {
                "user_id": pl.Series(self.users).gather(log.users),
                "item_id": pl.Series(list(items)).gather(log.items),
                "rating": pl.Series(log.ratings).fill_nan(None).cast(pl.String).cast(pl.Float64),
                "timestamp": pl.Series(log.times).fill_nan(None),
            }
            table = pl.DataFrame({key: cells for key, cells in columns.items() if cells.count()})
            with writing(folder / f"{name}.csv") as draft:
                draft.write_text(csv_lines([table.columns, *table.iter_rows()]), "utf-8")


def _list_notes(name: str, rows: pl.DataFrame, tested: int) -> Iterator[str]:
    if missing := tested - rows["row"].n_unique():
        yield f"{name} has no list for {missing:,} of the tested users, who score 0."
    if unknown := (rows["item"] < 0).sum():
        yield f"{name} lists an item that isn't in the catalogue {unknown:,} times. Each is a miss."


def trial_on_file(artefacts: Artefacts, source: TableSource) -> Trial:
    """The project's whole log to learn from, and a file of later rows to test on."""
    snapshot = artefacts.snapshot
    if not snapshot.interactions.positive.any():
        raise KgrecError("There is no log to learn from. Build the project with --interactions.")
    reading = Reading(artefacts.config.columns, str(artefacts.folder.settings_file))
    table = read_table(source, "test", reading.problems, artefacts.config.tables)
    known = pl.Series(list(snapshot.users))
    (table,) = with_one_id_per_user({"interactions": table}, known, reading).values()
    ids = pl.Series(list(snapshot.catalogue.items))
    rows = read_log(find_log_columns(table, reading, ids, None), ids, reading)
    users = [
        *snapshot.users,
        *(user for user in rows["user"].unique().sort() if user not in snapshot.users),
    ]
    test = as_interactions(rows, pl.Series(users), len(ids))
    if not test.positive.any():
        raise KgrecError(
            f"{table.name} has no positive row to test on. Give rows that users liked."
        )
    train = replace(snapshot.interactions, user_count=len(users))
    skipped = len(table) - len(rows)
    description = table.name + (f", less {skipped:,} repeated or unknown rows" if skipped else "")
    return Trial(artefacts, Split(description, train, test), users, is_whole_log=True)
