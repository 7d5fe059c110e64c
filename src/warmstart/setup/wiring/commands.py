"""The shell commands that hosts run.

Never change a byte of these. Codex's trust is a hash of them, and they are how `uninstall` and `doctor`
know a hook for ours. Hence too the notice is here, in one language, and not in the message catalogue.
"""

from __future__ import annotations

import json
from dataclasses import dataclass

VENDOR = ".warmstart/vendor"
LAUNCHER = f"{VENDOR}/bin/warmstart"
# On Windows, python.org's installer puts only `py` on PATH.
PYTHONS = ("python3", "python", "py")
NOTICE = (
    "warmstart is not installed or does not start, so this session has no brief and no guards. "
    "Install it from its source, with Python 3.11 or later: pipx install FOLDER_OR_GIT_URL. "
    "The top of .warmstart/config.toml says more."
)
# The walk starts where the host did: the agent may since have gone into a repository that nobody trusts.
_TO_ROOT = 'cd "${CLAUDE_PROJECT_DIR:-.}"; until [ -e .git ] || [ . -ef .. ]; do cd -P .. || break; done'


@dataclass(frozen=True)
class Commands:
    """One host's commands. Only shell built-ins run before warmstart, and the status is always 0.

    They do not `exec`: a warmstart whose Python was removed would exit 127, which some hosts take for "deny".
    The braces are for Cursor, which appends the payload as a here-document.
    """

    host: str
    vendored: bool
    notice_key: str

    @property
    def run(self) -> str:
        """For a POSIX shell, at any event but session start."""
        return f"{{ {self._posix}; exit 0; }}"

    @property
    def start(self) -> str:
        """For a POSIX shell, at session start: says so if warmstart is missing."""
        return f"{{ {self._posix} || echo '{self._notice}'; }}"

    @property
    def powershell_run(self) -> str:
        return f"{self._powershell}; exit 0"

    @property
    def powershell_start(self) -> str:
        return f"{self._powershell}; '{self._notice}'; exit 0"

    def for_posix(self, at_start: bool) -> str:
        return self.start if at_start else self.run

    def for_powershell(self, at_start: bool) -> str:
        return self.powershell_start if at_start else self.powershell_run

    @property
    def _notice(self) -> str:
        return json.dumps({self.notice_key: NOTICE})

    @property
    def _posix(self) -> str:
        installed = f"command -v warmstart >/dev/null && warmstart hook {self.host}"
        if not self.vendored:
            return installed
        tries = [
            f"[ -f {LAUNCHER} ] && command -v {python} >/dev/null && {self._copy(python)} && exit 0"
            for python in PYTHONS
        ]
        return "; ".join([_TO_ROOT, *tries, installed])

    @property
    def _powershell(self) -> str:
        def attempt(program: str, command: str, also: str = "") -> str:
            found = f"(Get-Command {program} -ErrorAction Ignore){also}"
            return f"if ({found}) {{ {command}; if ($LASTEXITCODE -eq 0) {{ exit 0 }} }}"

        installed = attempt("warmstart", f"warmstart hook {self.host}")
        if not self.vendored:
            return installed
        to_root = "while (!(Test-Path .git) -and (Split-Path $PWD)) { Set-Location .. }"
        copies = [attempt(each, self._copy(each), f" -and (Test-Path {LAUNCHER})") for each in PYTHONS[1:]]
        return "; ".join([to_root, *copies, installed])

    def _copy(self, python: str) -> str:
        return f"{python} -I -S {LAUNCHER} hook {self.host}"
