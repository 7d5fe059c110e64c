"""`stats` and bare `warmstart`."""

import io
import os
import re
import shlex
import subprocess
import threading
import unicodedata

import pytest

from tests.project import WARMSTART, Project
from warmstart.cli import output
from warmstart.report.stats import estimated_tokens, percentile


def on_terminal(project, *arguments, **variables):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    env = {**project.env, "TERM": "xterm", "COLUMNS": "100", **variables}
    with subprocess.Popen([WARMSTART, *arguments], cwd=project.root, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        printed = b""
        try:
            while data := os.read(ours, 65536):
                printed += data
        except OSError:  # Linux's way of saying that the other end has closed
            pass
    os.close(ours)
    return re.sub(r"[^\n]*\r(?!\n)", "", printed.decode())  # as it is left once progress is wiped


def cells(text):
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def test_stats_measures_the_brief_that_sessions_get_and_what_the_hooks_did(shop):
    data = shop.json("stats")
    assert data["brief"]["characters"] == shop.json("brief")["characters"]
    for key in ("characters", "estimated_tokens"):
        assert sum(part[key] for part in data["brief"]["sections"].values()) == data["brief"][key]
    retired = sum(len(shop.read(f"docs/decisions/{number}.md")) for number in range(1, 13))
    assert data["everything"]["parts"]["retired"]["characters"] == retired
    assert (data["hooks"]["calls"], data["brief_history"][0]["briefs"]) == (3, 1)
    assert data["drift"]["by_code"] == {"revival": 1}
    assert data["descriptions"][0]["median_characters"] == len("Broken.")


def test_stats_marks_estimates_and_claims_no_saving(shop):
    printed = shop.run("stats").stdout
    assert re.search(r"Total  [\d,]+  ~\d+\n", printed)
    assert "not a saving" in printed
    assert "\x1b" not in printed


def test_stats_counts_what_init_wrote_and_passes_over_a_damaged_log(bare):
    bare.run("init", "--host", "claude")
    bare.write(".warmstart/state/log/hooks.jsonl", '{"at": 1}\n{"at": "x", "ms": 1}\nnot json\n')
    data = bare.json("stats")
    assert data["instructions"]["skills"]["count"] > 0
    assert data["instructions"]["files"]["CLAUDE.md"]["characters"] == len(bare.read("CLAUDE.md"))
    assert data["hooks"]["calls"] == 0


def test_estimates_follow_their_stated_rules():
    assert estimated_tokens("12345678환불") == 4
    assert [percentile(range(1, 101), share) for share in (0.5, 0.95)] == [50, 95]


def test_bare_warmstart_shows_the_state_and_what_to_run(shop):
    printed = shop.run().stdout
    for part in ("2 in flight", "side work", "2 current, 1 undecided, 12 retired", "warmstart check"):
        assert part in printed
    assert "doctor" not in printed
    assert shop.json()["issues"]["active"] == 1


def test_bare_warmstart_says_how_to_start_and_writes_nothing(bare, tmp_path):
    assert "  warmstart init" in bare.run().stdout
    assert "설정되지 않았습니다" in bare.run(env={"LANG": "ko_KR.UTF-8"}).stdout
    assert os.listdir(bare.root) == [".git"]
    assert "git init" in Project(tmp_path, bare.env).run().stdout


@pytest.mark.parametrize("arguments", [(), ("stats",), ("daily",), ("search", "환불을")])
def test_a_terminal_gets_colour_unless_no_color_is_set(shop, arguments):
    colour = r"\x1b\[(?:\d+;)*3[0-7]m"
    assert re.search(colour, on_terminal(shop, *arguments))
    assert not re.search(colour, on_terminal(shop, *arguments, NO_COLOR="1"))


def test_korean_columns_line_up(project):
    project.configure('language = "ko"\n')
    project.run("task", "start", "부분 환불", "--next", "테스트 쓰기")
    steps = [line for line in project.run().stdout.splitlines() if " # " in line]
    assert len({cells(line.partition("#")[0]) for line in steps}) == 1
    table = re.sub(r"\x1b\[[\d;]*m", "", on_terminal(project, "stats")).splitlines()[1:5]
    assert len(set(map(cells, table))) == 1


def test_long_work_is_announced_on_a_terminal_and_then_wiped(monkeypatch):
    shown = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def flush(self):
            shown.set()

    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setattr("warmstart.base.messages._language", "en")
    assert output.awaited("check", lambda: shown.wait(60))
    assert re.fullmatch(r"\rChecking…\r {9,}\r\r", terminal.getvalue())


def test_a_snippet_wraps_between_words_and_keeps_its_indent(project):
    project.doc("docs/decisions/1.md", "ADR-0001", "환불", body="환불은 하루 안에 처리한다 " * 8)
    printed = re.sub(r"\x1b\[[\d;]*[mK]", "", on_terminal(project, "search", "환불", COLUMNS="40"))
    lines = [line for line in printed.splitlines() if line.startswith("  ")]
    assert len(lines) > 2
    assert max(map(cells, lines)) <= 40
    assert set(" ".join(lines).split()) == {"환불은", "하루", "안에", "처리한다"}


def test_a_briefings_command_names_one_of_two_namesakes_and_adds_no_placeholder(bare):
    for folder in ("billing", "search"):
        bare.write(f"{folder}/adr/0001-queues.md", "# 1. Queues\n\n## Status\n\nDeprecated\n")
    bare.run("init", "--host", "claude", "--adopt", "billing/adr", "--adopt", "search/adr")
    _, *words, placeholder = shlex.split(bare.json("weekly")["unwatched"][0]["command"])
    bare.run(*words, placeholder, status=1)
    assert "rabbitmq" in bare.run(*words, "rabbitmq").stdout
