"""What `init` and `uninstall` share: planning in a repository that may not be set up, and the outcome."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from warmstart.base import config, config_reader, files
from warmstart.base.config import Config
from warmstart.base.errors import Unreadable
from warmstart.base.messages import use_language
from warmstart.base.repo import Repo, required_root
from warmstart.setup import detect, vendor
from warmstart.setup.edits.plan import Change, Plan
from warmstart.setup.wiring.commands import VENDOR


@dataclass
class Outcome:
    changes: list[Change]
    notes: list[str]
    next_steps: list[str] = field(default_factory=list)


def root_of(start: str) -> str:
    use_language(detect.locale_language())
    return required_root(start)


def read_config(root: str) -> str | None:
    try:
        return files.read_text(os.path.join(root, config.PATH))
    except FileNotFoundError:
        return None
    except Unreadable as error:
        raise error.at(config.PATH) from None


def open_plan(root: str, text: str) -> Plan:
    """A plan under the config `text`. Unlike `Repo.open`, this writes no cache."""
    return Plan(Repo(root, Config(config_reader.read(text))))


def apply(plan: Plan) -> None:
    if plan.changes:
        with plan.repo.lock():
            if any(change.path.startswith(VENDOR) for change in plan.changes):
                vendor.clear_bytecode(plan.repo)
            plan.apply()
