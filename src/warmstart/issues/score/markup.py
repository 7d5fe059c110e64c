"""Take off the Markdown that authors and trackers spell in different ways."""

from __future__ import annotations

import re

from warmstart.base.text import printable, with_newlines

_ENTITIES = {
    "&nbsp;": " ",
    "&#x20;": " ",
    "&gt;": ">",
    "&lt;": "<",
    "&quot;": '"',
    "&#39;": "'",
    "&amp;": "&",
}
_BULLET = r"(?:[-*+•]|\d{1,3}[.)]) +(?:\[([ xX])\] *)?(?:#\d+ )?"
# Dates and the ids of other issues look exact, yet say nothing about the work.
_BOOKKEEPING = r"\b\d{4}-\d\d-\d\d\b|(?<![\w/.-])(?:[A-Z]{1,12}-|#)\d[\d.]{0,12}(?![\w/-])"


def normalised(text: str) -> str:
    """One spelling for line ends, width and composition, and no comments or colour codes."""
    text = printable(with_newlines(text, "\n"))
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKC", text)
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else part for part in rest)


def unescaped(text: str) -> str:
    return re.sub(r"\\([^\w\s]|_)", r"\1", text) if "\\" in text else text


def plain(line: str) -> str:
    """A line without escapes, links, images and addresses. A link into the code becomes its path."""
    line = unescaped(line)
    if "&" in line:
        for entity, character in _ENTITIES.items():
            line = line.replace(entity, character)
    if "](" in line:
        line = re.sub(r"(!?)\[([^\[\]]*+)\]\(<?([^\s()<>]*+)>?\)", _link, line)
    if "://" in line:
        line = re.sub(r"<?https?://[!-(*-;=?-~]++>?", lambda found: _path_in(found[0].strip("<>")), line)
    if "</" in line or "<img" in line or "<br" in line:
        line = re.sub(r"</?(?:img|br|details|summary|sub|b|p)\b[^<>]*+>", " ", line)
    if "-" in line or "#" in line:
        line = re.sub(_BOOKKEEPING, "", line, flags=re.ASCII)
    return line.strip().lstrip("> ")


def _link(found: re.Match[str]) -> str:
    image, text, target = found.groups()
    if image:
        return ""
    if "://" not in target:
        return text if text in target else f"{text} {target}"
    return f"{text} {_path_in(target)}" if text != target and "/blob/" in target else text


def _path_in(address: str) -> str:
    return address.partition("/blob/")[2].partition("/")[2]


def without_bullet(line: str) -> tuple[str, bool, bool | None]:
    """The text of a line, whether it is a list item or table row, and its checkbox if it has one."""
    if line.startswith("|"):
        return line.replace("|", " ").strip(), True, None
    found = re.match(_BULLET, line + " ")
    if not found:
        return line, False, None
    return line[found.end() :], True, found[1] != " " if found[1] else None


def prompt_in(line: str) -> str:
    """The words of a line that serves as a heading without being one: all in bold, or ending in a colon."""
    line = line.strip()
    if len(line) > 4 and line.startswith(("**", "__")) and line.rstrip(":").endswith(line[:2]):
        return line.strip("*_: ")
    return line[:-1] if line.endswith(":") and not without_bullet(line)[1] else ""


def closes_an_issue(text: str) -> bool:
    """Only a pull request says "Fixes #12"."""
    return "#" in text and bool(re.search(r"(?im)^(?:fixes|closes|resolves):? #\d", text))


def is_log(line: str) -> bool:
    """A line of a stack trace or a compiler's output, whose paths are the reporter's."""
    line = line.strip()
    return (
        line.startswith(("Traceback (", "npm ERR", "Caused by:", "goroutine ", "panic:", "Uncaught "))
        or (line.startswith('File "') and ", line " in line)
        or (line.startswith("at ") and line.rstrip(")")[-1:].isdigit() and ":" in line)
        or any(mark in line for mark in (": error", ": warning", "ERROR", "Error: "))
    )
