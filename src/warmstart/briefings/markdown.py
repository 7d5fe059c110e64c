"""The briefings as Markdown, fit to be mailed or posted. A section with nothing to say is left out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from warmstart.base.messages import say
from warmstart.base.text import one_line, shell_word

Data = dict[str, Any]


def daily_markdown(data: Data, limit: int) -> str:
    """At most `limit` entries in a section, or all for 0."""
    flight = [
        *map(_task, data["tasks"]),
        *(f"{_issue(each)}: {say('briefings.no_task')}" for each in data["started"]),
    ]
    upcoming = [
        f"{_issue(each)}: `warmstart task start --issue {shell_word(each['id'])}`" for each in data["next"]
    ]
    finished = [
        f"{_text(each['name'])}: "
        + (one_line(each["obstacle"]) if each["obstacle"] else _code(each["command"]))
        for each in data["to_clear"]
    ]
    sections = [
        _section("in_flight", flight, limit),
        _section("next", upcoming, limit),
        _thin(data, limit),
        _section("review_due", list(map(_due, data["review_due"])), limit),
        _section("to_clear", finished, limit),
        say("briefings.unsent", count=len(data["unsent"])) if data["unsent"] else "",
    ]
    return _page("daily", data, sections if any(sections) else [say("briefings.quiet")])


def weekly_markdown(data: Data, limit: int) -> str:
    drift = data["drift"]
    caught = [f"{_code(code)}: {count}" for code, count in drift["by_code"].items()]
    if documents := [f"{_text(doc)} ({count})" for doc, count in drift["by_doc"].items()]:
        caught.append(say("briefings.drift_documents", documents=", ".join(documents[:5])))
    retired = [f"{_text(each['label'], 300)}: {_code(each['command'])}" for each in data["unwatched"]]
    return _page(
        "weekly",
        data,
        [
            _cold_start(data),
            _goals(data["goals"]),
            _thin(data, limit),
            _section("drift", caught or [say("briefings.no_drift")], 0, count=drift["total"]),
            _section("unwatched", retired, limit),
        ],
    )


def table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join(
        "| " + " | ".join(_text(str(cell)).replace("|", "\\|") for cell in line) + " |" for line in lines
    )


def _page(name: str, data: Data, sections: list[str]) -> str:
    scope = f" ({_text(data['scope'])})" if data["scope"] else ""
    notes = "\n".join(f"> {_text(note, 500)}" for note in data["notes"])
    return "\n\n".join(
        filter(None, [f"# {say(f'briefings.{name}', date=data['date'])}{scope}", notes, *sections])
    )


def _section(name: str, entries: list[str], limit: int, **values: object) -> str:
    if not entries:
        return ""
    shown = entries[: limit or None]
    if len(shown) < len(entries):
        shown.append(say("issues.more", count=len(entries) - len(shown)))
    title = say(f"briefings.{name}", **{"count": len(entries), **values})
    return f"## {title}\n\n" + "\n".join(f"- {entry}" for entry in shown)


def _text(text: str, limit: int = 120) -> str:
    """Somebody's words, which can add no line, tag or link to the page."""
    return one_line(text, limit).replace("\\", "\\\\").replace("<", "\\<").replace("](", "]\\(")


def _code(text: str) -> str:
    line = one_line(text)
    fence = "`" * (line.count("`") + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _issue(row: Data) -> str:
    return _text(f"{row['id']} {row['title']}") + (f" ({row['priority']})" if row["priority"] else "")


def _task(row: Data) -> str:
    parts = [_text(row["problem"] or row["state"], 200)]
    if row["next"]:
        parts.append(say("briefings.task_next", step=_text(row["next"])))
    if row["stale"]:
        parts.append(say("briefings.task_idle", days=row["idle_days"]))
    if row["issue_closed"]:
        parts.append(say("briefings.task_issue_closed", id=_text(row["issue"])))
    where = _text(", ".join(filter(None, [row["issue"], row["branch"]])))
    name = _text(row["name"]) + (f" ({where})" if where else "")
    return f"{name}: {'; '.join(filter(None, parts))}: {_code(row['command'])}"


def _thin(data: Data, limit: int) -> str:
    entries = []
    for row in data["thin"]:
        reason = say("briefings.empty") if row["empty"] else _text(next(iter(row["advice"]), ""), 240)
        entries.append(f"{_issue(row)}: {reason}\n  {_code(row['repair'])}")
    return _section("thin", entries, limit, active=data["cold_start"]["active"])


def _due(row: Data) -> str:
    reasons = "; ".join(say(f"briefings.{code}", date=row["review_by"]) for code in row["reasons"])
    return f"{_text(row['id'])} {_text(row['title'])}: {reasons}: {_code(row['command'])}"


def _percent(counts: Data) -> str:
    return f"{counts['ready'] / counts['active']:.0%} ({counts['ready']}/{counts['active']})"


def _cold_start(data: Data) -> str:
    title = f"## {say('briefings.cold_start')}\n\n"
    if not data["cold_start"]["active"]:
        return title + say("briefings.no_active")
    lines = [say("briefings.rate", rate=_percent(data["cold_start"]))]
    if len(data["trend"]) > 1:
        points = " → ".join(f"{each['rate']:.0%} ({each['date'][5:]})" for each in data["trend"])
        lines.append(say("briefings.trend", points=points))
    else:
        lines.append(say("briefings.no_trend"))
    if data["new_this_week"]["active"]:
        lines.append(say("briefings.new", rate=_percent(data["new_this_week"])))
    means = ", ".join(f"{name.upper()} {mean:.1f}" for name, mean in data["dimensions"].items())
    lines.append(say("briefings.means", means=means))
    if data["weakest"]:
        lines.append(say(f"briefings.weakest_{data['weakest']}"))
    return title + "\n".join(f"- {line}" for line in lines)


def _goals(goals: list[Data]) -> str:
    columns = ("active", "ready", "closed")
    rows = [[each["name"] or say("briefings.no_goal"), *(each[name] for name in columns)] for each in goals]
    headers = [say(f"briefings.column_{name}") for name in ("goal", *columns)]
    return f"## {say('briefings.goals')}\n\n{table(headers, rows)}" if rows else ""
