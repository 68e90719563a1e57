"""Solve impartial pile games, and check or prove formulas for them.

>>> game = Game.load("wythoff")
>>> game.verify(max=1000).holds
True
>>> game.solve(max=3).p_positions().tolist()
[[0, 0], [1, 2], [2, 1]]
"""

from . import _native
from .error import Error
from .figure import Figure
from .game import Game, games
from .period import Period
from .proof import DecidedClaim, DecidedTable, FarCounterexample, Proof
from .results import (
    CheckedClaim,
    CheckedTable,
    Counterexample,
    Explanation,
    Option,
    OtherPosition,
    Position,
    Query,
    Verification,
)
from .table import Table

__version__: str = _native.version

__all__ = [
    "CheckedClaim",
    "CheckedTable",
    "Counterexample",
    "DecidedClaim",
    "DecidedTable",
    "Error",
    "Explanation",
    "FarCounterexample",
    "Figure",
    "Game",
    "Option",
    "OtherPosition",
    "Period",
    "Position",
    "Proof",
    "Query",
    "Table",
    "Verification",
    "games",
]
