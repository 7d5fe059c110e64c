import re
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

import pytest

from benchmarks import commands, corpus, hooks, tables
from benchmarks.content import Content
from benchmarks.hosts import HOSTS
from benchmarks.measure import Budget, Case, Result, Timer, WrongAnswer
from benchmarks.suite import Suite
from tests.project import SCRIPTS
from warmstart.cli.commands import COMMANDS
from warmstart.hosts import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")


@pytest.fixture
def timer(tmp_path):
    timer = Timer(tmp_path, Path(sys.executable), 1, by_processor=False)
    yield timer
    timer.close()


def test_every_command_and_host_has_a_case(timer, bare):
    timed = [case.name for case in commands.cases(timer, bare, Content(10, 1))]
    untimed = {name for name in COMMANDS if not any(each.startswith(name) for each in timed)}
    assert untimed == {"hook", "mcp"}  # each has a part of its own
    assert set(HOSTS) == set(run.HOSTS)


@pytest.mark.parametrize(
    ("script", "expect"), [("echo no", "yes"), ("echo yes; exit 1", "yes"), ("echo", "")]
)
def test_a_wrong_answer_gets_no_time(timer, bare, script, expect):
    def case(script):
        return Case("case", partial(timer.run, bare, ["sh", "-c", script]), expect)

    assert timer.measure("part", case(f"printf '{expect}'"), 10, "warm").milliseconds > 0
    with pytest.raises(WrongAnswer):
        timer.measure("part", case(script), 10, "warm")


def test_each_host_understands_its_payload_and_an_ignored_one_is_noticed(timer, bare):
    content = Content(10, 1)
    corpus.fill(bare, content)
    for host in HOSTS:
        (denial,) = [each for each in hooks.cases(timer, bare, content, host) if "frozen" in each.name]
        assert denial.expect in denial.run().stdout
    with pytest.raises(WrongAnswer):
        hooks.Agent(timer, bare, "opencode").hook("unknown", "Notification", {}, "").run()


def test_writing_replaces_only_the_tables_of_the_parts_that_ran_and_marks_a_miss(timer, tmp_path):
    options = Namespace(sizes=[1000, 10000], seed=1, only=[], cache=["warm"])
    suite, page = Suite(timer, tmp_path, Path(SCRIPTS), options), tmp_path / "page.md"
    suite.results = [Result("claude", "stop", size, "warm", Budget(3), 35, 3.5, 12) for size in options.sizes]
    timer.baselines.append(0.01)
    page.write_bytes(tables.PAGE.read_bytes())
    tables.write(suite, ["hooks"], page)
    assert "| stop | 35 (**3.5**) | 35 (3.5) | – | – | 12 / 12 |" in page.read_text("utf-8")
    rest = partial(re.sub, r"(?s)<!-- benchmark: (machine|hooks) -->.*?<!-- end -->", "")
    assert rest(page.read_text("utf-8")) == rest(tables.PAGE.read_text("utf-8"))
