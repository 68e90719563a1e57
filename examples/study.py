"""A game from its rules to a proof: python3 examples/study.py FOLDER. docs/study.md goes through the steps."""

import argparse
import sys
from pathlib import Path

import numpy as np

import bouton

RULES = """\
game halving
about "Take any number of tokens from one pile, or halve both piles, rounding down."
piles x, y
symmetric

move for t in 1..x: x -= t
move for t in 1..y: y -= t
move where x + y > 0: x = x / 2, y = y / 2
"""

GUESS = "P iff xor(x, y) == (if ilog2(max(x, y) / 7) % 2 == 1 then 0 else 2)"


def require(condition: object, failure: str) -> None:
    if not condition:
        sys.exit(f"study.py: {failure}")


def look_at_table(game: bouton.Game) -> None:
    is_p = game.solve(max=1023).is_p
    require((is_p.sum(axis=1) == 1).all(), "some x does not have exactly one P-position")
    partner = is_p.argmax(axis=1)
    nim_sum = partner ^ np.arange(len(partner))
    changes = np.flatnonzero(np.diff(nim_sum)) + 1
    print("The y that makes (x, y) P, from x = 0:", partner[:16])
    print("x xor y changes at x =", changes)
    print("to the values", nim_sum[changes])
    require(changes[changes >= 14].tolist() == [7 * 2**k for k in range(1, 8)], "the changes are not at 7 * 2^k")


def study(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "halving.game").write_text(RULES)
    game = bouton.Game.load(folder / "halving.game")

    look_at_table(game)
    for name in "halving.pdf", "halving.png":
        game.plot(max=63, output=folder / name)

    hasty = game.verify(max=100, check=GUESS, where="max(x, y) >= 7")
    require(hasty.counterexamples, "the first guess should fail")
    print("\nFrom 7 on, the guess fails:", hasty.counterexamples)

    hypothesis = "max(x, y) >= 14"
    checked = game.verify(max=4000, check=GUESS, where=hypothesis)
    print(f"\n{checked}")
    require(checked.holds, "the guess does not hold")

    proof = game.prove(check=GUESS, where=hypothesis, emit=folder)
    print(f"\n{proof}")
    require(proof.holds, "the guess was not proved")
    (folder / "citation.txt").write_text(proof.citation + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the rule file, the figures and the proof go")
    study(parser.parse_args().folder)


if __name__ == "__main__":
    main()
