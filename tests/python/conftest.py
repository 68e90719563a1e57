"""ctest runs these tests with the package on PYTHONPATH, and the program in $BOUTON."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    def run(self, arguments):
        return subprocess.run([os.environ["BOUTON"], *shlex.split(arguments)], capture_output=True, text=True)

    def json(self, arguments):
        return [json.loads(line) for line in self.run(arguments + " --json").stdout.splitlines()]

    def rows(self, arguments):
        return [json.loads(line) for line in self.run(f"export {arguments} --format jsonl").stdout.splitlines()]


@pytest.fixture
def program():
    return Program()


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def timeless(objects):
    return [{name: value for name, value in one.items() if name != "seconds"} for one in objects]
