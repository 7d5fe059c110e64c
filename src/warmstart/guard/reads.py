"""What reading a document leads to: a refusal if it is retired, and a line if it is not decided."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.text import shell_word
from warmstart.docs.reader import read_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from warmstart.base.repo import Repo
    from warmstart.docs.model import Doc
    from warmstart.guard.turn import Turn

MAX_LABELS = 5


def refuse_retired(turn: Turn, names: Iterable[str]) -> None:
    """Refused rather than rewritten: after compaction the client reads such files again, with no hook."""
    lines, level = retired_among(turn, names)
    if lines and level == "error":
        turn.reply.deny = "\n".join([*lines, say("guard.read_refused")])
    elif lines:
        turn.tell_once("\n".join(lines))


def retired_among(turn: Turn, names: Iterable[str]) -> tuple[list[str], str]:
    """A line for each retired document, and the rule's level."""
    retired = [(repo, doc) for repo, doc in _documents(turn, names) if doc.is_retired]
    if not retired:
        return [], "off"
    from warmstart.docs.withholding import RETIRED_READ
    from warmstart.guard.labels import exempt, labels

    lines: list[str] = []
    for repo, doc in retired:
        if len(lines) < MAX_LABELS and not exempt(repo, doc.path):
            label = labels(turn.catalog if repo is turn.repo else repo, [doc.path])[doc.path]
            history = say("guard.history", id=shell_word(doc.path if doc.adopted else doc.id))
            lines.append(f"{say('guard.retired', label=label)} {history}")
    return lines, turn.repo.config.rules.get(RETIRED_READ.code, "error")


def remark_on_status(turn: Turn, names: Iterable[str]) -> None:
    for repo, doc in _documents(turn, names):
        if repo is turn.repo and not doc.is_retired and (doc.status != "current" or doc.note):
            from warmstart.docs.trust import caveat

            if remark := caveat(turn.catalog, doc):
                turn.tell_once(f"warmstart: {remark}")


def _documents(turn: Turn, names: Iterable[str]) -> Iterator[tuple[Repo, Doc]]:
    for repo, path in dict.fromkeys(filter(None, map(turn.locate, names))):
        place = turn.places_of(repo).of(path)
        try:
            doc = read_file(repo, place, path) if place else None
        except FileNotFoundError:
            continue
        if doc:
            yield repo, doc
