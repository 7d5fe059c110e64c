"""Finds the command, runs it, and is the one place where errors become output."""

from __future__ import annotations

import os
import sys

from warmstart import __version__
from warmstart.base.errors import UsageError, UserError
from warmstart.base.messages import did_you_mean, say
from warmstart.base.text import nearest
from warmstart.cli import output, parsers
from warmstart.cli.commands import COMMANDS, GROUPS


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    try:
        status = _guarded(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        return 0  # `| head` has what it wanted
    return status


def _guarded(arguments: list[str]) -> int:
    try:
        return _dispatch(arguments) or 0
    except SystemExit as stop:  # argparse, after --help or a usage error
        return stop.code if isinstance(stop.code, int) else 0
    except UserError as error:
        output.note(f"warmstart: {error}")
        return error.exit_status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = say("base.system_error", path=error.filename or os.getcwd(), cause=error.strerror or error)
        output.note(f"warmstart: {cause}")
        return 1
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and "WARMSTART_LAUNCHER" in os.environ:
            output.note(f"warmstart: {say('setup.needs_install')}")
            return 1
        import traceback

        output.note(traceback.format_exc() + say("base.crash"))
        return 1


def _dispatch(arguments: list[str]) -> int | None:
    if arguments in (["--version"], ["-V"]):
        output.line(f"warmstart {__version__}")
        return 0
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:], "--help"]
    if arguments in ([], ["--json"]):
        arguments = ["status", *arguments]
    words = arguments[: 2 if arguments[0] in GROUPS else 1]
    name = " ".join(words)
    if name not in COMMANDS:
        return _no_such_command(words)
    # Only this command's parser is built, and only its module is loaded.
    args = parsers.for_command(name).parse_args(arguments[len(words) :])
    args.words = arguments
    status: int | None = args.run(args)
    return status


def _no_such_command(words: list[str]) -> int:
    group = words[0] if words[0] in GROUPS else ""
    if words == [group] or words[-1] in ("-h", "--help"):
        output.line(parsers.overview(group))
        return 2 if words == [group] else 0
    typed = " ".join(words)
    choices = [name for name in COMMANDS if name.startswith(group)] + list(GROUPS)
    guess = next((name for name in choices if name.endswith(f" {typed}")), None) or nearest(typed, choices)
    hint = did_you_mean(guess and f"warmstart {guess}")
    raise UsageError(say("base.unknown_command", word=typed, hint=hint, usage=f"warmstart {group}".strip()))
