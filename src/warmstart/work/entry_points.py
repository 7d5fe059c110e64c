"""Finds where planned work begins, by searching the repository for the plan's own words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise

from warmstart.base import files, git
from warmstart.base.messages import say
from warmstart.base.repo import Repo
from warmstart.base.text import nfc, one_line
from warmstart.issues.score import references
from warmstart.issues.score.reading import Reading
from warmstart.issues.words import word_list
from warmstart.work.inventory import Inventory

MAX_POINTS = 5
# A word that leads to more files than this leads nowhere in particular.
MAX_FILES = 3
_PARTICLE = r"(?<=..)(?:에서|으로|하기|한다|[을를이가은는의에로와과])$"


class _Words:
    """What one item offers to search for, the surest first."""

    def __init__(self, title: str, what: str, why: str) -> None:
        named = [name for *_, name in Reading(title, f"{what}\n\n{why}").named()]
        self.paths = [name.file for name in named if name.file]
        self.symbols = [references.identifiers(name)[-1] for name in named if name.kind == references.SYMBOL]
        self.symbols += re.findall(r"`(\w{4,})`", f"{title} {what} {why}", re.ASCII)
        words = re.findall(r"(?<![\w./-])[a-z]{3,}(?![\w/-]|\.\w)", f"{title}. {what}".lower(), re.ASCII)[:60]
        # "refund handler" may be refund_handler, refundHandler or RefundHandler.
        for first, second in pairwise(words):
            self.symbols += [f"{first}_{second}", first + second.title(), first.title() + second.title()]
        self.names = [word for word in words if len(word) > 3 and word not in word_list("vague_names")]
        # Korean work is rarely in a file's name, and often in its comments and strings.
        self.phrases = list(
            dict.fromkeys(re.sub(_PARTICLE, "", word) for word in re.findall("[가-힣]{2,}", title))
        )


def find_entry_points(repo: Repo, items: Sequence[tuple[str, str, str]], plan_path: str = "") -> list[str]:
    """For each (title, what, why), a Markdown list of the places found and the word that led to each."""
    if not items:
        return []
    wanted = [_Words(*item) for item in items]
    inventory = Inventory(repo)
    code = {path for path in inventory.paths if _is_code(repo, path) and path != plan_path}
    hits = _search(repo, {word for each in wanted for word in (*each.symbols, *each.phrases)}, code)
    by_name: dict[str, list[str]] = {}
    for path in sorted(code):
        for part in set(re.findall(r"[A-Z]?[a-z]+", path.rpartition("/")[2].partition(".")[0])):
            by_name.setdefault(part.lower().removesuffix("s"), []).append(path)
    return [_points(repo, each, inventory, hits, by_name) for each in wanted]


def _is_code(repo: Repo, path: str) -> bool:
    """Notes repeat a plan's words without being the place to change, and some of them are retired."""
    memory = (".warmstart/", ".beads/", f"{repo.config.archive}/")
    prose = (*files.MARKDOWN, ".txt", ".rst", ".lock")
    return not path.lower().endswith(prose) and not path.startswith(memory)


def _search(repo: Repo, words: set[str], code: set[str]) -> dict[str, list[str]]:
    """The files that hold each word, from one search."""
    if not words or not code:
        return {}
    flags = ("--untracked", "-I", "-F", "-w", "-o", "-z", "--no-color", "--no-line-number", "--no-column")
    found = git.run(repo.root, "grep", *flags, "-f", "-", feed="\n".join(sorted(words)) + "\n", ok=(0, 1))
    hits: dict[str, dict[str, None]] = {}
    for line in found.split("\n"):
        path, _, word = line.partition("\0")
        if path in code:
            hits.setdefault(word, {})[path] = None
    return {word: list(paths) for word, paths in hits.items()}


def _points(
    repo: Repo, words: _Words, inventory: Inventory, hits: dict[str, list[str]], by_name: dict[str, list[str]]
) -> str:
    leads = [(name, list(islice(inventory.matching(name), MAX_FILES + 1))) for name in words.paths]
    leads += [(name, hits.get(name, [])) for name in words.symbols]
    if not any(0 < len(paths) <= MAX_FILES for _, paths in leads):
        leads += [(name, by_name.get(name.removesuffix("s"), [])) for name in words.names]
        shared = Counter(path for phrase in words.phrases for path in hits.get(phrase, ()))
        most = max([2, *shared.values()])  # one shared word is chance
        if best := [path for path, count in shared.items() if count == most]:
            leads.append((" ".join(each for each in words.phrases if best[0] in hits.get(each, ())), best))
    found: dict[str, str] = {}
    for word, paths in leads:
        for path in paths if len(paths) <= MAX_FILES else ():
            if repo.exists(path):
                found.setdefault(one_line(nfc(path)), word)
    lines = (
        f"- `{path}`" if path == word.rstrip("/") else say("issues.plan_found", path=path, word=word)
        for path, word in found.items()
    )
    return "\n".join(islice(lines, MAX_POINTS))
