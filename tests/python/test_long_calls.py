"""Progress, Ctrl-C and other threads. The long jobs take hours, so a call that is not stopped fails by timeout."""

import multiprocessing
import signal
import subprocess
import sys
import threading

import pytest

import bouton.progress
from bouton import Game

STEPS = "piles x, y\nmove: x -= 1\nmove: y -= 1\nclaim even: P iff (x + y) % 2 == 0"
SLOW = Game.parse("piles x, y\nmove for t in 1..x, u in 1..y where is_prime(t * u + x): x -= t, y -= u")

LONG_CALLS = {
    "verify": lambda **more: Game.parse(STEPS).verify(max=[1e9, 1e6], **more),
    "sweep": lambda **more: SLOW.verify(max=2000, check="P", play="both", engine="reference", **more),
    "prove": lambda **more: Game.load("bounded").prove(piles=12, set={"k": 6}, timeout=1e4, **more),
    "solve": lambda **more: SLOW.solve(max=2000, grundy=True, **more),
    "period": lambda **more: Game.load("grundy").period(max=1e9, **more),
    "plot": lambda **more: SLOW.plot(max=2000, what="values", **more),
    "query": lambda **more: SLOW.query([2000, 2000], grundy=True, **more),
}


class Enough(Exception):
    pass


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_call(name):
    # The timer's thread runs only if the call has released the GIL.
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            LONG_CALLS[name](threads=2, quiet=True)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert Game.load("nim").verify(max=3).holds


def test_progress_rises_and_may_stop_the_call():
    fractions = []

    def follow(fraction):
        assert threading.current_thread() is threading.main_thread()
        fractions.append(fraction)
        if fraction > 0:
            raise Enough

    with pytest.raises(Enough):
        LONG_CALLS["verify"](progress=follow, threads=1)
    assert fractions == sorted(fractions) and fractions[-1] < 1
    Game.load("nim").solve(max=3, progress=fractions.append)
    assert fractions[-1] == 1


def test_progress_goes_to_standard_error(capsys, monkeypatch):
    for quiet, silent_seconds, expected in (False, 0, "25.0% done after 0:00:00\n"), (True, 0, ""), (False, 60, ""):
        monkeypatch.setattr(bouton.progress, "SILENT_SECONDS", silent_seconds)
        with bouton.progress.reporting(None, quiet) as report:
            for fraction in 0.25, 0.5, 1.0:
                report(fraction)
        assert capsys.readouterr() == ("", expected)


def count_p_positions(game):
    return sum(table.p_positions for table in game.verify(piles="1..4", max=31, play="normal", threads=2).tables)


def test_processes_that_are_forked_after_a_call():
    game = Game.load("nim")
    assert count_p_positions(game) == 1 + 32 + 32**2 + 32**3
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_p_positions, [game]).get(60) == count_p_positions(game)


def test_python_exits_while_a_daemon_thread_is_in_a_call():
    script = f"""
import bouton, threading
started = threading.Event()
keywords = dict(max=[1e9, 1e6], threads=2, progress=lambda _: started.set())
threading.Thread(target=bouton.Game.parse({STEPS!r}).verify, kwargs=keywords, daemon=True).start()
started.wait()
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0
