"""Runs the command line in a fork of a process that has loaded its libraries: loading is most of a run."""

import atexit
import functools
import importlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

STREAMS = ("stdin", "stdout", "stderr")
LOADED = (
    "warmstart.cli.main",
    "warmstart.issues.trackers.live.github",
    "warmstart.issues.trackers.live.jira",
    "warmstart.issues.trackers.live.linear",
    "warmstart.issues.trackers.live.writer",
)


def run(arguments, cwd, env, stdin):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(stdin, "utf-8")
        parent = _parent()
        print(json.dumps([arguments, str(cwd), env, folder]), file=parent.stdin, flush=True)
        status = int(parent.stdout.readline())
        out, err = (Path(folder, name).read_text("utf-8") for name in STREAMS[1:])
    return subprocess.CompletedProcess(arguments, status, out, err)


@functools.cache
def _parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    parent = subprocess.Popen([sys.executable, "-I", "-X", "utf8", __file__], env={}, text=True, **pipes)
    atexit.register(parent.communicate)
    return parent


def _serve():
    import httpx2

    from warmstart.__main__ import main

    for module in LOADED:
        importlib.import_module(module)
    httpx2.Client().close()  # The first one loads the transport.
    for line in sys.stdin:
        if child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            continue
        arguments, cwd, env, folder = json.loads(line)
        for number, name in enumerate(STREAMS):
            os.dup2(os.open(os.path.join(folder, name), os.O_RDWR | os.O_CREAT), number)
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        sys.argv = ["warmstart", *arguments]
        signal.alarm(180)
        main()


if __name__ == "__main__":
    _serve()
