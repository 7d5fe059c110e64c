"""Gathers what the page shows. A document comes without its body, and a retired one without its summary."""

from __future__ import annotations

import os
import time
from collections import Counter

from warmstart import __version__
from warmstart.base import git
from warmstart.base.repo import Repo
from warmstart.base.text import nfc, shell_word
from warmstart.briefings.daily import daily
from warmstart.briefings.survey import Survey, row
from warmstart.briefings.weekly import weekly
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import Doc, ids_of
from warmstart.issues.query import Links
from warmstart.issues.repair import DIMENSIONS
from warmstart.report.attention import needing_attention
from warmstart.report.lineage import families
from warmstart.report.stats import DRIFT_DAYS, Data, day_of, logged, stats
from warmstart.report.tables import tables
from warmstart.tasks.board import Board

_COMMITS = 1000  # how far back to look for who last wrote a handoff


def gather(survey: Survey) -> Data:
    repo = survey.repo
    catalog, today, week, figures = Catalog(repo), daily(survey), weekly(survey), stats(survey)
    attention = needing_attention(catalog, today, week)
    docs = sorted(catalog.docs, key=lambda doc: (not doc.is_retired, doc.updated, doc.path), reverse=True)
    return {
        "name": os.path.basename(git.worktrees(repo.root)[0]),
        "branch": git.branch(repo.root),
        "commit": (git.head(repo.root) or "")[:7],
        "version": __version__,
        "attention": attention,
        "levels": Counter(item.level for item in attention),
        "tasks": _tasks(survey, today["tasks"]),
        "week": week,
        "issues": _issues(survey),
        "spread": {name: Counter(getattr(score, name) for _, score in survey.scored) for name in DIMENSIONS},
        "docs": docs,
        "heirs": _heirs(catalog),
        "drift": _drift(catalog),
        "standings": Counter(map(standing, docs)),
        "families": families(catalog),
        "figures": figures,
        "tables": tables(figures),
    }


def standing(doc: Doc) -> str:
    """The group of statuses that has a colour of its own."""
    if doc.status is None:
        return "unknown"
    return "retired" if doc.is_retired else "undecided" if doc.is_undecided else "current"


def _issues(survey: Survey) -> list[Data]:
    """The weakest first."""
    rows = [row(issue, score) for issue, score in survey.scored]
    for each in rows:
        each["command"] = each["repair"] or f"warmstart task start --issue {shell_word(each['id'])}"
    return sorted(rows, key=lambda each: (each["ready"], each["total"]))


def _heirs(catalog: Catalog) -> dict[str, str]:
    """By path, the ids of what is live in a document's place."""
    return {
        doc.path: ", ".join(ids_of(catalog.successors(doc)))
        for doc in catalog.docs
        if doc.is_retired or doc.note
    }


def _drift(catalog: Catalog) -> list[Data]:
    """Each rule, file and document once, the latest first."""
    start = time.time() - DRIFT_DAYS * 86400
    found: dict[tuple[str, ...], Data] = {}
    for entry in reversed(logged(catalog.repo, "drift", "at")):
        code, path, name = (str(entry.get(key) or "") for key in ("code", "path", "doc"))
        if entry["at"] >= start and (code, path, name) not in found:
            doc = catalog.resolve(name) if name else None
            title = doc.title if doc else ""
            found[code, path, name] = {
                "date": day_of(entry),
                "code": code,
                "path": path,
                "doc": name,
                "title": title,
            }
    return list(found.values())


def _tasks(survey: Survey, tasks: list[Data]) -> list[Data]:
    """The owner is whoever the task's issue is assigned to, or else whoever last committed its handoff."""
    issues, authors = Links(survey.listing.issues), _authors(survey.repo) if tasks else {}
    # Their state and next step come already cut, and half a secret is no longer recognised.
    unsafe = {task.path for task in Board(survey.repo).tasks if task.secret_line}
    shown = []
    for task in tasks:
        issue = issues.get(task["issue"] or "")
        owner = (issue.assignee if issue else "") or authors.get(nfc(task["handoff"]), "")
        shown.append(
            {**task, "owner": owner, **({"state": "", "next": ""} if task["handoff"] in unsafe else {})}
        )
    return shown


def _authors(repo: Repo) -> dict[str, str]:
    options = ("-z", f"-{_COMMITS}", "--branches", "--format=%x01%aN", "--name-only", "--no-renames")
    found: dict[str, str] = {}
    author = ""
    for field in (git.ask(repo.root, "log", *options, "--", git.literal(repo.config.handoffs)) or "").split(
        "\0"
    ):
        if field.startswith("\x01"):
            author = field[1:]
        else:
            found.setdefault(nfc(field.lstrip("\n")), author)
    return found
