"""Cuts a statement about status into known phrases, references to other records, dates and the rest."""

from __future__ import annotations

import re

from warmstart.base.outline import link_path
from warmstart.base.text import fold, nfc
from warmstart.docs.adopted import words
from warmstart.docs.adopted.meaning import plain_status
from warmstart.docs.adopted.naming import Name

# A kind and its text. The kind is one of `words.json`'s phrases, or ref, number, date, word, or a break.
Token = tuple[str, str]

_LINKS = (
    r"\[\[([^\[\]|#]{1,200})[^\[\]]{0,200}\]\]"
    r"|(!?)\[((?:[^\[\]]|\[[^\[\]]{0,50}\]){0,300}+)\]\(\s*<?((?:[^()>\n]|\([^()\n]{0,50}\)){0,500}+)>?\)"
    r"|(https?://[!#-'*-;=?-Z_a-z~]+(?<![.,;:*]))"
    r"|(?<![\w./-])([\w./-]+\.md)(?![a-z])"
)
_PIECES = (
    r"(?P<slug>\d{3}[\d-]{0,12}-[a-z][a-z\d-]+)"
    r"|(?P<date>\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?(?!\d)|\d\d?[-/.]\d\d?[-/.]\d{2,4})"
    r"|(?P<number>\d+(?:\.\d+)*(?:[a-z](?![a-z]))?)"
    r"|(?P<arrow>[-=]+>)|(?P<dash>(?<=\s)--?(?=\s))|[a-zß-ÿ]+|[^ \t*_`\"-]"
)
_BREAKS = {
    **dict.fromkeys(".;!?。", "stop"),
    **dict.fromkeys(",、", "comma"),
    **dict.fromkeys("—–", "dash"),
    **dict.fromkeys("→⇒➡", "arrow"),
    **dict.fromkeys("|/·", "bar"),
    "(": "enter",
    ")": "leave",
    ":": "colon",
    "\n": "line",
}
_LONGEST_PHRASE = 7


def tokens(text: str, source: str) -> list[Token]:
    """`source` is the record's path, which its links are relative to."""
    found: list[Token] = []
    position, own = 0, Name(source).prefix.strip("-_ ").lower()
    if "](" in text or "[[" in text or "://" in text or ".md" in text:
        for link in re.finditer(_LINKS, text):
            found += _plain(text[position : link.start()], own) + _link(link, source)
            position = link.end()
    if position < len(text):
        found += _plain(text[position:], own)
    for index in range(1, len(found) - 1) if "into" in text else ():
        (_, verb), (kind, _), (following, ref) = found[index - 1 : index + 2]
        # Merged into another record, and not into a branch or a manual.
        if (kind, following) == ("into", "ref") and words.among("absorbed", verb) and _is_record(ref):
            found[index - 1 : index + 1] = [("filler", ""), ("superseded", f"{verb}into")]
    return found


def _is_record(ref: str) -> bool:
    return "://" not in ref and bool(Name(ref).number)


def _link(link: re.Match[str], source: str) -> list[Token]:
    wiki, image, name, target, url, file = link.groups()
    if image:
        _, badge, rest = fold(target).partition("badge/status-")
        return _plain(rest.partition("-")[0].replace("%20", " ") if badge else name)
    if name and plain_status(name):
        return _plain(name)  # `[Accepted](the pull request)`
    if file and "/" in file and not file.startswith("."):
        return [("ref", nfc(file))]  # from the root or from here: the catalog tries both
    target = f"{wiki.strip().removesuffix('.md')}.md" if wiki else target or url or file or ""
    target = target.split('"')[1] if target.startswith("{{") and '"' in target else target  # Hugo's relref
    target = target.partition(' "')[0].strip().removesuffix("#")
    if target.startswith("#"):
        return [("section", "")]
    return [("ref", _target(target, source))] if target else _plain(name)


def _target(target: str, source: str) -> str:
    folder, _, name = source.rpartition("/")
    _, same_folder, file = target.rpartition(f"/{folder}/")
    path = link_path(source, file if same_folder and target.startswith(("http", "/")) else target)
    if path is None:
        return target
    if "." not in path.rpartition("/")[2]:  # site generators link without the file's ending
        path += f"/{name}" if name.lower().startswith(("readme.", "index.")) else name[name.rfind(".") :]
    return nfc(path)


def _plain(text: str, own: str = "") -> list[Token]:
    """`own` is the series of the record being read, in which it cites its neighbours."""
    pieces = [(each.lastgroup, each[0]) for each in re.finditer(_PIECES, fold(text).replace("’", "'"))]
    texts = [piece for _, piece in pieces]
    phrases, openings = words.table("phrases"), words.openings()
    found: list[Token] = []
    index = 0
    while index < len(pieces):
        kind, piece = pieces[index]
        length = 1
        numbered = index + 1 < len(pieces) and (pieces[index + 1][0] or texts[index + 1] == "#")
        if cited := numbered and _citation(
            pieces[index : index + 3], own, bool(found) and found[-1][0] == "by"
        ):
            kind, (piece, length) = "ref", cited
        elif kind == "slug":
            number = piece.partition("-")[0]
            kind, piece = "ref", number if number[0] == "0" else piece
        elif kind is None and (len(piece) < words.OPENING or piece[: words.OPENING] in openings):
            for length in range(min(_LONGEST_PHRASE, len(pieces) - index), 0, -1):
                if kind := phrases.get(phrase := "".join(texts[index : index + length])):
                    piece = phrase
                    break
        elif kind == "number" and piece[0] == "0" and len(piece) > 2 and "." not in piece:
            kind = "ref"
        if kind := kind or _BREAKS.get(piece) or ("word" if piece.isalnum() else ""):
            found.append((kind, piece))
        index += length
    return found


def _citation(pieces: list[tuple[str | None, str]], own: str, agent: bool) -> tuple[str, int] | None:
    """`ADR-7`, `adr #007` or `D-0031`, and how many pieces it takes."""
    series, last = pieces[0][1], pieces[-1]
    length = 3 if len(pieces) == 3 and pieces[1][1] == "#" else 2
    if len(pieces) < 2 or not (series.isascii() and series.isalpha()):
        return None
    kind, number = last if length == 3 else pieces[1]
    if kind not in ("number", "slug", "date") or series in words.table("phrases"):
        return None
    if kind == "slug":
        number = number.partition("-")[0]
    if series == "decision" and number[0] != "0" and not agent:
        return None  # `decision 3` is one point of a record
    if series == own or words.among("series", series):
        return f"{'ADR' if series in ('adrs', 'decision') else series.upper()}-{number}", length
    padded = number[0] == "0" and len(number) > 2 and kind == "number"
    return (number, length) if padded and not words.among("not_series", series) else None
