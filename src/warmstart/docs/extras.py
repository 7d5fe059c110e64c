"""`.warmstart/adopted.json`: the fields that an adopted record's own format cannot hold."""

from __future__ import annotations

import json

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM, nfc
from warmstart.docs.catalog import EXTRAS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from warmstart.base.frontmatter import Value
    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc

_LISTS = ("watch", "governs", "depends_on", "verified_by", "confirmed_with", "former_paths")
_TEXTS = ("id", "summary", "review_by", "retired", "updated", "confirmed", "restored", "former_status")


def load(repo: Repo) -> dict[str, dict[str, Value]]:
    try:
        extras = json.loads((repo.read_optional(EXTRAS) or "{}").removeprefix(BOM))
    except (ValueError, RecursionError) as error:
        raise Unreadable(say("labels.bad_extras"), path=EXTRAS, line=getattr(error, "lineno", None)) from None
    if not isinstance(extras, dict) or not all(map(_well_formed, extras.values())):
        raise Unreadable(say("labels.bad_extras"), path=EXTRAS)
    return extras


def _well_formed(fields: object) -> bool:
    return (
        isinstance(fields, dict)
        and all(isinstance(fields.get(name, ""), str) for name in _TEXTS)
        and all(isinstance(fields.get(name, []), list) for name in _LISTS)
        and all(isinstance(item, str) for name in _LISTS for item in fields.get(name, []))
    )


def apply(repo: Repo, docs: dict[str, Doc]) -> None:
    """Add the extras to their records. A broken file is listed like any unreadable document."""
    try:
        extras = load(repo)
    except Unreadable as error:
        from warmstart.docs.model import Doc

        docs[EXTRAS] = Doc(
            path=EXTRAS, id=EXTRAS, title=EXTRAS, problem=error.reason, problem_line=error.line
        )
        return
    for path, doc in docs.items():
        if not doc.adopted:
            continue
        for name, value in extras.get(nfc(path), {}).items():
            if name in _LISTS or (name in _TEXTS and not (name == "summary" and doc.is_retired)):
                setattr(doc, name, value)


def update(repo: Repo, path: str, changes: Mapping[str, Value | None]) -> None:
    """Set a record's extras (None removes one). Hold the lock."""
    extras = load(repo)
    merged = {**extras.pop(nfc(path), {}), **changes}
    if kept := {name: value for name, value in merged.items() if value}:
        extras[nfc(path)] = kept
    if extras:
        repo.write(EXTRAS, json.dumps(extras, ensure_ascii=False, indent=2, sort_keys=True) + "\n")
    elif repo.exists(EXTRAS):
        repo.remove(EXTRAS)
