"""Whether a place in a file uses a thing, or only removes it, forbids it or tests for its absence.

Words such as `not` are weighed in comments, prose and messages. In code they count only in a few
shapes, so `if not cached: save_address()` is still a use.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from warmstart.docs.revival import cues, prose

_WINDOW = 300  # characters looked at on either side, however long the line
_ANCESTRY = 60  # lines searched for the block that holds a line
_STRINGS = r"""(?P<string>"(?:[^"\\\n]|\\.)*+"?|(?<!\w\w)'(?:[^'\\\n]|\\.){0,400}+'|`[^`\n]{0,400}+`)"""
_BLOCK = r"/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*\* .*"
_COMMENTS = {
    "hash": r'''(?<![^\s;])#.*|^[ \t]*"""(?s:.*?)(?:"""|\Z)|(?P<text>"""(?s:.*?)(?:"""|\Z))''',
    "slash": rf"(?<!:)//.*|{_BLOCK}",
    "dash": rf"--.*|{_BLOCK}",
    "markup": rf"<!--(?s:.*?)(?:-->|\Z)|(?<!\S)//.*|{_BLOCK}",
    "": rf"(?<!\S)(?:#|//).*|{_BLOCK}",
}
_COMMENT_MARKS = " \t#/*->\"'<!"


def is_file_of(kind: str, path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return not {name, name.rpartition(".")[2]}.isdisjoint(cues.listed("files", kind))


class Source:
    def __init__(self, lines: list[str], path: str) -> None:
        self.lines = lines
        self.starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self.path = path
        self.is_migration = "migrat" in path.lower()
        self.is_prose = is_file_of("prose", path) and not re.search(r"(?:requirements|Lists)[^/]*$", path)
        text = "\n".join(lines)
        if self.is_prose:
            pattern = r"(?P<code>^[ \t]*(`{3,}+|~{3,}+)(?s:.*?)(?:^[ \t]*\2|\Z))"
        else:
            syntax = next((name for name in _COMMENTS if name and is_file_of(name, path)), "")
            pattern = f"{_COMMENTS[syntax]}|{_STRINGS}"
        self.spans = [
            (*found.span(), found.lastgroup or "comment")
            for found in re.finditer(pattern, text, re.MULTILINE)
        ]
        self.span_starts = [span[0] for span in self.spans]

    def _region(self, row: int, column: int) -> tuple[str, int, int]:
        """What the character is part of (code, string, comment or prose), and that part's columns."""
        at = self.starts[row] + column
        index = bisect_right(self.span_starts, at) - 1
        if index >= 0 and at < self.spans[index][1]:
            start, end, kind = self.spans[index]
            return (
                "string" if kind == "text" else kind,
                max(0, start - self.starts[row]),
                end - self.starts[row],
            )
        return "prose" if self.is_prose else "code", 0, len(self.lines[row])

    def dismisses(self, row: int, start: int, end: int) -> bool:
        """For the term at `lines[row][start:end]`."""
        line = self.lines[row]
        kind, first, last = self._region(row, start)
        before, after = line[max(first, start - _WINDOW) : start], line[end : min(last, end + _WINDOW)]
        if _cites_record(before, after) or (line[0] == "-" and self.path.endswith((".diff", ".patch"))):
            return True
        if self.path.endswith("down.sql"):  # a migration's way back
            return True
        if kind in ("comment", "prose"):
            return self._in_prose(row, kind, before, after, whole_line=not line[:first].strip())
        if kind == "string" and _is_sentence(before + after) and prose.dismisses(before, after):
            return True
        if self.is_prose:  # an example in a fence, perhaps of what not to do
            return (
                line[0] == "-" or self._in_code(row, start, end, quoted=False) or self._fence_dismissed(row)
            )
        return self._in_code(row, start, end, quoted=kind == "string")

    def _in_prose(self, row: int, kind: str, before: str, after: str, whole_line: bool) -> bool:
        if before.count("~~") % 2:
            return True
        above = below = ""
        if whole_line:
            above = "" if _is_item(before) else " ".join(self._run(row, -1, kind)[::-1])
            below = " ".join(self._run(row, 1, kind))
        if prose.dismisses(f"{above} {before.lstrip(_COMMENT_MARKS)}", f"{after} {below}"):
            return True
        return kind == "prose" and _is_item(before) and self._list_dismissed(row, before)

    def _run(self, row: int, step: int, kind: str) -> list[str]:
        """Up to two neighbouring lines of the same paragraph."""
        found = []
        for other in (row + step, row + 2 * step):
            line = self.lines[other] if 0 <= other < len(self.lines) else ""
            text = line[-_WINDOW:].lstrip(_COMMENT_MARKS)
            if not text or self._region(other, len(line) - len(line.lstrip()))[0] != kind:
                break
            if kind == "prose" and (line[0] in "#|" or (step > 0 and _is_item(line))):
                break
            found.append(text)
            if kind == "prose" and _is_item(line):
                break
        return found

    def _list_dismissed(self, row: int, before: str) -> bool:
        """An item under "### Removed" or "Do not use:"."""
        for line in reversed(self.lines[max(0, row - _ANCESTRY) : row]):
            if line.strip() and not _is_item(line) and line[0] not in " \t":
                lead = line[:_WINDOW].strip("#*: ")
                introduces = line.rstrip("* ").endswith(":") or (line[0] in "#*" and len(lead.split()) < 5)
                return introduces and (
                    prose.dismisses(f"{lead} {before}", "") or prose.dismisses("", f" {lead}")
                )
        return False

    def _fence_dismissed(self, row: int) -> bool:
        fence = self.spans[bisect_right(self.span_starts, self.starts[row]) - 1][0]
        return self._list_dismissed(bisect_right(self.starts, fence) - 1, "")

    def _code(self, row: int) -> str:
        """A line without its comment."""
        line = self.lines[row].rstrip()
        kind, first, _ = self._region(row, max(0, len(line) - 1))
        return (line[:first] if kind == "comment" else line)[:_WINDOW]

    def _ancestors(self, row: int) -> list[str]:
        """The lines that open the blocks around this one, innermost first."""
        found, depth = [], _depth(self.lines[row])
        for other in range(row - 1, max(-1, row - _ANCESTRY), -1):
            line = self.lines[other]
            section = line.startswith("[") and is_file_of("settings", self.path)
            if (section or _depth(line) < depth) and line.strip() and (code := self._code(other)).strip():
                found.append(code)
                depth = _depth(line)
                if section:
                    break
        return found

    def _in_code(self, row: int, start: int, end: int, quoted: bool) -> bool:
        line = self.lines[row]
        before, after = line[max(0, start - _WINDOW) : start], line[end : end + _WINDOW]
        if len(line) <= _WINDOW:
            after = self._code(row)[end:]
        ancestors = self._ancestors(row)
        following = [self._code(other) for other in range(row + 1, min(len(self.lines), row + 4))]
        chained = "".join(each for each in following if each.lstrip().startswith((".", ")")))
        opened = "".join(each for each in ancestors[:2][::-1] if each.endswith(("(", ")", "[")))
        literal = quoted or is_file_of("settings", self.path) or "/" in before.split(" ")[-1]
        return (
            _asserts_absence(f"{opened} {before} _ {after} {chained}")
            or _is_undone(f"{opened} {before}" if quoted else before)
            or _is_switched_off(after, following)
            or self._is_cleared(row, after)
            or (literal and _is_denied(before, ancestors))
            or _is_refused(before, following, literal)
            or _names_absence_test(before, after, self.path)
            or any(self._is_dismissive_block(opener, literal) for opener in ancestors)
        )

    def _is_cleared(self, row: int, after: str) -> bool:
        """Set to nothing in a migration, or below a comment about removing something."""
        if not re.match(r"""\w*["'\]]*\s*=\s*(?:""|''|nil|null|None|undefined)[\s;]*$""", after):
            return False
        comments = [self.lines[at][len(self._code(at)) :] for at in range(max(0, row - 3), row)]
        return self.is_migration or any(prose.dismisses("", each[:_WINDOW]) for each in comments)

    def _is_dismissive_block(self, opener: str, literal: bool) -> bool:
        """A migration's way back, a function that clears the old thing away, or a test of absence."""
        if "raises" in opener.lower() or "throws" in opener.lower():
            return cues.has("missing", opener)
        named = re.search(
            r"""\b(?:def|func|function|fn|fun|void) (?:\([^()]*\) )?(\w+)|\b(?:it|test)\((.*)""", opener
        )
        name = cues.words(named[1] or f"test {named[2]}") if named else []
        if not name:
            return False
        if name[0] in cues.listed("code", "test"):  # there a name in quotes is searched for, not used
            return literal and not {"negation", "against"}.isdisjoint(cues.marked("prose", name))
        if name[0] in cues.listed("code", "cleanup"):
            return self.is_migration or "legacy" in name or "deprecated" in name
        return self.is_migration and name[0] in cues.listed("code", "rollback")


def _depth(line: str) -> int:
    """Indentation. A YAML list item lies below its key even when it is not indented."""
    head = line[:200]
    return len(head) - len(head.lstrip()) + head.lstrip().startswith("- ")


def _is_item(line: str) -> bool:
    return bool(re.match(r"\s*(?:[-*+]|\d+[.)])\s", line))


def _is_sentence(text: str) -> bool:
    return text.count(" ") > 1 or not text.isascii()


def _cites_record(before: str, after: str) -> bool:
    """The term is part of a decision record's file name."""
    return bool(re.match(r"[\w-]*\.md\b", after) and re.search(r"\d{3}[\w-]*$", before[-100:]))


def _asserts_absence(code: str) -> bool:
    if re.match(r"\s*(?:(?:- )?run: .?)?! *(?:git )?(?:grep|rg)\b", code):
        return True
    if re.search(r"\b(?:grep|rg)\b.*&&.*\bexit 1", code):
        return True
    if not cues.has("assertion", code):
        return False
    code = code.replace("(!", "(not ")
    return cues.has("absence", code) or (cues.has("denying_assertion", code) and cues.has("presence", code))


def _is_switched_off(after: str, following: list[str]) -> bool:
    setting = after + "".join(following[:1]) if after.strip("\"' ") in (":", ": {") else after
    return bool(re.match(r"""(?i)[\W_]*enabled["']?\s*[:=]\s*["']?false""", setting))


def _is_undone(before: str) -> bool:
    """The term is what a verb such as `DROP`, `del` or `uninstall` acts on."""
    statement = re.split(r";|\s=|&&|\|\||\)|--rm\b", before)[-1]
    found = [word for word in cues.words(statement) if word.isalpha()]
    verbs = [index for index, word in enumerate(found) if word in cues.listed("code", "undoing")]
    # `DELETE FROM t`, and the route `app.delete("/t")`, keep the thing in use.
    return (
        bool(verbs)
        and "from" not in found[verbs[-1] :]
        and not re.search(r"""(?i)delete\w*\(["']/""", before)
    )


def _is_denied(before: str, ancestors: list[str]) -> bool:
    """An entry of a list, a table or a lint rule whose name forbids what it holds."""
    names = [re.split(r"[=:\[(]", before)[0] if re.search(r"[=:\[(<]|^\s*reserved", before) else ""]
    names += [
        each
        for each in ancestors[:5]
        if not re.match(r"\s*(?:if|elif|else|for|while|def|func|class)\b", each)
    ]
    return any(cues.has("denial", name) for name in names)


def _is_refused(before: str, following: list[str], literal: bool) -> bool:
    """A search that fails the build, or `if "x" in settings:` above an error that says it is gone."""
    block = " ".join(following)
    if re.match(r"\s*if (?:git )?(?:grep|rg)\b", before):
        return "exit 1" in block
    if not (literal and re.match(r"\s*(?:if|elif|case|when|unless)\b", before)):
        return False
    gone = cues.marked("after", cues.words(block))
    return cues.has("failure", block) and (
        "gone" in gone or (not block.isascii() and prose.dismisses("", block))
    )


def _names_absence_test(before: str, after: str, path: str) -> bool:
    """`def test_never_saves_address():` is a sentence."""
    name = re.search(r"\b(?:def|func|fn|fun|void) (\w*)$", before)
    if not name or not cues.has("test", f"{name[1]} {path}"):
        return False
    return prose.dismisses(name[1], re.split(r"\W", after)[0])
