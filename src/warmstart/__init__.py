"""A repository's memory for coding agents."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__version__ = "0.1.1"


def load_module(name: str) -> Any:
    """`warmstart.NAME`, without the cost of importlib. `setup/vendor.py` must list what is loaded so."""
    __import__(f"warmstart.{name}")
    return sys.modules[f"warmstart.{name}"]
