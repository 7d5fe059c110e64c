"""Finds the lines of an output that are a retired document's prose, with the lines around and between.

A line that some live file also holds is never taken on its prose alone.
"""

from __future__ import annotations

from warmstart.guard.printed import LIVE
from warmstart.guard.prose import joined, unnumbered, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.by_name import Names
    from warmstart.guard.printed import Printed
    from warmstart.guard.prose import Index

MAX_GAP = 40  # lines between two quotations of one document
MAX_OWNERS = 8  # documents tried for a sentence that many share

# The output's line, the document, the document's line, and which of the output line's words quote it.
Quotation = tuple[int, str, int, tuple[int, int]]


def follow_prose(printed: Printed, names: Names, hits: dict[int, list[int]], named: list[str]) -> None:
    """`hits` has the known hashes of each line that has some. The command itself `named` some documents."""
    index, doubtful = names.index, []
    owners = index.owners({key for keys in hits.values() for key in keys})
    ranked = sorted((min(len(owners[key]) for key in keys), number) for number, keys in hits.items())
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
    strays = _strays(printed, names, [*named, *(path for _, path, _, _ in doubtful)])
    if doubtful or strays:
        _take_unless_live(printed, index, doubtful, strays, named)


def _strays(printed: Printed, names: Names, suspects: list[str]) -> dict[int, list[str]]:
    """Code and short lines could be anyone's, until their document is known to be in the output."""
    holders: dict[bytes, list[str]] = {}
    for path in dict.fromkeys(suspects):
        for line in names.index.record(path).body_lines():
            holders.setdefault(line, []).append(path)
    numbers = printed.unexplained() if holders else ()
    found = {n: paths for n in numbers if (paths := holders.get(joined(unnumbered(printed.words(n)))))}
    return {n: paths for n, paths in found.items() if set(b" (=") & set(printed.span(n))}  # not a bare path


def _quotation(
    printed: Printed, index: Index, number: int, keys: list[int], owners: dict[int, list[str]]
) -> Quotation | None:
    words, tried = unnumbered(printed.words(number)), set()
    for key in sorted(keys, key=lambda key: len(owners[key])):
        for path in owners[key][:MAX_OWNERS]:
            line = index.record(path).keys.get(key)
            if line is not None and (path, line) not in tried:
                tried.add((path, line))
                span = index.record(path).quotation(words, line)
                if span and _is_prose(printed.span(number, *span)):
                    return number, path, line, span
    return None


def _is_prose(text: bytes) -> bool:
    """A long path or address has many words too, and `ls`, git and stack traces print it for themselves."""
    return len(text.split()) > 2 or not (text.isascii() or b"/" in text or text.count(b"-") > 1)


def _take_unless_live(
    printed: Printed,
    index: Index,
    quotations: list[Quotation],
    strays: dict[int, list[str]],
    named: list[str],
) -> None:
    gaps = _gaps(printed, sorted(quotations))
    spans = {number: printed.span(number) for numbers in (strays, *gaps.values()) for number in numbers}
    spans |= {number: printed.span(number, *words) for number, _, _, words in quotations}
    live, origins = _live_lines(printed, index, spans), printed.origins
    for quotation in quotations:
        if quotation[0] not in live and quotation[0] not in origins:
            origins.update(dict.fromkeys(_passage(printed, index, quotation)[0], quotation[1]))
    for (first, last), numbers in gaps.items():
        if (path := origins.get(first)) and path == origins.get(last):
            origins.update({number: path for number in numbers if number not in live})
    present = {*named, *origins.values()}
    for number, paths in strays.items():
        if number not in live and (path := next((each for each in paths if each in present), None)):
            origins.setdefault(number, path)


def _live_lines(printed: Printed, index: Index, spans: dict[int, bytes]) -> set[int]:
    """A source file may itself hold the escapes that were read as text."""
    from warmstart.guard.live_text import held_by_live_files

    escaped = {n: printed.raw[n].strip().encode(errors="replace") for n in spans if n in printed.unfolded}
    held = held_by_live_files(index.repo, {*spans.values(), *escaped.values()}, index.paths)
    titles = index.titles()
    held |= {span for span in set(spans.values()) - held if joined(words_of(span)) in titles}
    return {number for number, span in spans.items() if span in held or escaped.get(number) in held}


def _gaps(printed: Printed, quotations: list[Quotation]) -> dict[tuple[int, int], list[int]]:
    """The lines between each two quotations that follow one another in one document."""
    gaps = {}
    for position, (last, path, later, _) in enumerate(quotations[1:]):
        first, other, earlier, _ = quotations[position]
        if path == other and earlier < later and last - first <= MAX_GAP:
            between = range(first + 1, last)
            gaps[first, last] = [n for n in between if n not in printed.origins and printed.words(n)]
    return gaps


def _passage(printed: Printed, index: Index, quotation: Quotation) -> tuple[range, bool]:
    """How far the output runs along with the document around one line, and whether that is all of it."""
    number, path, line, _ = quotation
    record = index.record(path)
    ends, whole = [], True
    for step, limit in ((-1, 0), (1, record.length - 1)):
        at, position = number, line
        while position != limit and 0 <= at + step < len(printed.lines) and at + step not in printed.origins:
            if not _same_line(printed.words(at + step), record.lines[position + step]):
                break
            at, position = at + step, position + step
        whole = whole and position == limit
        ends.append(at)
    return range(ends[0], ends[1] + 1), whole


def _same_line(printed: list[bytes], own: list[bytes]) -> bool:
    """Equal but for a prefix that ends in a number, as `cat -n` and `git blame` add."""
    extra = len(printed) - len(own)
    return extra >= 0 and printed[extra:] == own and (extra == 0 or printed[extra - 1].isdigit())
