"""The `knnlab` script, run from an empty folder. CI runs this on the built wheel too."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from driving import LAPTOP, Visitor, chromium, serving

SCRIPT = Path(sysconfig.get_path("scripts"), "knnlab")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("sweep penguins --out out", "Best: k ="),
        ("batch iris -k 1..3 --folds 2", "Best: k ="),
        ("tune ames --recipe ames -k 13 --shuffles 2 --out out", "732 test rows"),
        ("lesson 7 --code", "NetLogo"),
    ],
)
def test_a_command_works_and_warns_of_nothing(words, said):
    done = subprocess.run([SCRIPT, *words.split()], capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and said in done.stdout and "Warning" not in done.stderr
    assert Path("out/report.html").exists() == ("--out" in words)


def test_the_page_has_its_canvas_lessons_and_source():
    with serving("titanic") as server, chromium() as browser:
        visitor = Visitor(browser.new_context(viewport=LAPTOP), server.address)
        visitor.wait_for(counts=[873, 436, 0])
        visitor.tab("Lessons")
        visitor.sees("Five examples have three coordinates")
        visitor.tab("Code")
        visitor.sees("def look")
    assert (server.complaints, visitor.errors) == ("", [])


def test_help_imports_nothing_heavy():
    code = "import sys, knnlab.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"numpy", "pandas", "mesa", "numba", "solara"} & set(loaded.split())
