"""Times a case, each run beside a run of the bare interpreter so that load affects both alike."""

import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.project import Project

# A file that changed this instant is not cached yet. No person or agent is quicker than this.
SETTLE_SECONDS = 0.025
LONG_SECONDS = 0.1  # a run this long varies little, so one will do
BUDGET_SIZE, LARGE_SIZE = 1_000, 10_000


class WrongAnswer(Exception):
    """The time of a failure means nothing."""


@dataclass
class Run:
    status: int
    wall: float
    processor: float
    megabytes: float
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Budget:
    """Times are in B. All are for 1,000 documents, unless their name says `large`."""

    warm: float | None = None
    cold: float | None = None
    large: float | None = None
    megabytes: float | None = None
    large_megabytes: float | None = None

    def time(self, size: int, cache: str) -> float | None:
        limits = {(BUDGET_SIZE, "warm"): self.warm, (BUDGET_SIZE, "cold"): self.cold}
        return (limits | {(LARGE_SIZE, "warm"): self.large}).get((size, cache))

    def memory(self, size: int) -> float | None:
        return {BUDGET_SIZE: self.megabytes, LARGE_SIZE: self.large_megabytes}.get(size)


@dataclass
class Case:
    name: str
    run: Callable[[], Run]
    expect: str  # what stdout or stderr must hold; "" for silence
    budget: Budget = Budget()
    prepare: Callable[[], object] | None = None  # before each run, untimed
    undo: Callable[[], object] | None = None  # after each run, untimed
    status: int = 0
    cache: Path | None = None  # the folder to delete for a cold run
    warm_only: bool = False


@dataclass
class Result:
    part: str
    name: str
    size: int
    cache: str
    budget: Budget
    milliseconds: float
    ratio: float  # to B
    megabytes: float

    @property
    def too_slow(self) -> bool:
        return round(self.ratio, 1) > (self.budget.time(self.size, self.cache) or float("inf"))

    @property
    def too_large(self) -> bool:
        return round(self.megabytes) > (self.budget.memory(self.size) or float("inf"))


class Timer:
    def __init__(self, scratch: Path, python: Path, runs: int, *, by_processor: bool) -> None:
        self.runs, self.by_processor = runs, by_processor
        self.offline = _without_network()
        self.baselines: list[float] = []
        self._bare = (Project(scratch, {}), [str(python), "-I", "-S", "-c", "pass"])
        self._streams = [scratch / name for name in ("stdin", "stdout", "stderr")]
        self._stopwatch = subprocess.Popen(
            [*self.offline, sys.executable, "-I", "-S", Path(__file__).with_name("stopwatch.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def close(self) -> None:
        self._stopwatch.communicate()

    def run(self, project: Project, argv: list[str], stdin: str = "") -> Run:
        program = shutil.which(argv[0], path=project.env.get("PATH"))
        if program is None:
            raise SystemExit(f"{argv[0]} is not installed.")
        self._streams[0].write_text(stdin, "utf-8")
        request = [[program, *argv[1:]], str(project.root), project.env, [*map(str, self._streams)]]
        print(json.dumps(request), file=self._stopwatch.stdin, flush=True)
        figures = json.loads(self._stopwatch.stdout.readline())
        return Run(*figures, *(path.read_text("utf-8", "replace") for path in self._streams[1:]))

    def measure(self, part: str, case: Case, size: int, cache: str) -> Result:
        """The median of all the runs for a case with a budget, and otherwise of three, or one long run."""
        if cache == "warm" and case.cache:
            self._once(case, cache)
        runs, bare = [], [self.run(*self._bare)]
        wanted = self.runs if case.budget.time(size, cache) else min(self.runs, 3)
        while len(runs) < wanted:
            runs.append(self._once(case, cache))
            bare.append(self.run(*self._bare))
            if runs[0].wall > LONG_SECONDS and not case.budget.time(size, cache):
                break
        seconds, baselines = ([*map(self._seconds, each)] for each in (runs, bare))
        self.baselines.append(statistics.median(baselines))
        # A shared machine changes speed within a case, so each run is set against its own two neighbours.
        ratios = [each / statistics.mean(baselines[at : at + 2]) for at, each in enumerate(seconds)]
        figures = 1000 * statistics.median(seconds), statistics.median(ratios)
        return Result(part, case.name, size, cache, case.budget, *figures, max(run.megabytes for run in runs))

    def _once(self, case: Case, cache: str) -> Run:
        if case.prepare:
            case.prepare()
        if cache == "cold":
            shutil.rmtree(case.cache, ignore_errors=True)
        if case.prepare or case.undo:
            time.sleep(SETTLE_SECONDS)
        run = case.run()
        if case.undo:
            case.undo()
        output = run.stdout + run.stderr
        answered = case.expect in output if case.expect else not output
        if not answered or run.status != case.status or "Traceback" in output:
            raise WrongAnswer(f"expected {case.expect!r}, got status {run.status} and:\n{output[:1500]}")
        return run

    def _seconds(self, run: Run) -> float:
        return run.processor if self.by_processor else run.wall


def _without_network() -> list[str]:
    """The words that start a command in a network namespace of its own; none where that is not allowed."""
    for words in (["unshare", "-n"], ["unshare", "-rn"]) if shutil.which("unshare") else ():
        if subprocess.run([*words, "true"], capture_output=True).returncode == 0:
            return words
    return []
