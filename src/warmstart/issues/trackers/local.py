"""The built-in tracker: a Markdown file per issue, shared through git."""

from __future__ import annotations

import os
import re

from warmstart.base import cache
from warmstart.base.errors import Unreadable, UserError
from warmstart.base.messages import did_you_mean, say
from warmstart.base.text import fold, nearest, one_line, slug
from warmstart.issues.model import Comment, Issue
from warmstart.issues.trackers.results import Listing, Written

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from warmstart.base import files
    from warmstart.base.repo import Repo
    from warmstart.issues.change import Change
    from warmstart.issues.trackers.local_file import IssueFile
    from warmstart.issues.trackers.protocol import Progress

# Ids are random, since clones cannot agree on a counter: a digit and seven of these, 8 * 10^10 in all.
# There are no vowels, to spell no words, and nothing that looks like something else.
_DIGITS = "23456789"
_ALPHABET = _DIGITS + "bcdfghjkmnpqrstvwxz"
_SHORTEST = 3
_MAYBE_ID = r"(?<![\w-])[a-z]\w{0,30}+(?:-\w{1,30}+){1,4}+(?:\.\d{1,4}+){0,4}+"


class LocalTracker:
    spec = "local"

    def __init__(self, repo: Repo, target: str = "", scanned: files.Listing | None = None) -> None:
        """`scanned` is the folder's listing, if the caller has just made it."""
        self._repo = repo
        self._folder = repo.config.issues
        self._scanned = scanned
        self._stamp: str | None = None
        self._paths: dict[str, str] = {}  # of the issues found so far

    def key(self, typed: str) -> str:
        return self._find(typed).issue.id

    def keys_in(self, text: str) -> list[str]:
        words = [word for word in re.findall(_MAYBE_ID, fold(text), re.ASCII) if re.search(r"\d", word)]
        if not words:
            return []
        issues = self.issues(refresh=False, bodies=False).issues
        named = (_meant(word, issues) for word in list(dict.fromkeys(words))[:50])
        return list(dict.fromkeys(found[0].id for found in named if len(found) == 1))

    def stamp(self) -> str | None:
        self._stamp = self._stamp or cache.stamp(self._listing())
        return self._stamp

    def issues(self, *, refresh: bool, bodies: bool = True, progress: Progress | None = None) -> Listing:
        if bodies:
            rows, unreadable = _rows(cache.records(self._repo, "issue-texts", self._listing(), self.whole))
        else:
            rows, unreadable = cache.view(
                self._repo, "issue-list", self.stamp(), lambda: _rows(self.records())
            )
        return Listing([Issue(*row) for row in rows], unreadable=map(tuple, unreadable))

    def get(self, key: str, *, refresh: bool) -> tuple[Issue, float | None]:
        return self._find(key).issue, None

    def goals(self, *, refresh: bool) -> list[str]:
        return []

    def create(self, draft: Issue, *, dry_run: bool = False) -> Written:
        from warmstart.issues.times import now
        from warmstart.issues.trackers.local_file import render

        if dry_run:
            return Written(draft)
        issue = draft.copy()
        issue.id, issue.created = self._new_id(), draft.created or now()
        path = f"{self._folder}/{issue.id}-{slug(issue.title, 48)}.md"
        return self._save(path, render(issue), dry_run=False)  # the name is new, so nobody else writes it

    def edit(self, base: Issue, change: Change, *, dry_run: bool = False) -> Written:
        with self._repo.lock():
            file = self._open(base.url)
            return self._save(file.path, file.changed_to(change.apply(file.issue)), dry_run, file.text)

    def comment(self, key: str, text: str, *, dry_run: bool = False) -> Written:
        from warmstart.base import git
        from warmstart.issues.times import now

        author = git.ask(self._repo.root, "config", "user.name") or ""
        path = self._find(key).path
        with self._repo.lock():
            return self._save(path, self._open(path).with_comment(Comment(text, author, now())), dry_run)

    def check_access(self) -> str:
        listing = self.issues(refresh=False, bodies=False)
        if listing.unreadable:
            raise UserError("\n".join(f"{path}: {reason}" for path, reason in listing.unreadable))
        return say("issues.local_access", count=len(listing.issues), folder=self._folder)

    def records(self) -> dict[str, dict[str, Any]]:
        """By path: the issue's fields but its body as `row`, and what the rules report about its file."""
        return cache.records(self._repo, "issues", self._listing(), self.record)

    def record(self, path: str) -> dict[str, Any]:
        return self._described(path, lambda file: {"row": file.issue.row()[:-1], **file.for_rules()})

    def whole(self, path: str) -> dict[str, Any]:
        """The fields with the body. Bodies are most of the bytes, so only those who want them load them."""
        return self._described(path, lambda file: {"row": file.issue.row()})

    def _described(self, path: str, describe: Callable[[IssueFile], dict[str, Any]]) -> dict[str, Any]:
        try:
            return describe(self._read(path))
        except Unreadable as error:
            return {"problem": error.reason, "line": error.line}

    def _listing(self) -> files.Listing:
        if self._scanned is None:
            self._scanned = self._repo.scan(self._folder)
        self._scanned.pop(f"{self._folder}/README.md", None)
        return self._scanned

    def _find(self, typed: str) -> IssueFile:
        word = fold(typed).strip().removeprefix("#")
        if word in self._paths:
            return self._open(self._paths[word])
        # A file is named after its id, which spares a look at all the others.
        folder = self._repo.absolute(self._folder)
        starts = (f"{word}-", f"{word}.md")
        listed = os.listdir(folder) if os.path.isdir(folder) else []
        names = [name for name in listed if name.startswith(starts)]
        if len(names) == 1 and names[0].endswith(".md"):
            file = self._open(f"{self._folder}/{names[0]}")
            if fold(file.issue.id) == word:
                return file
        listing = self.issues(refresh=False, bodies=False)
        path = self._repo.relative(typed)
        found = _meant(word, listing.issues) or [issue for issue in listing.issues if issue.url == path]
        if len(found) == 1:
            return self._open(found[0].url)
        raise _not_one(one_line(typed, 80), found, listing)

    def _read(self, path: str) -> IssueFile:
        from warmstart.issues.trackers.local_file import IssueFile

        try:
            return IssueFile(path, self._repo.read(path))
        except Unreadable as error:
            raise error.at(path) from None

    def _open(self, path: str) -> IssueFile:
        file = self._read(path)
        self._paths[fold(file.issue.id)] = path
        return file

    def _save(self, path: str, text: str, dry_run: bool, old: str = "") -> Written:
        from warmstart.issues.trackers.local_file import IssueFile

        issue = IssueFile(path, text).issue  # never write what we could not read again
        if not dry_run:
            self._repo.write(path, text)
            self._scanned = self._stamp = None
        return Written(issue, changed=text != old)

    def _new_id(self) -> str:
        number, digit = divmod(int.from_bytes(os.urandom(12)), len(_DIGITS))
        letters = (_ALPHABET[number // len(_ALPHABET) ** place % len(_ALPHABET)] for place in range(7))
        prefix = self._repo.config.tracker["prefix"].rstrip("-") or "ws"
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,15}", prefix):
            raise UserError(say("issues.bad_prefix", prefix=one_line(prefix, 40)))
        return f"{prefix}-{_DIGITS[digit]}{''.join(letters)}"


def _rows(records: dict[str, dict[str, Any]]) -> list[list[Any]]:
    """The issues' rows, and each unreadable path with its reason."""
    rows = [record["row"] for record in records.values() if "row" in record]
    return [rows, [[path, record["problem"]] for path, record in records.items() if "problem" in record]]


def _meant(word: str, issues: list[Issue]) -> list[Issue]:
    """An id, the start of a random one, or the id before an import. `HMI-1` is not short for `HMI-18`."""
    exact = [issue for issue in issues if fold(issue.id) == word]
    if exact:
        return exact
    prefix, _, start = word.rpartition("-")
    former = [issue for issue in issues if word and fold(issue.source).partition(":")[2].lstrip("#") == word]
    if len(start) < _SHORTEST:
        return former
    parts = ((issue, *fold(issue.id).rpartition("-")[::2]) for issue in issues)
    return former + [
        issue
        for issue, head, tail in parts
        if tail.startswith(start) and prefix in ("", head) and len(tail) == 8 and not tail.strip(_ALPHABET)
    ]


def _not_one(typed: str, found: list[Issue], listing: Listing) -> UserError:
    if found:
        return UserError(say("issues.ambiguous", id=typed, paths=", ".join(each.url for each in found[:10])))
    for path, reason in listing.unreadable:
        if len(typed) >= _SHORTEST and fold(typed) in fold(path.rpartition("/")[2]):
            return Unreadable(reason, path=path)
    hint = did_you_mean(nearest(typed, [issue.id for issue in listing.issues], 0.75))
    return UserError(say("issues.unknown", id=typed, hint=hint))
