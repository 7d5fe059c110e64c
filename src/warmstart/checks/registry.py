"""Every rule, collected from the modules that declare them."""

from __future__ import annotations

import sys

from warmstart.base.errors import UsageError
from warmstart.base.findings import Rule
from warmstart.base.messages import say
from warmstart.base.text import fold, nearest, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from warmstart.base.config import Config

MODULES = (
    "docs.rules",
    "docs.audit",
    "docs.frozen",
    "docs.withholding",
    "docs.drift",
    "docs.premises",
    "checks.routers",
    "checks.settings",
    "tasks.rules",
    "issues.rules",
)


def rules() -> dict[str, Rule]:
    """By code, in the order of the reference."""
    found = {}
    for name in (f"warmstart.{module}" for module in MODULES):
        __import__(name)
        found.update({each.code: each for each in vars(sys.modules[name]).values() if isinstance(each, Rule)})
    return found


def get(code: str) -> Rule:
    known, word = rules(), fold(code).strip("[] ").replace("_", "-")
    if word not in known:
        raise UsageError(not_a_rule(code))
    return known[word]


def not_a_rule(code: str) -> str:
    hint = " " + say("base.did_you_mean", word=guess) if (guess := nearest(code, rules())) else ""
    return say("docs.not_a_rule", key=one_line(code, 60), hint=hint)


def describe(rule: Rule, config: Config | None = None) -> dict[str, Any]:
    default = "error" if rule.severity == "error" else "warn"
    level = config.rules.get(rule.code, default) if config else default
    return {"code": rule.code, "level": level, "default": default, "explanation": rule.explanation}
