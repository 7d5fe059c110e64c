"""The person has typed something: pass on news, and offer the command for a task or issue that it names."""

from __future__ import annotations

import re

from warmstart.base.messages import say
from warmstart.base.text import checksum, one_line, shell_word
from warmstart.guard import news

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.turn import Turn

MAX_OFFERS = 3
_SEARCHED = 4000  # characters; what follows is pasted material


def prompt(turn: Turn) -> None:
    if "@" in turn.event.prompt and _refuse_attached(turn):
        return
    news.tell(turn)
    _offer_commands(turn, turn.event.prompt[:_SEARCHED])


def _refuse_attached(turn: Turn) -> bool:
    """`@path` puts a file before the model with no tool call. Sent a second time, it is meant."""
    mentions = re.findall(
        r'(?<!\w)@(?:"([^"\n]+)"|((?:\\ |\S)+?\.\w+)(?![\w/.-]*\.\w))', turn.event.prompt, re.ASCII
    )
    names = [(quoted or bare).replace("\\ ", " ") for quoted, bare in mentions[:100]]
    if not names:
        return False
    from warmstart.guard.reads import retired_among

    lines, level = retired_among(turn, names)
    if lines and level == "error" and turn.remembers and turn.once(f"attached:{checksum(turn.event.prompt)}"):
        turn.reply.deny = "\n".join([*lines, say("guard.attachment_refused")])
        turn.did.add("denied")
    elif lines:
        turn.tell("\n".join(lines))
    return bool(turn.reply.deny)


def _offer_commands(turn: Turn, text: str) -> None:
    from warmstart.issues import lookups
    from warmstart.tasks import mentions
    from warmstart.tasks.board import Board

    board = Board(turn.repo)
    tasks = {task.name: task for task in mentions.named_in(text, board.tasks)}
    offers = []
    for issue in lookups.named_in(turn.repo, text):
        if task := board.of_issue(issue.id):
            tasks[task.name] = task
        else:
            line = one_line(f"{issue.id} {issue.title}", 100)
            offers.append(say("guard.named_issue", issue=line, id=shell_word(issue.id)))
    for task in tasks.values():
        if task.holder != turn.session.id:
            name, state = one_line(task.name, 80), one_line(task.state, 80)
            offers.append(say("guard.named_task", name=name, state=state, command=task.resume_command))
    for offer in offers[:MAX_OFFERS]:
        turn.tell_once(offer)
