"""`why PATH`: the decisions, open questions and issues that bear on a file."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line
from warmstart.docs import drift, trust
from warmstart.docs.catalog import Catalog
from warmstart.docs.model import UNDECIDED, headline
from warmstart.issues.lookups import naming_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc

_SHOWN = 15  # of each kind, in text


def why(repo: Repo, path: str) -> dict[str, Any]:
    """`path` is from the root, and need not exist yet. A folder stands for the files in it."""
    catalog = Catalog(repo)
    docs = _bearing(catalog, path)
    live = [doc for doc in docs if not doc.is_retired]
    rows = {
        doc.path: {**catalog.as_json(doc), "line": headline(doc), **details}
        for doc, details in zip(live, trust.of_documents(catalog, live), strict=True)
    }
    return {
        "path": path,
        "decisions": [rows[doc.path] for doc in live if not doc.is_undecided],
        "undecided": [rows[doc.path] for doc in live if doc.is_undecided],
        "retired": [{**catalog.as_json(doc), "label": catalog.label(doc)} for doc in docs if doc.is_retired],
        "issues": [
            {"id": each.id, "title": each.title, "state": each.state} for each in naming_path(repo, path)
        ],
    }


def _bearing(catalog: Catalog, path: str) -> list[Doc]:
    """Those that govern or name the path, their successors, and the open matters that they rest on."""
    docs = drift.governors(catalog, path)
    below = nfc(path) + "/" if path else ""
    for doc in catalog.docs:
        named = (*doc.governs, *doc.verified_by, *doc.depends_on, *(target for _, target in doc.links))
        if any((nfc(name).removeprefix("./").partition("::")[0] + "/").startswith(below) for name in named):
            docs.append(doc)
    for doc in list(docs):
        if doc.is_retired:
            docs += catalog.heirs(doc)
        else:
            premises = (catalog.resolve(name, doc) for name in doc.depends_on)
            docs += [premise for premise in premises if premise and premise.is_undecided]
    return list(dict.fromkeys(docs))


def render(found: dict[str, Any]) -> str:
    def live(row: dict[str, Any]) -> str:
        notes = [] if row["status"] in UNDECIDED else row["notes"]
        return "\n    ".join([f"{row['line']} ({row['status'] or '?'}, {row['path']})", *notes])

    sections = {
        "decisions": [live(row) for row in found["decisions"]],
        "undecided": [live(row) for row in found["undecided"]],
        "retired": [row["label"] for row in found["retired"]],
        "issues": [one_line(f"{row['id']} {row['title']} ({row['state']})") for row in found["issues"]],
    }
    lines = []
    for name, entries in sections.items():
        if entries:
            lines += [say(f"docs.why.{name}"), *(f"  {entry}" for entry in entries[:_SHOWN])]
        if len(entries) > _SHOWN:
            lines.append(say("docs.more", count=len(entries) - _SHOWN))
    return "\n".join(lines) or say("docs.why.nothing", path=found["path"] or ".")
