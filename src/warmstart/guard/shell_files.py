"""Which files a plain shell command reads or writes. Anything less plain is judged by its result."""

from __future__ import annotations

import os

from warmstart.base.paths import shell_path
from warmstart.base.text import today
from warmstart.guard.event import FileChange, writing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from warmstart.guard.shell import Command, Word

_PRINTERS = (
    "cat head tail less more bat batcat nl tac rev cut sort uniq fmt fold pr paste column expand strings "
    "xxd od hexdump base64 iconv glow view type get-content gc "
    "diff sdiff colordiff comm"  # a difference is a failing exit status, and that output cannot be replaced
)
# Their first operand is a pattern or a script, unless an option gives one.
_FILTERS = "grep egrep fgrep rg ag ack sed gsed awk gawk perl select-string"
_NAMES_ONLY = ("--files-with-matches", "--files-without-match", "--count", "--quiet", "--files")
_TAKES_VALUE = ("-e", "-f", "-A", "-B", "-C", "-m", "-g", "-t", "-v", "-F")
_TAKES_LONG_VALUE = ("--regexp", "--expression", "--file", "--glob", "--include", "--exclude", "--type")
_REMOVERS = ("rm", "unlink", "shred", "trash", "del", "remove-item")
_OVERWRITERS = ("truncate", "sponge", "set-content", "out-file", "clear-content")


def printed_files(command: Command) -> list[str]:
    """Files named one by one, whose text the command would show. A glob or folder is left to the output."""
    program = command.program
    is_brief_diff = program == "diff" and {"-q", "--brief"} & set(command.words)
    is_git_diff = program == "git" and "--no-index" in command.words
    if (program in _PRINTERS.split() and not is_brief_diff) or is_git_diff:
        named = _operands(command.words[1:])
    elif program in _FILTERS.split() and not _in_place(command) and not _prints_no_text(command):
        named = _filtered(command)
    else:
        return []
    return [
        _locate(command, word) for word in named + command.reads_from if word.is_known and not word.is_glob
    ]


def file_changes(command: Command) -> list[FileChange]:
    text = command.stdin if command.program == "tee" else command.prints()
    changes = [each for target in command.writes_to for each in _output_to(command, text, *target)]
    program, given = command.program, command.words[1:]
    if program == "git" and given[:1] in (["rm"], ["mv"]):
        program, given = given[0], given[1:]
        if {"--cached", "-n", "--dry-run"} & set(given):
            return changes
    operands = _operands(given)
    if program == "tee":
        appends = bool({"-a", "--append"} & set(given))
        changes += [change for word in operands for change in _output_to(command, text, word, appends)]
    elif program in _REMOVERS:
        changes += [FileChange(path, deleted=True) for path in _expand(command, operands)]
    elif program in ("mv", "move-item", "cp", "copy-item", "install") and len(operands) > 1:
        changes += _transfers(command, operands, moves=program.startswith("m"))
    elif program == "dd":
        changes += [FileChange(_locate(command, word[3:])) for word in operands if word.startswith("of=")]
    elif program in _OVERWRITERS or _in_place(command):
        named = operands if program in _OVERWRITERS else _filtered(command)
        changes += [FileChange(path) for path in _expand(command, named)]
    return changes


def _output_to(command: Command, text: str | None, target: Word, appends: bool) -> list[FileChange]:
    paths = _expand(command, [target])
    if appends:
        # Unknown text gets the benefit of the doubt, as a dated amendment. The result is judged too.
        added = f"\n\n{today()}\n" if text is None else text
        return [FileChange(path, edit=lambda old: old + added) for path in paths]
    return [FileChange(path) if text is None else writing(path, text) for path in paths]


def _transfers(command: Command, operands: list[Word], *, moves: bool) -> list[FileChange]:
    if not operands[-1].is_known or "-t" in command.words:
        return []
    destination, changes = _locate(command, operands[-1]), []
    for source in _expand(command, operands[:-1]):
        into = os.path.isdir(destination) or destination.endswith("/")
        target = os.path.join(destination, os.path.basename(source.rstrip("/"))) if into else destination
        changes += [FileChange(source, moved_to=target)] if moves else [FileChange(target)]
    return changes


def _operands(words: list[Word]) -> list[Word]:
    return [word for word in words if word and not word.startswith("-")]


def _filtered(command: Command) -> list[Word]:
    """The files of a grep, sed or awk, without its pattern: that may itself be a document's path."""
    is_awk = command.program.endswith("awk")
    operands, has_script, skip = [], False, False
    for word in command.words[1:]:
        if skip:
            skip = False
        elif word.startswith("-"):
            clustered = word[:2] != "--" and word.endswith("e") and word[1:].isalpha()
            has_script |= (
                clustered or word in ("-f", "--file") or word.startswith(("--regexp", "--expression"))
            )
            takes_value = word in _TAKES_VALUE and (is_awk or word not in ("-v", "-F"))
            skip = clustered or takes_value or word in _TAKES_LONG_VALUE
        elif word:
            operands.append(word)
    return operands if has_script else operands[1:]


def _short_flags(command: Command) -> str:
    return "".join(
        word[1:].partition(".")[0] for word in command.words if word[:1] == "-" and word[:2] != "--"
    )


def _in_place(command: Command) -> bool:
    if command.program.endswith("awk"):
        return "inplace" in command.words
    long_form = any(word.startswith("--in-place") for word in command.words)
    return command.program in ("sed", "gsed", "perl") and (long_form or "i" in _short_flags(command))


def _prints_no_text(command: Command) -> bool:
    searches = command.program.endswith(("grep", "rg", "ag", "ack"))
    return searches and bool(set("lcq") & set(_short_flags(command)) or set(_NAMES_ONLY) & set(command.words))


def _locate(command: Command, word: str) -> str:
    return shell_path(word, command.cwd)


def _expand(command: Command, words: list[Word]) -> list[str]:
    paths = []
    for word in words:
        if word.is_glob and word.is_known:
            import glob

            paths += [_locate(command, name) for name in glob.glob(word, root_dir=command.cwd)]
        elif word.is_known:
            paths.append(_locate(command, word))
    return paths
