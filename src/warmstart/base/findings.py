"""Rules and what they find. Findings are data; each face renders them."""

from __future__ import annotations

from warmstart.base.messages import say
from warmstart.base.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Literal

    from warmstart.base.config import Config

    Severity = Literal["error", "warning"]


class Finding:
    __slots__ = ("code", "doc", "line", "message", "path", "severity")

    def __init__(
        self, code: str, severity: Severity, path: str, line: int | None, message: str, doc: str | None
    ) -> None:
        self.code = code
        self.severity = severity
        self.path = path
        self.line = line
        self.message = message
        self.doc = doc

    def as_json(self) -> dict[str, Any]:
        """Also the arguments that make it again: `Finding(**finding.as_json())`."""
        return {name: getattr(self, name) for name in ("code", "severity", "path", "line", "message", "doc")}

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return one_line(f"{place}: {self.severity} [{self.code}] {self.message}")


class Rule:
    """Declare one at module level, beside its check.

    Its message is `AREA.CODE` in the catalogue (or `AREA.CODE.VARIANT`), and its explanation `AREA.CODE.why`.
    """

    __slots__ = ("area", "code", "severity")

    def __init__(self, area: str, code: str, severity: Severity) -> None:
        self.area = area
        self.code = code
        self.severity: Severity = severity

    @property
    def explanation(self) -> str:
        return say(f"{self.area}.{self.code}.why")

    def finding(
        self,
        path: str,
        line: int | None = None,
        /,
        *,
        doc: str | None = None,
        variant: str = "",
        **values: object,
    ) -> Finding:
        key = ".".join(filter(None, (self.area, self.code, variant)))
        return Finding(
            self.code, self.severity, path, line, say(key, **{"path": path, "doc": doc, **values}), doc
        )


def with_levels(config: Config, findings: Iterable[Finding]) -> list[Finding]:
    """The findings as the config's `[rules]` would have them, errors first and then by place."""
    kept = []
    for finding in findings:
        level = config.rules.get(finding.code)
        if level != "off":
            if level:
                finding.severity = "error" if level == "error" else "warning"
            kept.append(finding)
    return sorted(kept, key=lambda finding: (finding.severity, finding.path, finding.line or 0, finding.code))


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)
