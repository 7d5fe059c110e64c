"""An issue's score."""

from __future__ import annotations

from warmstart.issues.model import TIERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TRIVIAL, NON_TRIVIAL, COMPLEX = TIERS


class Score:
    """WHY, HOW, WHERE and DONE run from 0 to 2. `missing` are the blocks that the tier needs and lacks."""

    def __init__(
        self,
        *,
        tier: str,
        why: int,
        how: int,
        where: int,
        done: int,
        ready: bool,
        advice: list[str],
        missing: list[str],
    ) -> None:
        self.tier = tier
        self.why = why
        self.how = how
        self.where = where
        self.done = done
        self.total = why + how + where + done
        self.ready = ready
        self.advice = advice
        self.missing = missing

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Score:
        return cls(**{name: value for name, value in values.items() if name != "total"})
