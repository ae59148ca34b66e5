"""Serving a class."""

import os
import signal
import socket
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from driving import Visitor, serving

from knnlab.experiments.lessons import LESSONS
from knnlab.page.listening import addresses_for_others
from knnlab.page.state.sources import Offer
from knnlab.page.state.visit import Visit


def test_a_teacher_serves_a_file_with_no_solutions(context, tmp_path):
    (tmp_path / "class.csv").write_text("group,x\n" + "a,1\nb,2\n" * 6)
    script = Path(__file__).parents[2] / "server.py"
    arguments = tmp_path / "class.csv", "--target", "group", "--no-solutions"
    with serving(*arguments, command=[script]) as server:
        assert server.address.startswith("http://127.0.0.1:")
        visitor = Visitor(context, server.address)
        visitor.wait_for(counts=[8, 4, 0])
        visitor.tab("Lessons")
        visitor.sees("withheld")
        assert "Worked solution" not in visitor.page.content()
        assert str(tmp_path) not in visitor.page.content()
        visitor.press(LESSONS["assignment"].title)
        visitor.press("Load into the world")
        visitor.wait_for(counts=[121, 0, 0])
        visitor.page.close()


@pytest.mark.skipif(os.name != "posix", reason="sends a terminal's signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_server_that_is_stopped_leaves_no_compiler_running(stop, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with serving() as server:
        (compiler,) = psutil.Process(server.pid).children()
        server.send_signal(stop)
        server.wait(20)
    assert not compiler.is_running() and server.complaints == ""


def test_a_busy_port_gets_a_message(run):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        refused = run("serve", "--port", ours.getsockname()[1], "--no-open")
    assert refused.code == 2 and "is busy" in refused.err


def test_a_visitor_cant_name_a_file_or_ask_for_a_withheld_solution(tmp_path):
    (tmp_path / "marks.csv").write_text("x,label\n" + "1,a\n2,b\n" * 6)
    visit = Visit(Offer(solutions=False))
    visit.do(visit.choose, str(tmp_path / "marks.csv"))
    assert "can't be" in visit.error and visit.bench.source.title == "iris"
    visit.do(visit.course.toggle, "Worked solution")
    assert "withheld" in visit.error


def test_memory_is_released_when_visitors_leave(context):
    with serving(command=[Path(__file__).with_name("counting_server.py")]) as server:

        def models():
            print(file=server.stdin, flush=True)
            return int(server.stdout.readline())

        visitors = [Visitor(context, server.address) for _ in range(2)]
        visitors[0].press("go")
        assert models() == 2
        for visitor in visitors:
            visitor.page.goto("about:blank")
        deadline = time.monotonic() + 15
        while models():
            assert time.monotonic() < deadline
            time.sleep(0.2)


def test_a_teacher_hands_out_a_question(context, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("exam.csv").write_text("x,y,c\n1,2,red\n3,2,blue\n2,0,red\n2,4,blue\n4,2,blue\n5,5,red\n")
    Path("q.csv").write_text("x,y\n2,2\n")
    with serving("exam.csv", "--queries", "q.csv", "-k", 3, "--scale", "none") as server:
        visitor = Visitor(context, server.address)
        visitor.wait_for(counts=[6, 1, 0], ticks=3)
        visitor.sees_verdicts(["q1 blue 0.5556 yes"])  # 1 + 2/3 of the 3 votes
        visitor.press("Copy as Python")
        exec(visitor.download("knn_run.py").read_text(), {})
        visitor.page.close()
    assert capsys.readouterr().out == "query 1: blue (ambiguous)\n"


@pytest.mark.parametrize(
    ("host", "expected"), [("0.0.0.0", ["http://192.0.2.7:80"]), ("127.0.0.1", [])]
)
def test_the_address_for_the_board(host, expected, monkeypatch):
    own = [SimpleNamespace(family=socket.AF_INET, address=at) for at in ("127.0.0.1", "192.0.2.7")]
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"card": own})
    listener = SimpleNamespace(getsockname=lambda: (host, 80), family=socket.AF_INET)
    assert addresses_for_others(listener) == expected
