"""Moments, written as `Issue.created` is: in UTC, so that text order is time order."""

from __future__ import annotations

import time

from warmstart.base.dates import iso_date

_FORM = "%Y-%m-%dT%H:%M:%SZ"


def now(days_ago: float = 0) -> str:
    return moment(time.time() - days_ago * 86400)


def moment(seconds: float) -> str:
    return time.strftime(_FORM, time.gmtime(seconds))


def utc(text: str) -> str:
    """A date or time as people and other tools write it; "" if it is none. Without a zone it is UTC."""
    if not text or (len(text) == 20 and text[10] + text[19] == "TZ" and text[:4].isdecimal()):
        return text
    from datetime import UTC, datetime

    try:
        given = datetime.fromisoformat(text.strip())
        return (given.astimezone(UTC) if given.tzinfo else given).isoformat("T", "seconds")[:19] + "Z"
    except (ValueError, OverflowError):
        date = iso_date(text)
        return f"{date}T00:00:00Z" if date else ""
