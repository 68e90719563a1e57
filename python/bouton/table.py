"""A solved table in memory."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native
from .error import Error
from .figure import Figure
from .progress import reporting
from .results import Json, Output, Position, StateValue, counted, table_words

Arrays = tuple[NDArray[np.bool_], NDArray[np.bool_] | None, NDArray[np.int32] | None]


class Table:
    """What `Game.solve` gives.

    Its arrays are read-only, with an axis for each pile and then for each state. The index along a pile's axis is the
    size of the pile, and along a state's it is a place in `states[name]`.
    """

    def __init__(self, solved: _native.Table) -> None:
        self._solved = solved
        output = Output(*solved.output())
        self._text = output.text
        self._lists = {name for name, is_list, _ in solved.states() if is_list}
        self.json: Json = output.objects()[0]
        self.positions: int = self.json["positions"]
        self.p_count: int = self.json["p_positions"]
        self.states: dict[str, list[StateValue]] = {
            name: [tuple(value) if is_list else value[0] for value in values]
            for name, is_list, values in solved.states()
        }
        self.columns: list[str] = solved.pile_names() + list(self.states)

    @cached_property
    def _arrays(self) -> Arrays:
        if (arrays := self._solved.arrays()) is not None:
            return arrays
        advice = "Use p_positions(), values() or table[piles]"
        if self.json["sorted"]:
            raise Error(f"a sorted table has no arrays. {advice}, or solve it without `sorted`.")
        raise Error(f"this table has no arrays, since nearly all of their cells would be no positions. {advice}.")

    @property
    def is_p(self) -> NDArray[np.bool_]:
        """Whether each cell is a P-position. It is false where there is no position."""
        return self._arrays[0]

    @property
    def is_position(self) -> NDArray[np.bool_]:
        """Whether each cell is a position inside the bounds."""
        is_position = self._arrays[1]
        return np.broadcast_to(np.True_, self.is_p.shape) if is_position is None else is_position

    @property
    def grundy(self) -> NDArray[np.int32]:
        """The Grundy value of each cell, or -1 where there is no position."""
        if (grundy := self._arrays[2]) is None:
            raise Error("the table has no Grundy values: solve it with `grundy`")
        return grundy

    def p_positions(self) -> NDArray[np.int64]:
        """A row for each P-position, in lexicographic order. `columns` names the columns."""
        with reporting(None, True) as report:
            return self._solved.rows(False, report)

    def values(self) -> NDArray[np.int64]:
        """A row for each position, with its Grundy value as one more column."""
        with reporting(None, True) as report:
            return self._solved.rows(True, report)

    def at(
        self, piles: Iterable[SupportsIndex], state: Mapping[str, SupportsIndex | Sequence[int]] | None = None
    ) -> Position:
        """Looks a position up. Raises `Error` if it is not one of the table's."""
        given: dict[str, list[SupportsIndex]] = {}
        for name, value in state.items() if state else ():
            given[name] = list(value) if isinstance(value, Iterable) else [value]
        try:
            found, values, is_p, grundy = self._solved.at(tuple(piles), given)
        except TypeError:
            raise Error(f"{piles!r} is not a position: piles and states are integers of 64 bits") from None
        own: dict[str, StateValue] = {}
        for name in self.states:
            own[name] = tuple(values[name]) if name in self._lists else values[name][0]
        return Position(tuple(found), own, "P" if is_p else "N", grundy)

    def __getitem__(self, key: SupportsIndex | Sequence[Any]) -> Position:
        """`table[3, 5]` is `table.at([3, 5])`. The values of any states follow the piles."""
        parts = tuple(key) if isinstance(key, (tuple, list)) or np.ndim(key) > 0 else (key,)  # type: ignore[arg-type]
        if not self.states:
            return self.at(parts)
        piles = self.json["piles"]
        if len(parts) != len(self.columns):
            raise Error(f"a position of this table is {counted(len(self.columns), 'value')}: {', '.join(self.columns)}")
        return self.at(parts[:piles], dict(zip(self.states, parts[piles:])))

    # Python would otherwise iterate by table[0], table[1] and so on.
    __iter__ = None

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        try:
            with reporting(None, False) as report:
                return Figure(0, self._solved.picture(report))._repr_png_()
        except Error as error:
            if error.status != 2:
                raise
            return None  # No slice of it has a position, and the notebook shows the text.

    def __repr__(self) -> str:
        counts = f"{counted(self.positions, 'position')}, {counted(self.p_count, 'P-position')}"
        return f"<Table of {table_words(self.json)}: {counts}>"

    def __str__(self) -> str:
        return self._text.rstrip("\n")
