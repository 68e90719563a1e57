"""Each method gives what the program gives."""

import inspect
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import timeless

import bouton
from bouton import Game

FAR = "P iff a[1] == a[2] < pow(2, 70)"

VERIFICATIONS = [
    ("wythoff", dict(max=1e2, digest=True), "--max 100 --digest"),
    ("wythoff", dict(max=np.array([7, 9]), check="P iff x == y", show=2), "--max 7,9 --check 'P iff x == y' --show 2"),
    ("nim", dict(piles=range(1, 4), total="2^3", play="misere"), "--piles 1..3 --total 8 --play misere"),
    ("nim", dict(max=range(2, 5), grundy=1, engine="reference"), "--max 2,3,4 --grundy --engine reference"),
    ("pointer", dict(piles=4, max=np.int8(5), sorted=True, memory="1G"), "--piles 4 --max 5 --sorted --memory 1G"),
    ("blocking", dict(max=4, set={"n": range(2, 5), "k": "1..n-1"}), "--max 4 --set n=2..4 --set k=1..n-1"),
    ("blocking", dict(max=4, check="P", where="a[1] > 1"), "--max 4 --check P --where 'a[1] > 1'"),
    ("nim", dict(max=5, claim=["bouton"], where="m == 7"), "--max 5 --claim bouton --where 'm == 7'"),
    ("nim", dict(max=3, piles="1..3", check="P", fail_fast=True), "--max 3 --piles 1..3 --check P --fail-fast"),
    ("0.137", dict(max=60, check="G(n + 34) == G"), "--max 60 --check 'G(n + 34) == G'"),
    ("wythoff", dict(max=5, check="P iff P(x + 1, y)"), "--max 5 --check 'P iff P(x + 1, y)'"),
]


def without_speeds(text):
    return re.sub(r"  solver .*\n", "", text)


@pytest.mark.parametrize("name, keywords, flags", VERIFICATIONS)
def test_verify_equals_the_program(program, name, keywords, flags):
    result = Game.load(name).verify(threads=1, **keywords)
    command = f"verify {name} --threads 1 {flags}"
    expected = program.json(command)
    assert timeless(table.json for table in result.tables) == timeless(expected)
    printed = program.run(command)
    assert (result.status, without_speeds(result.text)) == (printed.returncode, without_speeds(printed.stdout))
    assert result.holds == bool(result) == (printed.returncode == 0) == bool(result.citation)
    assert result.citation in printed.stdout
    for table, data in zip(result.tables, expected):
        assert (table.p_positions, table.play) == (data["p_positions"], data["play"])
        assert [(claim.name, claim.status, claim.mismatches) for claim in table.claims] == [
            (claim["name"], claim["status"], claim["mismatches"]) for claim in data["claims"]
        ]
    assert [(list(one.piles), one.outcome, len(one.others)) for one in result.counterexamples] == [
        (one["piles"], one["outcome"], len(one.get("others", [])))
        for table in expected for claim in table["claims"] for one in claim["counterexamples"]
    ]


@pytest.mark.parametrize("name, keywords, flags, words", [
    ("nim", dict(piles=range(1, 3)), "--piles 1..2", "nim, 4 tables: bouton, grundy, bouton-misere proved"),
    ("pointer", dict(piles="any", timeout=30), "--piles any --timeout 30", "of piles, normal play: parity proved"),
    ("nim", dict(piles=2, check=FAR), f"--piles 2 --check '{FAR}'", f"check fails: ({2**70}, {2**70}) is P"),
    ("lasker", {}, "", "`bouton period` can prove a period of its values"),
    ("nim", dict(where="m == 7"), "--where 'm == 7'", "no position meets a hypothesis"),
])
def test_prove_equals_the_program(program, name, keywords, flags, words):
    proof = Game.load(name).prove(**keywords)
    expected = program.json(f"prove {name} {flags}")
    assert timeless(table.json for table in proof.tables) == timeless(expected)
    printed = program.run(f"prove {name} {flags}")
    assert proof.status == printed.returncode
    assert proof.holds == bool(proof) == (printed.returncode == 0) == bool(proof.citation)
    assert proof.citation in printed.stdout
    assert str(proof).splitlines()[:2] == printed.stdout.splitlines()[:2]
    claims = [claim for table in expected for claim in table["claims"]]
    assert [(claim.status, claim.method, claim.reason) for table in proof.tables for claim in table.claims] == [
        (claim["status"], claim["method"], claim["reason"]) for claim in claims
    ]
    assert [(list(one.piles), one.confirmed) for one in proof.counterexamples] == [
        (one["piles"], one["confirmed"]) for claim in claims for one in claim["counterexamples"]
    ]
    assert repr(proof).endswith(words + ">")
    assert pickle.loads(pickle.dumps(proof)) == proof


@pytest.mark.parametrize("command", ["verify", "prove", "solve", "query", "period", "plot"])
def test_every_flag_is_a_keyword(program, command):
    flags = set(re.findall(r"^  (?:-\w, )? *--([\w-]+)", program.run(f"{command} --help").stdout, re.MULTILINE))
    left_out = {"json", "help"} | ({"checkpoint", "checkpoint-every"} if command == "solve" else set())
    keywords = {name.replace("_", "-") for name in inspect.signature(getattr(Game, command)).parameters}
    assert len(flags) > 5 and flags - left_out <= keywords


def test_query_equals_the_program(program):
    answer = Game.load("pointer").query((4, 2, 3), state={"p": 2}, sorted=True, grundy=True)
    [expected] = program.json("query pointer 4,2,3 --state p=2 --sorted --grundy")
    assert answer.json == expected
    assert (answer.piles, answer.state, answer.grundy) == ((2, 3, 4), {"p": 1}, expected["grundy"])
    assert [(list(one.piles), one.move) for one in answer.winning_moves] == [
        (one["piles"], one["move"]) for one in expected["winning_moves"]
    ]
    assert [one.json for one in Game.load("blocking").queries([1, 2])] == program.json("query blocking 1,2")
    assert Game.load("blocking").query([1, 2], state={"blocked": {3}}).state == {"blocked": (3,)}
    with pytest.raises(bouton.Error, match="3 results"):
        Game.load("blocking").query([1, 2])


def test_heap_games_are_queried(program):
    game = pickle.loads(pickle.dumps(Game.load("0.137")))
    assert [game.query([5, 0, 3], grundy=True).json] == program.json("query 0.137 5,0,3 --grundy")
    assert game.query(game.query(1).winning_moves[0].piles).options == []
    far = game.query(10**12 + 1)
    assert far.options is None and far.winning_moves[0].is_p
    assert game.rules == program.run("show 0.137").stdout
    assert game.solve(total=9)[4, 0, 1] == bouton.Position((1, 4), {}, game.query([1, 4]).outcome)


@pytest.mark.parametrize("name, keywords, flags, words", [
    ("0.137", {}, "", "34 from 52, proved"),
    ("lasker", dict(max=200), "--max 200", "4 from 1 with saltus 4, observed up to 200"),
    ("grundy", dict(max=300), "--max 300", "none up to 300"),
])
def test_period_equals_the_program(program, name, keywords, flags, words):
    found = Game.load(name).period(**keywords)
    [expected] = program.json(f"period {name} {flags}")
    assert timeless([found.json]) == timeless([expected])
    assert (found.status, found.period, found.saltus) == (expected["status"], expected["period"], expected["saltus"])
    assert bool(found) == (expected["period"] is not None)
    assert found.largest == (expected["largest"]["n"], expected["largest"]["value"])
    assert repr(found).endswith(f": {words}>")
    assert str(found).splitlines()[0] == program.run(f"period {name} {flags}").stdout.splitlines()[0]


def test_a_sweep_of_periods():
    keywords = dict(piles=1, set={"k": range(1, 5)}, what="outcomes")
    assert [(one.params["k"] + 1 - one.period) for one in Game.load("bounded").periods(**keywords)] == [0] * 4
    with pytest.raises(bouton.Error, match="4 results"):
        Game.load("bounded").period(**keywords)


def test_a_figure_is_that_of_the_program(program):
    game = Game.load("pointer")
    keywords = dict(max=9, axes=(1, 3), at={2: 1}, state={"p": 1}, title="")
    program.run("plot pointer --max 9 --axes 1,3 --at 2=1 --state p=1 --title '' -o expected.png")
    assert game.plot(**keywords)._repr_png_()[0] == Path("expected.png").read_bytes()
    for name, start in ("own.pdf", b"%PDF"), ("own.svg", b"<?xml"):
        figure = game.plot(output=Path(name), **keywords)
        assert figure.data == Path(name).read_bytes() and figure.data.startswith(start)
        assert repr(figure).startswith(f"<Figure: {name[-3:].upper()}, ") and figure._repr_png_() is None
    assert "<svg" in figure._repr_svg_()
    assert Game.load("wythoff").plot(max=5, what="mismatches", check="P").status == 1


def test_a_table_has_a_picture(program):
    program.run("plot wythoff --max 20 --what values -o expected.png")
    assert Game.load("wythoff").solve(max=20, grundy=True)._repr_png_()[0] == Path("expected.png").read_bytes()
    for name, keywords in ("pointer", dict(max=4, sorted=True)), ("0.77", dict(max=9)), ("0.77", dict(total=5)):
        assert Game.load(name).solve(**keywords)._repr_png_()[0].startswith(b"\x89PNG")


def test_explain_and_list_equal_the_program(program):
    assert Game.load("nim").explain(piles=4, max=1023).tables == program.json("explain nim --piles 4 --max 1023")
    assert [Game.load(name).json for name in bouton.games()] == program.json("list")
    assert Game.load("nim").rules == program.run("show nim").stdout


def test_lists_are_params():
    game = Game.parse("""
        piles x, y
        param S = [[1, 0]]
        move for (s, t) in S: x -= s, y -= t
    """)
    for moves in [(1, 0), (0, 2)], np.array([[1, 0], [0, 2]]), {(0, 2), (1, 0)}, "[[1, 0], [0, 2]]":
        assert game.verify(max=9, set={"S": moves}, check="P iff (x + y / 2) % 2 == 0").holds


def test_a_checkpoint_is_resumed():
    assert [Game.load("nim").verify(max=7, checkpoint=Path("saved")).tables[0].json["resumed"] for _ in "ab"] == [
        False,
        True,
    ]


ERRORS = [
    (lambda: Game.load("wytoff"), "verify wytoff"),
    (lambda: Game.load("nim").verify(max=-1), "verify nim --max=-1"),
    (lambda: Game.load("nim").verify(max=2.5), "verify nim --max 2.5"),
    (lambda: Game.load("nim").verify(max=10**30), f"verify nim --max {10**30}"),
    (lambda: Game.load("nim").verify(max=3, play="misery"), "verify nim --max 3 --play misery"),
    (lambda: Game.load("nim").verify(max=3, check="P iff 1 ^ 2"), "verify nim --max 3 --check 'P iff 1 ^ 2'"),
    (lambda: Game.load("nim").verify(max=3, set={"k": 1}), "verify nim --max 3 --set k=1"),
    (lambda: Game.load("nim").verify(max=1e5, memory="20M"), "verify nim --max 1e5 --memory 20M"),
    (lambda: Game.load("nim").verify(table="missing"), "verify nim --table missing"),
    (lambda: Game.load("nim").prove(timeout=0), "prove nim --timeout 0"),
    (lambda: Game.load("nim").prove(check="[true][a[1] / 999 + 1]"), "prove nim --check '[true][a[1] / 999 + 1]'"),
    (lambda: Game.load("pointer").query([1, 2], state={"p": 3}), "query pointer 1,2 --state p=3"),
]


@pytest.mark.parametrize("call, command", ERRORS)
def test_an_error_is_that_of_the_program(program, call, command):
    with pytest.raises(bouton.Error) as raised:
        call()
    printed = program.run(command)
    for error in raised.value, pickle.loads(pickle.dumps(raised.value)):
        assert (error.status, f"bouton: {error}\n") == (printed.returncode, printed.stderr)


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="maks"):
        Game.load("nim").verify(maks=3)
    with pytest.raises(bouton.Error, match="explain has no flag --totl. Did you mean total"):
        Game.load("nim").explain(totl=3)


def test_files_as_people_save_them():
    rules = "piles n  # é\r\nmove for t in {1, 2}: n −= t\r\n"
    Path("nim").write_bytes(rules.encode("utf-16"))
    Path("caf\udce9.game").write_text(rules)
    for game in Game.load(Path("nim")), Game.load("caf\udce9.game"), Game.parse("\ufeff" + rules):
        assert pickle.loads(pickle.dumps(game)).verify(max=9, check="P iff n % 3 == 0").holds
    assert Game.load("nim").json["symmetric"]
    with pytest.raises(bouton.Error, match="piles"):
        Game.parse("")


def test_results_read_well():
    game = Game.load("wythoff")
    failed = game.verify(max=5, check="P iff x == y")
    words = "check fails on 9 of 36 positions, the smallest: (1, 1) is N"
    assert repr(failed) == f"<Verification of wythoff, 2 piles, max 5, normal play: {words}>"
    assert repr(failed.tables[0].claims) == f"[<claim {words}>]"
    assert str(failed).startswith("wythoff, 2 piles")
    assert repr(game.verify(max=5, play="normal")) == "<Verification of wythoff: holds, in 1 table of 36 positions>"
    assert repr(game.verify(max=5)) == "<Verification of wythoff: holds, in 2 tables, 72 positions>"
    assert "nothing was checked" in repr(game.verify(max=5, where="x > 9"))
    assert repr(game.query([1, 1], grundy=True)) == "<(1, 1) is N with Grundy value 2: 3 options, 1 winning move>"
    assert repr(game.solve(max=5)) == "<Table of wythoff, 2 piles, max 5, normal play: 36 positions, 5 P-positions>"
    assert pickle.loads(pickle.dumps(failed)) == failed
