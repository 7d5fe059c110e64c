"""Tell a path, a symbol or a command from an ordinary word."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise

from warmstart.issues.score.lexicon import names

PATH, SYMBOL, COMMAND, SEARCH, LITERAL = "path", "symbol", "command", "search", "literal"

# Somebody's machine or somebody else's code: no place to make a change.
_FOREIGN_STARTS = ("/", "~", "$")
_FOREIGN_PARTS = ("node_modules/", "site-packages/")


class Reference:
    """A name in an issue. `name` has no line number, arguments or decoration."""

    __slots__ = ("has_line", "kind", "name")

    def __init__(self, kind: str, name: str, has_line: bool = False) -> None:
        self.kind = kind
        self.name = name
        self.has_line = has_line

    @property
    def file(self) -> str:
        """Its path, or "" if it is anything else."""
        return self.name if self.kind == PATH else ""


@lru_cache(maxsize=8192)
def in_token(token: str) -> tuple[Reference, ...]:
    """What one run of characters, or one `code span`, refers to."""
    if token.startswith("`"):
        return _in_span(token.strip("` "))
    token = token.lstrip("@*").rstrip(".:*-")
    path, _, rest = token.replace("\\", "/").replace("#", ":").partition(":")
    if len(path) == 1 and rest.startswith("/"):
        return (Reference(LITERAL, token),)
    if not rest.startswith("//") and _is_path(path):
        if path.startswith(_FOREIGN_STARTS) or any(part in path for part in _FOREIGN_PARTS):
            return (Reference(LITERAL, path),)
        found = Reference(PATH, path.removeprefix("./"), rest.lstrip("L")[:1].isdigit())
        member = rest.lstrip(":")
        return (found, Reference(SYMBOL, member)) if _is_symbol(member) else (found,)
    if _is_symbol(token):
        return (Reference(SYMBOL, token.removesuffix("(")),)
    if token.startswith(("--", "/")) and token.lstrip("-/")[:1].isalpha():
        return (Reference(LITERAL, token),)
    return ()


def command_in(text: str) -> Reference | None:
    """The command that a code span or a line of code is, if it is one."""
    words = text.removeprefix("$ ").split()
    if len(words) < 2 or not (words[0] in names("programs") or words[0].startswith("./")):
        return None
    return Reference(SEARCH if words[0] in ("grep", "rg") or words[1] == "grep" else COMMAND, text)


def identifiers(symbol: Reference) -> list[str]:
    """What the code must hold for `orders.RefundService.apply` to exist. `orders` may be any variable."""
    *qualifiers, last = re.findall(r"\w+", symbol.name)
    return [*filter(_is_symbol, qualifiers), last]


def _in_span(code: str) -> tuple[Reference, ...]:
    if command := command_in(code):
        folders = (each for word in code.split()[2:] if "/" in word for each in in_token(word))
        return (command, *(each for each in folders if command.kind == SEARCH and each.file))
    if " " not in code and (whole := in_token(code.replace("`", ""))) and whole[0].kind == PATH:
        return whole
    found = tuple(ref for token in re.findall(r"[\w./:-]+\(?", code, re.ASCII) for ref in in_token(token))
    return found or (Reference(LITERAL, code),)


def _is_path(text: str) -> bool:
    folder, slash, name = text.rpartition("/")
    if text in names("products") or "(" in name or ".." in name:
        return False
    stem, _, extension = name.rpartition(".")
    if name in names("files") or (stem and extension in names("extensions") and not stem.isdigit()):
        return len(stem) > 1 or bool(slash) or len(extension) > 1
    if not slash or not folder.strip("./"):
        return False
    if (
        stem
        and extension.isalpha()
        and extension.islower()
        and len(extension) < 6
        and "." not in folder.lstrip(".")
    ):
        return True  # in a folder, an extension need not be a known one
    # A slash alone is also "read/write" and "CI/CD", so a folder needs a second sign.
    return not name or text.removeprefix("./").partition("/")[0] in names("folders")


def _is_symbol(text: str) -> bool:
    name = text.removesuffix("(")
    parts = name.replace("::", ".").replace(":", ".").replace("#", ".").split(".")
    if len(name) < 3 or name in names("products") or not all(part.isidentifier() for part in parts):
        return False
    if name != text or "_" in name.strip("_") or "::" in name:
        return True
    if len(parts) > 1 and min(map(len, parts)) > 2 and parts[-1] not in ("com", "org", "net", "dev"):
        return True
    # A hump: getUser or OrderService, but not URLs.
    return any(low.islower() and high.isupper() for low, high in pairwise(name))
