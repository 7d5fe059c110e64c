"""Finds the tasks of an index that was kept by hand, in shapes that we never write: checklists, tables."""

from __future__ import annotations

import re

from warmstart.base.messages import say
from warmstart.base.text import BOM, newline_of, nfc
from warmstart.tasks import writing
from warmstart.tasks.index_lines import entry_text, read_lines
from warmstart.tasks.words import is_label, letters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from warmstart.base.repo import Repo
    from warmstart.tasks.index_lines import Line
    from warmstart.tasks.model import Task

_LONGEST_NAME = 60  # a longer item is a sentence
_TABLE_RULE = r"[\s|:]*+-[\s|:-]*+"
_PATH = r"[\w./-]{1,300}\.md\b"


def spelled_out(repo: Repo, text: str, tasks: Sequence[Task]) -> str:
    """The text with a line of ours above each such task, so that its own line moves into its handoff."""
    lines = read_lines(repo, text, tasks, {})
    out = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        is_header = following and re.fullmatch(_TABLE_RULE, following.text)
        name, state = _name_and_state(line) if line.listed and not is_header else ("", "")
        if letters(name) and len(name) <= _LONGEST_NAME and not is_label(name):
            if not 0 < len(state) <= repo.config.budgets["state_characters"]:
                state = say("tasks.started_state")
            named = (path.removeprefix("./") for path in re.findall(_PATH, nfc(line.text)))
            path = next((each for each in named if "handoff" in each.lower()), writing.new_path(repo, name))
            out.append(entry_text(name, state, path) + newline_of(text))
        out.append(line.raw)
    return BOM * text.startswith(BOM) + "".join(out)


def _name_and_state(line: Line) -> tuple[str, str]:
    if line.kind == "detail" and line.text.startswith("|") and len(line.text) < 1000:
        parts = line.text.strip("|").split("|")
    elif line.kind == "item" and not line.state:
        content = re.sub(rf"\([^()]*?{_PATH}[^()]*\)", "", line.text.removeprefix(line.bullet))
        parts = re.split(r" [-—–|] ", content, maxsplit=1)
        if "[x]" in line.bullet.lower():
            parts[1:] = [say("tasks.done_state")]
    else:
        return "", ""
    name, state, *_ = (nfc(part).strip("*` ") for part in [*parts, ""])
    return name, "" if re.search(_PATH, state) else state
