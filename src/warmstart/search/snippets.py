"""The passage of a text that best shows why it was found."""

from __future__ import annotations

import re

from warmstart.base.text import fold, nfc, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.search.query import Term

LENGTH = 160
_LEAD = 40


def snippet(text: str, terms: list[Term]) -> str:
    """From the paragraph that has the most of the words; the first one if only the title matched."""
    paragraphs = _paragraphs(text) or [""]
    folded = fold("\n".join(paragraphs)).split("\n")
    needles = {needle for term in terms for needle in term.needles}
    likely = sorted({at for needle in needles for at, each in enumerate(folded) if needle in each})
    chosen = max(likely, key=lambda at: sum([_presence(term, folded[at]) for term in terms]), default=0)
    best = nfc(paragraphs[chosen].replace("**", ""))
    if "](" in best:  # a link's target crowds out the words, unless it is what matched
        bare = re.sub(r"!?\[([^\[\]]*)\]\([^()\s]*\)", r"\1", best)
        best = bare if len(places(bare, terms)) >= len(places(best, terms)) else best
    place = min((start for start, _ in places(best, terms)), default=0)
    start = 0
    if place > LENGTH - 2 * _LEAD and len(best) > LENGTH:
        start = best.find(" ", place - _LEAD, place) + 1 or place - _LEAD
    return one_line("…" * bool(start) + best[start : start + 2 * LENGTH], LENGTH)


def places(text: str, terms: list[Term]) -> list[tuple[int, int]]:
    """Where each word first stands in the text, by the best of its needles that is there."""
    folded = fold(text)
    if len(folded) != len(text):
        folded = "".join([fold(character)[:1] or character for character in text])
    found = []
    for term in terms:
        for needle in term.needles:
            if (start := _find(folded, needle)) >= 0:
                found.append((start, start + len(needle)))
                break
    return found


def _presence(term: Term, folded: str) -> float:
    """A part of a compound is worth less than the whole."""
    for at, needle in enumerate(term.needles):
        if _find(folded, needle) >= 0:
            return 1 if at == 0 else 0.6
    return 0


def _find(folded: str, needle: str) -> int:
    """A short Latin word must start a word: `id` is not in `provide`."""
    start = folded.find(needle)
    while start > 0 and len(needle) < 5 and needle.isascii() and "a" <= folded[start - 1] <= "z":
        start = folded.find(needle, start + 1)
    return start


def _paragraphs(text: str) -> list[str]:
    """Each on one line. Headings come last, since a sentence says more, and the title is shown anyway."""
    prose: list[list[str]] = [[]]
    headings = []
    for line in text.splitlines():
        line = line.strip()
        if line[:1].isalnum():
            prose[-1].append(line)
        elif line[:1] == "#" and line.lstrip("#")[:1] == " ":
            headings.append(line.lstrip("# "))
            prose.append([])
        elif not line.strip("-=|: `*_") or line.startswith(("```", "<!--")):
            prose.append([])
        elif line.startswith(("- ", "* ", "| ")):
            prose.append([line[2:]])
        else:
            prose[-1].append(line.lstrip("> "))
    return [" ".join(lines) for lines in prose if lines] + headings[1:]
