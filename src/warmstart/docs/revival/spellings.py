"""The ways in which one watch term may be written."""

from __future__ import annotations

import re

from warmstart.docs.revival.cues import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_JOINERS = r" \t_./\\:${}\-"
_HANGUL = "가-힣"
_DISTINCT = 4  # syllables from which a Korean term cannot be an accident inside a longer word
_STAGE = 6
_PLACEHOLDERS = ("YYYY", "MM", "DD", "NNNN", "NNN", "XXXX")  # `release-YYYY.MM.DD` stands for digits


def particles() -> list[str]:
    """What may stand between the parts of a Korean or Japanese term."""
    return [*listed("matching", "particles"), *listed("matching", "japanese_particles")]


def fixed_start(term: str) -> str:
    """The term's letters up to its first placeholder, less any particles."""
    found = parts(term)
    fixed = next((index for index, part in enumerate(found) if index and part in _PLACEHOLDERS), None)
    return "".join(found[:fixed])


def _is_hangul(char: str) -> bool:
    return "가" <= char <= "힣"


def _is_katakana(char: str) -> bool:
    return "ァ" <= char <= "ー" and char != "・"


def _is_alphabetic(char: str) -> bool:
    """A letter or digit of a script that puts spaces between words."""
    return char.isalnum() and char < "\u1100"


def starts_word(text: str, at: int) -> bool:
    """Whether a word, or a part of an identifier, begins here. `JavaScript` has no parts."""
    left, right = text[at - 1 : at], text[at : at + 1]
    if not (at and _is_alphabetic(left) and _is_alphabetic(right)) or left.isdigit() != right.isdigit():
        return True
    if not (right.isupper() and (left.islower() or text[at + 1 : at + 2].islower())):
        return False
    around = text[max(0, at - 10) : at + 10].lower()
    middle = min(at, 10)
    return not any(
        0 <= (start := around.find(name)) < middle < start + len(name)
        for name in listed("matching", "whole_names")
    )


def parts(term: str) -> list[str]:
    """`saveAddress`, `save_address` and `save address` all have the same two. Particles are left out."""
    found = []
    for run in re.findall(r"[^\W_]+", term):
        cuts = [at for at in range(1, len(run)) if _divides(run, at)]
        found += [run[start:end] for start, end in zip([0, *cuts], [*cuts, len(run)], strict=True)]
    return [_without_particle(part) for part in found[:-1] if not _is_particle(part)] + found[-1:]


def _divides(run: str, at: int) -> bool:
    left, right = run[at - 1], run[at]
    if _is_alphabetic(left) or _is_alphabetic(right):
        return starts_word(run, at)
    return _is_particle(left) != _is_particle(right) and not _is_hangul(left + right)


def _is_particle(part: str) -> bool:
    return part in listed("matching", "japanese_particles") or part in ("을", "를", "은", "는", "의", "에")


def _without_particle(part: str) -> str:
    for particle in ("을", "를", "은", "는", "에서", "에", "의"):
        if part.endswith(particle) and len(part) - len(particle) > 1:
            return part.removesuffix(particle)
    return part


class Spellings:
    """Built from the term's letters alone: nothing in a term is read as a pattern."""

    def __init__(self, term: str) -> None:
        self.parts = parts(term)
        self.long = sum(map(len, self.parts)) >= _DISTINCT
        marks = re.escape("".join(sorted({char for char in term if not char.isalnum()} - {"・"})))
        particle = "" if term.isascii() else f"(?:{'|'.join(particles())}){{0,2}}?"
        # A full stop or a colon before a space ends a phrase.
        gap = rf"{particle}(?:(?![.:] )[{_JOINERS}{marks}]|・){{0,4}}"
        if ". " in term or ": " in term:
            gap = rf"{particle}[{_JOINERS}・{marks}]{{0,4}}"
        steps = []
        for index, part in enumerate(self.parts):
            first, *rest = [self._word(index)] if _is_alphabetic(part[0]) else _syllables(part)
            steps += [gap * bool(index) + first, *(f"{particle} ?{each}" for each in rest)]
        pattern = _in_stages(steps)
        # In `.env`, `--force` and `C++` the marks are the point.
        bare = term.strip()
        lead = bare[: len(bare) - len(bare.lstrip(".@-_#"))] if len(self.parts) == 1 else ""
        self.tail = bare[len(bare.rstrip("+#")) :]
        pattern = re.escape(lead) + pattern + re.escape(self.tail) if self.parts else re.escape(bare)
        self.pattern = re.compile(pattern, re.IGNORECASE)

    def _word(self, index: int) -> str:
        part, last = self.parts[index], index == len(self.parts) - 1
        if index and part in _PLACEHOLDERS:
            return rf"(?:{part}|\d{{{len(part)}}})"
        if len(part) < 3 or not part.isalpha():
            return re.escape(part) + ("s?" if last and len(part) == 2 and part.isupper() else "")
        name = len(self.parts) == 1 and part[0].isupper()  # `Rails` is not a plural
        stem, ending = (part, "s?") if name else _inflected(part.lower(), last)
        # `sonarqube` is also `sonar-qube`, and `writeback` is `write back`.
        gaps = ["[ _-]?" if 4 <= at <= len(part) - 4 else "[_-]?" for at in range(1, len(stem))]
        return "".join(char + gap for char, gap in zip(stem, [*gaps, ""], strict=True)) + ending

    def find(self, line: str) -> Iterator[tuple[int, int]]:
        """Each place where the term stands as a word or as whole parts of an identifier."""
        position = 0
        while position < len(line) and (found := self.pattern.search(line, position)):
            start, end = found.span()
            position = start + 1
            if not self._starts_word(line, start):
                continue
            # `addressSet`: the optional plural may have taken the next part's first letter.
            ends = [
                at for at in range(end, max(start, end - 4), -1) if self.pattern.fullmatch(line, start, at)
            ]
            if whole := next((at for at in ends if self._ends_word(line, at)), 0):
                yield start, whole

    def _starts_word(self, line: str, at: int) -> bool:
        left, first = line[at - 1] if at else " ", line[at]
        if _is_hangul(first):
            return self.long or not _is_hangul(left)
        if _is_katakana(first):
            return len(self.parts) > 1 or not _is_katakana(left)
        if not first.isalnum():
            return not _is_alphabetic(left) or not self.parts
        return starts_word(line, at) or line[max(0, at - 2) : at] in ("\\n", "\\t", "\\b")

    def _ends_word(self, line: str, at: int) -> bool:
        last, right = line[at - 1], line[at : at + 1] or " "
        if _is_hangul(last) and _is_hangul(right) and not self.long:
            suffixes = "|".join([*listed("matching", "particles"), *listed("matching", "more_particles")])
            endings = "|".join(listed("matching", "verbs"))
            return bool(re.compile(f"(?:{suffixes}){{0,3}}(?:{endings}|(?![{_HANGUL}]))").match(line, at))
        if _is_katakana(last):
            return not _is_katakana(right)
        return starts_word(line, at)


def _syllables(part: str) -> list[str]:
    *others, last = list(part.rstrip("ー") or part)
    return [*others, last + ("ー?" if _is_katakana(part[-1]) else "")]


def _in_stages(steps: list[str]) -> str:
    """A particle or a plural may also start the next step, so each step multiplies the ways to fail.

    A stage of a few steps, once matched, is therefore never tried again.
    """
    stages = ["".join(steps[at : at + _STAGE]) for at in range(0, len(steps), _STAGE)]
    return "".join([*(f"(?>{stage})" for stage in stages[:-1]), *stages[-1:]])


def _inflected(word: str, last: bool) -> tuple[str, str]:
    """A word's stem, and a pattern for its endings. The last word of a term may also be a verb."""
    if word.endswith("ies") and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith(("sses", "xes", "shes", "tches")):
        word = word[:-2]
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
        word = word[:-1]
    verb = last and len(word) > 3
    if word[-1] == "y" and word[-2] not in "aeiou":
        return word[:-1], "(?:ies|ied|ying|y)" if verb else "(?:ies|y)"
    if word[-1] == "e":
        return word[:-1], "(?:es|ed|ing|e)" if verb else "es?"
    plural = "es" if word.endswith(("s", "x", "sh", "ch")) else "s"
    return word, f"(?:{plural}|ed|ing)?" if verb else f"(?:{plural})?"
