"""`stats` as titled tables, which the terminal and the page both show. An estimate starts with `~`."""

from __future__ import annotations

from dataclasses import dataclass

from warmstart.base.messages import say
from warmstart.report.stats import Data


@dataclass(frozen=True)
class Table:
    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str  # what the figures mean, or why there are none


def tables(data: Data) -> dict[str, Table]:
    return {
        "brief": _brief(data["brief"]),
        "everything": _everything(data["everything"]),
        "instructions": _instructions(data["instructions"]),
        "history": _history(data["brief_history"]),
        "descriptions": _descriptions(data["descriptions"]),
        "hooks": _hooks(data["hooks"]),
        "guards": _guards(data["hooks"]),
        "drift": _drift(data["drift"]),
    }


def _table(name: str, columns: str, rows: list[list[str]], **values: object) -> Table:
    headers = [say(f"stats.column_{column}") for column in columns.split()]
    note = say(f"stats.{name}_note" if rows else f"stats.{name}_none", **values)
    return Table(say(f"stats.{name}", **values), headers, rows, note)


def _named(group: str, name: str) -> str:
    """A log may hold a word from another version, which is then shown as it is."""
    try:
        return say(f"stats.{group}_{name}")
    except KeyError:
        return name


def _size(size: Data) -> list[str]:
    return [f"{size['characters']:,}", f"~{size['estimated_tokens']:,}"]


def _brief(brief: Data) -> Table:
    rows = [[_named("section", name), *_size(size)] for name, size in brief["sections"].items()]
    rows.append([say("stats.total"), *_size(brief)])
    return _table("brief", "section characters tokens", rows, budget=brief["budget"])


def _everything(everything: Data) -> Table:
    parts = {say(f"stats.part_{name}"): size for name, size in everything["parts"].items() if size["count"]}
    parts |= {say("stats.total"): everything} if parts else {}
    rows = [[name, f"{size['count']:,}", *_size(size)] for name, size in parts.items()]
    return _table("everything", "what count characters tokens", rows)


def _instructions(instructions: Data) -> Table:
    rows = [[path, *_size(size)] for path, size in instructions["files"].items()]
    if instructions["skills"]["count"]:
        rows.append([say("stats.skills"), *_size(instructions["skills"])])
    return _table("instructions", "what characters tokens", rows)


def _history(days: list[Data]) -> Table:
    rows = [[day["date"], *(f"{day[key]:,}" for key in ("briefs", "median", "largest"))] for day in days]
    return _table("history", "date briefs median largest", rows)


def _descriptions(groups: list[Data]) -> Table:
    rows = [
        [
            say("stats.ready" if group["estimated_ready"] else "stats.thin"),
            f"{group['count']:,}",
            f"{group['median_characters']:,}",
            f"~{group['median_estimated_tokens']:,}",
            f"~{group['largest_estimated_tokens']:,}",
        ]
        for group in groups
    ]
    return _table("descriptions", "issues count characters tokens largest", rows)


def _hooks(hooks: Data) -> Table:
    rows = [
        [
            _named("event", row["event"]),
            f"{row['calls']:,}",
            f"{row['median_ms']:,.1f}",
            f"{row['p95_ms']:,.1f}",
        ]
        for row in hooks["events"]
    ]
    return _table("hooks", "event calls median_ms p95_ms", rows, since=hooks["since"])


def _guards(hooks: Data) -> Table:
    counts = {**hooks["did"], "nothing": hooks["silent"]} if hooks["calls"] else {}
    rows = [[_named("did", name), f"{count:,}"] for name, count in counts.items()]
    return _table("guards", "outcome calls", rows)


def _drift(drift: Data) -> Table:
    rows = [[str(code), f"{count:,}"] for code, count in drift["by_code"].items()]
    return _table("drift", "rule count", rows, days=drift["days"])
