"""Results as classes. Their fields have the names that the program's JSON gives them."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple, TypeVar

Json = dict[str, Any]
Outcome = Literal["P", "N"]
Convention = Literal["normal", "misere"]
StateValue = int | tuple[int, ...]
Result = TypeVar("Result")


class Output(NamedTuple):
    """What the program would print."""

    status: int
    lines: str
    text: str
    citation: str

    def objects(self) -> list[Json]:
        return [json.loads(line) for line in self.lines.split("\n") if line]


def from_json(kind: type[Result], data: Json, **own: Any) -> Result:
    """Each field of `kind` that `own` does not give comes from the JSON field of its name."""
    given = {field.name: data if field.name == "json" else data.get(field.name) for field in fields(kind)}
    return kind(**(given | own))


def each(read: Callable[[Json], Result], items: list[Json]) -> list[Result]:
    return [read(item) for item in items]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def game_words(game: str, params: Mapping[str, object]) -> str:
    return f"{game} ({', '.join(f'{name}={value}' for name, value in params.items())})" if params else game


def table_words(table: Json) -> str:
    parts = [game_words(table["game"], table["params"])]
    if table["piles"] is not None:
        parts.append("any number of piles" if table["piles"] == "any" else counted(table["piles"], "pile"))
    if bounds := table.get("max"):
        parts.append(f"max {bounds[0] if len(set(bounds)) == 1 else tuple(bounds)}")
    if table.get("total") is not None:
        parts.append(f"total {table['total']}")
    if table.get("sorted"):
        parts.append("sorted")
    return ", ".join(parts + [f"{table['play']} play"])


@dataclass(repr=False)
class Position:
    """A solved position. `piles` is a tuple, so it can index the arrays of a table."""

    piles: tuple[int, ...]
    state: dict[str, StateValue]
    outcome: Outcome
    grundy: int | None = None

    @property
    def is_p(self) -> bool:
        return self.outcome == "P"

    def _words(self) -> str:
        state = "".join(f" {name}={value}" for name, value in self.state.items())
        value = "" if self.grundy is None else f" with Grundy value {self.grundy}"
        return f"({', '.join(map(str, self.piles))}){state} is {self.outcome}{value}"

    def __repr__(self) -> str:
        return f"<{self._words()}>"


Located = TypeVar("Located", bound=Position)


def position_from(kind: type[Located], data: Json, **own: Any) -> Located:
    state = {name: tuple(value) if isinstance(value, list) else value for name, value in data["state"].items()}
    return from_json(kind, data, piles=tuple(data["piles"]), state=state, **own)


@dataclass(repr=False, kw_only=True)
class OtherPosition(Position):
    play: Convention


@dataclass(repr=False, kw_only=True)
class Counterexample(Position):
    """A position with its true outcome. `others` are the other positions that the claim read there."""

    others: list[OtherPosition]
    more_others: bool

    @staticmethod
    def _read(data: Json) -> Counterexample:
        others = [position_from(OtherPosition, other) for other in data.get("others", [])]
        return position_from(Counterexample, data, others=others, more_others=data.get("more_others", False))


@dataclass(repr=False, kw_only=True)
class Option(Position):
    move: str

    def __repr__(self) -> str:
        return f"<{self._words()}: {self.move}>"


@dataclass(repr=False, kw_only=True)
class Query(Position):
    """A position with its distinct options, smallest first. Those that are P are the winning moves.

    Where a heap game has too many, `options` is None, and json["all_winning_moves"] says whether none is left out.
    """

    play: Convention
    params: dict[str, Any]
    options: list[Option] | None
    winning_moves: list[Option]
    json: Json

    @staticmethod
    def _read(data: Json) -> Query:
        options = None if data["options"] is None else [position_from(Option, one) for one in data["options"]]
        wins = [position_from(Option, one) for one in data["winning_moves"]]
        return position_from(Query, data, options=options, winning_moves=wins)

    def __repr__(self) -> str:
        moves = counted(len(self.winning_moves), "winning move")
        options = "too many options to list" if self.options is None else counted(len(self.options), "option")
        return f"<{self._words()}: {options}, {moves}>"


@dataclass(repr=False)
class CheckedClaim:
    name: str
    source: str | None
    condition: str
    hypothesis: str | None
    status: Literal["holds", "fails", "not checked", "unfinished"]
    checked: int
    mismatches: int
    counterexamples: list[Counterexample]  # the smallest, in order

    @staticmethod
    def _read(data: Json) -> CheckedClaim:
        return from_json(CheckedClaim, data, counterexamples=each(Counterexample._read, data["counterexamples"]))

    @property
    def holds(self) -> bool:
        return self.status == "holds"

    def __bool__(self) -> bool:
        return self.holds

    def _words(self) -> str:
        if self.status != "fails":
            return f"{self.name} {self.status}" + (f" on {counted(self.checked, 'position')}" if self.holds else "")
        smallest = f", the smallest: {self.counterexamples[0]._words()}" if self.counterexamples else ""
        return f"{self.name} fails on {self.mismatches:,} of {counted(self.checked, 'position')}{smallest}"

    def __repr__(self) -> str:
        return f"<claim {self._words()}>"


@dataclass(repr=False)
class CheckedTable:
    """One table of a verification. `json` has every field that the program prints for it."""

    game: str
    piles: int | None
    max: list[int] | None
    total: int | None
    sorted: bool
    params: dict[str, Any]
    play: Convention
    positions: int
    p_positions: int
    digest: str | None
    partial: bool
    claims: list[CheckedClaim]
    not_run: list[str]
    seconds: float
    solver: str
    notes: list[str]
    json: Json

    @staticmethod
    def _read(data: Json) -> CheckedTable:
        return from_json(CheckedTable, data, claims=each(CheckedClaim._read, data["claims"]))

    def __repr__(self) -> str:
        return f"<{table_words(self.json)}: {'; '.join(claim._words() for claim in self.claims)}>"


@dataclass(repr=False)
class Report:
    """The result of a command, which prints as the program's report. `status` is the program's exit status."""

    status: int
    text: str

    def __str__(self) -> str:
        return self.text.rstrip("\n")


@dataclass(repr=False)
class Verification(Report):
    """It holds if some position was checked and there is no counterexample. That is a check, and not a proof."""

    tables: list[CheckedTable]
    citation: str

    @staticmethod
    def _read(output: Output) -> Verification:
        tables = each(CheckedTable._read, output.objects())
        return Verification(output.status, output.text, tables, output.citation.rstrip("\n"))

    @property
    def holds(self) -> bool:
        return self.status == 0

    def __bool__(self) -> bool:
        return self.holds

    @property
    def counterexamples(self) -> list[Counterexample]:
        """Those that are listed, of all tables and claims."""
        return [one for table in self.tables for claim in table.claims for one in claim.counterexamples]

    def __repr__(self) -> str:
        for table in self.tables:
            for claim in table.claims:
                if claim.status == "fails":
                    return f"<Verification of {table_words(table.json)}: {claim._words()}>"
        positions = counted(sum(table.positions for table in self.tables), "position")
        verdict = "holds" if self.holds else "nothing was checked"
        left_out = ", ".join(sorted({name for table in self.tables for name in table.not_run}))
        scope = f"1 table of {positions}" if len(self.tables) == 1 else f"{len(self.tables):,} tables, {positions}"
        scope += f"; not run: {left_out}" if left_out else ""
        return f"<Verification of {self.tables[0].game}: {verdict}, in {scope}>"


@dataclass(repr=False)
class Explanation(Report):
    """How `verify` would go about it, with the program's JSON for each table."""

    tables: list[Json]

    def __repr__(self) -> str:
        solvers = ", ".join(sorted({table["solver"] for table in self.tables}))
        seconds = sum(table["seconds"] for table in self.tables)
        tables = counted(len(self.tables), "table")
        return f"<Explanation of {self.tables[0]['game']}: {tables}, by {solvers}, in about {seconds:.2g} s>"
