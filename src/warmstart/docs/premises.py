"""Whether a document still holds: its review date, what it depends on, and the tests behind it."""

from __future__ import annotations

from warmstart.base.findings import Rule
from warmstart.base.text import checksum, nfc, one_line, shell_word, today
from warmstart.docs.rules import DEAD_ID, names_a_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from warmstart.base.findings import Finding
    from warmstart.base.repo import Repo
    from warmstart.docs.catalog import Catalog
    from warmstart.docs.model import Doc

REVIEW_DUE = Rule("rules", "review-due", "warning")
PREMISE_CHANGED = Rule("rules", "premise-changed", "warning")
TESTS_GONE = Rule("rules", "tests-gone", "warning")


def recorded(doc: Doc) -> dict[str, str]:
    """The checksum of each premise when `doc` was last confirmed."""
    return {name: mark for name, _, mark in (entry.rpartition("@") for entry in doc.confirmed_with)}


def marks(catalog: Catalog, doc: Doc) -> dict[str, str]:
    """The checksum of each premise now."""
    found = {}
    for name in doc.depends_on:
        premise = catalog.resolve(name, doc)
        if mark := _doc_mark(catalog.repo, premise) if premise else _file_mark(catalog.repo, name):
            found[name] = mark
    return found


def _doc_mark(repo: Repo, premise: Doc) -> str:
    """Of its wording, so that neither a formatter nor its own confirmation disturbs those who rely on it."""
    from warmstart.base import frontmatter
    from warmstart.docs.wording import Wording

    text = repo.text_now(premise.path) or ""
    matter = frontmatter.parse(text) if premise.field_lines else None
    return checksum(
        f"{premise.title}\n{premise.summary}\n{Wording(matter.body if matter else text).fingerprint}"
    )


def _file_mark(repo: Repo, path: str) -> str:
    text = repo.text_now(path) if names_a_file(path) and "://" not in path else None
    return "" if text is None else checksum("".join(text.split()))


def changed_documents(catalog: Catalog, doc: Doc) -> Iterator[Finding]:
    """By checksum where one was recorded, and otherwise by date."""
    if doc.status != "current":
        return
    since = max(doc.updated, doc.confirmed)
    for name in doc.depends_on:
        premise = catalog.resolve(name, doc)
        if not premise or premise.is_retired or premise.problem:
            continue
        if mark := recorded(doc).get(name):
            has_changed = mark != _doc_mark(catalog.repo, premise)
        else:
            has_changed = bool(since) and premise.updated > since
        if has_changed:
            yield _changed(doc, premise.id)


def file_premises(catalog: Catalog, doc: Doc) -> list[str]:
    """What `doc` depends on that is a path and no document."""
    return [
        name
        for name in doc.depends_on
        if names_a_file(name) and "://" not in name and not catalog.resolve(name, doc)
    ]


def on_disk(repo: Repo, doc: Doc, files: list[str]) -> Iterator[Finding]:
    """The rules that depend on today's date or on other files, and so cannot be cached with the documents."""
    if doc.is_retired:
        return
    name = shell_word(doc.handle)
    if doc.review_by and doc.review_by < today():
        yield REVIEW_DUE.finding(doc.path, doc.line_of("review_by"), doc=doc.id, date=doc.review_by, id=name)
    if gone := missing_tests(repo, doc):
        tests = one_line(", ".join(gone), 300)
        yield TESTS_GONE.finding(doc.path, doc.line_of("verified_by"), doc=doc.id, tests=tests, id=name)
    for path in files:
        if not repo.exists(path):
            line = doc.line_of("depends_on")
            yield DEAD_ID.finding(doc.path, line, doc=doc.id, field="depends_on", name=one_line(path, 80))
        elif doc.status == "current" and (mark := recorded(doc).get(path)) and mark != _file_mark(repo, path):
            yield _changed(doc, path)


def _changed(doc: Doc, premise: str) -> Finding:
    line = doc.line_of("depends_on")
    return PREMISE_CHANGED.finding(doc.path, line, doc=doc.id, premise=premise, id=shell_word(doc.handle))


def missing_tests(repo: Repo, doc: Doc) -> list[str]:
    """Those of `verified_by` that are gone. An entry is a path, a glob, or `path::name`."""
    return [entry for entry in doc.verified_by if "://" not in entry and not _test_exists(repo, entry)]


def _test_exists(repo: Repo, entry: str) -> bool:
    path, _, inside = entry.replace("#", "::", 1).partition("::")
    path = path.strip().replace("\\", "/").lstrip("/")
    if "*" in path:
        from glob import iglob

        pattern = path.replace("[", "[[]") if "/" in path else f"**/{path}"
        return ".." not in path and any(iglob(pattern, root_dir=repo.root, recursive=True))
    if not inside:
        return repo.exists(path)
    import re

    name = re.escape(inside.rpartition("::")[2].partition("[")[0].strip())
    return bool(re.search(rf"(?<!\w){name}(?!\w)", nfc(repo.text_now(path) or "")))
