"""The manual's commands and Python run, and so do the examples in docstrings and in `--help`."""

import doctest
import os
import pkgutil
import re
import shlex
from importlib import import_module
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest
import typer

import knnlab
from knnlab import netlogo
from knnlab.cli import app
from knnlab.netlogo import df

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCK = r'(?ms)^```(\w*)(?: title="(.+?)")?\n(.*?)^```$'
COMMANDS = typer.main.get_command(app).commands


def run_doctest(text, names, title):
    test = doctest.DocTestParser().get_doctest(text, names, title, title, 0)
    assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
    names.update(test.globs)


def run_page(name, run):
    """Run a page's blocks in order. A block with a title is a file that later blocks use."""
    names = {}
    for kind, title, text in re.findall(BLOCK, PAGES[name].read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif kind == "python":
            exec(text, names)
        elif kind == "pycon":
            run_doctest(text, names, name)
        elif kind == "sh":
            for line in re.findall(r"(?m)^knnlab (?!serve)(.*)", text.replace("\\\n", "")):
                result = run(*shlex.split(line, comments=True))
                assert result.code == 0, f"knnlab {line}\n{result.err}"
    return names


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_examples_run_and_its_links_lead_somewhere(name, run):
    run_page(name, run)
    for target in re.findall(r"\]\(([^)#:]+)[)#]", PAGES[name].read_text(encoding="utf-8")):
        assert (PAGES[name].parent / target).exists(), target


def comparable(value):
    if isinstance(value, pd.DataFrame):
        return list(value.columns), value.to_numpy().tolist()
    is_agents = isinstance(value, list) and value and hasattr(value[0], "unique_id")
    return set(value) if is_agents or hasattr(value, "shuffle_do") else value


def test_the_dictionary_is_complete_and_its_two_forms_agree(run, capsys):
    names, text = run_page("dictionary.md", run), PAGES["dictionary.md"].read_text(encoding="utf-8")
    mirrored = [f"nl.{name}(" for name in netlogo.__all__] + [
        f"df.{name}("
        for name, value in vars(df).items()
        if getattr(value, "__module__", "") == df.__name__ and name[0] != "_"
    ]
    assert [call for call in mirrored if call not in text] == []
    compared = 0
    for section in text.split("\n## ")[2:]:
        for forms in re.findall(r"(?m)^\| `.+?` \| `(.+?)` \| `(.+?)` \|", section):
            found = []
            for form in forms:
                value = comparable(eval(form, names))
                printed = sorted(capsys.readouterr().out.splitlines())
                found.append(type(value) if section.startswith("Chance") else printed or value)
            assert found[0] == found[1], forms
            compared += 1
    assert compared == len(mirrored) - 2  # df.show and df.summary are in a block of their own


def test_the_examples_in_docstrings():
    modules = [found.name for found in pkgutil.walk_packages(knnlab.__path__, "knnlab.")]
    for package in "agents", "model", "experiments":
        path = import_module(f"knnlab.{package}").__path__
        modules += [found.name for found in pkgutil.walk_packages(path, f"knnlab.{package}.")]
    with_examples = {name for name in modules if not name.startswith(("knnlab.page", "knnlab.__"))}
    results = [doctest.testmod(import_module(name)) for name in sorted(with_examples)]
    assert sum(one.failed for one in results) == 0 < sum(one.attempted for one in results)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example_that_parses(name, run):
    assert "Example: knnlab" in run(name, "--help").out
    for example in re.findall(r"Example: knnlab (.*?)(?:\n\n|\Z)", COMMANDS[name].help, re.S):
        command, *arguments = shlex.split(example)
        assert COMMANDS[name].make_context(command, arguments).info_name == name


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "docs/from_lists_to_agents.ipynb", as_version=4)
    # A widget shows its errors in place, so draw the viewer again where they are raised.
    check = "import solara\nsolara.render(viewer, handle_error=False)[1].close()"
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    # Solara looks up this machine's public address on its first showing, unless told that it has.
    quiet = "import solara.server.telemetry as t\nt._jupyter_start_event_send = True"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(quiet))
    client = nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    client.execute(env=os.environ | {"SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false"})
    outputs = [output for cell in notebook.cells[:-2] for output in cell.get("outputs", [])]
    assert "(5, 'a', 'a')" in outputs[0].data["text/plain"]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
