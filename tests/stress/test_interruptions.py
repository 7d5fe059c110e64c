"""A killed writer or a full disk leaves each file old or new, and what is half done is found and mended."""

import itertools
import random
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.project import WARMSTART, Project
from tests.stress.shop import ADOPTED, HANDOFF, INDEX, ISSUE, LIVE, copy_of, memory

pytestmark = pytest.mark.posix
INTERRUPTED = Path(__file__).with_name("interrupted.py")
UNREACHED = 77


def stray_text(project):
    project.write(INDEX, project.read(INDEX) + "  typed under it\n- tax: waiting\n")


def finished(project):
    project.run("task", "done", "refunds", "--note", "Given up.")


def archived(name):
    def prepare(project):
        project.run("doc", "archive", name)
        project.commit()

    return prepare


def proposed(project):
    project.run("doc", "new", "adr", "Tokens", "--status", "proposed", "--supersedes", "ADR-0002")


# Each changes two files or more: what comes before it, and the command.
CHANGES = {
    "note": (None, ("task", "note", "refunds", "--state", "in review", "--decision", "Round per line.")),
    "done": (None, ("task", "done", "refunds", "--note", "Given up.")),
    "clear": (finished, ("task", "clear", "--yes")),
    "tidy": (stray_text, ("gate", "--fix")),
    "from issue": (None, ("task", "start", "--issue", "ws-11111111")),
    "supersede": (None, ("doc", "new", "adr", "Tokens", "--supersedes", "ADR-0002")),
    "accept": (proposed, ("doc", "accept", "ADR-0003")),
    "archive": (None, ("doc", "archive", "ADR-0002")),
    "restore": (archived("ADR-0002"), ("doc", "restore", "ADR-0002")),
    "renumber": (None, ("doc", "renumber", LIVE)),
    "retire adopted": (None, ("doc", "retire", ADOPTED, "--watch", "queue_job")),
    "archive adopted": (None, ("doc", "archive", ADOPTED)),
}


def timeless(project):
    return {path: re.sub(r"\d\d:\d\d:\d\d", "", text) for path, text in memory(project).items()}


def interrupted_copies(before, folder, how, command):
    for step in itertools.count(1):
        project = copy_of(before, folder / f"{how}-{step}")
        done = project.call(sys.executable, INTERRUPTED, how, step, *command, status=None)
        if done.returncode == UNREACHED:
            return
        yield project, done


@pytest.mark.parametrize(
    ("how", "change"),
    [*(("kill", name) for name in CHANGES), *(("full", name) for name in ("note", "supersede", "archive"))],
)
def test_a_change_cut_short_at_any_file_is_whole_in_each_and_can_be_finished(shop, tmp_path, how, change):
    prepare, command = CHANGES[change]
    if prepare:
        prepare(shop)
    whole = copy_of(shop, tmp_path / "whole")
    whole.run(*command)
    old, new = timeless(shop), timeless(whole)
    steps = 0
    for project, done in interrupted_copies(shop, tmp_path, how, command):
        steps += 1
        assert done.returncode == -9 if how == "kill" else "File too large" in done.stderr, done.stderr
        now = timeless(project)
        assert set(now) <= {*old, *new}, "litter in git status"
        for path in {*old, *new} - {INDEX, ".warmstart/adopted.json"}:
            assert now.get(path) in (old.get(path), new.get(path)), f"step {steps}: {path}"
        if any(each["code"].startswith("half-") for each in project.json("check", status=None)):
            project.run("check", "--fix")
        else:
            project.run(*command, status=None)
            project.run("gate")
        assert timeless(project) == new, f"step {steps}"
        project.run("check")
    assert steps >= 2


def test_writers_killed_at_random_moments_lose_nothing_that_they_acknowledged(shop):
    chance, acknowledged = random.Random(5), []
    began = time.monotonic()
    shop.run("task", "note", "refunds", "--decision", "The first.")
    usual = time.monotonic() - began
    for turn in range(10):
        text = {
            kind: f"{kind}{turn}-start {'filler ' * 500}{kind}{turn}-end" for kind in ("task", "issue", "doc")
        }
        commands = {
            "task": ("task", "note", "refunds", "--decision", text["task"]),
            "issue": ("issue", "comment", "ws-11111111", text["issue"]),
            "doc": ("doc", "new", "fact", f"Fact {turn}", "--body", text["doc"]),
        }
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "stdin": subprocess.DEVNULL}
        running = {
            kind: subprocess.Popen([WARMSTART, *command], cwd=shop.root, env=shop.env, **quiet)
            for kind, command in commands.items()
        }
        time.sleep(chance.uniform(0.3, 2.5) * usual)
        for victim in chance.sample(sorted(running), 2):
            running[victim].kill()
        statuses = {kind: process.wait() for kind, process in running.items()}
        assert set(statuses.values()) <= {0, -9}, "a dead writer's lock stopped a live one"
        acknowledged += [text[kind] for kind, status in statuses.items() if status == 0]
    texts = memory(shop)
    everything = "".join(texts.values())
    assert len(acknowledged) >= 10 and all(everything.count(text) == 1 for text in acknowledged)
    assert re.findall(r"(\w+)-start ", everything) == re.findall(r"(\w+)-end\b", everything)
    assert not [path for path in texts if path.endswith(".tmp")]
    shop.run("check")


@pytest.fixture
def small_disk(shop, tmp_path):
    """The shop on a file system of 2 MB, mounted where only one process and its children see it."""
    mount = tmp_path / "disk"
    mount.mkdir()
    script = 'mount -t tmpfs -o size=2m tmpfs "$0" && cp -a "$1" "$0/shop" && echo mounted && cat'
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs unshare and nsenter")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["unshare", "-rm", "sh", "-c", script, mount, shop.root], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("may not mount a tmpfs here")

        class Mounted(Project):
            def call(self, *argv, **options):
                enter = ("nsenter", "-t", holder.pid, "-U", "-m", "--preserve-credentials")
                return super().call(*enter, "env", "-C", mount / "shop", *argv, **options)

        yield Mounted(f"/proc/{holder.pid}/root{mount}/shop", shop.env)


def test_on_a_full_disk_writes_are_refused_whole_and_reading_and_guarding_go_on(small_disk):
    project, old = small_disk, memory(small_disk)
    project.call("rm", "-r", ".warmstart/cache")
    assert project.call("sh", "-c", "cat /dev/zero > ../filler", status=None).returncode
    writes = [
        ("task", "note", "refunds", "--decision", "Round per line."),
        ("task", "start", "tax"),
        ("issue", "comment", "ws-11111111", "Seen again."),
        ("doc", "new", "adr", "Tokens", "--supersedes", "ADR-0002"),
        ("doc", "archive", "SPEC-0001"),
    ]
    for command in writes:
        assert "No space left" in project.run(*command, status=1).stderr
    assert memory(project) == old
    assert "refunds" in project.run("brief").stdout
    assert "Never store" in project.run("search", "address").stdout + project.run("why", "src/pay.py").stdout
    project.run("check")
    root = project.git("rev-parse", "--show-toplevel")
    start = f'{{"hook_event_name": "SessionStart", "session_id": "a", "cwd": "{root}"}}'
    assert "refunds" in project.run("hook", "claude", stdin=start).stdout
    edit = f'"PreToolUse", "tool_name": "Write", "tool_input": {{"file_path": "{LIVE}", "content": ""}}'
    assert '"deny"' in project.run("hook", "claude", stdin=start.replace('"SessionStart"', edit)).stdout

    project.call("rm", "../filler")
    for command in writes:
        project.run(*command)
    assert "Round per line." in project.read(HANDOFF) and "Seen again." in project.read(ISSUE)
