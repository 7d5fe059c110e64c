"""Dates as people write them."""

from __future__ import annotations

import re
from functools import lru_cache

from warmstart.base.text import fold

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = r"(\d{4})\s*[-/.년年]\s*(\d\d?)\s*[-/.월月]\s*(\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?!\d)"
_YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)"
_NAMED_MONTH = (
    r"(?:(\d\d?)(?:st|nd|rd|th)?[ -])?([a-z]{3})[a-z]*\.?(?: (\d\d?)(?:st|nd|rd|th)?)?,?[ -](\d{4})"
)


@lru_cache(maxsize=1024)  # a thousand documents have far fewer dates
def iso_date(text: str) -> str | None:
    """`YYYY-MM-DD` for the date that `text` starts with; None if it is no date, or could be two."""
    text = fold(text.strip())
    digits = text[:10].replace("-", "")
    if (
        text[4:5] == text[7:8] == "-"
        and len(digits) == 8
        and digits.isdecimal()
        and not text[10:11].isdigit()
    ):
        return _valid(int(digits[:4]), int(digits[4:6]), int(digits[6:]))
    if sum(map(str.isdecimal, text[:40])) < 5:
        return None
    if found := re.match(_YEAR_FIRST, text):
        return _valid(*(int(part) for part in found.groups() if part))
    if found := re.match(_YEAR_LAST, text):
        first, second, year = map(int, found.groups())
        readings = {_valid(year, first, second), _valid(year, second, first)} - {None}
        return readings.pop() if len(readings) == 1 else None
    if (found := re.match(_NAMED_MONTH, text)) and found[2] in _MONTHS:
        return _valid(int(found[4]), _MONTHS.index(found[2]) + 1, int(found[1] or found[3] or 0))
    return None


def days_between(earlier: str, later: str) -> int:
    """Whole days from one ISO date to another."""
    from datetime import date

    return (date.fromisoformat(later[:10]) - date.fromisoformat(earlier[:10])).days


def _valid(year: int, month: int, day: int) -> str | None:
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    last = 28 + leap if month == 2 else 30 if month in (4, 6, 9, 11) else 31
    return f"{year:04}-{month:02}-{day:02}" if year and 1 <= month <= 12 and 1 <= day <= last else None
