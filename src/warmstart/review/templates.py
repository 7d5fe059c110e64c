"""The instructions in `prompts/`, and the frame that sets reviewed text apart from them."""

from __future__ import annotations

import hashlib
import os

from warmstart.base import files


def instructions(name: str) -> str:
    return files.read_text(os.path.join(os.path.dirname(__file__), "prompts", f"{name}.md")).strip()


def framed(name: str, text: str) -> str:
    """The tag depends on the text, so the text cannot close it."""
    tag = f"{name}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}"
    return f"<{tag}>\n{text}\n</{tag}>"


def size(text: str) -> int:
    return len(text.encode(errors="replace"))
