"""The result of `Game.period`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from .results import Convention, Json, Output, from_json, game_words


class Largest(NamedTuple):
    """The first heap with the largest value."""

    n: int
    value: int


@dataclass(repr=False)
class Period:
    """G(n + period) = G(n) + saltus for n >= preperiod: for all n if it is proved, and else up to `computed_to`."""

    game: str
    params: dict[str, Any]
    play: Convention
    status: Literal["proved", "observed", "none"]
    period: int | None
    preperiod: int | None
    saltus: int | None
    computed_to: int
    largest: Largest | None
    theorem: str | None
    reason: str | None  # why it is not proved
    stopped_by: str | None  # what ended a search with no `max` early, such as the memory
    text: str  # the program's report; empty in a sweep
    json: Json

    @staticmethod
    def _read_all(output: Output) -> list[Period]:
        found = output.objects()
        text = output.text if len(found) == 1 else ""
        return [
            from_json(Period, data, largest=data["largest"] and Largest(**data["largest"]), text=text) for data in found
        ]

    def __bool__(self) -> bool:
        return self.status != "none"

    def __repr__(self) -> str:
        words = self.status + ("" if self.status == "proved" else f" up to {self.computed_to:,}")
        if self.status != "none":
            saltus = f" with saltus {self.saltus}" if self.saltus else ""
            words = f"{self.period} from {self.preperiod}{saltus}, {words}"
        return f"<Period of {game_words(self.game, self.params)}: {words}>"

    def __str__(self) -> str:
        return self.text.rstrip("\n") or repr(self)
