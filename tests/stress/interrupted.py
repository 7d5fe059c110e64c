"""`python interrupted.py HOW N ARGUMENTS` is `warmstart ARGUMENTS`, up to its Nth change to a memory file.

There it dies (`kill`), or the disk is full from then on (`full`). With no Nth, it exits with UNREACHED.
"""

import os
import resource
import signal
import sys

UNREACHED = 77


def _is_memory(path):
    return not any(part in str(path) for part in ("/.warmstart/cache/", "/.warmstart/state/", "__pycache__"))


def interrupt(how, left):
    changes = ("os.rename", "os.remove") if how == "kill" else ("os.rename",)

    def watch(event, details):
        nonlocal left
        if event in changes and _is_memory(details[event == "os.rename"]):
            left -= 1
            if how == "kill" and left == 0:
                os.kill(os.getpid(), signal.SIGKILL)
        if how == "full" and left == 1 and event == "open":
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    leave = os._exit
    os._exit = lambda status: leave(UNREACHED if left > 0 and status == 0 else status)
    sys.addaudithook(watch)


if __name__ == "__main__":
    from warmstart.__main__ import main

    interrupt(sys.argv.pop(1), int(sys.argv.pop(1)))
    main()
