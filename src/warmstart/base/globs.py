"""Path globs for `governs`. Matching takes polynomial time, whatever pattern a repository brings."""

from __future__ import annotations

from warmstart.base.text import nfc

MAX_ALTERNATIVES = 256


def matches(pattern: str, path: str) -> bool:
    """`*` and `?` stay within a name, `**` crosses folders, `{a,b}` is either, a folder covers its contents.

    A pattern with no `/`, such as `*.sql`, applies at any depth. `[` is an ordinary character, since
    web frameworks name folders `[id]`.
    """
    names = nfc(path).split("/")
    return any(_covers(parts, names) for parts in map(_parts, _expand(nfc(pattern).strip())))


def _parts(pattern: str) -> list[str]:
    pattern = pattern.replace("\\", "/")
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    return ["**", *parts] if "/" not in pattern and "*" in pattern else parts


def _expand(pattern: str) -> list[str]:
    done: list[str] = []
    pending = [pattern]
    while pending and len(done) + len(pending) <= MAX_ALTERNATIVES:
        current = pending.pop()
        before, closed, after = current.partition("}")
        start, opened, choices = before.rpartition("{")
        if opened and closed:
            pending += [start + choice + after for choice in choices.split(",")]
        else:
            done.append(current)
    return done


def _covers(parts: list[str], names: list[str]) -> bool:
    reached = {0}  # how many names the parts so far can have used
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {used + 1 for used in reached if used < len(names) and _name_matches(part, names[used])}
        if not reached:
            return False
    # `src/*` names the files in src; only a plain name or `**` reaches below itself.
    return bool(parts) and (len(names) in reached or "*" not in parts[-1])


def _name_matches(part: str, name: str) -> bool:
    if "*" not in part and "?" not in part:
        return part == name
    from fnmatch import fnmatchcase

    return fnmatchcase(name, part.replace("[", "[[]"))
