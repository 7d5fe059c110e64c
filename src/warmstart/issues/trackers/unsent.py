"""Writes that a tracker has not confirmed. Each is saved before it is sent, so no failure loses its text."""

from __future__ import annotations

import json
import os

from warmstart.base import files
from warmstart.base.errors import Unreadable
from warmstart.base.messages import say
from warmstart.base.text import BOM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.repo import Repo

FOLDER = ".warmstart/state/unsent"
_CONTENT = {"create": {"draft"}, "edit": {"base", "change"}, "comment": {"text"}, "close": {"text", "change"}}


def pending(repo: Repo) -> list[str]:
    """The ids of the unsent writes."""
    return sorted(os.path.basename(path).removesuffix(".json") for path in repo.scan(FOLDER, (".json",)))


def path_of(write_id: str) -> str:
    return f"{FOLDER}/{write_id}.json"


class Unsent:
    """A create, an edit, a comment or a close with its comment, with all that is needed to make it later."""

    def __init__(
        self,
        id: str,
        tracker: str,
        action: str,
        key: str,
        content: dict[str, Any],
        saved: str,
        address: str = "",
        attempt: dict[str, Any] | None = None,
        error: str = "",
        conflict: bool = False,
    ) -> None:
        self.id = id
        self.tracker = tracker
        self.action = action
        self.key = key  # "" for a create.
        self.content = content
        self.saved = saved
        self.address = address
        self.attempt = attempt  # Set once it may have arrived: how to tell whether it did.
        self.error = error
        self.conflict = conflict  # Whether the user has been shown what stands in its way.

    @classmethod
    def load(cls, repo: Repo, write_id: str) -> Unsent | None:
        text = repo.read_optional(path_of(write_id))
        if text is None:
            return None
        try:
            write = cls(**{**json.loads(text.removeprefix(BOM)), "id": write_id})
            if not set(write.content) >= _CONTENT[write.action]:
                raise KeyError("content")
            write.text()
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise Unreadable(say("trackers.unsent_damaged", cause=error), path=path_of(write_id)) from None
        return write

    def save(self, repo: Repo) -> None:
        text = json.dumps(vars(self), ensure_ascii=False, indent=2) + "\n"
        files.write_text(repo.state(f"unsent/{self.id}.json"), text)

    def prose(self) -> str:
        """What the user wrote."""
        if "text" in self.content:
            return str(self.content["text"])
        fields = self.content.get("change") or self.content["draft"]
        return "\n\n".join(
            filter(None, [fields["title"], fields["body"], *fields.get("blocks", {}).values()])
        )

    def text(self) -> str:
        """The prose or, for an edit that has none, the fields that it sets."""
        fields = self.content.get("change", {}).items()
        return self.prose() or ", ".join(
            f"{name}: {value}" for name, value in fields if value and name != "language"
        )


def discard(repo: Repo, write_id: str) -> None:
    files.remove(repo.absolute(path_of(write_id)))
