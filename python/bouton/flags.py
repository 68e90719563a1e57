"""Keywords as the text of flags. The program's own parsers read that, so both take and refuse the same values."""

import os
from collections.abc import Iterable, Mapping, Set
from typing import Any, Literal, SupportsIndex

Size = SupportsIndex | float | str  # 1023, 1e6 or "2^20-1"
Sizes = Size | Iterable[Size]
Count = SupportsIndex | range | str  # 4, range(1, 7) or "1..6"
Settings = Mapping[str, SupportsIndex | str | Iterable[Any]]
Names = str | Iterable[str]
Path = str | os.PathLike[str]
Play = Literal["normal", "misere", "both"]
Engine = Literal["fast", "reference"]

SWITCHES = {"sorted", "grundy", "digest", "fail_fast"}
REPEATED = {"claim", "set", "state", "at"}
NOT_FLAGS = {"self", "progress", "quiet"}


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def text_of(value: object) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, range) and value.step == 1:
        return f"{value.start}..{value.stop - 1}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0:
        return list_text(value)
    return str(value)


def list_text(items: Iterable[Any]) -> str:
    return "[" + ", ".join(map(text_of, sorted(items) if isinstance(items, Set) else items)) + "]"


def texts_of(keyword: str, value: object) -> list[str]:
    if keyword in SWITCHES:
        return [""] if value else []
    if keyword in REPEATED and isinstance(value, Mapping):
        return [f"{name}={text_of(item)}" for name, item in value.items()]
    if keyword in REPEATED and isinstance(value, Iterable) and not isinstance(value, str):
        return [text_of(item) for item in value]
    if keyword in ("max", "position") and isinstance(value, range):
        return [list_text(value)]
    if keyword == "axes" and isinstance(value, (list, tuple)):
        return [",".join(map(text_of, value))]
    return [text_of(value)]


def flags_of(keywords: Mapping[str, object]) -> list[tuple[str, bytes]]:
    """The flags for the arguments of a method, as `locals()` gives them."""
    return [
        (keyword.replace("_", "-"), encoded(text))
        for keyword, value in keywords.items()
        if keyword not in NOT_FLAGS and value is not None
        for text in texts_of(keyword, value)
    ]
