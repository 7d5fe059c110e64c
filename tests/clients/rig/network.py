"""A network with nothing on it but the scripted model.

Run as a script inside `unshare -n`, this file brings loopback up, hands a listening socket back to the
tests and keeps the namespace open until they hang up. Clients join it with `nsenter`.
"""

import contextlib
import functools
import shutil
import socket
import struct
import subprocess
import sys

LOOPBACK = ("127.0.0.1", 0)


@functools.cache
def can_isolate():
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        return False
    return subprocess.run(["unshare", "-n", "true"], capture_output=True).returncode == 0


@contextlib.contextmanager
def private_network():
    """Yield a listening socket, and the command prefix that puts a process on its network."""
    if not can_isolate():
        with socket.create_server(LOOPBACK) as listener:
            yield listener, []
        return
    ours, theirs = socket.socketpair()
    with theirs:
        keeper = subprocess.Popen(["unshare", "-n", sys.executable, "-I", __file__], stdin=theirs)
    with keeper, ours:
        _, (descriptor,), _, _ = socket.recv_fds(ours, 1, 1)
        with socket.socket(fileno=descriptor) as listener:
            yield listener, [shutil.which("nsenter"), "--net", "--target", str(keeper.pid)]


def keep_namespace():
    import fcntl  # Linux only, like namespaces.

    set_interface_flags, up = 0x8914, 1
    with socket.socket() as control:
        fcntl.ioctl(control, set_interface_flags, struct.pack("16sh22x", b"lo", up))
    with socket.socket(fileno=0) as tests, socket.create_server(LOOPBACK) as listener:
        socket.send_fds(tests, [b"."], [listener.fileno()])
        tests.recv(1)


if __name__ == "__main__":
    keep_namespace()
