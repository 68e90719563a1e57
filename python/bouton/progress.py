"""How far a call is, for the caller's function or else on standard error."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

Progress = Callable[[float], object]

SILENT_SECONDS = 2.0
LEAST_LOG_INTERVAL = 5.0
BAR_WIDTH = 16


class Display:
    """A bar on a terminal or in a notebook, and an occasional line in a log."""

    def __init__(self, quiet: bool) -> None:
        self.start = time.monotonic()
        self.due = math.inf if quiet else SILENT_SECONDS
        self.shown = ""

    def show(self, fraction: float) -> None:
        seconds = time.monotonic() - self.start
        if seconds < self.due or fraction >= 1 or sys.stderr is None:
            return
        line = f"{int(1000 * fraction) / 10:.1f}% done after {timedelta(seconds=round(seconds))}"
        if sys.stderr.isatty() or "ipykernel" in sys.modules:
            self.shown = f"[{'#' * int(fraction * BAR_WIDTH):{BAR_WIDTH}}] {line}"
            print("\r" + self.shown, end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)
            self.due = seconds + max(seconds / 2, LEAST_LOG_INTERVAL)

    def erase(self) -> None:
        if self.shown:
            print("\r" + " " * len(self.shown) + "\r", end="", file=sys.stderr, flush=True)


@contextmanager
def reporting(progress: Progress | None, quiet: bool) -> Iterator[Progress]:
    display = Display(quiet)
    try:
        yield display.show if progress is None else progress
    finally:
        display.erase()
