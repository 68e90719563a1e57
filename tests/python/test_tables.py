"""Tables in memory, against the rows that the program's reference solver exports."""

import gc
from pathlib import Path

import numpy as np
import pytest
from conftest import timeless

import bouton
from bouton import Game

RULES = {
    # The solver's axes are not in the order of the piles, and its region is larger than the bounds.
    "downhill": "piles x, y\nmove for t in 1..y: y -= t, x += t\nmove for t in 1..2: x -= t",
    "sheared": "piles x, y, z\nmove: x -= 2, y += 1\nmove: y -= 2, x += 1\nmove for t in 1..z: z -= t",
    "holes": "piles x, y\nrequire (x + y) % 5 != 3\nmove for t in 1..x: x -= t\nmove for t in 1..3: y -= t",
    # Some values of the state are only outside the bounds.
    "wide": "piles x, y\nstate s in [0, 2 * x + 1]\nmove for t in 1..y: y -= t, x += t, s = any\nmove: x -= 1, s = 0",
    "two-states": "piles n\nstate s in -40..40\nstate u in [5, 3]\n"
    "move for t in 1..2 where s + t <= 40: n -= t, s += t, u = 8 - u",
}

TABLES = [
    ("wythoff", dict(max=[20, 130])),
    ("wythoff", dict(max=[9, 3], play="misere")),
    ("nim", dict(max=[5, 1, 3, 0, 2, 6])),
    ("nim", dict(piles=1, max=200)),
    ("nim", dict(piles=3, max=9, total=12)),
    ("nim", dict(piles=20, total=2)),
    ("nim", dict(piles=4, max=7, sorted=True)),
    ("staircase", dict(piles=3, max=7)),
    ("pointer", dict(max=[3, 4, 5])),
    ("pointer", dict(piles=3, total=7, sorted=True)),
    ("pointed", dict(piles=3, max=4)),
    ("blocking", dict(piles=2, max=6, set={"n": 4, "k": 2})),
    ("blocking", dict(piles=2, max=4, sorted=True)),
    ("dynamic", dict(max=66)),
    ("examples/chomp.game", dict(piles=3, max=12)),
    ("examples/euclid.game", dict(max=70)),
    ("0.137", dict(max=14)),
    ("0.77", dict(max=9, play="misere")),
    ("grundy", dict(total=9)),
    ("lasker", dict(total=7, max=3, play="misere")),
    ("downhill", dict(max=[70, 20])),
    ("sheared", dict(max=[9, 11, 4])),
    ("holes", dict(max=[9, 140])),
    ("wide", dict(max=[4, 5])),
    ("two-states", dict(max=12)),
]


def flags_for(keywords):
    words = []
    for name, value in keywords.items():
        if name == "set":
            words += [f"--set {param}={number}" for param, number in value.items()]
        else:
            words.append(f"--{name}" + ("" if value is True else f" '{value}'"))
    return " ".join(words)


def state_of(entry):
    return {name: tuple(value) if isinstance(value, list) else value for name, value in entry["state"].items()}


def row_of(table, entry):
    states = [table.states[name].index(v) if isinstance(v, tuple) else v for name, v in state_of(entry).items()]
    return [0] * (len(table.columns) - len(states) - len(entry["piles"])) + entry["piles"] + states


def check_arrays(table, entries, grundy):
    assert table.states == {name: sorted({state_of(entry)[name] for entry in entries}) for name in table.states}
    expected = np.full(table.is_p.shape, -1)
    for entry in entries:
        places = [table.states[name].index(value) for name, value in state_of(entry).items()]
        expected[tuple(entry["piles"] or [0]) + tuple(places)] = entry["grundy"]
    assert np.array_equal(table.is_p, expected == 0)
    assert np.array_equal(table.is_position, expected >= 0)
    assert not grundy or np.array_equal(table.grundy, expected)


@pytest.mark.parametrize("name, keywords", TABLES)
def test_a_table_has_the_entries_of_the_reference_solver(program, name, keywords):
    if name in RULES:
        Path(name).write_text(RULES[name])
    entries = program.rows(f"{name} {flags_for(keywords)} --what values --engine reference")
    solvers = set()
    for grundy, engine in (False, "fast"), (True, "fast"), (True, "reference"):
        table = Game.load(name).solve(grundy=grundy, engine=engine, threads=2, **keywords)
        solvers.add(table.json["solver"])
        assert table.positions == len(entries) > 0
        p_rows = sorted(row_of(table, entry) for entry in entries if entry["outcome"] == "P")
        assert table.p_positions().tolist() == p_rows and table.p_count == len(p_rows)
        if grundy:
            assert table.values().tolist() == sorted(row_of(table, entry) + [entry["grundy"]] for entry in entries)
        for entry in entries[:: len(entries) // 100 + 1]:
            assert table.at(entry["piles"], entry["state"]) == bouton.Position(
                tuple(entry["piles"]), state_of(entry), entry["outcome"], entry["grundy"] if grundy else None
            )
        if keywords.get("sorted") or len(table.columns) >= 7:
            with pytest.raises(bouton.Error, match="no arrays"):
                table.is_p
        else:
            check_arrays(table, entries, grundy)
    assert len(solvers) > 1


@pytest.mark.parametrize("threads", [1, 3])
def test_a_table_of_many_tiles(threads):
    table = Game.load("nim").solve(max=[40, 150, 300], grundy=True, threads=threads)
    x, y, z = np.indices((41, 151, 301), sparse=True)
    assert np.array_equal(table.grundy, x ^ y ^ z) and np.array_equal(table.is_p, (x ^ y) == z)
    pile = Game.parse("piles n\nmove for t in [1, 3, 4]: n -= t").solve(max=300_000, threads=threads)
    assert np.array_equal(pile.is_p, np.isin(np.arange(300_001) % 7, [0, 2]))


def test_json_and_stored_tables_equal_the_program(program):
    game = Game.load("pointer")
    table = game.solve(max=6, play="misere", digest=True, threads=1, output="own.table")
    expected = program.json("solve pointer --max 6 --play misere --digest --threads 1 -o other.table")
    assert timeless([table.json]) == timeless(expected)
    for stored in "own.table", "other.table":
        assert np.array_equal(game.solve(table=stored).is_p, table.is_p)


def test_the_rule_file_is_not_replaced():
    Path("own.game").write_text(RULES["holes"])
    with pytest.raises(bouton.Error, match="would replace"):
        Game.load("own.game").solve(max=3, output="./own.game")
    assert Path("own.game").read_text() == RULES["holes"]


def test_arrays_outlive_their_table_and_are_read_only():
    values = Game.load("wythoff").solve(max=400, grundy=True).grundy
    gc.collect()
    assert values[4, 7] == 0 and values[0, 400] == 400
    with pytest.raises(ValueError):
        values[0, 0] = 1


def test_lookups():
    game = Game.load("pointer")
    box, multisets = game.solve(max=4), game.solve(max=4, sorted=True)
    assert multisets[4, 1, 2, 1].piles == (1, 2, 4) and multisets[4, 1, 2, 1].state == {"p": 3}
    for cell in map(tuple, np.argwhere(box.is_position)):
        key = cell[:3] + (cell[3] + 1,)
        assert multisets[key].is_p == box[np.array(key)].is_p == box.is_p[cell]
    for table in box, multisets:
        for key in (5, 0, 0, 1), (-1, 0, 0, 1), (0, 0, 0, 4), (0, 0, 1, 1), (0, 0, 1), (0, 0, 0.5, 1), (2**70, 0, 0, 1):
            with pytest.raises(bouton.Error, match="position"):
                table[key]
        with pytest.raises(bouton.Error, match="state p"):
            table.at([1, 1, 1])
        with pytest.raises(bouton.Error, match="not a position"):
            table.at([1, 1], {"p": 1})


@pytest.mark.parametrize("keywords, status, words", [
    (dict(), 2, "needs bounds"),
    (dict(max=3, play="both"), 2, "one table"),
    (dict(piles=9, max=1000), 3, "arrays of this table need"),
    (dict(piles=3, max=400, memory="50M"), 3, "arrays of this table need 61.5 MiB"),
    (dict(piles=6, max=30, sorted=True, grundy=True, memory="8M"), 3, "memory"),
])
def test_refusals(keywords, status, words):
    with pytest.raises(bouton.Error, match=words) as raised:
        Game.load("nim").solve(**keywords)
    assert raised.value.status == status


def test_values_must_be_asked_for():
    table = Game.load("nim").solve(max=3)
    for read in table.values, lambda: table.grundy:
        with pytest.raises(bouton.Error, match="no Grundy values"):
            read()
