"""A scratch git repository, driven through the installed `warmstart` command."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

SCRIPTS = sysconfig.get_path("scripts")
WARMSTART = str(Path(SCRIPTS) / ("warmstart.exe" if sys.platform == "win32" else "warmstart"))
_INHERITED = ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "TMPDIR", "LD_LIBRARY_PATH")


def clean_environment(home):
    """Nothing of the developer's: no agent session, token, or git or warmstart settings."""
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text(
        "[user]\nname = tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        "PATH": os.pathsep.join([SCRIPTS, os.environ["PATH"]]),
        "HOME": str(home),
        "USERPROFILE": str(home),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


class Project:
    def __init__(self, root, env):
        self.root = Path(root)
        self.env = dict(env)

    @classmethod
    def create(cls, root, env):
        Path(root).mkdir(parents=True, exist_ok=True)
        project = cls(Path(root).resolve(), env)
        project.git("init", "-q")
        return project

    def call(self, *argv, stdin="", cwd=".", env=None, status=0):
        """Run any program. `status=None` accepts every exit status."""
        program, *words = map(str, argv)
        # Windows would look in its own folders first, where `bash` starts WSL, and then on our PATH.
        found = shutil.which(program, path=self.env["PATH"])
        if not found and program in ("sh", "bash"):
            pytest.skip(f"needs a POSIX shell, and `{program}` is not on PATH")
        done = subprocess.run(
            [found if found and sys.platform == "win32" else program, *words],
            cwd=self.root / cwd,
            env={**self.env, **(env or {})},
            input=stdin.encode(),  # as text, Windows would change its line ends
            capture_output=True,
            timeout=180,
        )
        done.stdout, done.stderr = (
            each.decode().replace("\r\n", "\n") for each in (done.stdout, done.stderr)
        )
        assert status in (None, done.returncode), f"{argv} gave {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def run(self, *arguments, **options):
        """Run warmstart, and expect no crash."""
        done = self.call(WARMSTART, *arguments, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def git(self, *arguments, **options):
        return self.call("git", *arguments, **options).stdout.strip()

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def write(self, path, content):
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def configure(self, extra=""):
        """The least set-up: a config and nothing else."""
        self.write(".warmstart/config.toml", f"version = 1\n{extra}")

    def doc(self, path, identifier, title, status="current", body="Body.\n", **fields):
        """Write a document in our format, as a person would."""
        values = {"id": identifier, "title": title, "type": "adr", "status": status, "owner": "team"}
        values |= {"updated": "2026-06-24", "sources": "[]", **fields}
        return self.write(
            path, "---\n" + "".join(f"{k}: {v}\n" for k, v in values.items()) + f"---\n\n{body}"
        )

    def worktree(self, branch):
        root = self.root.parent / f"{self.root.name}-{branch}"
        self.git("worktree", "add", "-q", "-b", branch, root)
        return Project(root, self.env)

    def clone(self, name, *flags):
        root = self.root.parent / name
        self.git("clone", "-q", *flags, self.root.as_uri(), root)
        return Project(root, self.env)
