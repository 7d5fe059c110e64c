"""Builds argument parsers and help from the table of commands."""

from __future__ import annotations

import argparse
import sys

from warmstart import load_module
from warmstart.base.messages import did_you_mean
from warmstart.base.text import nearest
from warmstart.cli.commands import COMMANDS, GROUPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_OVERVIEW = """\
warmstart keeps a repository's memory, so that any agent session starts knowing
what is true, what is dead and what to do next.

  warmstart init
  warmstart task start "partial refunds" --next "write the failing test"
  warmstart doc new adr "Addresses stay on the client" --status current
"""


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=100)  # measuring the terminal would import shutil for every command


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{**options, "formatter_class": _Formatter, "allow_abbrev": False})

    def error(self, message: str) -> NoReturn:
        unknown = message.partition("unrecognized arguments: ")[2].partition(" ")[0].partition("=")[0]
        flags = [
            word.strip("[]") for word in self.format_usage().split() if word.lstrip("[").startswith("--")
        ]
        if unknown.startswith("-") and (guess := nearest(unknown, flags)):
            message += "." + did_you_mean(guess)
        super().error(message)


def for_command(name: str) -> Parser:
    parser = Parser(prog=f"warmstart {name}")
    _fill(parser, name)
    return parser


def for_everything() -> Parser:
    """The whole tree of commands, for shell completion."""
    parser = Parser(prog="warmstart")
    parser.add_argument("--version", action="store_true", help="print the version")
    levels = {"": parser.add_subparsers()}
    for name, (_, _, summary) in COMMANDS.items():
        group, _, word = name.rpartition(" ")
        if group not in levels:
            levels[group] = levels[""].add_parser(group, help=GROUPS[group]).add_subparsers()
        _fill(levels[group].add_parser(word, help=summary), name)
    return parser


def overview(group: str = "") -> str:
    """The help of `warmstart`, or of one group of commands."""
    names = [name for name in COMMANDS if name.startswith(f"{group} ") or not group]
    width = max(map(len, names))
    rows = "\n".join(f"  {name:{width}}  {COMMANDS[name][2]}" for name in names)
    opening = f"warmstart {group}: {GROUPS[group]}\n" if group else _OVERVIEW
    return f"{opening}\nCommands:\n{rows}\n\n`warmstart COMMAND --help` has options and examples."


def _fill(parser: Parser, name: str) -> None:
    module_name, function, summary = COMMANDS[name]
    module = load_module(f"cli.{module_name}")
    run = getattr(module, function)
    # Before Python 3.13 a docstring keeps its indentation.
    text = run.__doc__ or summary
    parser.description = (text.replace("\n    ", "\n") if sys.version_info < (3, 13) else text).strip()
    if add_arguments := getattr(module, f"{function}_arguments", None):
        add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--session", metavar="ID", help="act as this agent session")
    parser.set_defaults(run=run)
