"""A checkout: its root, its config, and access to its files that cannot leave it."""

from __future__ import annotations

import os

from warmstart.base import cache, config, files
from warmstart.base.errors import Unreadable, UserError
from warmstart.base.messages import say, use_language
from warmstart.base.text import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from warmstart.base.lock import Lock


def find_root(start: str) -> str | None:
    """The top of the worktree that holds `start`. A submodule that is not set up belongs to its parent."""
    folder = os.path.realpath(start)
    while True:
        marker = os.path.join(folder, ".git")
        if os.path.exists(marker):
            if os.path.isdir(marker) or is_set_up(folder):
                return folder
            from warmstart.base import git

            if "modules" not in git.common_dir(folder).split(os.sep):
                return folder
            parent = find_root(os.path.dirname(folder))
            return parent if parent and is_set_up(parent) else folder
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)


def is_set_up(root: str) -> bool:
    return os.path.exists(os.path.join(root, config.PATH))


def required_root(start: str) -> str:
    """`find_root` for a command that cannot do without a repository."""
    root = find_root(start)
    if root is None:
        raise UserError(say("base.no_repository", path=os.path.abspath(start)))
    return root


def set_up_root(start: str = ".") -> str:
    root = required_root(start)
    if not is_set_up(root):
        raise UserError(say("base.not_set_up", path=root))
    return root


class Repo:
    """Paths that go in or come out are relative to the root and use `/`, unless a name says otherwise.

    Make one per command or hook call: what it remembers is not refreshed.
    """

    def __init__(self, root: str, settings: config.Config | None = None) -> None:
        """`settings` stands in for a config that is not written yet; nothing is cached then."""
        self.root = root
        self._real_folders: dict[str, str] = {}  # "" unless all in it is ours to use
        self._read_ahead: dict[str, str | None] = {}
        self._private: dict[str, str] = {}
        self.cache_key = None if settings else cache.checkout_key(os.path.join(root, config.PATH))
        self.config = settings or config.Config(cache.view(self, "config", "", self._read_config))
        use_language(self.config.language)

    @classmethod
    def open(cls, start: str = ".") -> Repo:
        return cls(set_up_root(start))

    @classmethod
    def find(cls, start: str) -> Repo | None:
        root = find_root(start)
        return cls(root) if root and is_set_up(root) else None

    def _read_config(self) -> dict[str, Any]:
        from warmstart.base import config_reader

        return config_reader.read(self.read(config.PATH))

    def absolute(self, path: str) -> str:
        """Where `path` really is. Refused if `..` or a symlink leads out of the working tree."""
        real = self._in_own_folder(path)
        if real and not os.path.islink(real):
            return real
        real = os.path.realpath(os.path.join(self.root, path.replace("\0", "")))
        if "\0" in path or path.startswith("/") or self._inside(real) is None:
            raise Unreadable(say("base.outside"), path=path)
        return real

    def _in_own_folder(self, path: str) -> str:
        """Where a plain name in one of our folders is, unless it is a symlink; "" for any other path."""
        folder, _, name = path.rpartition("/")
        if not folder or name in ("", ".", "..") or os.sep in name or ":" in name or "\0" in path:
            return ""
        if folder not in self._real_folders:
            real = os.path.realpath(os.path.join(self.root, folder))
            is_ours = self._inside(real) and not folder.startswith("/")
            self._real_folders[folder] = os.path.join(real, "") if is_ours else ""
        start = self._real_folders[folder]
        return start and start + name

    def _inside(self, real: str) -> str | None:
        """As `below_root`, but git's own folder counts as outside."""
        path = self.below_root(real)
        return None if path is None or path.lower().partition("/")[0] == ".git" else path

    def relative(self, path: str, cwd: str = ".") -> str | None:
        """Our name for a path as a person or an agent gave it, symlinks resolved; None if it is outside."""
        return None if "\0" in path else self.below_root(os.path.realpath(os.path.join(cwd, path)))

    def typed_path(self, name: str, cwd: str = ".") -> str:
        """`relative` for a command's argument. Findings print paths from the root, so those work anywhere."""
        name = name.replace("\\", "/")
        path = self.relative(name, cwd)
        if path is None or not self.exists(path):
            rooted = self.relative(name, self.root)
            path = rooted if rooted and self.exists(rooted) else path
        if path is None:
            raise UserError(say("docs.outside", path=name))
        return path

    def below_root(self, real: str) -> str | None:
        """Our name for an absolute, normalised path."""
        prefix = os.path.join(self.root, "")
        if os.path.normcase(real + os.sep).startswith(os.path.normcase(prefix)):
            return real[len(prefix) :].replace(os.sep, "/")
        return None

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def read(self, path: str) -> str:
        """Raises FileNotFoundError if the file is absent, and Unreadable if it is no UTF-8 text."""
        if (text := self._read_ahead.pop(path, None)) is not None:
            return text
        if files.NO_LINK and (real := self._in_own_folder(path)):
            try:
                return files.read_text(real, flags=files.NO_LINK)  # spares asking whether it is a link
            except Unreadable:
                pass  # it is one, or has a fault that is met again below
        try:
            return files.read_text(self.absolute(path))
        except Unreadable as error:
            raise error.at(path) from None

    def read_ahead(self, paths: Iterable[str]) -> None:
        """Read these now, each for the next `read` of it, and forget any that were read ahead before."""
        self._read_ahead.clear()
        self._read_ahead = {path: self.text_now(path) for path in paths}

    def read_optional(self, path: str) -> str | None:
        try:
            return self.read(path)
        except FileNotFoundError:
            return None

    def text_now(self, path: str) -> str | None:
        """None if the file is gone or is no text. Whoever owns the file reports the latter."""
        try:
            return self.read_optional(path)
        except UserError:
            return None

    def write(self, path: str, text: str) -> bool:
        """Write atomically, unless nothing would change. A file that we cannot read is never overwritten."""
        if self.read_optional(path) == text:
            return False
        if len(text.encode(errors="replace")) > files.MAX_BYTES:
            raise Unreadable(say("base.too_large", limit=files.MAX_BYTES >> 20), path=path)
        # Whoever holds the lock has made the state folder, where git does not see what a kill leaves.
        files.write_text(self.absolute(path), text, staging=self._private.get("state"))
        return True

    def remove(self, path: str) -> None:
        """Delete a file (a link, not its target), and the folders that this leaves empty."""
        folder, _, name = path.rpartition("/")
        files.remove(os.path.join(self.absolute(folder), name))
        while folder:
            try:
                os.rmdir(os.path.join(self.root, folder))
            except OSError:
                return
            folder = folder.rpartition("/")[0]

    def scan(self, folder: str, suffixes: tuple[str, ...] = files.MARKDOWN) -> files.Listing:
        return self.scan_all({folder: suffixes})

    def scan_all(self, folders: dict[str, tuple[str, ...]]) -> files.Listing:
        from warmstart.base.scanning import scan

        for folder in folders:
            self.absolute(folder)
        return scan(self.root, folders)

    def free_path(self, folder: str, stem: str, suffix: str = ".md") -> str:
        """A path that is unused even where case and composition are ignored. Hold the lock."""
        real = self.absolute(folder)
        taken = {fold(name) for name in os.listdir(real)} if os.path.isdir(real) else set()
        name, number = stem + suffix, 1
        while fold(name) in taken:
            number += 1
            name = f"{stem}-{number}{suffix}"
        return f"{folder}/{name}"

    def private(self, name: str) -> str:
        """The absolute path of `.warmstart/cache` or `/state`, made on first use and ignored by git."""
        if name not in self._private:
            folder = self.absolute(f".warmstart/{name}")
            if not os.path.lexists(os.path.join(folder, ".gitignore")):
                files.write_text(os.path.join(folder, ".gitignore"), "*\n", durable=False)
            self._private[name] = folder
        return self._private[name]

    def state(self, path: str) -> str:
        """The absolute path of something under `.warmstart/state`."""
        self.private("state")
        return self.absolute(f".warmstart/state/{path}")

    def lock(self, wait: float | None = None) -> Lock:
        """Hold this around every read-change-write of this worktree's files."""
        from warmstart.base.lock import WAIT_SECONDS, Lock

        return Lock(self.state("lock"), WAIT_SECONDS if wait is None else wait)

    def siblings(self) -> list[Repo]:
        """The other worktrees that are set up and whose config can be read."""
        from warmstart.base import git

        found = []
        for root in git.worktrees(self.root):
            if root != self.root and is_set_up(root):
                try:
                    found.append(Repo(root))
                except UserError:
                    continue  # its own sessions are told
        use_language(self.config.language)
        return found
