import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from knnlab import InputError
from knnlab.data import writing

KNNLAB = [sys.executable, "-m", "knnlab"]
TABLE = "x,label\n" + "".join(f"{x},{'ab'[x > 9]}\n" for x in range(20))
WRITERS = {
    "sweep": (["sweep", "data.csv", "--out", "out"], "out/results.csv"),
    "batch": (["batch", "data.csv", "-k", "1", "--out", "out"], "out/confusion.csv"),
    "predict": (["predict", "data.csv", "data.csv", "-o", "out/new.csv"], "out/new.csv"),
    "tune": (["tune", "data.csv", "-k", "1", "--shuffles", "0", "--out", "out"], "out/results.csv"),
    "reduce to a model": (["reduce", "data.csv", "-o", "out/kept.knn"], "out/kept.knn"),
    "reduce": (["reduce", "data.csv", "-o", "out/kept.csv"], "out/kept.csv"),
}


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(params=WRITERS)
def writer(request, run):
    Path("data.csv").write_text(TABLE)
    return WRITERS[request.param]


def test_results_are_replaced_only_with_force(run, writer):
    command, output = writer
    Path("out").mkdir()
    Path(output).write_text("mine")
    Path("out/notes.txt").write_text("also mine")
    before, refused = files(), run(*command)
    assert refused.code == 2 and "--force" in refused.err and files() == before
    assert run(*command, "--force").code == 0
    assert Path(output).read_bytes() != b"mine"
    assert Path("out/notes.txt").read_text() == "also mine"


def test_an_input_is_never_replaced(run, writer):
    command, output = writer
    Path("out").mkdir()
    os.link("data.csv", output)  # the same file by another name
    before, refused = files(), run(*command, "--force")
    assert refused.code == 2 and "is an input" in refused.err and files() == before


def test_an_unwritable_destination_is_found_before_the_data_is_read(run, writer):
    Path("out").write_text("a file where the folder should be")
    Path("data.csv").write_text("")
    refused = run(*writer[0])
    assert refused.code == 2 and "out" in refused.err and "data.csv" not in refused.err


def test_a_mistake_leaves_no_output(run, writer):
    assert run(*writer[0], "--target", "absent").code == 2
    assert list(Path().iterdir()) == [Path("data.csv")]


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(("owner", "step"), [(os, "fsync"), (Path, "replace")])
def test_a_failure_part_way_leaves_the_old_files(run, monkeypatch, failure, owner, step):
    writing.write_folder("out", {"a": "old", "c": "old"})
    before, real, calls = files(), getattr(owner, step), []

    def fail_the_third(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise failure
        return real(*arguments)

    monkeypatch.setattr(owner, step, fail_the_third)
    with pytest.raises((InputError, KeyboardInterrupt)):
        writing.write_folder("out", {"a": "new", "b": "new", "c": "new"})
    assert files() == before and len(list(Path("out").iterdir())) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_quietly_and_writes_nothing(tmp_path):
    rows = np.random.default_rng(0).normal(size=(20_000, 12))
    pd.DataFrame(rows).rename(columns="c{}".format).to_parquet(tmp_path / "data.parquet")
    command = [*KNNLAB, "sweep", "data.parquet", "--repeats", "100", "--out", "out"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        assert "regression" in process.stderr.readline()  # the work has begun
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=20)
    assert (process.returncode, out) == (130, "") and "Traceback" not in err
    assert [path.name for path in tmp_path.iterdir()] == ["data.parquet"]


@pytest.mark.parametrize("command", [["predict", "churn", "churn"], ["datasets"]])
def test_a_closed_pipe_is_quiet(command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        result = subprocess.run([*KNNLAB, *command], stdout=closed, stderr=subprocess.PIPE)
    assert result.stderr == b""
