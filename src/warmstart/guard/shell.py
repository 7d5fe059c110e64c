"""Splits a shell line into its simple commands, as far as that can be told without running it.

It never fails and runs nothing. What it cannot see through is judged afterwards, by the result.
"""

from __future__ import annotations

from warmstart.base.paths import shell_path

MAX_CHARACTERS = 256 * 1024
MAX_DEPTH = 20

_WORD_ENDS = " \t\r\n;&|()<>"
_KEYWORDS = ("if", "then", "elif", "else", "do", "while", "until", "!", "{", "}")
_WRAPPERS = ("sudo", "env", "command", "exec", "time", "nice", "nohup", "timeout", "stdbuf", "uvx", "rtk")
_RUNNERS = ("uv", "poetry", "pipx", "pdm", "hatch")
_SHELLS = ("sh", "bash", "zsh", "dash")


class Word(str):
    is_glob = False  # holds an unquoted `*`, `?` or `[`
    is_known = True  # False if a variable or a command's output goes into it


class Command:
    def __init__(self) -> None:
        self.words: list[Word] = []
        self.cwd = ""
        self.assignments: list[str] = []
        self.reads_from: list[Word] = []  # `< file`
        self.writes_to: list[tuple[Word, bool]] = []  # `> file`, and whether it appends
        self.here: str | None = None  # a here-document or here-string
        self.piped_from: Command | None = None

    @property
    def program(self) -> str:
        return _program(self.words[0]) if self.words else ""

    @property
    def stdin(self) -> str | None:
        return self.piped_from.prints() if self.here is None and self.piped_from else self.here

    def prints(self) -> str | None:
        """Its output, where the line itself spells that out."""
        given = self.words[1:]
        if self.program in ("cat", "tee") and (self.program == "tee" or not given):
            return self.here
        if not given or not all(word.is_known for word in given):
            return None
        if self.program == "echo":
            text = " ".join(given[given[0] in ("-e", "-n") :])
            return (text.replace("\\n", "\n") if given[0] == "-e" else text) + "\n"
        if self.program == "printf" and len(given) == 1:
            return given[0].replace("\\n", "\n")
        return None

    def warmstart_arguments(self) -> list[Word] | None:
        """What follows `warmstart`, however that is started; None for any other program."""
        if self.program == "warmstart":
            return self.words[1:]
        if self.program.startswith("py"):
            for index, word in enumerate(self.words[:5]):
                if word == "warmstart" or ".warmstart/" in word:
                    return self.words[index + 1 :]
        return None


def parse(line: str, cwd: str) -> list[Command]:
    """The commands in order, each with the folder that it runs in."""
    found: list[Command] = []
    _Scanner(line[:MAX_CHARACTERS], found, 0).commands(cwd)
    return found


def _program(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


class _Scanner:
    def __init__(self, text: str, found: list[Command], depth: int) -> None:
        self.text = text
        self.found = found
        self.depth = depth
        self.at = 0
        self.cwd = ""
        self.awaiting_text: list[tuple[Command, str]] = []
        self.variables: dict[str, str] = {}

    def commands(self, cwd: str, closer: str = "") -> list[Command]:
        """Read up to `closer` or the end. A `cd` inside brackets ends with them."""
        outer, self.cwd = self.cwd, cwd
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.at = len(self.text)
        own, command = [], Command()
        while self.at < len(self.text):
            char = self.text[self.at]
            if char in " \t\r" or self.text.startswith("\\\n", self.at):
                self.at += 1 + (char == "\\")
            elif char == "#":
                self._skip_to("\n")
            elif char in "<>" or self.text.startswith("&>", self.at):
                self._redirection(command)
            elif char in "\n;&|()" or char == closer:
                piped = char == "|" and not self.text.startswith("||", self.at)
                self.at += 2 if self.text[self.at : self.at + 2] in ("&&", "||", "|&") else 1
                if char == "\n":
                    self._here_documents()
                if command.words or command.writes_to or command.assignments or command.reads_from:
                    own.append(self._finish(command))
                    command = Command()
                    command.piped_from = own[-1] if piped else None
                if char == closer:
                    break
                if char == "(":
                    self.commands(self.cwd, ")")
            else:
                word = self._word(closer)
                if not (word.isdigit() and self.text[self.at : self.at + 1] in ("<", ">")):
                    command.words.append(word)
        if command.words or command.writes_to:
            own.append(self._finish(command))
        self.cwd = outer
        self.depth -= 1
        return own

    def _finish(self, command: Command) -> Command:
        command.cwd = self.cwd
        _unwrap(command)
        given = command.words[1:]
        if command.program in ("", "export"):
            for name, _, value in (each.partition("=") for each in command.assignments + given):
                if "$" not in value:
                    self.variables[name] = value
        elif command.program in ("cd", "pushd"):
            self.cwd = shell_path(given[-1] if given else "~", self.cwd)
        elif command.program in _SHELLS and len(given) > 1 and given[0][:1] == "-" and given[0][-1] == "c":
            _Scanner(given[1], self.found, self.depth).commands(self.cwd)
            return command
        if command.words or command.writes_to or command.reads_from:
            self.found.append(command)
        return command

    def _redirection(self, command: Command) -> None:
        start = self.at
        while self.text[self.at : self.at + 1] in ("<", ">", "&", "|") and self.at - start < 3:
            self.at += 1
        operator = self.text[start : self.at]
        if self.text.startswith("(", self.at):
            self.at += 1
            command.words.append(_unknown(self._capture(")") or "/dev/fd/0"))
            return
        self.at += operator == "<<" and self.text.startswith("-", self.at)
        while self.text[self.at : self.at + 1] in (" ", "\t"):
            self.at += 1
        target = self._word("")
        if operator == "<<":
            self.awaiting_text.append((command, target))
        elif operator == "<<<":
            command.here = target + "\n"
        elif operator == "<":
            command.reads_from.append(target)
        elif ">" in operator and not (operator.endswith("&") and (target.isdigit() or target == "-")):
            command.writes_to.append((target, ">>" in operator))

    def _here_documents(self) -> None:
        for command, delimiter in self.awaiting_text:
            lines = []
            while self.at < len(self.text):
                line = self._skip_to("\n")
                self.at += 1
                if line.strip() == delimiter:
                    break
                lines.append(line + "\n")
            command.here = "".join(lines)
        self.awaiting_text = []

    def _word(self, closer: str) -> Word:
        parts, is_glob, is_known, quoted = [], False, True, False
        text = self.text
        while self.at < len(text):
            char = text[self.at]
            if not quoted and (char in _WORD_ENDS or char == closer):
                break
            self.at += 1
            if char == '"':
                quoted = not quoted
            elif char == "'" and not quoted:
                parts.append(self._skip_to("'"))
                self.at += 1
            elif char == "\\":
                following = text[self.at : self.at + 1]
                # Before a letter it stays, which reads Windows paths rightly and little else wrongly.
                escapes = following in '"$`\\\n' if quoted else not following.isalnum()
                parts.append(following.strip("\n") if escapes else char)
                self.at += escapes
            elif char in "$`":
                start = self.at - 1
                value = self._capture("`") if char == "`" else self._expansion(quoted)
                is_known = is_known and value is not None
                parts.append(text[start : self.at] if value is None else value)
            else:
                is_glob = is_glob or (char in "*?[" and not quoted)
                parts.append(char)
        word = Word("".join(parts))
        word.is_glob, word.is_known = is_glob, is_known
        return word

    def _expansion(self, quoted: bool) -> str | None:
        opener = self.text[self.at : self.at + 1]
        if opener in ("(", "{") or (opener == "'" and not quoted):
            self.at += 1
            if opener == "(":
                return self._capture(")")
            inner = self._skip_to("}" if opener == "{" else "'")
            self.at += 1
            return self._variable(inner) if opener == "{" else inner.replace("\\n", "\n")
        start = self.at
        while (char := self.text[self.at : self.at + 1]) == "_" or (char.isascii() and char.isalnum()):
            self.at += 1
        return self._variable(self.text[start : self.at]) if self.at > start else "$"

    def _variable(self, name: str) -> str | None:
        return self.cwd if name == "PWD" else self.variables.get(name)

    def _capture(self, closer: str) -> str | None:
        """Agents pass long text as `"$(cat <<EOF …)"`, so that much is worked out."""
        inner = self.commands(self.cwd, closer)
        printed = inner[0].prints() if len(inner) == 1 else None
        return printed and printed.rstrip("\n")

    def _skip_to(self, mark: str) -> str:
        start, end = self.at, self.text.find(mark, self.at)
        self.at = len(self.text) if end < 0 else end
        return self.text[start : self.at]


def _unknown(text: str) -> Word:
    word = Word(text)
    word.is_known = False
    return word


def _unwrap(command: Command) -> None:
    """Drop what stands before the real program: keywords, `NAME=value`, `sudo`, `uv run`."""
    words, start, wrapped = command.words, 0, False
    while start < len(words):
        word = words[start]
        if "=" in word and word.partition("=")[0].isidentifier():
            command.assignments.append(word)
        elif _program(word) in _WRAPPERS:
            wrapped = True
        elif _program(word) in _RUNNERS and words[start + 1 : start + 2] == ["run"]:
            start, wrapped = start + 1, True
        elif word not in _KEYWORDS and not (wrapped and (word[:1] == "-" or word[:1].isdigit())):
            break
        start += 1
    command.words = words[start:]
