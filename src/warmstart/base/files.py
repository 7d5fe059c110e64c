"""The one place that reads and writes files, and says what shows that one has changed."""

from __future__ import annotations

import json
import os
import stat
from operator import attrgetter, itemgetter

from warmstart.base.errors import Unreadable, UserError
from warmstart.base.messages import say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")

MAX_BYTES = 16 * 1024 * 1024
_MAX_BOOKKEEPING_BYTES = 1 << 30
MARKDOWN = (".md", ".markdown", ".mdx")
NO_LINK = getattr(os, "O_NOFOLLOW", 0)  # a flag that makes opening a symlink fail; Windows has none
_BINARY = getattr(os, "O_BINARY", 0)
_READING = os.O_RDONLY | _BINARY | getattr(os, "O_NONBLOCK", 0)  # opening a pipe would wait for ever
_IS_WINDOWS = os.name == "nt"
_BUSY_RETRIES = 9 if _IS_WINDOWS else 0

# What shows that a file has changed. A hook holds thousands, and a `stat_result` is three times the size.
Status = tuple[int, int, int, int]
status_of: Callable[[os.stat_result], Status] = attrgetter("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")
Listing = dict[str, Status]


def read_text(path: str, limit: int = MAX_BYTES, flags: int = 0) -> str:
    """A file's text with its BOM and line ends, so that writing it back changes nothing.

    Raises FileNotFoundError if it is absent, and Unreadable for anything else.
    """
    try:
        return decode(_read_bytes(path, limit, flags), path)
    except NotADirectoryError:
        raise FileNotFoundError(path) from None
    except FileNotFoundError:
        raise
    except OSError as error:
        raise Unreadable(error.strerror or str(error), path=path) from error


def _read_bytes(path: str, limit: int, flags: int = 0) -> bytes:
    """With half the system calls of `open`, which counts over thousands of small files."""
    if _IS_WINDOWS and os.path.isdir(path):  # it would be taken for a busy file
        raise Unreadable(say("base.not_a_file"), path=path)
    descriptor = _patiently(os.open, path, _READING | flags)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(say("base.not_a_file"), path=path)
        if status.st_size > limit:
            raise Unreadable(say("base.too_large", limit=limit >> 20), path=path)
        data = os.read(descriptor, status.st_size + 1)
        if len(data) != status.st_size:  # it is being written, or the system gave us only a part
            with open(descriptor, "rb", closefd=False) as rest:
                data += rest.read()
        return data
    finally:
        os.close(descriptor)


def _patiently(action: Callable[..., T], *arguments: object) -> T:
    """Windows refuses to replace or delete a file that is being read, and the reverse. Wait up to 2 s."""
    for attempt in range(_BUSY_RETRIES):
        try:
            return action(*arguments)
        except PermissionError:
            import time

            time.sleep(0.004 * 2**attempt)
    return action(*arguments)


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(say("base.not_utf8"), path=name, line=line) from None


def write_text(path: str, text: str, *, durable: bool = True, staging: str | None = None) -> None:
    """Replace a file whole or not at all, through any symlink and keeping its mode.

    The new file is made in `staging`, or else beside the old one. A writer that is killed leaves it there.
    """
    target = os.path.realpath(path) if os.path.islink(path) else path
    folder = os.path.dirname(target) or "."
    scratch = scratch_in(staging or folder)
    data = text.encode(errors="replace")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(scratch, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(scratch, stat.S_IMODE(os.stat(target).st_mode))
        _patiently(os.replace, scratch, target)
    except OSError as error:
        if os.path.exists(scratch):
            os.unlink(scratch)
        if staging:  # it may be read-only, or on another file system
            write_text(path, text, durable=durable)
            return
        raise UserError(say("base.write_failed", path=path, cause=error.strerror)) from error


def write_derived(path: str, *parts: bytes, may_lapse: bool) -> None:
    """Replace a cache file, or a link in its place, whole or not at all.

    ext4 goes to the disk before it renames one file over another. One that `may_lapse` is spared that, and
    is absent for an instant instead.
    """
    scratch = scratch_in(os.path.dirname(path))
    try:
        with open(scratch, "xb") as file:
            file.writelines(parts)
        if may_lapse:
            remove(path)
        _patiently(os.replace, scratch, path)
    except OSError:
        remove(scratch)
        raise


def scratch_in(folder: str) -> str:
    return os.path.join(folder, f".warmstart-{os.urandom(6).hex()}.tmp")


def remove(path: str) -> None:
    try:
        _patiently(os.unlink, path)
    except FileNotFoundError:
        pass


def create_empty(path: str) -> bool:
    """True for exactly one of any number of callers."""
    try:
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666))
    except FileExistsError:
        return False
    return True


def read_json(path: str) -> Any:
    """One of our own bookkeeping files; None if it is absent or damaged."""
    try:
        return json.loads(_read_bytes(path, _MAX_BOOKKEEPING_BYTES))
    except (OSError, Unreadable, ValueError, RecursionError):
        return None


def write_json(path: str, value: object) -> None:
    """Write a bookkeeping file, which can afford to be lost in a power cut."""
    write_text(path, json.dumps(value, separators=(",", ":")), durable=False)


def append_json(path: str, value: object) -> int:
    """Add a line in a single write, so that parallel writers do not mix. Returns the file's size."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | _BINARY | NO_LINK
    descriptor = os.open(path, flags, 0o666)
    try:
        os.write(descriptor, json.dumps(value, separators=(",", ":")).encode() + b"\n")
        return os.lseek(descriptor, 0, os.SEEK_CUR)
    finally:
        os.close(descriptor)


def read_json_lines(path: str) -> list[Any]:
    """The whole lines of an `append_json` file."""
    try:
        with open(path, "rb") as file:
            lines = file.readlines()
    except OSError:
        return []
    values = []
    for line in lines:
        try:
            values.append(json.loads(line))
        except ValueError:
            continue  # its writer was killed
    return values


def size_of(status: Status) -> int:
    return status[1]


def modified_at(status: Status) -> int:
    return status[2]


def changed_at(status: os.stat_result) -> int:
    """When a file last changed, in nanoseconds. A move or `touch -r` shows only in the ctime."""
    return max(status.st_mtime_ns, status.st_ctime_ns)


def last_change(listing: Listing) -> int:
    """The latest `changed_at`. It is far quicker than `changed_since`, which it may show to be needless."""
    return max(max(map(itemgetter(field), listing.values()), default=0) for field in (2, 3))


def changed_since(listing: Listing, moment: int) -> list[str]:
    """The files whose `changed_at` is not before `moment`."""
    return [path for path, (_, _, mtime, ctime) in listing.items() if ctime >= moment or mtime >= moment]
