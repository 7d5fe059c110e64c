"""Lists folders, with the status of each file. It is most of what a hook after a tool has to do."""

from __future__ import annotations

import os

from warmstart.base.errors import Unreadable
from warmstart.base.files import status_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from warmstart.base.files import Listing, Status

_OPEN_FOLDERS = 32
_TWO_CORES = 4000  # files, from which a second process saves more time than it costs


def scan(root: str, folders: Mapping[str, tuple[str, ...]]) -> Listing:
    """The files below each folder that have one of its suffixes, by root-relative path.

    Hidden names and linked folders are passed over.
    """
    listing: Listing = {}
    pending = list(folders.items())
    while pending:
        batch = _Batch()
        try:
            while pending and len(batch.handles) < _OPEN_FOLDERS:
                folder, suffixes = pending.pop()
                pending += [(each, suffixes) for each in batch.add(root, folder, suffixes)]
            for path, status in zip(batch.paths, batch.statuses(), strict=True):
                if status:
                    listing[path] = status
        finally:
            for handle in batch.handles:
                os.close(handle)
    return listing


class _Batch:
    """Files that are listed and wait for their `stat`, with the folders that stay open until then."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        self.handles: list[int] = []
        self._entries: list[os.DirEntry[str]] = []

    def add(self, root: str, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        """Takes one folder's files, and returns its subfolders."""
        place: int | str = os.path.join(root, folder)
        subfolders, prefix = [], folder + "/"
        try:
            # Through a descriptor, each `stat` is spared the walk down the path: a tenth of its time.
            if os.scandir in os.supports_fd:
                place = os.open(os.path.join(root, folder), os.O_RDONLY | os.O_DIRECTORY)
                self.handles.append(place)
            with os.scandir(place) as entries:
                for entry in entries:
                    name = entry.name
                    if name[0] == ".":
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        subfolders.append(prefix + name)
                    elif name.endswith(suffixes) or name.lower().endswith(suffixes):
                        self.paths.append(prefix + name)
                        self._entries.append(entry)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            raise Unreadable(error.strerror or str(error), path=folder) from error
        return subfolders

    def statuses(self) -> list[Status | None]:
        if len(self._entries) < _TWO_CORES:
            return _statuses(self._entries)
        from warmstart.base.parallel import Job

        half = len(self._entries) // 2
        first, second = self._entries[:half], self._entries[half:]
        self._entries.clear()
        with Job(lambda: _statuses(second)) as job:
            found: list[Status | None] = _statuses(first) + job.result()
        return found


def _statuses(entries: list[os.DirEntry[str]]) -> list[Status | None]:
    """Empties `entries` on the way, since each would hold on to its whole `stat_result`."""
    found: list[Status | None] = []
    entries.reverse()
    while entries:
        try:
            found.append(status_of(entries.pop().stat()))
        except OSError:
            found.append(None)  # deleted this instant, or a link to nothing
    return found
