"""The worked study, and the Python examples of the manual."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT


def test_the_study_ends_in_a_proof():
    run = subprocess.run([sys.executable, "examples/study.py", "new/folder"], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    folder = Path("new/folder")
    citation = (folder / "citation.txt").read_text()
    assert "was proved" in citation and run.stdout.endswith(citation)
    assert (folder / "halving.pdf").read_bytes().startswith(b"%PDF")
    assert (folder / "halving.game").read_text() in (ROOT / "docs/study.md").read_text()
    [script] = folder.glob("*.mona")
    assert "Formula is valid" in subprocess.run(["mona", "-q", script], capture_output=True, text=True).stdout


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/study.md"])
def test_the_examples_run_as_shown(page):
    text = (ROOT / page).read_text()
    for name, rules in re.findall(r"Save [^`]*`([^`]+)`:\n\n```text\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(rules)
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(sessions, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 0 and failed == 0
