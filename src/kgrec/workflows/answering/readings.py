"""How a question's wishes are read, and what becomes of the user's stored ones."""

from collections.abc import Iterable

from kgrec.errors import KgrecError
from kgrec.kg.catalogue import Catalogue
from kgrec.match.expressions import WishParser
from kgrec.templates.phrases import preference_name
from kgrec.templates.records import Record
from kgrec.workflows.answering.people import Request


def readings(catalogue: Catalogue, request: Request, stored: Iterable[tuple[str, bool]]) -> Record:
    parser = WishParser(catalogue)

    def read(expression: str, required: bool, is_stored: bool = False) -> Record:
        reading = {"expression": expression, "required": required, "replaced": False}
        try:
            found = parser.parse(expression, required, is_stored)
        except KgrecError as error:
            return reading | {"attribute": None, "text": None, "problem": str(error)}
        text = preference_name(found)
        return reading | {"attribute": found.attribute.name, "text": text, "problem": None}

    wished = [read(expression, False) for expression in request.wishes]
    own = [read(expression, required, True) for expression, required in stored]
    named = {wish["attribute"] for wish in wished} - {None}
    for reading in own:
        reading["replaced"] = not reading["required"] and reading["attribute"] in named
    required = [read(expression, True) for expression in request.requirements]
    return {"asked": [*required, *wished], "stored": own}
