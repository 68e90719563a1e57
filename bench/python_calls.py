"""Times one use of the Python package in turn with its baseline. bench/python_calls.cpp runs it and reads the JSON."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import bouton


class Timing(NamedTuple):
    seconds: float
    baseline_seconds: float
    baseline: str
    most_seconds: float
    is_right: bool


def quickest(repeats: int, *works: Callable[[], object]) -> list[float]:
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats):
        for own, work in zip(times, works):
            start = time.perf_counter()
            work()
            own.append(time.perf_counter() - start)
    return [min(own) for own in times]


def run(command: str) -> str:
    return subprocess.run(command.split(), check=True, stdout=subprocess.PIPE, text=True).stdout


def solve(name: str, piles: int, most: int, grundy: bool = False) -> Timing:
    game = bouton.Game.load(name)
    command = f"bouton solve {name} --piles {piles} --max {most} --threads 1 --json -q {'--grundy' if grundy else ''}"

    def into_numpy() -> bouton.Table:
        return game.solve(piles=piles, max=most, grundy=grundy, threads=1, quiet=True)

    def store() -> str:
        return run(f"{command} -o {os.environ['SCRATCH']}/table")

    table = into_numpy()
    is_right = np.count_nonzero(table.is_p) == json.loads(store())["p_positions"]
    shape, kind = table.is_p.shape, np.int32 if grundy else np.bool_
    del table
    own, stored, filled = quickest(3, lambda: into_numpy().is_p, store, lambda: np.ones(shape, kind))
    return Timing(own, stored + filled, "solve -o, and filling such an array", 2 * stored + filled, is_right)


def lookups() -> Timing:
    table = bouton.Game.load("nim").solve(piles=3, max=255)
    draw = random.Random(1).randrange
    cells = [(draw(256), draw(256), draw(256)) for _ in range(10_000)]
    array = table.is_p
    own, plain = quickest(9, lambda: [table[cell].is_p for cell in cells], lambda: [array[cell] for cell in cells])
    is_right = all(table[x, y, z].is_p == array[x, y, z] == (x ^ y == z) for x, y, z in cells)
    return Timing(own, plain, "indexing the NumPy array", 0.05, is_right)


def start() -> Timing:
    command = "bouton verify nim --piles 3 --max 7 --play normal --json"
    own, plain = quickest(20, lambda: run(command), lambda: run("textbook 3 7"))
    return Timing(own, plain, "textbook 3 7", 0.05, json.loads(run(command))["p_positions"] == 64)


BENCHMARKS: dict[str, Callable[[], Timing]] = {
    "solve-nim": lambda: solve("nim", 4, 99),
    "solve-wythoff": lambda: solve("wythoff", 2, 9999),
    "solve-values": lambda: solve("nim", 4, 99, grundy=True),
    "lookups": lookups,
    "start": start,
}

if __name__ == "__main__":
    print(json.dumps(BENCHMARKS[sys.argv[1]]()._asdict()))
