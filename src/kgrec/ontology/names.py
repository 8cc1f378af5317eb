"""Comparing names as people write them."""

import re
import unicodedata
from functools import lru_cache

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W_]+")
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def fold(text: str) -> str:
    """Without letter case or the accents on Latin letters."""
    if text.isascii():
        return text.lower()
    plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", plain)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The same for `Fuel Type`, `fuel_type` and `FuelType`."""
    return "".join(words(name)) or name.strip()


def name_words(name: str) -> list[str]:
    """The words of a column's or a property's name, humps in `camelCase` included."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", name).lower())


def value_key(value: str) -> str:
    """Tells values apart. Unlike `name_key` it keeps signs, so C, C# and C++ differ."""
    return " ".join(unicodedata.normalize("NFC", value).casefold().split())


def class_phrase(node: str, label: str) -> str:
    """What follows "it is". Someone else's class may be named by an adjective, such as Cheap."""
    if not node.startswith("<urn:kgrec:"):
        return f"classed as {label}"
    return f"{'an' if label[:1].lower() in 'aeiou' else 'a'} {label}"
