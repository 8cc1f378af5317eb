"""Refuses SPARQL that would reach the network."""

import re

import pyoxigraph as ox

from kgrec.errors import KgrecError

_SERVICE = re.compile(r"service(\s*silent)?", re.IGNORECASE)
_ESCAPED_LETTER = re.compile(r"\\(?:u00|U000000)([4-7][0-9A-Fa-f])")


def check_offline_query(query: str, source: str) -> None:
    """Raises KgrecError, naming `source`, unless `query` is a valid query without SERVICE.

    Oxigraph can't parse a query without running it, and a tokeniser of our own might read one
    differently. So it is given a copy in which "service" is misspelt throughout. That is harmless
    in names, IRIs, text and comments, and a syntax error only where the word was the keyword.
    Updates, LOAD among them, are not queries, so they are refused too.
    """
    query = _ESCAPED_LETTER.sub(_unescaped, query)
    problem = _syntax_error(_SERVICE.sub(lambda word: f"zq{word[0][2:]}", query))
    if problem is None:
        return
    if _syntax_error(_SERVICE.sub("GRAPH", query)) is None:
        raise KgrecError(
            f"{source} uses SERVICE, which would reach the network. "
            "Add that data to the project, and take the clause out."
        )
    raise KgrecError(f"{source} is not a valid SPARQL query: {problem}")


def _unescaped(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16))
    return character if character.isalpha() else escape[0]


def _syntax_error(query: str) -> str | None:
    try:
        ox.Store().query(query)
    except SyntaxError as error:
        return str(error).splitlines()[0][:200]
    except RuntimeError:
        pass  # it parsed, and then named a function that Oxigraph lacks
    return None
