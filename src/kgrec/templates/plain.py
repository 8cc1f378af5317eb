"""Making users' text safe and short enough to print."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def one_line(text: str) -> str:
    """Users' text, unable to break a line, steer a terminal or flip the writing direction."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else repr(found[0])[1:-1], text)


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"
