"""Spots credentials by their shape, so that none is saved in the memory or sent to a reviewer."""

from __future__ import annotations

import re

from warmstart.base.errors import UserError
from warmstart.base.messages import say

# Each shape has cheap markers, so ordinary text compiles no pattern at all.
_SHAPES = (
    ("private key", r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
                    r"(?:(?s:.){0,8000}?-----END [A-Z ]{0,50}-----|[\w\s+/=]*+)"),
    ("ghp_|gho_|ghu_|ghs_|ghr_", r"\bgh[pousr]_[A-Za-z0-9]{30,}"),
    ("github_pat_", r"\bgithub_pat_\w{30,}"),
    ("glpat-", r"\bglpat-[\w-]{20,}"),
    ("lin_api_|lin_oauth_", r"\blin_(?:api|oauth)_[A-Za-z0-9]{30,}"),
    ("atatt", r"\bATATT[\w=-]{30,}"),
    ("sk-", r"(?<![\w-])sk-(?=[\w-]{0,200}[A-Za-z0-9]{16})(?=[\w-]{0,200}[0-9A-Z])[\w-]{24,}"),
    ("k_live_|k_test_", r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    ("xox", r"\bxox[abeprs]-[A-Za-z0-9-]{16,}"),
    ("hooks.slack.com", r"hooks\.slack\.com/services/T\w+/B\w+/\w{16,}"),
    ("akia|asia", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])"),
    ("aiza", r"\bAIza[\w-]{35}"),
    ("npm_", r"\bnpm_[A-Za-z0-9]{36}"),
    ("pypi-", r"\bpypi-AgE[\w-]{40,}"),
    ("hf_", r"\bhf_[A-Za-z0-9]{30,}"),
    ("eyj", r"(?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
    ("://", r"(?<=://)[^\s:/@]{1,100}+:(?![$<{*])(?=[^\s@/]{0,100}\d)[^\s@/]{8,100}+(?=@)"),
)  # fmt: skip
_SHAPE_OF = {marker: pattern for markers, pattern in _SHAPES for marker in markers.split("|")}
_LABELS = (
    "password",
    "passwd",
    "secret",
    "token",
    "api_key",
    "api-key",
    "apikey",
    "access_key",
    "bearer",
    "비밀번호",
)
_MARKERS = (*_SHAPE_OF, *_LABELS)
# After a label, only a long run of letters mixed with digits: not a word, a path, a call or a placeholder.
_LABELLED = (
    r"""(?i:{label}(?:_?(?:access_)?key)?["']?\s{{0,5}}[:=]\s{{0,5}}|bearer\s)["'`]?"""
    r"(?=[\w+/=!@#%^&*-]{{0,200}}?(?:[A-Za-z]\d{{1,20}}[A-Za-z].{{0,20}}?\d|\d[A-Za-z]{{1,20}}\d))"
    r"[A-Za-z0-9][\w+/=!@#%^&*-]{{11,}}+(?![(\[]|\.\w)"
)


def _patterns(text: str) -> list[str]:
    lower = text.lower()
    found = [marker for marker in _MARKERS if marker in lower]
    if not found:
        return []
    shapes = dict.fromkeys([_SHAPE_OF[marker] for marker in found if marker in _SHAPE_OF])
    labels = [label for label in found if label in _LABELS and _is_assigned(label, lower)]
    return [*shapes, *(_LABELLED.format(label=label) for label in labels)]


def _is_assigned(label: str, text: str) -> bool:
    followers = [part[:20] for part in text.split(label)[1:]]
    return any(":" in each or "=" in each or label == "bearer" for each in followers)


def secret_line(text: str) -> int | None:
    """The line of the first thing that looks like a credential."""
    starts = [found.start() for pattern in _patterns(text) if (found := re.search(pattern, text, re.ASCII))]
    return text.count("\n", 0, min(starts)) + 1 if starts else None


def redact(text: str) -> tuple[str, int]:
    """The text without its credentials, and how many there were. Line numbers stay as they are."""
    total = 0
    for pattern in _patterns(text):
        text, count = re.subn(pattern, _blank, text, flags=re.ASCII)
        total += count
    return text, total


def _blank(found: re.Match[str]) -> str:
    return "[secret removed]" + "\n" * found.group().count("\n")


def refuse_secrets(*texts: str | None) -> None:
    """Raise, without repeating it, if any of the texts holds a credential."""
    for text in filter(None, texts):
        if line := secret_line(text):
            raise UserError(say("base.secret", line=line))
