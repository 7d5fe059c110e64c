"""A record's id and title, from its file name and its heading."""

from __future__ import annotations

import re
from functools import lru_cache

from warmstart.base.text import fold, nfc
from warmstart.docs.adopted import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.docs.adopted.layout import Layout

_NUMBERED = r"(\[?(?:[A-Za-z]{1,8}[-_ #]{1,2}){0,2}?[A-Za-z]{0,8})(\d+(?:[a-z](?![a-z]))?)"

_PLACEHOLDERS = frozenset(("nnnn", "xxxx", "yyyymmdd"))
# Dates in a file name other than the usual two: `2026-03-`, `260301-` and `01-03-2026`.
_STAMPED = r"20\d\d[-_.](?:0\d|1[0-2])\D|2\d(?:0\d|1[0-2])[0-3]\d\D|\d\d[-_.]\d\d[-_.]20\d\d"


class Name:
    """A file name in parts: `adr-007-queues.md` is `adr-`, `007`, `-queues`."""

    def __init__(self, path: str) -> None:
        *folders, self.file = nfc(path).split("/")
        self.stem = self.file.rpartition(".")[0] or self.file
        # In `0007-queues/README.md` the folder is the record.
        self.nested = self.stem.lower() in ("readme", "index", "adr") and bool(folders)
        self.nested = self.nested and not words.among("folders", words.squeeze(folders[-1]).lstrip("."))
        if self.nested:
            self.stem = folders.pop()
        self.folder = fold(folders[-1]) if folders else ""
        self.prefix, self.number, self.rest = split_number(self.stem)
        self.dated = self.number.startswith(("19", "20")) and (
            len(self.number) >= 8
            or (len(self.number) == 4 and self.rest[1:3].isdigit() and self.rest[4:6].isdigit())
        )

    def is_template(self, has_status: bool) -> bool:
        parts = fold(self.stem).replace("_", " ").replace("-", " ").replace(".", " ").split()
        if words.among("templates", self.folder) or not _PLACEHOLDERS.isdisjoint(parts[:2]):
            return True
        if self.number.strip("0") and self.number.strip("9"):
            return not has_status and words.among("templates", fold(self.rest).strip("-_ "))
        return any(words.among("templates", part) for part in parts) and (len(parts) <= 3 or not has_status)

    @property
    def may_be_category(self) -> bool:
        """`billing/README.md` and `2026/README.md` are records only if they have a status."""
        return self.nested and not (self.number and (self.prefix or self.rest or self.number[0] == "0"))

    @property
    def describes_folder(self) -> bool:
        if self.number.strip("0"):
            return False
        about = fold(self.rest if self.number else self.stem)
        about = about.partition(".")[0].replace("_", " ").replace("-", " ").strip()
        return words.among("not_records", about.removeprefix("adr "))


@lru_cache(maxsize=64)  # a record's title is asked about several times
def split_number(text: str) -> tuple[str, str, str]:
    """What precedes a leading number, the number, and the rest. `use-s3` and `OAuth2` have none."""
    found = re.match(_NUMBERED, text)
    if not found:
        return "", "", text
    series = found[1].strip("[-_ #")
    cited = series.isupper() and found[1][-1] in "-_" and len(found[2]) > 1
    padded = found[2][0] == "0" and len(found[2]) > 1
    if series and not (words.among("series", series.lower()) or cited or padded):
        return "", "", text
    return found[1], found[2], text[found.end() :]


def _cited(text: str, name: Name) -> tuple[str, str, str]:
    """`split_number`, but `ISO-8601` is no id unless the file has that number or a colon follows."""
    prefix, number, rest = split_number(text)
    known = not prefix or words.among("series", prefix.strip("[-_ #").lower()) or rest[:1] in ":："
    return (
        (prefix, number, rest) if known or number.lstrip("0") == name.number.lstrip("0") else ("", "", text)
    )


def written_title(layout: Layout) -> str:
    for field in layout.of("title"):
        if field.value:
            return nfc(field.value)
    return nfc(layout.title.title) if layout.title else ""


def title_parts(title: str, name: Name) -> tuple[str, str]:
    """`ADR-7: ` and `Use queues`. In `3 tiers of storage` the number is part of the title."""
    prefix, number, rest = _cited(title, name)
    if name.dated:
        rest = rest.lstrip("-0123456789")
    same = number.lstrip("0") == name.number.lstrip("0")
    if not number or not (prefix or same or rest[:1] in ".:"):
        rest = title[4:] if title[:4].upper() in ("ADR:", "RFC:") else title
    bare = rest.lstrip(" .:：-–—]|·)") if rest != title else rest
    return (title[: len(title) - len(bare)], bare) if bare else ("", title)


def identifier(name: Name, layout: Layout, title: str) -> str:
    """The id that people cite. It comes from the file name where it can, since that seldom changes."""
    if name.dated or (name.number and re.match(_STAMPED, name.stem)):
        return name.stem
    heading = layout.title.title if layout.title else ""
    written = (layout.matter.text("id") if layout.matter else "", title, heading)
    cited = [parts for each in dict.fromkeys(written) if each and (parts := _cited(each, name))[0]]
    number = name.number or (cited[0][1] if cited else "")
    if not number:  # each record's folder may have its own `notes.md`
        return f"{name.folder}-{name.stem}" if all(split_number(name.folder)[1:]) else name.stem
    chosen = (name.prefix.strip("-_ ") or _series(cited, name.folder)).upper()
    return f"{'ADR' if chosen.endswith('ADR') or chosen == 'DECISION' else chosen}-{number}"


def _series(cited: list[tuple[str, str, str]], folder: str) -> str:
    """What the record or else its folder calls such records: `RFC`, `KEP`."""
    for prefix, _, _ in cited:
        series = prefix.strip("[-_ #")
        if series.isupper() or words.among("series", series.lower()):
            return series
    folder = folder.removesuffix("s")
    return folder if len(folder) < 5 and words.among("series", folder) else "ADR"
