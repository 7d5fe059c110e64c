"""Times whole processes, each run beside a run of the bare interpreter so that load affects both alike."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

from tests.project import Project

BARE = [sys.executable, "-I", "-S", "-c", "pass"]


@dataclass
class Case:
    name: str
    argv: list[str]
    stdin: str = ""
    expect: str | None = (
        None  # text that the output must hold ("" for none at all), or the time means nothing
    )
    budget: float | None = None  # in B, with 1,000 documents
    large_budget: float | None = None  # with 10,000
    prepare: Callable[[], object] | None = None  # before each run, untimed


@dataclass
class Result:
    seconds: float
    ratio: float  # to B


def run_once(project: Project, argv: list[str], stdin: str = "") -> tuple[float, float, str]:
    """Wall seconds, processor seconds (children's too) and output."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(
            argv, cwd=project.root, env=project.env, stdin=given, stdout=printed, stderr=printed
        )
        _, child.returncode, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - started
        printed.seek(0)
        return wall, usage.ru_utime + usage.ru_stime, printed.read().decode(errors="replace")


def measure(project: Project, case: Case, runs: int, *, cpu: bool = False) -> Result:
    """The median of `runs`, after one run that warms the cache and checks the answer."""
    times, bare = [], []
    for _ in range(runs + 1):
        if case.prepare:
            case.prepare()
        bare.append(run_once(project, BARE)[cpu])
        *seconds, output = run_once(project, case.argv, case.stdin)
        wrong = case.expect is not None and (case.expect not in output if case.expect else bool(output))
        if wrong or "Traceback" in output:
            raise SystemExit(f"{case.name}: expected {case.expect!r}, got:\n{output[:2000]}")
        times.append(seconds[cpu])
    median = statistics.median(times[1:])
    return Result(median, median / statistics.median(bare))
