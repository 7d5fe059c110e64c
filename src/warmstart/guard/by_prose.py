"""Finds the lines of an output that are a retired document's prose, with the lines around and between.

A line that some live file also holds is never taken on its prose alone.
"""

from __future__ import annotations

from warmstart.guard.printed import LIVE
from warmstart.guard.prose import unnumbered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.by_name import Names
    from warmstart.guard.printed import Printed
    from warmstart.guard.prose import Index

MAX_GAP = 40  # lines between two quotations of one document
MAX_OWNERS = 8  # documents tried for a sentence that many share

# The output's line, the document, the document's line, and which of the output line's words quote it.
Quotation = tuple[int, str, int, tuple[int, int]]


def follow_prose(printed: Printed, names: Names, owners: dict[int, list[str]]) -> None:
    """`owners` has the documents behind each of the output's hashes that is known."""
    index, doubtful = names.index, []
    hits = {
        number: [key for key in printed.keys(number) if key in owners] for number in printed.unexplained()
    }
    ranked = sorted((min(len(owners[key]) for key in keys), number) for number, keys in hits.items() if keys)
    followed: set[int] = set()
    for _, number in ranked:  # a sentence that only one document has says best which document this is
        if number in printed.origins:
            continue
        if names.starts_with_live_file(printed.lines[number]):
            printed.origins[number] = LIVE
        elif quotation := _quotation(printed, index, number, hits[number], owners):
            passage, whole = ((), False) if number in followed else _passage(printed, index, quotation)
            followed.update(passage)
            if whole:  # no live file is line for line a retired one
                printed.origins.update(dict.fromkeys(passage, quotation[1]))
            else:
                doubtful.append(quotation)
    if doubtful:
        _take_unless_live(printed, index, doubtful)


def _quotation(
    printed: Printed, index: Index, number: int, keys: list[int], owners: dict[int, list[str]]
) -> Quotation | None:
    words, tried = unnumbered(printed.words[number]), set()
    for key in sorted(keys, key=lambda key: len(owners[key])):
        for path in owners[key][:MAX_OWNERS]:
            line = index.record(path).keys.get(key)
            if line is not None and (path, line) not in tried:
                tried.add((path, line))
                if span := index.record(path).quotation(words, line):
                    return number, path, line, span
    return None


def _take_unless_live(printed: Printed, index: Index, quotations: list[Quotation]) -> None:
    from warmstart.guard.live_text import held_by_live_files

    gaps = _gaps(printed, sorted(quotations))
    spans = {number: printed.span(number) for numbers in gaps.values() for number in numbers}
    spans |= {number: printed.span(number, *words) for number, _, _, words in quotations}
    live = held_by_live_files(index.repo, set(spans.values()), index.paths)
    origins = printed.origins
    for quotation in quotations:
        if spans[quotation[0]] not in live and quotation[0] not in origins:
            origins.update(dict.fromkeys(_passage(printed, index, quotation)[0], quotation[1]))
    for (first, last), numbers in gaps.items():
        if (path := origins.get(first)) and path == origins.get(last):
            origins.update({number: path for number in numbers if spans[number] not in live})


def _gaps(printed: Printed, quotations: list[Quotation]) -> dict[tuple[int, int], list[int]]:
    """The lines between each two quotations that follow one another in one document."""
    gaps = {}
    for position, (last, path, later, _) in enumerate(quotations[1:]):
        first, other, earlier, _ = quotations[position]
        if path == other and earlier < later and last - first <= MAX_GAP:
            between = range(first + 1, last)
            gaps[first, last] = [n for n in between if n not in printed.origins and printed.words[n]]
    return gaps


def _passage(printed: Printed, index: Index, quotation: Quotation) -> tuple[range, bool]:
    """How far the output runs along with the document around one line, and whether that is all of it."""
    number, path, line, _ = quotation
    record = index.record(path)
    ends, whole = [], True
    for step, limit in ((-1, 0), (1, record.length - 1)):
        at, position = number, line
        while position != limit and 0 <= at + step < len(printed.lines) and at + step not in printed.origins:
            if not _same_line(printed.words[at + step], record.lines[position + step]):
                break
            at, position = at + step, position + step
        whole = whole and position == limit
        ends.append(at)
    return range(ends[0], ends[1] + 1), whole


def _same_line(printed: list[bytes], own: list[bytes]) -> bool:
    """Equal but for a prefix that ends in a number, as `cat -n` and `git blame` add."""
    extra = len(printed) - len(own)
    return extra >= 0 and printed[extra:] == own and (extra == 0 or printed[extra - 1].isdigit())
