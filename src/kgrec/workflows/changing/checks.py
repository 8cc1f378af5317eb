"""What a build refuses before it writes anything: unusable documents and wishes."""

from functools import cache

from kgrec.errors import KgrecError
from kgrec.kg.catalogue import Catalogue
from kgrec.kg.ingest.columns import Reading
from kgrec.kg.ingest.dataset import Dataset
from kgrec.kg.tables.table import Table
from kgrec.match.expressions import WishParser, combine
from kgrec.match.preferences import Choice, Preference, Range
from kgrec.recsys.text.lexicon import has_terms


def check_documents(dataset: Dataset, tables: dict[str, Table], reading: Reading) -> None:
    documents = dataset.documents
    if documents is not None and not has_terms(documents.select("title", "body").iter_rows()):
        raise KgrecError(
            f"{tables['documents'].name} holds only stop words, signs and single letters. Name "
            "the column of the texts: " + reading.remedy("documents", "COLUMN", 'role = "text"')
        )


def check_wishes(dataset: Dataset, catalogue: Catalogue, reading: Reading) -> None:
    parse = cache(WishParser(catalogue).parse)
    bounds: dict[tuple[str, str, bool], Preference] = {}
    for user, expression, required, file, line, column in dataset.wishes.iter_rows():
        try:
            wish = parse(expression, required, stored=True)
            # Only one person's bounds on one figure can be at odds.
            if isinstance(wish, Range):
                key = user, wish.attribute.name, required
                bounds[key] = combine([bounds[key], wish])[0] if key in bounds else wish
        except KgrecError as error:
            if not line:
                raise KgrecError(f"In {file}, user {user}: {error}") from None
            remedy = reading.remedy("wishes", column, 'role = "ignore"')
            raise KgrecError(
                f"{file}, line {line}, column {column!r}: {error} To leave the column out: {remedy}"
            ) from None
        if isinstance(wish, Choice):
            strange = [
                v
                for v in wish.labels
                if v not in wish.attribute.positions and v not in wish.attribute.kinds
            ]
            if strange:
                problem = "no item has this value at present"
                reading.problems.add(file, [line], problem, column, [", ".join(strange)])
