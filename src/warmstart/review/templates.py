"""The instructions in `prompts/`, and the form in which reviewed text stands beside them."""

from __future__ import annotations

import hashlib
import os

from warmstart.base import files
from warmstart.base.secrets import redact
from warmstart.base.text import BOM, nfc, with_newlines


def instructions(name: str) -> str:
    return files.read_text(os.path.join(os.path.dirname(__file__), "prompts", f"{name}.md")).strip()


def sendable(text: str) -> tuple[str, int]:
    """A file's text in one spelling and without its secrets, and how many there were."""
    return redact(nfc(with_newlines(text.removeprefix(BOM), "\n")).strip())


def framed(name: str, text: str) -> str:
    """The tag depends on the text, so the text cannot close it."""
    tag = f"{name}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}"
    return f"<{tag}>\n{text}\n</{tag}>"


def size(text: str) -> int:
    return len(text.encode(errors="replace"))
