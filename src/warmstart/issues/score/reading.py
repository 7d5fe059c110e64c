"""Cut an issue into sentences that say something, each with the role of the section it is in."""

from __future__ import annotations

import re
from functools import lru_cache

from warmstart.base import outline
from warmstart.issues import blocks
from warmstart.issues.score import lexicon, markup, references
from warmstart.issues.score.references import Reference
from warmstart.issues.score.sentence import DOING, Sentence
from warmstart.issues.words import bare, state_of

# Three times what GitHub accepts. Text past it is not read.
MAX_CHARACTERS = 200_000

_LABEL = r"(?:\*\*|__)?([^:`*_.,]{1,40}?)(?:(?:\*\*|__):?|:(?:\*\*|__)|:(?= |$|[^\x00-\x7f])) *"
_BREAK = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<![.:;] \d\.) +|(?<=。)| \(?\d\) "


class Reading:
    """Filler, boilerplate, urgency and repeats are left out, so they earn nothing and cost nothing."""

    def __init__(self, title: str, body: str) -> None:
        self.cut = len(body) > MAX_CHARACTERS
        self.text = _without_folded_asides(markup.normalised(body[:MAX_CHARACTERS]))
        self.blocks = blocks.find_blocks(self.text)
        self.written_title = " ".join(markup.normalised(title[:1000]).split())
        self.title = Sentence(_untagged(self.written_title), "title")
        self.body: list[Sentence] = []
        self.roles: set[str] = set()  # of every heading and label, filled or not
        self.ticks: list[bool] = []
        self.snippets: set[str] = set()  # fenced code that is not a log
        self.fenced: list[tuple[str, Reference]] = []  # with the role of its section
        self.closed = markup.closes_an_issue(self.text)  # or its own status line says so
        self.closed |= any(map(_is_closed, re.findall(r"[\[(]([^\[\]()]*)[\])]", self.written_title)))
        self.committed = False  # its Commitment names something
        self._ordered = False  # the line above the list being read was an order, as in "Add a flag that:"
        self._seen = {bare(self.title.text)}
        self._read()

    def _read(self) -> None:
        lines = self.text.split("\n")
        prose = {number - 1 for number, _, _ in outline.prose_lines(self.text)}
        sections: list[tuple[int, str]] = [(0, "")]
        marks = self._marks()
        at = 0
        while at < len(lines):
            line, start = lines[at], at
            at += 1
            if start in marks:
                level, role, at, column = marks[start]
                _enter(sections, level, role)
                self._ordered = False
                self.roles.add(role)
                if at > start:
                    continue
                line, at = line[column:], start + 1
            if start not in prose:
                while at < len(lines) and at not in prose:
                    at += 1
                self._read_fence(lines[start:at], sections[-1][1])
            elif line.strip():
                parts = [markup.plain(line)]
                while at in prose and at not in marks and _continues(parts[-1], markup.plain(lines[at])):
                    parts.append(markup.plain(lines[at]))
                    at += 1
                self._read_line(" ".join(parts), sections)

    def _marks(self) -> dict[int, tuple[int, str, int, int]]:
        """By line: the level, role, first line of content and its column, of each heading."""
        marks = {}
        for each in outline.headings(self.text):
            lines = max(self.text.count("\n", each.start, each.body), 1)
            marks[each.line - 1] = (each.level, role_of(each.title), each.line - 1 + lines, 0)
        for block in self.blocks.values():
            marks[block.start] = (min(block.level, blocks.BOLD), block.key, block.body, block.column)
        return marks

    def _read_fence(self, lines: list[str], role: str) -> None:
        code = [
            line.strip() for line in lines if line.strip() and not line.lstrip().startswith(("```", "~~~"))
        ]
        if role == "aside" or not code or lines[0].strip() == "---" or any(map(markup.is_log, code)):
            return
        if role != "repro" and any(mark in line for line in code for mark in "(={"):
            self.snippets.add("".join(code))
        for line in code:
            command = references.command_in(line)
            found = references.in_token(f"`{line[:200]}`") if role == "entry_points" else ()
            self.fenced += [(role, each) for each in ((command,) if command else found)]

    def _read_line(self, line: str, sections: list[tuple[int, str]]) -> None:
        prompt = markup.prompt_in(line)
        if line.lower().startswith(lexicon.grammar("reproducing")) and ": " not in line:
            prompt = line.partition("(")[0]
        asked = role_of(prompt) if prompt else ""
        if asked == "repro" or (
            prompt
            and line[0] in "*_"
            and (asked or "?" in prompt or (line.rstrip("*_").endswith(":") and len(prompt) > 40))
        ):
            _enter(sections, blocks.BOLD, asked)
            self.roles.add(asked)
            return
        line, item, ticked = markup.without_bullet(line)
        role = sections[-1][1] or ("direction" if item and self._ordered else "")
        kept = len(self.body)
        if markup.is_log(line) and line.startswith(("at ", "File ", "/")):
            return
        for text in re.split(_BREAK, line):
            label = re.match(_LABEL, text)
            named = role_of(label[1], last=True) if label and len(label[1].split()) < 4 else ""
            if label and not named and not item and label.end() == len(line):
                _enter(sections, blocks.LABEL, "")
                role = sections[-1][1]
            # "New file: x.py" keeps its label, which is what marks the name as new.
            if label and named and not label[1].lower().startswith(lexicon.grammar("new_before")):
                text = text[label.end() :]
                if label[1].strip().lower() in lexicon.grammar("status"):
                    self.closed |= _is_closed(text.partition("(")[0])
                if not text and not item:
                    _enter(sections, blocks.LABEL, named)
                    self.roles.add(named)
                if role not in ("report", "commitment") and (named != "aside" or len(text) < 60):
                    role = named
            if role != "aside" and text:
                self._keep(text.replace("**", ""), role, ticked)
                ticked = None
        if not item:
            leads = line.endswith(":") and len(self.body) > kept
            self._ordered = leads and bool(self.body[-1].orders & DOING)

    def _keep(self, text: str, role: str, ticked: bool | None) -> None:
        key = bare(text)
        if not key or key in self._seen or _is_placeholder(text):
            return
        self._seen.add(key)
        sentence = Sentence(text, role)
        if command := references.command_in(text) if role == "entry_points" else None:
            sentence.references.append(command)
        if "boilerplate" in sentence.cues and not sentence.references:
            return
        if "urgency" in sentence.cues and len(sentence.topic) < 3 and not sentence.references:
            return
        if ticked is not None:
            self.ticks.append(ticked)
        if role == "commitment":
            self.committed |= bool(sentence.substance or sentence.exact or sentence.cues - {"empty", "open"})
        elif (sentence.substance or sentence.past) and not sentence.stuffed:
            self.body.append(sentence)

    def named(self) -> list[tuple[str, str, Reference]]:
        """Each name from the code, after the role of its section and the sentence that it stands in."""
        sentences = (self.title, *self.body)
        found = [(each.role, each.text, name) for each in sentences for name in each.references]
        return found + [(role, "", name) for role, name in self.fenced if role != "repro"]


@lru_cache(maxsize=1024)
def role_of(heading: str, *, last: bool = False) -> str:
    """What a heading or label introduces, or "". The last word that tells decides: "Related files"."""
    if key := blocks.block_key(heading):
        return key
    if len(heading) > 60:
        return ""
    name = heading.lower().partition("(")[0].partition(":")[0]
    words = re.findall(r"[a-z]+", name)
    english = lexicon.english_headings()
    found = [(at, at + 1, role) for at, word in enumerate(words) for role in english.lists_of(word)]
    found += english.phrases_in(words)
    if last:
        found = [each for each in found if each[1] == len(words)]
    if not name.isascii():
        found = list(lexicon.korean_and_japanese_headings().found_in(name)) or found
    if any(role == "repro" for *_, role in found):
        return "repro"  # whatever follows: "How to reproduce the problem"
    return max(found, key=lambda each: (each[1], -each[0], each[2]), default=(0, 0, ""))[2]


def _enter(sections: list[tuple[int, str]], level: int, role: str) -> None:
    while sections[-1][0] >= level:
        sections.pop()
    outer = sections[-1][1]
    # A first-level heading is usually the title again, and a report stays one in all its parts.
    keep_outer = not role or outer == "report" or (level == 1 and role in ("aside", "report", "open"))
    sections.append((level, outer if keep_outer else role))


def _without_folded_asides(text: str) -> str:
    """A reporter's system information, folded away in <details>, is full of names that lead nowhere."""
    first, *folds = text.split("<details")
    for at, fold in enumerate(folds):
        summary = fold.partition("</summary>")[0].partition("<summary>")[2]
        folds[at] = fold.partition("</details>")[2] if role_of(summary) == "aside" else "<details" + fold
    return first + "".join(folds)


def _untagged(title: str) -> str:
    """Without tags such as "[P0]", which would hide the verb that follows."""
    return re.sub(r"^(?:\W*\[[^\]]*\])+|\[[^\]]*\]$", "", markup.plain(title)).strip()


def _is_closed(status: str) -> bool:
    state = state_of(status)
    return state[0] == "closed" if state else status.strip() in lexicon.grammar("closed")


def _continues(line: str, following: str) -> bool:
    """Whether a line break only wraps a sentence."""
    if not line or not following or line.endswith((".", ":", "。", "*", "|")):
        return False
    if markup.without_bullet(following)[1] or re.match(_LABEL, following) or markup.is_log(following):
        return False
    return (
        len(line) > (55 if line.isascii() else 35)
        or line.endswith(",")
        or (following[0].islower() and " " in line)
    )


def _is_placeholder(text: str) -> bool:
    """A template's "[what went wrong]" or "<path>"."""
    return text[0] + text[-1] in ("[]", "<>", "{}") and text.count(text[0]) == 1
