"""Markdown as services treat it: they keep what it says, and change how it is spelled."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from markdown_it import MarkdownIt

from warmstart.base.outline import prose_lines, without_code
from warmstart.base.text import fold, nfc

MAX_NESTING = 30
# A word, and no link's target, such as src/__init__.py or tests/__snapshots__/a.snap.
_DUNDER_PATH = r"(?<![^\s(])(?<!\]\()(?=[\w./-]{0,200}__[a-zA-Z]\w{0,50}__[./]\w)[\w./-]{0,400}\w"


@cache
def parser() -> MarkdownIt:
    """HTML is off, so that `List<String>` is text. Nothing here is shown in a browser."""
    return MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING}).enable(
        ["table", "strikethrough"]
    )


def same(one: str, other: str) -> bool:
    """Whether two texts differ only in escapes, bullets, padding and blank lines."""
    return one == other or _rendered(one) == _rendered(other)


def _rendered(text: str) -> str:
    parts = re.split(r"(?s)(<pre>.*?</pre>)", parser().render(nfc(text)))
    parts[::2] = [" ".join(re.sub(r"</?p>|<br />", " ", prose).split()) for prose in parts[::2]]
    return re.sub(r" ?(</?li>) ?", r"\1", "".join(parts))


@lru_cache(maxsize=8)  # One write asks about the same few texts many times.
def words(text: str) -> list[str]:
    """What a text says, without its markup: enough to recognise it after any rewriting."""
    visible = []
    for token in parser().parse(text):
        parts = token.children or [token]
        visible.append("".join(" " if part.type.endswith("break") else part.content for part in parts))
    return re.findall(r"[^\W_]+", fold(" ".join(visible)))


def lost_words(sent: str, stored: str) -> list[str]:
    kept = set(words(stored))
    return [word for word in dict.fromkeys(words(sent)) if word not in kept]


def resembles(sent: str, stored: str) -> bool:
    """Whether `stored` can be what a service made of `sent`. Linear drops HTML comments."""
    return words(stored) in (words(sent), words(re.sub(r"(?s)<!--.{0,5000}?-->", "", sent)))


def occurrences(part: str, text: str) -> int:
    """Counted by words, which outlive any rewriting, if the part has some."""
    if said := "".join(f" {word} " for word in words(part)):
        return "".join(f" {word} " for word in words(text)).count(said)
    return text.count(part)


def with_paths_as_code(text: str) -> str:
    """Left bare, `__init__.py` would be saved as a bold "init" and ".py"."""
    if "__" not in text:
        return text
    parts, done = [], 0
    for _, start, line in prose_lines(text):
        if "__" in line and not re.match(r"(?: {4}|\t)\s*+(?![-*+] |\d+[.)] )", line):
            for path in re.finditer(_DUNDER_PATH, without_code(line), re.ASCII):
                parts += [text[done : start + path.start()], f"`{path[0]}`"]
                done = start + path.end()
    return "".join(parts) + text[done:]
