"""A game, and the commands on it."""

from __future__ import annotations

import os
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from . import _native
from .error import Error
from .figure import Figure
from .flags import Count, Engine, Names, Path, Play, Settings, Size, Sizes, encoded, flags_of
from .period import Period
from .progress import Progress, reporting
from .proof import Proof
from .results import Explanation, Json, Output, Query, Verification, each
from .table import Table

One = TypeVar("One")


def games() -> list[str]:
    """The names of the built-in games."""
    return _native.built_in_names()


def only(results: Sequence[One], advice: str) -> One:
    if len(results) > 1:
        raise Error(f"this has {len(results):,} results: {advice}")
    return results[0]


class Game:
    """A rule file. Make one with `load` or `parse`.

    The keywords of the methods are the flags of the commands, with `_` for `-`. Besides, `progress` is a function that
    gets the fraction done some times a second. Without it, a long call reports on standard error, unless `quiet`.
    """

    def __init__(self, native: _native.Game, origin: tuple[Callable[..., Game], tuple[str, ...]]) -> None:
        self._native = native
        self._origin = origin
        self.json: Json = self._run("list", {}).objects()[0]
        self.name: str = self.json["game"]
        self.rules: str = native.rules()

    @staticmethod
    def load(name_or_path: Path) -> Game:
        """A built-in game, a code such as "0.137", or the game in a rule file. A `pathlib.Path` is always a file."""
        name = os.fsdecode(name_or_path)
        if isinstance(name_or_path, os.PathLike) and os.sep not in name:
            name = os.path.join(os.curdir, name)
        native = _native.Game.load(encoded(name))
        if os.path.isfile(name) and name not in games():
            return Game(native, (Game.parse, (native.rules(), name)))  # A copy must not need the file.
        return Game(native, (Game.load, (name,)))

    @staticmethod
    def parse(text: str, name: str = "rules") -> Game:
        """The game in the text of a rule file, which may be indented. `name` stands for the file in messages."""
        return Game(_native.Game.parse(encoded(textwrap.dedent(text)), encoded(name)), (Game.parse, (text, name)))

    def __reduce__(self) -> tuple[Callable[..., Game], tuple[str, ...]]:
        return self._origin

    def __repr__(self) -> str:
        claims = ", ".join(dict.fromkeys(claim["name"] for claim in self.json["claims"]))
        return f"<Game {self.name}, {f'claims: {claims}' if claims else 'no claims'}>"

    def _run(self, command: str, keywords: Mapping[str, Any]) -> Output:
        with reporting(keywords.get("progress"), keywords.get("quiet", False)) as report:
            return Output(*self._native.run(command, flags_of(keywords), report))

    def verify(
        self,
        *,
        piles: Count | None = None,
        max: Sizes | None = None,
        total: Size | None = None,
        sorted: bool = False,
        play: Play | None = None,
        set: Settings | None = None,
        table: Path | None = None,
        claim: Names | None = None,
        check: str | None = None,
        claims: Path | None = None,
        where: str | None = None,
        grundy: bool = False,
        show: Size | None = None,
        fail_fast: bool = False,
        digest: bool = False,
        checkpoint: Path | None = None,
        checkpoint_every: float | None = None,
        engine: Engine | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        progress: Progress | None = None,
        quiet: bool = False,
    ) -> Verification:
        """Solves the game and compares every position inside the bounds with the claims."""
        return Verification._read(self._run("verify", locals()))

    def prove(
        self,
        *,
        piles: Count | None = None,
        play: Play | None = None,
        set: Settings | None = None,
        claim: Names | None = None,
        check: str | None = None,
        claims: Path | None = None,
        where: str | None = None,
        timeout: float | None = None,
        emit: Path | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        progress: Progress | None = None,
        quiet: bool = False,
    ) -> Proof:
        """Decides the claims for piles of every size. With `piles="any"`, for every number of piles too."""
        return Proof._read(self._run("prove", locals()))

    def explain(self, **keywords: Any) -> Explanation:
        """Says how `verify` would go about these keywords, and solves nothing."""
        output = self._run("explain", keywords)
        return Explanation(output.status, output.text, output.objects())

    def solve(
        self,
        *,
        piles: Count | None = None,
        max: Sizes | None = None,
        total: Size | None = None,
        sorted: bool = False,
        play: Play | None = None,
        set: Settings | None = None,
        grundy: bool = False,
        digest: bool = False,
        table: Path | None = None,
        output: Path | None = None,
        engine: Engine | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        progress: Progress | None = None,
        quiet: bool = False,
    ) -> Table:
        """Solves one table into memory. `output` stores it too, and `table` reads a stored one in place of solving."""
        flags = flags_of(locals())
        with reporting(progress, quiet) as report:
            return Table(self._native.solve(flags, report))

    def query(
        self,
        position: Sizes,
        *,
        state: Settings | None = None,
        grundy: bool = False,
        sorted: bool = False,
        play: Play | None = None,
        set: Settings | None = None,
        table: Path | None = None,
        engine: Engine | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        progress: Progress | None = None,
        quiet: bool = False,
    ) -> Query:
        """One position's outcome, options and winning moves. Only what it can reach is solved."""
        answers = each(Query._read, self._run("query", locals()).objects())
        return only(answers, "give one value for each state, param and convention, or call queries()")

    def queries(self, position: Sizes, **keywords: Any) -> list[Query]:
        """As `query`, for a sweep or both conventions. A state that is not given takes each of its values."""
        return each(Query._read, self._run("query", {"position": position, **keywords}).objects())

    def period(
        self,
        *,
        max: Size | None = None,
        what: Literal["values", "outcomes"] | None = None,
        piles: Count | None = None,
        play: Play | None = None,
        set: Settings | None = None,
        engine: Engine | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        progress: Progress | None = None,
        quiet: bool = False,
    ) -> Period:
        """The least period of a heap game, or of a game of one pile with no state, and whether it is proved."""
        periods = Period._read_all(self._run("period", locals()))
        return only(periods, "give one value for each param and convention, or call periods()")

    def periods(self, **keywords: Any) -> list[Period]:
        """As `period`, for a sweep or both conventions."""
        return Period._read_all(self._run("period", keywords))

    def plot(
        self,
        *,
        what: Literal["p-positions", "values", "mismatches"] | None = None,
        where: str | None = None,
        output: Path | None = None,
        width: str | None = None,
        title: str | None = None,
        axes: Sequence[int | str] | None = None,
        at: Mapping[int, Size] | Mapping[str, Size] | None = None,
        state: Settings | None = None,
        piles: Count | None = None,
        max: Sizes | None = None,
        total: Size | None = None,
        play: Play | None = None,
        set: Settings | None = None,
        claim: Names | None = None,
        check: str | None = None,
        claims: Path | None = None,
        grundy: bool = False,
        engine: Engine | None = None,
        threads: int | None = None,
        memory: Size | None = None,
        progress: Progress | None = None,
        quiet: bool = False,
    ) -> Figure:
        """Draws a slice, or one pile's values. `output` names a .png, .svg or .pdf file to write."""
        flags = flags_of(locals())
        with reporting(progress, quiet) as report:
            status, data, warned = self._native.plot(flags, report)
        for line in warned.splitlines():
            warnings.warn(line.removeprefix("bouton: warning: "), stacklevel=2)
        return Figure(status, data)
