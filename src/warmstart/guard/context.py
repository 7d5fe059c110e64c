"""A context begins, or is about to be summarised."""

from __future__ import annotations

from warmstart.base import log, sessions
from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.guard import news
from warmstart.guard.turn import LOCK_WAIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.turn import Turn
    from warmstart.tasks.board import Board


def session_start(turn: Turn) -> None:
    if turn.event.source == "compact":
        after_compaction(turn)
        return
    board = _board(turn)
    if turn.remembers:
        _carry_task_over(turn, board)
    _brief(turn, board)
    if turn.remembers:
        sessions.prune(turn.repo)


def _carry_task_over(turn: Turn, board: Board) -> None:
    """A reopened conversation goes on with its task. After `/clear` the person may want another."""
    try:
        if turn.event.source == "clear":
            board.claims.inherit(turn.session)
        elif turn.event.source == "resume" and (task := board.offered(turn.session)):
            board.claims.claim(task.key, turn.session)
    except (UserError, OSError):
        return  # claims are advisory, and the brief is not


def after_compaction(turn: Turn) -> None:
    turn.session.forget_said()
    board = _board(turn)
    task = board.held(turn.session)
    _brief(turn, board, closing=say("guard.after_compaction", name=task.word) if task else "")


def subagent_start(turn: Turn) -> None:
    from warmstart.brief.compose import compose
    from warmstart.tasks.board import Board

    turn.tell(compose(turn.catalog, Board(turn.repo), turn.session, for_subagent=True).text)


def before_compact(turn: Turn) -> None:
    turn.tell(say("guard.before_compaction"))


def _board(turn: Turn) -> Board:
    from warmstart.tasks import index
    from warmstart.tasks.board import Board

    return index.sync(turn.repo, wait=LOCK_WAIT) if turn.remembers else Board(turn.repo)


def _brief(turn: Turn, board: Board, *, closing: str = "") -> None:
    from warmstart.brief.compose import compose

    brief = compose(turn.catalog, board, turn.session, closing=closing)
    turn.tell(brief.text)
    news.start_afresh(turn)
    if turn.remembers:
        log.record(turn.repo, "brief", characters=len(brief.text), sections=brief.sizes)
