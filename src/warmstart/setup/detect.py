"""What `init` can tell without asking: the team's language and the agents in use."""

from __future__ import annotations

import os
import re
import shutil

from warmstart.base import files, git, outline
from warmstart.base.errors import Unreadable
from warmstart.base.text import nfc
from warmstart.setup.wiring.table import WIRINGS

_WRITTEN_BY_THE_TEAM = ("readme.md", "agents.md", "claude.md", "session_state.md")
# Korean prose is full of English names, and a syllable stands for two or three letters.
_KOREAN_SHARE = 0.15
_ENOUGH_LETTERS = 100


def language(root: str) -> str:
    """That of the README, the agents' instructions and the commits; with too little text, of the locale."""
    samples = [git.ask(root, "log", "-50", "--format=%s") or ""]
    for name in os.listdir(root):
        if name.lower() in _WRITTEN_BY_THE_TEAM:
            try:
                text = files.read_text(os.path.join(root, name))[:20_000]
            except (FileNotFoundError, Unreadable):
                continue
            samples.append("".join(line for _, _, line in outline.prose_lines(text)))
    letters = [re.sub(r"https?://\S+|[\W\d_]", "", nfc(sample)) for sample in samples]
    shares = [len(re.findall("[가-힣]", each)) / len(each) for each in letters if each]
    if shares and sum(shares) / len(shares) >= _KOREAN_SHARE:
        return "ko"
    return locale_language() if sum(map(len, letters)) < _ENOUGH_LETTERS else "en"


def locale_language() -> str:
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    return "ko" if re.match(r"ko(?![a-z])", locale) else "en"


def marked_hosts(root: str) -> list[str]:
    """Those that the repository has files for."""
    return [
        name
        for name, wiring in WIRINGS.items()
        if any(os.path.lexists(os.path.join(root, marker)) for marker in wiring.markers)
    ]


def hosts(root: str) -> list[str]:
    """Those that the repository has files for, that are on PATH, or that run this command."""
    present = {
        name
        for name, wiring in WIRINGS.items()
        if any(map(shutil.which, wiring.programs)) or any(map(os.environ.get, wiring.variables))
    }
    # Claude Code's desktop app and editor extensions put nothing on PATH.
    found = present | set(marked_hosts(root) or ["claude"])
    return [name for name in WIRINGS if name in found]
