"""Reading on several cores gives what reading on one does, whatever becomes of the copies."""

import os
import subprocess
import sys
import textwrap

import pytest

from warmstart.base.cache import MANY
from warmstart.base.parallel import MAX_PROCESSES

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)

PRELUDE = """
import os, signal, threading, time
from warmstart.base.parallel import Job, spread
HOME, PATHS = os.getpid(), [str(number) for number in range(1000)]
def readers(paths):
    time.sleep(0.01)  # or one process could take every part before another has started
    return {path: os.getpid() for path in paths}
"""


def printed(code):
    """In a process of its own, since the test runner has threads."""
    argv = [sys.executable, "-c", PRELUDE + textwrap.dedent(code)]
    return subprocess.run(argv, capture_output=True, text=True, check=True, timeout=60).stdout.split()


def test_many_files_are_shared_out_and_a_few_are_not():
    code = """
    found = spread(readers, PATHS)
    print(sorted(found) == sorted(PATHS), len(set(found.values())) > 1)
    print(set(spread(readers, PATHS[:150]).values()) == {HOME})
    """
    assert printed(code) == ["True"] * 3


@pytest.mark.parametrize(
    "fate", ["os.kill(os.getpid(), signal.SIGKILL)", "raise MemoryError", "return object()"]
)
def test_the_share_of_a_copy_that_fails_is_done_here(fate):
    code = f"""
    def work(paths):
        if os.getpid() != HOME:
            {fate}
        return readers(paths)
    print(spread(work, PATHS) == dict.fromkeys(PATHS, HOME))
    """
    assert printed(code) == ["True"]


@pytest.mark.parametrize(
    "obstacle",
    [
        "threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
        "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])",
        "os.fork = lambda: open('/', 'w')",
    ],
)
def test_all_is_done_here_beside_a_thread_on_one_core_or_where_forking_is_refused(obstacle):
    assert printed(f"{obstacle}\nprint(spread(readers, PATHS) == dict.fromkeys(PATHS, HOME))") == ["True"]


def test_an_error_in_the_work_reaches_the_caller():
    code = """
    try:
        Job(lambda: int("x")).result()
    except ValueError:
        print("raised")
    """
    assert printed(code) == ["raised"]


@pytest.mark.parametrize("children", ["SIG_DFL", "SIG_IGN"])
def test_no_copy_outlives_a_job_or_repeats_our_output(children):
    code = f"""
    signal.signal(signal.SIGCHLD, signal.{children})
    print("once")
    Job(lambda: print("copy", flush=True) or time.sleep(600)).close()
    try:
        os.wait()
    except ChildProcessError:
        print("none")
    """
    assert printed(code) == ["once", "none"]


def test_a_copy_stops_reading_when_the_process_that_wanted_it_is_gone(tmp_path):
    log = tmp_path / "parts"
    code = f"""
    alive, held = os.pipe()
    def work(paths):
        os.write(os.open({str(log)!r}, os.O_WRONLY | os.O_CREAT | os.O_APPEND), b".")
        if os.getpid() == victim:
            os.kill(victim, signal.SIGKILL)
        while os.getppid() == victim:
            time.sleep(0.01)
        return {{}}
    if os.fork() == 0:
        victim = os.getpid()
        spread(work, PATHS)
    os.close(held)
    os.read(alive, 1)  # until every copy has ended
    """
    printed(code)
    assert 1 <= len(log.read_bytes()) <= MAX_PROCESSES


def test_a_large_tree_is_listed_alike_on_one_core_and_on_two(tmp_path):
    wanted = [f"docs/flat/{number}.md" for number in range(4100)]
    wanted += [f"docs/nested/{number}/README.md" for number in range(300)]
    for number, name in enumerate([*wanted, "docs/flat/.hidden.md", "docs/flat/picture.png"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x" * (number % 50))
    (tmp_path / "docs/flat/dangling.md").symlink_to("nowhere")
    code = f"""
    import resource
    from warmstart.base import files, scanning
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    root, folders = {str(tmp_path)!r}, {{"docs": files.MARKDOWN}}
    shared = scanning.scan(root, folders)
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(list(shared.items()) == list(scanning.scan(root, folders).items()))
    print(all(status == files.status_of(os.stat(f"{{root}}/{{path}}")) for path, status in shared.items()))
    print(*sorted(shared))
    """
    assert printed(code) == ["True", "True", *sorted(wanted)]


def test_a_cold_check_finds_the_same_on_one_core_as_on_several(project):
    for number in range(MANY + 50):
        fields = {"depends_on": "[ADR-9999]"} if number % 7 == 0 else {}
        body = "[gone](gone.md)" if number % 11 == 0 else "본문"
        project.doc(f"docs/decisions/{number}.md", f"ADR-{number % MANY}", "결정", body=body, **fields)
        state = "wobbly" if number % 13 == 0 else "closed"
        project.write(f".warmstart/issues/i{number}.md", f"---\nid: i{number}\nstate: {state}\n---\n# T\n")
    (project.root / "docs/decisions/1.md").write_bytes(b"\xff")
    alone = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    answers = []
    for prefix in (alone, [], []):
        answers.append(project.call(*prefix, "warmstart", "check", "--json", status=1).stdout)
        if prefix:
            project.call("rm", "-rf", ".warmstart/cache")
    assert answers[0] == answers[1] == answers[2]
    for code in ("dead-id", "dead-link", "duplicate-id", "doc-unreadable", "issue-value"):
        assert code in answers[0]
