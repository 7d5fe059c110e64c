"""What the memory costs and what the guards did. Everything is counted, except tokens and readiness."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from warmstart.base import frontmatter, log
from warmstart.base.errors import Unreadable
from warmstart.base.repo import Repo
from warmstart.base.text import nfc
from warmstart.brief.compose import compose
from warmstart.briefings.survey import Survey
from warmstart.briefings.weekly import drift_caught
from warmstart.checks import routers
from warmstart.docs.catalog import Catalog
from warmstart.docs.changes import Changes
from warmstart.tasks.board import Board

DRIFT_DAYS = 30
_HISTORY_DAYS = 30
_ASCII_PER_TOKEN = 4

Data = dict[str, Any]


def stats(survey: Survey) -> Data:
    """JSON values. Keys that hold an estimate say so in their names."""
    repo = survey.repo
    catalog, board = Catalog(repo), Board(repo)
    brief = compose(catalog, board, None)
    everything = _everything(catalog, board, survey)
    # Each section but the last has its line end, so that they add up to the brief.
    last = next(reversed(brief.parts))
    sections = {name: size([text + "\n" * (name != last)]) for name, text in brief.parts.items()}
    return {
        "brief": {
            **_total(sections),
            "count": 1,
            "budget": repo.config.budgets["brief_characters"],
            "sections": sections,
        },
        "instructions": _instructions(repo),
        "everything": {**_total(everything), "parts": everything},
        "brief_history": _brief_history(repo),
        "descriptions": _descriptions(survey),
        "hooks": _hooks(repo),
        "drift": drift_caught(repo, DRIFT_DAYS),
    }


def estimated_tokens(text: str) -> int:
    """A rule of thumb, since each model has its own tokenizer: four ASCII characters, or one of any other."""
    plain = len(text.encode("ascii", errors="ignore"))
    return math.ceil(plain / _ASCII_PER_TOKEN) + len(text) - plain


def size(texts: Iterable[str]) -> dict[str, int]:
    sizes = [(len(text), estimated_tokens(text)) for text in map(nfc, texts)]
    return {
        "count": len(sizes),
        "characters": sum(characters for characters, _ in sizes),
        "estimated_tokens": sum(tokens for _, tokens in sizes),
    }


def _total(parts: dict[str, dict[str, int]]) -> dict[str, int]:
    return {key: sum(part[key] for part in parts.values()) for key in size([])}


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank, so that the figure is one that was really seen."""
    return sorted(values)[math.ceil(share * len(values)) - 1]


def _texts(readers: Iterable[Callable[[], str]]) -> Iterator[str]:
    for read in readers:
        try:
            yield read()
        except (FileNotFoundError, Unreadable):
            continue  # no session could load it either, and `check` names it


def _everything(catalog: Catalog, board: Board, survey: Survey) -> dict[str, dict[str, int]]:
    def documents(retired: bool) -> Iterator[str]:
        paths = [doc.path for doc in catalog.docs if doc.is_retired == retired]
        return _texts(partial(catalog.repo.read, path) for path in paths)

    return {
        "live": size(documents(retired=False)),
        "retired": size(documents(retired=True)),
        "handoffs": size(_texts(task.text for task in board.tasks)),
        "issues": size(f"{each.title}\n{each.body}" for each in survey.issues if each.state != "closed"),
    }


def _instructions(repo: Repo) -> Data:
    """What agents load without being asked. Each reads only some of these, so they are not added up."""
    paths = routers.find(repo.root, Changes.since(repo.root).added)
    top = [path for path in paths if routers.is_router(path) and ("/" not in path or path[0] == ".")]
    skills = {path.split("/")[-2]: path for path in paths if "/warmstart-" in path and "/SKILL.md" in path}

    def description(path: str) -> str:
        matter = frontmatter.parse(repo.read(path))
        return matter.text("description") if matter else ""

    return {
        "files": {path: size(_texts([partial(repo.read, path)])) for path in top},
        "skills": size(_texts(partial(description, path) for path in skills.values())),
    }


def logged(repo: Repo, name: str, figure: str) -> list[Data]:
    """The entries of a log that have a time and this figure."""
    entries = log.entries(repo, name)
    return [each for each in entries if all(isinstance(each.get(key), int | float) for key in ("at", figure))]


def day_of(entry: Data) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(entry["at"]))


def _brief_history(repo: Repo) -> list[Data]:
    """The briefs that sessions were really given, which may include their own handoff."""
    days: dict[str, list[int]] = {}
    for entry in logged(repo, "brief", "characters"):
        days.setdefault(day_of(entry), []).append(entry["characters"])
    return [
        {"date": day, "briefs": len(sizes), "median": percentile(sizes, 0.5), "largest": max(sizes)}
        for day, sizes in sorted(days.items())[-_HISTORY_DAYS:]
    ]


def _descriptions(survey: Survey) -> list[Data]:
    """What it costs to read one active issue, for those that are enough to start from and the rest."""
    rows = []
    for ready in (True, False):
        sizes = [size([issue.body]) for issue, score in survey.scored if score.ready == ready]
        if sizes:
            characters, tokens = ([each[key] for each in sizes] for key in ("characters", "estimated_tokens"))
            rows.append(
                {
                    "estimated_ready": ready,
                    "count": len(sizes),
                    "median_characters": percentile(characters, 0.5),
                    "median_estimated_tokens": percentile(tokens, 0.5),
                    "largest_estimated_tokens": max(tokens),
                }
            )
    return rows


def _hooks(repo: Repo) -> Data:
    entries = logged(repo, "hooks", "ms")
    times: dict[str, list[float]] = {}
    for entry in entries:
        times.setdefault(str(entry.get("event")), []).append(entry["ms"])
    return {
        "since": day_of(entries[0]) if entries else None,
        "calls": len(entries),
        "silent": sum(not entry.get("did") for entry in entries),
        "did": dict(Counter(word for entry in entries for word in entry.get("did") or ()).most_common()),
        "events": [
            {
                "event": name,
                "calls": len(ms),
                "median_ms": percentile(ms, 0.5),
                "p95_ms": percentile(ms, 0.95),
            }
            for name, ms in sorted(times.items(), key=lambda pair: -len(pair[1]))
        ],
    }
