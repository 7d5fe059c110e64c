"""A scratch repository and HOME, and the processes that run in them with nothing of the real environment."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sysconfig
import tempfile
import threading
from pathlib import Path

from tests.clients.rig import install
from tests.clients.rig.model import Model
from tests.clients.rig.network import private_network

SECONDS_ALLOWED = 300


class Sandbox:
    """`repo` is a git repository with no commit yet, and `bin` is first on PATH and holds `warmstart`."""

    def __init__(self, folder, model, join_network):
        self.model, self.join_network = model, join_network
        # A space, brackets and Hangul: every hook command has to survive this path.
        self.repo = folder / "내 작업" / "shop (v2)"
        self.home, self.bin, self.tmp = folder / "home", folder / "bin", folder / "tmp"
        for made in (self.repo, self.home, self.bin, self.tmp):
            made.mkdir(parents=True, mode=0o700)
        (self.bin / "warmstart").symlink_to(Path(sysconfig.get_path("scripts"), "warmstart"))
        for name in ("node", "git"):
            (self.bin / name).symlink_to(shutil.which(name))
        self.env = {
            "PATH": os.pathsep.join([str(self.bin), "/usr/bin", "/bin"]),
            "HOME": str(self.home),
            "TMPDIR": str(self.tmp),
            "XDG_RUNTIME_DIR": str(self.tmp),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "NO_COLOR": "1",
        }
        self.write(self.home / ".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n")
        self.run("git", "init", "--quiet", "--initial-branch", "main")

    def write(self, path, content):
        """Write text, or anything else as JSON. A relative path is within the repository."""
        target = self.repo / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return target

    def read(self, path):
        return (self.repo / path).read_text(encoding="utf-8")

    def add_program(self, name, script):
        """Put a shell script on PATH."""
        self.write(self.bin / name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def add_ripgrep(self):
        if not (self.bin / "rg").exists():
            (self.bin / "rg").symlink_to(install.ripgrep())

    def run(self, *argv, env=None, status=0):
        """Run a command as the person would, and return its output."""
        with self.start(argv, env=env) as process:
            output, _ = process.communicate("")
        assert process.returncode == status, f"{argv} exited {process.returncode}:\n{output}"
        return output

    def commit(self, message="Save"):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--quiet", "--message", message)

    @contextlib.contextmanager
    def start(self, argv, cwd="", env=None, terminal=None):
        """A process on the model's network, which is ended with its children, and early if it hangs."""
        process = subprocess.Popen(
            [*self.join_network, *map(str, argv)],
            cwd=self.repo / cwd,
            env=self.env | (env or {}),
            stdin=terminal or subprocess.PIPE,
            stdout=terminal or subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

        def end_group():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        watchdog = threading.Timer(SECONDS_ALLOWED, end_group)
        watchdog.start()
        with process:
            try:
                yield process
            finally:
                watchdog.cancel()
                end_group()


@contextlib.contextmanager
def open_sandbox():
    # Not under pytest's tmp_path: the clients put sockets in TMPDIR, and a socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="ws") as folder, private_network() as (listener, join_network):
        model = Model(listener)
        try:
            yield Sandbox(Path(folder).resolve(), model, join_network)
        finally:
            model.shutdown()
