"""Brings each file to hold the wanted pieces and no other of ours. `uninstall` wants none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from warmstart.base.errors import Unreadable
from warmstart.setup.edits.originals import Originals
from warmstart.setup.edits.pieces import Block, Member, OwnFile, Piece
from warmstart.setup.edits.plan import Plan


def arrange(
    plan: Plan,
    originals: Originals,
    wanted: Iterable[Piece],
    known: Iterable[Piece],
    private: Collection[str] = (),
) -> None:
    """`known` is every piece that any set-up could have put in. `private` files are not for git."""
    to_add: dict[str, list[Piece]] = defaultdict(list)
    ours: dict[str, list[Piece]] = defaultdict(list)
    for piece in wanted:
        to_add[plan.real(piece.file)].append(piece)
        ours[plan.real(piece.file)].append(piece)
    for piece in known:
        try:
            if plan.read(piece.file) is not None:
                ours[plan.real(piece.file)].append(piece)
        except Unreadable:
            continue  # so we never wrote to it
    for path, pieces in ours.items():
        try:
            _arrange_file(plan, originals, path, to_add[path], pieces, path in private)
        except Unreadable as error:
            raise error.at(path) from None


def _arrange_file(
    plan: Plan, originals: Originals, path: str, wanted: list[Piece], ours: list[Piece], private: bool
) -> None:
    text = plan.read(path)
    stripped = _without(text, ours)
    original = text if stripped == text else originals.restore(path, stripped)
    if not wanted:
        plan.put(path, original)
        originals.forget(path)
        return
    replaced = tuple({type(piece) for piece in wanted} & {Block, OwnFile})  # these are rewritten in place
    if stripped != text and path.endswith(".json") and OwnFile in replaced:
        text = text if wanted[0].is_in(text) else None
    text = _without(text, [each for each in ours if each not in wanted and not isinstance(each, replaced)])
    for piece in wanted:
        text = piece.add(text)
    plan.put(path, text)
    originals.record(path, _without(text, ours), original, private)


def _without(text: str | None, pieces: list[Piece]) -> str | None:
    required: list[Piece] = [piece for piece in pieces if isinstance(piece, Member) and piece.required]
    rest = _remove(text, [piece for piece in pieces if piece not in required])
    return rest if rest == text else _remove(rest, required)


def _remove(text: str | None, pieces: list[Piece]) -> str | None:
    for piece in pieces:
        text = None if text is None else piece.remove(text)
    return text
