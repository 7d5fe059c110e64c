"""A review's result as text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from warmstart.base.messages import say
from warmstart.base.text import one_line, shell_word
from warmstart.issues.repair import figures, ready_word

Result = dict[str, Any]
_NAMES_SHOWN = 10


def of_text(result: Result) -> str:
    lines = [
        say("review.opening", subject=one_line(result["id"]), reviewer=result["reviewer"]),
        f"{ready_word(result['ready'])}: {figures(result)} ({result['total']}/8)",
    ]
    if result["questions"]:
        lines += [say("review.questions"), *(f"- {question}" for question in result["questions"])]
        lines.append(say(f"review.mend_{result['kind']}", name=shell_word(one_line(result["id"]))))
    return "\n".join([*lines, *secrets(result["secrets_removed"])])


def of_diff(result: Result) -> str:
    opening = "review.diff_opening" if result["reviewer"] else "review.diff_unasked"
    lines = [say(opening, reviewer=result["reviewer"], files=result["files"], records=result["records"])]
    for finding in result["findings"]:
        lines += [say(f"review.{finding['code']}", label=finding["label"]), *_cited(finding)]
    if result["criteria"]:
        lines.append(say("review.done_when", id=result["issue"]))
    for criterion in result["criteria"]:
        lines += [f"- {say('review.' + criterion['status'])}: {criterion['text']}", *_cited(criterion)]
    return "\n".join([*lines, *omissions(result), say(f"review.verdict.{result['verdict']}")])


def omissions(coverage: Result) -> list[str]:
    groups = {f"left_out.{reason}": paths for reason, paths in coverage["left_out"].items()}
    groups |= {name: coverage[name] for name in ("records_cut", "unreadable")}
    lines = [
        say(f"review.{key}", count=len(each), names=_names(each)) for key, each in groups.items() if each
    ]
    return lines + secrets(coverage["secrets_removed"])


def secrets(count: int) -> list[str]:
    return [say("review.secrets", count=count)] if count else []


def _cited(entry: Result) -> list[str]:
    lines = [f"    {one_line(each['path'])}:{each['line']}: {each['text']}" for each in entry["lines"]]
    if entry["more_lines"]:
        lines.append("    " + say("review.more", count=entry["more_lines"]))
    return lines


def _names(names: Sequence[str]) -> str:
    more = [say("review.more", count=len(names) - _NAMES_SHOWN)] if names[_NAMES_SHOWN:] else []
    return ", ".join([*map(one_line, names[:_NAMES_SHOWN]), *more])
