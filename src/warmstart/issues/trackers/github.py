"""`github:OWNER/REPO`, on github.com or Enterprise Server."""

from __future__ import annotations

import re

from warmstart.base.errors import UserError
from warmstart.base.messages import say
from warmstart.base.text import fold, one_line
from warmstart.issues.trackers.remote import RemoteTracker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.issues.trackers.live.service import Service

_NUMBER = r"([1-9][0-9]{0,8})"


class GitHubTracker(RemoteTracker):
    """Keys are `#12`, and `owner/repo#12` for an issue elsewhere."""

    KIND, EXAMPLE, ADDRESS_VARIABLE = "github", "acme/shop", "GITHUB_API_URL"
    TARGET = r"[A-Za-z0-9_-]{1,60}/(?!\.+(?![A-Za-z0-9_.-]))[A-Za-z0-9_.-]{1,100}"

    def connect(self) -> Service:
        from warmstart.issues.trackers.live import credentials
        from warmstart.issues.trackers.live.github import GitHub

        return GitHub(credentials.github(), self.target)

    def key(self, typed: str) -> str:
        text = fold(typed).strip()
        found = re.fullmatch(rf"(?:({self.TARGET})#|#|gh-)?{_NUMBER}", text) or re.fullmatch(
            rf"https?://[^/]+/({self.TARGET})/issues/{_NUMBER}(?:[/?#].*)?", text
        )
        if not found:
            raise UserError(say("trackers.bad_key", typed=one_line(typed, 80), example="12"))
        return f"#{found[2]}" if found[1] in (None, self.target.lower()) else f"{found[1]}#{found[2]}"

    def keys_in(self, text: str) -> list[str]:
        here = re.escape(self.target.lower())
        bare = r"(?<![\w&/#])(?<!\bpr )(?<!pull request )#"
        pattern = rf"(?:{bare}|(?<![\w-]){here}(?:#|/issues/)){_NUMBER}(?!\w)"
        return [f"#{number}" for number in dict.fromkeys(re.findall(pattern, fold(text), re.ASCII))]
