"""Starts each process that is asked for on stdin, and answers with its status, times and peak memory.

It is a small process of its own because a child's peak memory starts from that of its parent.
"""

import json
import os
import signal
import sys
import time

SECONDS_ALLOWED = 60


def run(argv: list[str], cwd: str, env: dict[str, str], streams: list[str]) -> list[float]:
    os.chdir(cwd)
    modes = [os.O_RDONLY, *[os.O_WRONLY | os.O_CREAT | os.O_TRUNC] * 2]
    opened = [os.open(path, mode) for path, mode in zip(streams, modes, strict=True)]
    actions = [(os.POSIX_SPAWN_DUP2, descriptor, number) for number, descriptor in enumerate(opened)]
    signal.signal(signal.SIGALRM, lambda *_: os.killpg(child, signal.SIGKILL))
    signal.alarm(SECONDS_ALLOWED)
    started = time.perf_counter()
    child = os.posix_spawn(argv[0], argv, env, file_actions=actions, setpgroup=0)
    _, status, usage = os.wait4(child, 0)
    wall = time.perf_counter() - started
    signal.alarm(0)
    for descriptor in opened:
        os.close(descriptor)
    return [os.waitstatus_to_exitcode(status), wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024]


if __name__ == "__main__":
    for request in sys.stdin:
        print(json.dumps(run(*json.loads(request))), flush=True)
