"""The result of `Game.prove`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from .results import Convention, Json, Output, Position, Report, counted, each, from_json, position_from, table_words


@dataclass(repr=False, kw_only=True)
class FarCounterexample(Position):
    """A position of any size, with its true outcome. It is `confirmed` if the solver could reach it."""

    confirmed: bool


@dataclass(repr=False)
class DecidedClaim:
    name: str
    source: str | None
    condition: str
    hypothesis: str | None
    status: Literal["proved", "fails", "undecided", "not checked"]
    method: str | None
    reason: str | None  # why it is undecided
    argument: list[str]  # the sentences that say what was shown
    table_positions: int
    counterexamples: list[FarCounterexample]  # one, if it fails

    @staticmethod
    def _read(data: Json) -> DecidedClaim:
        found = [position_from(FarCounterexample, one) for one in data["counterexamples"]]
        return from_json(DecidedClaim, data, counterexamples=found)

    @property
    def holds(self) -> bool:
        return self.status == "proved"

    def __bool__(self) -> bool:
        return self.holds

    def _words(self) -> str:
        if self.counterexamples:
            return f"{self.name} fails: {self.counterexamples[0]._words()}"
        return f"{self.name} {self.status}" + (f": {self.reason.splitlines()[0]}" if self.reason else "")

    def __repr__(self) -> str:
        return f"<claim {self._words()}>"


@dataclass(repr=False)
class DecidedTable:
    """The claims for one pile count, set of params and convention. `json` has every field that the program prints."""

    game: str
    piles: int | Literal["any"] | None
    params: dict[str, Any]
    play: Convention
    claims: list[DecidedClaim]
    seconds: float
    json: Json

    @staticmethod
    def _read(data: Json) -> DecidedTable:
        return from_json(DecidedTable, data, claims=each(DecidedClaim._read, data["claims"]))

    def __repr__(self) -> str:
        return f"<{table_words(self.json)}: {'; '.join(claim._words() for claim in self.claims)}>"


@dataclass(repr=False)
class Proof(Report):
    """It holds if some claim is proved for piles of every size, and none is false or undecided."""

    tables: list[DecidedTable]
    citation: str

    @staticmethod
    def _read(output: Output) -> Proof:
        tables = each(DecidedTable._read, output.objects())
        return Proof(output.status, output.text, tables, output.citation.rstrip("\n"))

    @property
    def holds(self) -> bool:
        return self.status == 0

    def __bool__(self) -> bool:
        return self.holds

    @property
    def counterexamples(self) -> list[FarCounterexample]:
        """One for each claim that fails in each table."""
        return [one for table in self.tables for claim in table.claims for one in claim.counterexamples]

    def __repr__(self) -> str:
        claims = [(table, claim) for table in self.tables for claim in table.claims]
        for status in "fails", "undecided":
            for table, claim in claims:
                if claim.status == status:
                    return f"<Proof for {table_words(table.json)}: {claim._words()}>"
        names = ", ".join(dict.fromkeys(claim.name for _, claim in claims if claim.holds))
        scope = table_words(self.tables[0].json)
        if len(self.tables) > 1:
            scope = f"{self.tables[0].game}, {counted(len(self.tables), 'table')}"
        return f"<Proof for {scope}: {f'{names} proved' if names else 'no position meets a hypothesis'}>"
