"""Effort as people write it, as an estimate."""

from __future__ import annotations

import re

from warmstart.base.text import fold
from warmstart.issues.words import bare, word_list

_AMOUNT = r"(?:\d{1,6}(?:\.\d+)? ?[^\W\d]{0,6} ?[-~–〜] ?)?(\d{1,6}(?:\.\d+)?|\.\d+) ?([^\W\d]*)"
_HEDGE = r"^(?:약|대략|about|around|roughly|approx\.?)|(?:정도|내외|예상)$"


def estimate_of(text: str) -> float | None:
    """Points stay points, and time becomes days of eight hours. A range counts as its upper end."""
    words = re.sub(_HEDGE, "", fold(text).partition("(")[0].strip(" ~≈*`").removesuffix(".")).strip()
    if found := re.fullmatch(_AMOUNT, words):
        for days, units in word_list("units").items():
            if found[2] in units:
                return plain_number(float(found[1]) * float(days))
    size: float | None = word_list("sizes").get(bare(words))
    return size


def with_unit(text: str, label: str) -> str:
    """A bare number takes the unit that its label ends with: 4 under "Effort (hours)" is not four days."""
    unit = re.search(r"[^\W\d_]++(?=[\s)）*]*$)", re.sub("(?<=[a-z])(?=[A-Z])", " ", label))
    known = unit and estimate_of(f"1 {unit[0]}") not in (None, 1)
    return f"{text} {unit[0]}" if unit and known and text[-1:].isdigit() else text


def plain_number(number: float) -> float:
    """3 and not 3.0, in files and in JSON."""
    return int(number) if number == int(number) else round(number, 3)
