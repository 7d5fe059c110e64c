"""Makes the repositories that the chosen parts need, and times their cases."""

import shutil
from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path

from benchmarks import commands, corpus, extremes, hooks, install, peers, server, sizes
from benchmarks.content import Content
from benchmarks.hosts import HOSTS
from benchmarks.measure import BUDGET_SIZE, Case, Result, Timer, WrongAnswer
from tests.project import Project

PARTS = ("hooks", "hosts", "mcp", "commands", "peers", "adopted", "output", "sources", "context")


class Suite:
    """Each part is the method of its name."""

    def __init__(self, timer: Timer, scratch: Path, programs: Path, options: Namespace) -> None:
        self.timer, self.sizes, self.seed = timer, options.sizes, options.seed
        self.results: list[Result] = []
        self.context_sizes: list = []
        self.failures: list[tuple[str, str, int]] = []
        self._scratch, self._programs = scratch, programs
        self._only, self._states = options.only, options.cache
        self._content = cache(partial(Content, seed=self.seed))
        self._corpus = cache(self._make_corpus)

    def hooks(self) -> None:
        self._at_each_size("claude", partial(hooks.cases, host_name="claude"))

    def hosts(self) -> None:
        for name in [*HOSTS][1:]:
            self._at_each_size(name, partial(hooks.cases, host_name=name))

    def commands(self) -> None:
        self._at_each_size("commands", commands.cases)

    def mcp(self) -> None:
        for size in self.sizes:
            project, content = self._corpus(size)
            with server.Server(self.timer, project) as running:
                self._time("mcp", size, server.cases(self.timer, project, content, running))

    def peers(self) -> None:
        programs = install.peers()
        for size in self.sizes:
            for name, cases in peers.PEERS.items():
                project = self._project(f"{name}-{size}", programs)
                self._time(name, size, cases(self.timer, project, self._content(size)))

    def adopted(self) -> None:
        fillers = {"generated": partial(extremes.write_records, content=self._content(BUDGET_SIZE))}
        for table in sorted(extremes.SAMPLES.glob("*/expected.tsv")):
            fillers[table.parent.name] = partial(extremes.copy_sample, sample=table.parent)
        for name, fill in fillers.items():
            project = self._project(name)
            folder, retired, size = fill(project)
            cases = extremes.adopted(self.timer, project, folder, retired)
            self._time(f"adopted {name.replace('__', '/')}", size, cases)

    def output(self) -> None:
        self._time("output", BUDGET_SIZE, extremes.large_output(self.timer, *self._corpus(BUDGET_SIZE)))

    def sources(self) -> None:
        large = self._corpus(BUDGET_SIZE, sources=extremes.MANY_SOURCES)
        self._time("sources", BUDGET_SIZE, extremes.many_sources(self.timer, *large))

    def context(self) -> None:
        for size in self.sizes:
            self.context_sizes += sizes.of_brief(*self._corpus(size))
        for language in ("en", "ko"):
            self.context_sizes += sizes.of_set_up(self.timer, self._project(language), language)
        for each in self.context_sizes:
            print(f"{each.name}: {each.value:,} {each.unit}, budget {each.budget:,}")

    def _project(self, name: str, programs: list[Path] | None = None) -> Project:
        folder = self._scratch / name
        shutil.rmtree(folder, ignore_errors=True)
        return Project.create(
            folder / "repo", install.environment(folder / "home", programs or [self._programs])
        )

    def _make_corpus(self, size: int, **options: int) -> tuple[Project, Content]:
        content = self._content(size, **options)
        project = self._project(f"warmstart-{size}-{content.sources}")
        corpus.fill(project, content)
        return project, content

    def _at_each_size(self, part: str, cases: Callable[..., Iterable[Case]]) -> None:
        for size in self.sizes:
            self._time(part, size, cases(self.timer, *self._corpus(size)))

    def _time(self, part: str, size: int, cases: Iterable[Case]) -> None:
        """All the warm runs come first, so that the cache is filled once."""
        chosen = [case for case in cases if any(words in case.name for words in self._only or [""])]
        for state in self._states:
            for case in chosen:
                if state == "warm" or _runs_cold(part, case, size):
                    outcome = self._try(part, case, size, state)
                    print(f"{part:10} {size:6,} {state} {case.name:36} {outcome}", flush=True)

    def _try(self, part: str, case: Case, size: int, state: str) -> str:
        try:
            result = self.timer.measure(part, case, size, state)
        except WrongAnswer as error:
            self.failures.append((part, case.name, size))
            return f"FAILED: {error}"
        self.results.append(result)
        over = " OVER" if result.too_slow or result.too_large else ""
        return f"{result.milliseconds:7.1f} ms {result.ratio:6.1f} B {result.megabytes:4.0f} MB{over}"


def _runs_cold(part: str, case: Case, size: int) -> bool:
    """Filling the cache is slow, and much the same work through every interface."""
    if not case.cache or case.warm_only:
        return False
    if part in (*[*HOSTS][1:], "mcp"):
        return size == BUDGET_SIZE
    return size <= BUDGET_SIZE or part in peers.PEERS or bool(case.budget.warm)
