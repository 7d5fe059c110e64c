"""The entry point. `hook` is dispatched before the command line's machinery loads."""

from __future__ import annotations

import gc
import os
import sys


def main() -> None:
    # A locale such as EUC-KR would garble file names and arguments.
    if sys.getfilesystemencoding() != "utf-8" and os.name != "nt" and "utf8" not in sys.orig_argv[2:3]:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    arguments = sys.argv[1:]
    if os.name == "nt":  # or a `git.exe` in the repository would be run in place of git
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    if arguments[:1] != ["mcp"]:
        gc.disable()  # the process is over before a collection could pay
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from warmstart.hosts.run import run_hook

        run_hook(arguments[1:])
        status = 0
    else:
        from warmstart.cli.main import run

        status = run(arguments)
    # Both have flushed their output. Tearing the interpreter down would add a tenth to a hook's time.
    os._exit(status)


if __name__ == "__main__":
    main()
