"""Every rule, collected from the modules that declare them."""

from __future__ import annotations

from warmstart import load_module
from warmstart.base.errors import UsageError
from warmstart.base.findings import Rule
from warmstart.base.messages import did_you_mean, say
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
    declared = (each for name in MODULES for each in vars(load_module(name)).values())
    return {each.code: each for each in declared if isinstance(each, Rule)}


def get(code: str) -> Rule:
    known, word = rules(), fold(code).strip("[] ").replace("_", "-")
    if word not in known:
        raise UsageError(not_a_rule(code))
    return known[word]


def not_a_rule(code: str) -> str:
    hint = did_you_mean(nearest(code, rules()))
    return say("docs.not_a_rule", key=one_line(code, 60), hint=hint)


def describe(rule: Rule, config: Config | None = None) -> dict[str, Any]:
    default = "error" if rule.severity == "error" else "warn"
    level = config.rules.get(rule.code, default) if config else default
    return {"code": rule.code, "level": level, "default": default, "explanation": rule.explanation}
