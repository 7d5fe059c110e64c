"""An interactive client on a pseudo-terminal."""

import os
import re
import select
import time

SECONDS_ALLOWED = 90
# What a terminal answers when asked where the cursor is, and what it can do. Clients wait for these.
ANSWERS = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62c"}
CONTROL_SEQUENCE = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*"


def watch(sandbox, argv, env, until):
    """Run a client until `until()` holds or time is up, and return the end of what it drew."""
    import termios  # not on Windows, where these tests are collected but not run

    screen, device = os.openpty()
    termios.tcsetwinsize(device, (50, 160))
    drawn, deadline = bytearray(), time.monotonic() + SECONDS_ALLOWED
    try:
        with sandbox.start(argv, env=env, terminal=device) as process:
            while not until() and process.poll() is None and time.monotonic() < deadline:
                if select.select([screen], [], [], 0.05)[0]:
                    drawn += (chunk := os.read(screen, 1 << 16))
                    os.write(screen, b"".join(reply for query, reply in ANSWERS.items() if query in chunk))
    finally:
        os.close(screen)
        os.close(device)
    return " ".join(re.sub(CONTROL_SEQUENCE, " ", drawn.decode(errors="replace")).split())[-3000:]
