"""Recognises a retired document's prose in other text.

Text is compared as lower-case words, so prefixes, wrapping and punctuation do not count. The cache holds
only hashes of a few words at a time. They say which files to open; the files then decide.
"""

from __future__ import annotations

from zlib import crc32

from warmstart.base import cache
from warmstart.base.errors import Unreadable
from warmstart.base.text import BOM, lines_of, nfc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from warmstart.base.repo import Repo
    from warmstart.docs.catalog import Catalog

RUN = 5  # words to a hash
LONG_RUN = 8  # words that count as a quotation, whatever else is on the line
LONG_WORD = 30  # bytes: ten characters of a language that is written without spaces
MIN_BYTES = 16  # a shorter line could be anyone's

_TABLE = "retired-keys.bin"
_ENTRY_BYTES = 8 + 4
# One pass over all the keys is quicker than a binary search for each wanted one, unless they are many.
_FEW_KEYS, _SEARCH_COST = 10_000, 60

# Every ASCII mark becomes a space and every capital small. Offsets are kept.
_BLANK = bytes(
    byte if byte > 127 or byte == 10 else ord(chr(byte).lower()) if chr(byte).isalnum() else 32
    for byte in range(256)
)


def blanked(text: bytes) -> bytes:
    return text.replace(b"\\n", b"  ").translate(_BLANK)


def words_of(text: bytes) -> list[bytes]:
    return blanked(text).split()


def unnumbered(words: list[bytes]) -> list[bytes]:
    """Without the line and column numbers that a tool put first."""
    for start, word in enumerate(words):
        if not word.isdigit():
            return words[start:] if start else words
    return []


def keys_of(words: list[bytes]) -> list[int]:
    """Every hash by which a line could be known."""
    marks = list(map(crc32, words))
    keys = list(map(hash, zip(marks, marks[1:], marks[2:], marks[3:], marks[4:], strict=False)))
    if len(words) < RUN:
        keys.append(hash(tuple(marks)))
    if max(map(len, words), default=0) >= LONG_WORD:
        keys += [mark for mark, word in zip(marks, words, strict=True) if len(word) >= LONG_WORD]
    return keys


class Record:
    """A retired document's text, ready to compare. It lives only as long as the hook."""

    def __init__(self, repo: Repo, path: str) -> None:
        self.path = path
        try:
            self.text = repo.read(path).removeprefix(BOM)
        except (Unreadable, FileNotFoundError):
            self.text = ""  # `check` names it; nothing in it can be recognised
        raw = self.text.replace("\r\n", "\n").replace("\r", "\n").encode()
        self.lines = [line.split() for line in blanked(raw).split(b"\n")]
        self.length = raw.rstrip().count(b"\n") + 1
        self.flow = joined([word for line in self.lines for word in line])
        self._keys: dict[int, int] | None = None

    @property
    def keys(self) -> dict[int, int]:
        """A sample of the hashes of its distinctive lines, each with the line's index."""
        if self._keys is None:
            self._keys = {}
            for index in self._distinctive():
                words = unnumbered(self.lines[index])
                keys, runs = keys_of(words), max(len(words) - RUN + 1, 1)
                self._keys.update(dict.fromkeys([*keys[:runs:RUN], *keys[runs - 1 :]], index))
        return self._keys

    def body_lines(self) -> set[bytes]:
        """Every line below the title, code too, that is more than a word."""
        from warmstart.base.outline import prose_lines

        prose = ((number, line) for number, _, line in prose_lines(self.text) if line.strip())
        first, line = next(prose, (1, ""))
        lines = map(unnumbered, self.lines[first - 1 + line.startswith("#") :])
        return {joined(words) for words in lines if len(words) > 1 or len(b"".join(words)) >= MIN_BYTES}

    def _distinctive(self) -> list[int]:
        """Prose and the summary. Not code, which tools print too, nor the title, which the label holds."""
        from warmstart.base.outline import prose_lines

        prose = [(number - 1, line) for number, _, line in prose_lines(self.text)]
        title = next((index for index, line in prose if line.strip()), None)
        head = lines_of(self.text)[: prose[0][0]] if prose else []
        chosen = [index for index, line in enumerate(head) if line.lower().startswith("summary:")]
        for index, line in prose:
            is_code = line.startswith(("    ", "\t")) and not line.lstrip().startswith(("- ", "* "))
            if not is_code and not (
                line.startswith("#") and (index == title or len(self.lines[index]) < RUN)
            ):
                chosen.append(index)
        return [index for index in chosen if sum(map(len, unnumbered(self.lines[index]))) >= MIN_BYTES]

    def quotation(self, words: list[bytes], index: int) -> tuple[int, int] | None:
        """Which of a line's words quote us, given that a hash pointed at our line `index`."""
        own, line = unnumbered(self.lines[index]), joined(words)
        position = line.find(joined(own))
        if position >= 0 and (len(own) >= RUN or len(own) == len(words) or max(map(len, own)) >= LONG_WORD):
            start = line.count(b" ", 0, position)
            return start, start + len(own)
        if len(words) >= RUN and line[:-1] in self.flow:  # wrapped anew, or cut short inside a word
            return 0, len(words)
        if len(own) < LONG_RUN:
            return None
        runs = {tuple(own[at : at + LONG_RUN]) for at in range(len(own) - LONG_RUN + 1)}
        for start in range(len(words) - LONG_RUN + 1):
            if tuple(words[start : start + LONG_RUN]) in runs:
                return start, start + LONG_RUN
        return None


def joined(words: list[bytes]) -> bytes:
    return b" " + b" ".join(words) + b" "


class Index:
    """Which retired documents there are, and the hashes of their prose."""

    def __init__(self, catalog: Catalog) -> None:
        paths, suffixes, stamp = catalog.view("retired", lambda: _retired(catalog))
        self.repo = catalog.repo
        self._catalog = catalog
        self.paths: list[str] = paths
        self._suffixes: list[str] = suffixes
        self._records: dict[str, Record] = {}
        table = memoryview(_table(catalog, paths, stamp))
        count = len(table) // _ENTRY_BYTES
        self._keys, self._holders = table[: 8 * count].cast("q"), table[8 * count :].cast("i")

    def record(self, path: str) -> Record:
        if path not in self._records:
            self._records[path] = Record(self.repo, path)
        return self._records[path]

    def titles(self) -> bytes:
        """Every document's id and title, as words. Labels print them, so they are never withheld."""

        def build() -> str:
            text = "\n".join(f"{doc.id} {doc.title}" for doc in self._catalog.docs)
            return joined(words_of(text.encode(errors="replace"))).decode()

        return self._catalog.metadata_view("title-words", build).encode()

    def was_at(self, path: str, name: str) -> bool:
        return any(f"/{name}".endswith(f"/{nfc(each)}") for each in self._catalog.by_path[path].former_paths)

    def may_be_named_in(self, text: str) -> bool:
        """A quick test, by the last word of each file name."""
        for suffix in self._suffixes:
            if suffix in text:
                ends = {_last_word(path[: -len(suffix)]) for path in self.paths if path.endswith(suffix)}
                if "diff -" in text or ends.intersection(map(_last_word, text.split(suffix)[:-1])):
                    return True
        return False

    def named_in(self, command: str) -> list[str]:
        if not any(suffix in command for suffix in self._suffixes):
            return []
        return [path for path in self.paths if path.rpartition("/")[2] in command]

    def known(self, keys: Iterable[int]) -> set[int]:
        """Those of `keys` that some retired document has."""
        wanted = set(keys)
        if len(self._keys) < _FEW_KEYS + _SEARCH_COST * len(wanted):
            return wanted.intersection(self._keys)
        return {key for key, paths in self.owners(wanted).items() if paths}

    def owners(self, keys: set[int]) -> dict[int, list[str]]:
        """The documents that have each of these keys."""
        from bisect import bisect_left, bisect_right

        found = {}
        for key in keys:
            start = bisect_left(self._keys, key)
            end = bisect_right(self._keys, key, start)
            found[key] = [self.paths[holder] for holder in self._holders[start:end]]
        return found


def _last_word(text: str) -> bytes:
    return b"".join(words_of(nfc(text[-120:].rpartition("/")[2]).encode(errors="replace"))[-1:])[-24:]


def _retired(catalog: Catalog) -> tuple[list[str], list[str], str | None]:
    """The documents, the endings of their names, and a stamp that outlives the edits of live ones."""
    paths = catalog.metadata_view(
        "retired-paths", lambda: [doc.path for doc in catalog.docs if doc.is_retired]
    )
    suffixes = sorted({"." + path.rpartition(".")[2] for path in paths})
    return paths, suffixes, cache.stamp({path: catalog.listing[path] for path in paths})


def _table(catalog: Catalog, paths: list[str], stamp: str | None) -> bytes:
    """All their keys in order, and then for each the number of its document. JSON would load too slowly."""
    if not paths:
        return b""
    repo = catalog.repo
    if stamp and (kept := cache.load_bytes(repo, _TABLE, stamp)) is not None:
        return kept
    from array import array

    listing = {path: catalog.listing[path] for path in paths}
    keys = cache.records(repo, "prose", listing, lambda path: list(Record(repo, path).keys))
    flat = [key for path in paths for key in keys[path]]
    holders = [number for number, path in enumerate(paths) for _ in keys[path]]
    order = sorted(range(len(flat)), key=flat.__getitem__)
    table = (
        array("q", [flat[at] for at in order]).tobytes() + array("i", [holders[at] for at in order]).tobytes()
    )
    if stamp:
        cache.store_bytes(repo, _TABLE, stamp, table)
    return table
