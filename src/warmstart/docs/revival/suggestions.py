"""Terms worth suggesting when a record is retired."""

from __future__ import annotations

import re
from collections import Counter

from warmstart.base import outline
from warmstart.docs.adopted import words
from warmstart.docs.revival.cues import listed
from warmstart.docs.revival.spellings import Spellings, parts

_NAME = r"[A-Za-z][A-Za-z\d]*+(?:[-_./][A-Za-z\d]++)*+"
_MOST = 60  # names that are counted in full


def suggest(title: str, text: str, limit: int) -> list[str]:
    """Names from the title and the decision that the record repeats; then phrases of the title."""
    decision = _decision(text)
    scores: Counter[str] = Counter()
    # A title's first word has a capital whatever it is.
    first, _, rest = title.partition(" ")
    for source, weight in ((title if first in decision or not first.istitle() else rest, 6), (decision, 2)):
        for name in _names(source, text):
            scores[name] = max(scores[name], weight)
    for phrase in _phrases(title):
        scores.setdefault(phrase, 2)
    for name, _ in scores.most_common(_MOST):
        repeats = len(list(Spellings(name).find(text)))
        scores[name] += min(repeats, 4) + (len(parts(name)) > 1)
    chosen: list[str] = []
    ranked = [name for name, _ in scores.most_common(_MOST)]
    # An ordinary word such as "addresses" would flag innocent code, so it is the last resort.
    for name in [name for name in ranked if not re.fullmatch("[a-z]+", name)] or ranked[:1]:
        if len(chosen) < limit and not any(any(Spellings(other).find(name)) for other in chosen):
            chosen.append(name)
    return chosen


def _decision(text: str) -> str:
    """The decision's own prose: the alternatives, and notes on its successor, name what may be in force."""
    headings = outline.headings(text)
    for index, heading in enumerate(headings):
        if words.label(heading.title) == "decision":
            own = text[heading.body : headings[index + 1].start if index + 1 < len(headings) else None]
            text = own if own.strip() else text[heading.body : heading.end]
            break
    lines = (line for _, _, line in outline.prose_lines(text) if not line.startswith((">", "#", "|")))
    return re.sub(r"\]\([^()]*\)|https?://\S+", "", "".join(lines))


def _names(source: str, text: str) -> list[str]:
    """Code spans, identifiers, and proper names: words that the record never writes in lower case."""
    found = [span.strip("$/.()") for span in re.findall(r"`([^`\s]{3,40})`", source)]
    foreign = bool(re.search("[가-힣ぁ-ー]", source))  # there, a Latin word is a name
    for word in dict.fromkeys(re.findall(_NAME, source)):
        compound = any(map(str.isupper, word[1:])) or "_" in word
        if compound or (word[0].isupper() and word.lower() not in text and (foreign or text.count(word) > 1)):
            found.append(word)
    return [
        name
        for name in found
        if re.fullmatch(_NAME, name) and 2 < len(name) <= 40 and not name.endswith(".md")
        if parts(name)[0].lower() != "adr" and name.lower() not in listed("matching", "common")
    ]


def _phrases(title: str) -> list[str]:
    """Pairs of neighbouring words in the title, or a word that stands by itself."""
    runs: list[list[str]] = [[]]
    for word in re.findall(r"[A-Za-z][A-Za-z\d/-]*|[가-힣]+|[ァ-ー一-鿿]+|\S", title):
        word = word if word.isascii() else parts(f"{word} x")[0]
        if len(word) > 1 and word.lower() not in listed("matching", "common") and not word.endswith("다"):
            runs[-1].append(word)
        else:
            runs.append([])
    return [" ".join(run[at : at + 2]) for run in runs for at in range(max(len(run) - 1, bool(run)))]
