"""JSON that a user hands us."""

from __future__ import annotations

import json
from typing import Any

from warmstart.base.errors import Unreadable
from warmstart.base.messages import say


def parse_json(text: str, name: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise Unreadable(say("issues.bad_json", cause=error.msg), path=name, line=line) from None
    except (ValueError, RecursionError) as error:
        raise Unreadable(say("issues.bad_json", cause=error), path=name, line=first_line) from None
