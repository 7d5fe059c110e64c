"""Turns a run into the tables of docs/performance.md."""

import datetime
import os
import platform
import re
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks import install
from benchmarks.hosts import HOSTS
from benchmarks.measure import BUDGET_SIZE, LARGE_SIZE, Result
from benchmarks.peers import PEERS
from benchmarks.suite import Suite

PAGE = install.ROOT / "docs/performance.md"
_ABSENT = "–"


def write(suite: Suite, parts: Sequence[str], page: Path = PAGE) -> None:
    """Replace what stands between each section's markers, if all the parts that it needs were run."""
    tables = Tables(suite)
    text = page.read_text("utf-8")
    sections = [
        ("machine", (), tables.machine),
        ("budgets", ("hooks", "hosts", "commands"), tables.budgets),
        ("peers", ("hooks", "commands", "peers"), tables.peers),
        ("behind", ("hooks", "hosts", "commands", "peers", "adopted"), tables.behind),
        ("context", ("context",), tables.context),
        ("hooks", ("hooks",), lambda: tables.by_size("claude")),
        ("hosts", ("hosts",), lambda: tables.by_size(*[*HOSTS][1:])),
        ("commands", ("commands",), lambda: tables.by_size("commands")),
        ("mcp", ("mcp",), lambda: tables.by_size("mcp")),
        ("adopted", ("adopted",), tables.adopted),
        ("output", ("output",), lambda: tables.warm_and_cold("output")),
        ("sources", ("sources",), lambda: tables.warm_and_cold("sources")),
    ]
    for name, needs, render in sections:
        if set(needs) <= set(parts):
            before, opening, rest = text.partition(f"<!-- benchmark: {name} -->\n")
            text = f"{before}{opening}{render()}\n{rest[rest.index('<!-- end -->') :]}"
    page.write_text(text, "utf-8")


class Tables:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._results = {(each.part, each.name, each.size, each.cache): each for each in suite.results}

    def _of(self, *parts: str) -> list[Result]:
        return [each for part in parts for each in self._suite.results if each.part == part]

    def _cases(self, *parts: str) -> list[tuple[str, str]]:
        return list(dict.fromkeys((each.part, each.name) for each in self._of(*parts)))

    def machine(self) -> str:
        timer = self._suite.timer
        model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
        facts = [
            f"{datetime.date.today()}, seed {self._suite.seed}",
            f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}",
            f"Linux {platform.release().partition('-')[0]}, Python {platform.python_version()}",
            "processor time" if timer.by_processor else "elapsed time",
            f"load average {os.getloadavg()[1]:.1f} at the end, of which the benchmark makes 1",
            "in a namespace with no network" if timer.offline else "with the network reachable",
        ]
        baseline = statistics.median(timer.baselines) * 1000
        versions = ", ".join(f"`{each}`" for each in [*install.NPM_PEERS, *install.PYTHON_PEERS])
        return f"Measured on {'; '.join(facts)}. **B was {baseline:.1f} ms.**\n\nPeers: {versions}."

    def budgets(self) -> str:
        """Of the hosts, the slowest stands for all."""
        worst: dict[tuple[str, int, str], Result] = {}
        for each in self._of(*HOSTS, "commands"):
            key = (each.name, each.size, each.cache)
            has_budget = each.budget.time(each.size, each.cache)
            if has_budget and (key not in worst or each.ratio > worst[key].ratio):
                worst[key] = each
        rows = [
            [
                *(_title(each), f"{each.size:,}", each.cache, _ms(each), _ratio(each)),
                *(f"{each.budget.time(each.size, each.cache):g}", _megabytes(each)),
            ]
            for each in sorted(worst.values(), key=lambda each: (each.size, each.cache == "cold"))
        ]
        return _table(["Case", "Size", "Cache", "ms", "B", "Budget, B", "Peak MB"], rows)

    def _pairs(self) -> list[tuple[Result, Result]]:
        """Each result of a peer with ours for the same job."""
        ours = {(each.name, each.size, each.cache): each for each in self._of("claude", "commands")}
        return [(theirs, ours[theirs.name, theirs.size, theirs.cache]) for theirs in self._of(*PEERS)]

    def peers(self) -> str:
        cells: dict[tuple[str, str], dict[int, str]] = {}
        for theirs, ours in self._pairs():
            job = theirs.name + (", no cache" if theirs.cache == "cold" else "")
            cells.setdefault((job, theirs.part), {})[theirs.size] = (
                f"{_ms(ours)} / {_ms(theirs)} = **{_figure(theirs.milliseconds / ours.milliseconds)}×**"
            )
            if theirs.size == BUDGET_SIZE:
                cells[job, theirs.part][0] = f"{ours.megabytes:.0f} / {theirs.megabytes:.0f}"
        sizes = self._suite.sizes
        rows = [[*key, *(cells[key].get(size, "no answer") for size in [*sizes, 0])] for key in sorted(cells)]
        return _table(["Job", "Peer", *(f"{size:,}" for size in sizes), "Peak MB at 1,000"], rows)

    def behind(self) -> str:
        leads: dict[str, list[str]] = {}
        for theirs, ours in self._pairs():
            # A peer with no cache is as quick on its first run as on any other.
            has_cache = (theirs.part, theirs.name, theirs.size, "cold") in self._results
            for cache in [theirs.cache] if has_cache else ["warm", "cold"]:
                mine = self._results.get((ours.part, ours.name, ours.size, cache))
                if mine and (lead := round(mine.milliseconds / theirs.milliseconds, 1)) > 1:
                    job = f"{theirs.part}, against our {cache} `{mine.name}`"
                    leads.setdefault(job, []).append(f"{_figure(lead)}× at {mine.size:,}")
        lines = [f"- {job}: {', '.join(each)}." for job, each in sorted(leads.items())]
        misses = []
        for each in self._suite.results:
            where = f"- {_title(each)} at {each.size:,}, {each.cache}:"
            if each.too_slow:
                misses.append(
                    f"{where} {each.ratio:.1f} B; the budget is {each.budget.time(each.size, each.cache):g}."
                )
            if each.too_large:
                misses.append(
                    f"{where} {each.megabytes:.0f} MB; the budget is {each.budget.memory(each.size):g}."
                )
        faster = "\n".join(["Faster than warmstart:\n", *lines]) if lines else "No peer is faster at any job."
        return faster + "\n\n" + ("\n".join(["Over budget:\n", *misses]) if misses else "Every budget holds.")

    def context(self) -> str:
        rows = [
            [each.name, each.unit, f"{each.value:,}", f"{each.budget:,}"]
            for each in self._suite.context_sizes
        ]
        return _table(["What", "Unit", "Size", "Budget"], rows)

    def by_size(self, *parts: str) -> str:
        columns = [(size, cache) for cache in ("warm", "cold") for size in self._suite.sizes]
        rows = []
        for part, name in self._cases(*parts):
            found = {column: self._results.get((part, name, *column)) for column in columns}
            peaks = [
                max(
                    (each for (size, _), each in found.items() if each and size == wanted),
                    key=lambda each: each.megabytes,
                )
                for wanted in (BUDGET_SIZE, LARGE_SIZE)
            ]
            title = f"{part}: {name}" if parts[1:] else name
            rows.append([title, *map(_time, found.values()), " / ".join(map(_megabytes, peaks))])
        heads = [f"{size:,}{' cold' if cache == 'cold' else ''}" for size, cache in columns]
        return _table(["Case", *heads, "Peak MB"], rows)

    def warm_and_cold(self, part: str) -> str:
        rows = []
        for _, name in self._cases(part):
            both = [self._results[part, name, BUDGET_SIZE, cache] for cache in ("warm", "cold")]
            rows.append([name, *map(_time, both), f"{max(each.megabytes for each in both):.0f}"])
        return _table(["Case", "Warm", "Cold", "Peak MB"], rows)

    def adopted(self) -> str:
        folders = {each.part: each.size for each in self._suite.results if each.part.startswith("adopted ")}
        columns = [("check", "warm"), ("check", "cold"), ("session start", "warm"), ("session start", "cold")]
        columns.append(("denies a retired read", "warm"))
        rows = [
            [part.removeprefix("adopted "), f"{size:,}"]
            + [_time(self._results.get((part, name, size, cache))) for name, cache in columns]
            for part, size in folders.items()
        ]
        return _table(
            ["Folder", "Records", *(name + ", cold" * (cache == "cold") for name, cache in columns)], rows
        )


def _title(result: Result) -> str:
    return f"`{result.name}`" if result.part == "commands" else f"{result.name} ({result.part})"


def _figure(number: float) -> str:
    return f"{number:.1f}" if number < 10 else f"{number:,.0f}"


def _ms(result: Result) -> str:
    return _figure(result.milliseconds)


def _ratio(result: Result) -> str:
    return f"**{result.ratio:.1f}**" if result.too_slow else _figure(result.ratio)


def _megabytes(result: Result) -> str:
    return f"**{result.megabytes:.0f}**" if result.too_large else f"{result.megabytes:.0f}"


def _time(result: Result | None) -> str:
    return f"{_ms(result)} ({_ratio(result)})" if result else _ABSENT


def _table(heads: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])
