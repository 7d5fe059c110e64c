"""What has happened since a handoff was written, from its front matter and git, never from file times."""

from __future__ import annotations

import os
import re

from warmstart.base import frontmatter, git
from warmstart.base.dates import days_between
from warmstart.base.messages import say
from warmstart.base.text import nfc, one_line, today
from warmstart.tasks.writing import stamp_of_last_commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.tasks.model import Task

SHOWN = 10
# How far back to look for a deleted file, when a handoff does not say where it began.
_SEARCHED_COMMITS = 2000
_URL = r"(?<!\w)\w++://\S++"
_WORD = r"[\w.@+\\/-]++"
_FILE = r".*\.[A-Za-z][A-Za-z0-9]{0,9}(?![A-Za-z0-9])"


class SinceWritten:
    def __init__(self, task: Task, text: str) -> None:
        self._task = task
        self._root = task.repo.root
        self.written, self._commit = task.updated, task.commit
        if not task.updated:
            last = stamp_of_last_commit(task.repo, task.path)
            self.written, self._commit = last.get("updated", "")[:10], task.commit or last.get("commit", "")
        self.days = max(days_between(self.written, today()), 0) if self.written else None
        self._known = bool(
            self._commit and git.ask(self._root, "rev-parse", "-q", "--verify", f"{self._commit}^{{commit}}")
        )
        self.count, self.commits = self._commits_since()
        self.gone: dict[str, str] = {}  # each path, and where it moved to if it did
        self.absent: list[str] = []
        self._find_missing(text)

    def _commits_since(self) -> tuple[int, list[str]]:
        if self._known:
            since = [f"{self._commit}..HEAD"]
        elif self.written:
            noted = self._task.noted
            since = [f"--since={noted if ' ' in noted else self.written + ' 00:00'}", "HEAD"]
        else:
            return 0, []
        count = int(git.ask(self._root, "rev-list", "--count", *since, "--") or 0)
        log = git.ask(self._root, "log", f"-{SHOWN}", "--format=%h %s", *since, "--") if count else None
        return count, [one_line(line, 120) for line in log.split("\n")] if log else []

    def _find_missing(self, text: str) -> None:
        """Only git can say that a word was a file. Any other path may be a file still to write."""
        missing = [path for path in _named_paths(text) if not self._exists(path)]
        removed = self._removed() if missing else {}
        by_name = {path.rpartition("/")[2]: path for path in removed}
        folders = {path[: slash.end()] for path in removed for slash in re.finditer("/", path)}
        present = self._file_names() if any(path in by_name for path in missing) else set()
        for path in missing:
            by_its_name = "" if path in present else by_name.get(path, "")
            old = path if path in removed else by_its_name
            if old and not self._exists(old):
                self.gone[old] = removed[old] if removed[old] and self._exists(removed[old]) else ""
            elif "/" in path and path.rstrip("/") + "/" in folders:
                self.gone[path] = ""
            elif "/" in path and re.fullmatch(_FILE, path) and "." not in path.partition("/")[0][1:]:
                self.absent.append(path)

    def _exists(self, path: str) -> bool:
        import unicodedata

        spellings = {path, unicodedata.normalize("NFD", path)}
        return any(os.path.lexists(os.path.join(self._root, each)) for each in spellings)

    def _file_names(self) -> set[str]:
        paths = git.paths(self._root, "ls-files", "-z")
        deleted = set(git.paths(self._root, "ls-files", "-z", "--deleted"))
        return {nfc(path).rpartition("/")[2] for path in paths if path not in deleted}

    def _removed(self) -> dict[str, str]:
        """The paths deleted or renamed since, committed or not, each with its new name if it has one."""
        options = ("-z", "--name-status", "-M", "--diff-filter=DR", "--no-ext-diff")
        span = [f"{self._commit}..HEAD"] if self._known else [f"-{_SEARCHED_COMMITS}", "HEAD"]
        history = git.ask(self._root, "log", "--format=", *options, *span, "--")
        recent = git.ask(self._root, "diff", *options, self._commit if self._known else "HEAD", "--")
        fields = iter(filter(None, nfc(f"{history or ''}\0{recent or ''}").split("\0")))
        removed = {}
        for status in fields:
            old = next(fields, "")
            removed[old] = next(fields, "") if status.lstrip().startswith("R") else ""
        return removed

    def lines(self) -> list[str]:
        if self.days is None:
            lines = [say("tasks.resume.undated")]
        else:
            age = say("tasks.resume.age", date=self.written, days=self.days)
            lines = [age if self.days else say("tasks.resume.today")]
        if self.days and self._task.by_hand:
            lines.append(say("tasks.resume.by_hand"))
        if self._commit and not self._known:
            lines.append(say("tasks.resume.by_date", commit=self._commit[:7]))
        if self.count:
            lines.append(say("tasks.resume.commits", count=self.count))
            lines += [f"  {each}" for each in _first_few(self.commits, self.count)]
        elif self.written:
            lines.append(say("tasks.resume.no_commits"))
        for path, target in self.gone.items():
            lines.append(say(f"tasks.resume.{'moved' if target else 'gone'}", path=path, target=target))
        if self.absent:
            lines.append(
                say("tasks.resume.absent", paths=", ".join(_first_few(self.absent, len(self.absent))))
            )
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "age_days": self.days,
            "commits_since": self.count,
            "commits": self.commits,
            "gone": [{"path": path, "moved_to": target or None} for path, target in self.gone.items()],
            "absent": self.absent,
        }


def _first_few(items: list[str], total: int) -> list[str]:
    more = [say("tasks.resume.more", count=total - SHOWN)] if total > SHOWN else []
    return items[:SHOWN] + more


def _named_paths(text: str) -> list[str]:
    """The words and code spans of a handoff that could be paths inside the repository."""
    matter = frontmatter.parse(text)
    body = re.sub(_URL, " ", nfc(matter.body if matter else text))
    spans = re.findall(r"`([^`\r\n]{1,300})`", body)
    # A span with spaces is one path only if it starts as one; otherwise it is a command.
    spaced = [
        span for span in spans if " " in span and "/" in span.partition(" ")[0] and re.fullmatch(_FILE, span)
    ]
    for span in set(spaced[:100]):
        body = body.replace(f"`{span}`", " ")
    words = [
        word for word in re.findall(_WORD, body) if len(word) < 300 and any(mark in word for mark in "./\\")
    ]
    found = []
    for word in [*spaced, *words, *(span for span in spans if span.isalnum())]:
        file = re.match(_FILE, word)
        # A Korean particle or a full stop may follow the extension.
        path = file[0] if file and not re.search(r"[/\\]", word[file.end() :]) else word.rstrip(".")
        path = path.replace("\\", "/").removeprefix("./")
        if path and not path.startswith("/") and ".." not in path.split("/") and ":" not in path:
            found.append(path)
    return list(dict.fromkeys(found))
