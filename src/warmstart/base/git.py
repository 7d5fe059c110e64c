"""The one place that calls git or reads its folder."""

from __future__ import annotations

import os

from warmstart.base.errors import UserError
from warmstart.base.messages import say

# A repository's own settings must not make a query run a program or reshape its output.
_PLAIN = ("-c", "core.quotepath=off", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")


class GitError(UserError):
    """git is missing, or refused."""


def run_bytes(root: str, *args: str, feed: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
    """git's output. The child never shares our stdin, which may be a protocol's."""
    import subprocess

    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    try:
        done = subprocess.run(
            ["git", "-C", root, "--no-pager", *_PLAIN, *args],
            input=feed,
            capture_output=True,
            env=environment,
        )
    except OSError as error:
        raise GitError(say("base.git_missing", cause=error.strerror)) from error
    if done.returncode not in ok:
        cause = done.stderr.decode(errors="replace").strip()
        raise GitError(say("base.git_failed", command=args[0], cause=cause))
    return done.stdout


def run(root: str, *args: str, feed: str = "", ok: tuple[int, ...] = (0,)) -> str:
    return run_bytes(root, *args, feed=feed.encode(errors="replace"), ok=ok).decode(errors="replace")


def ask(root: str, *args: str) -> str | None:
    """git's stripped answer, or None where it has none (no commit yet, an unknown revision)."""
    try:
        return run(root, *args).strip()
    except GitError:
        return None


def paths(root: str, *args: str) -> list[str]:
    """The names printed by a command that was given `-z`."""
    return [os.fsdecode(name) for name in run_bytes(root, *args).split(b"\0") if name]


def literal(path: str) -> str:
    """A pathspec that means this path, whatever `*` or `[` it holds."""
    return f":(literal){path}"


def blobs(root: str, revision: str, names: list[str]) -> dict[str, bytes]:
    """The contents of those of `names` that exist at a revision, in one call."""
    names = [name for name in names if "\n" not in name]
    if not names:
        return {}
    wanted = b"".join(os.fsencode(f"{revision}:{name}\n") for name in names)
    output = run_bytes(root, "cat-file", "--batch=%(objecttype) %(objectsize)", feed=wanted)
    found, position = {}, 0
    for name in names:
        end = output.index(b"\n", position)
        kind, _, size = output[position:end].rpartition(b" ")
        position = end + 1
        if size.isdigit():
            if kind == b"blob":
                found[name] = output[position : position + int(size)]
            position += int(size) + 1
    return found


def unmerged(root: str) -> set[str]:
    """Paths with a conflict to resolve."""
    return {entry.partition("\t")[2] for entry in paths(root, "ls-files", "-z", "--unmerged")}


def is_merging(root: str) -> bool:
    return os.path.exists(os.path.join(git_dir(root), "MERGE_HEAD"))


def git_dir(root: str) -> str:
    """This worktree's own git folder."""
    marker = os.path.join(root, ".git")
    if os.path.isdir(marker):
        return marker
    return os.path.normpath(os.path.join(root, _read(marker).removeprefix("gitdir:").strip()))


def common_dir(root: str) -> str:
    """The git folder that all worktrees share."""
    own = git_dir(root)
    return os.path.normpath(os.path.join(own, _read(os.path.join(own, "commondir"))))


def worktrees(root: str) -> list[str]:
    """The roots of all worktrees that still exist, the main one first. Read from disk: hooks ask."""
    common = common_dir(root)
    roots = [os.path.dirname(common)] if os.path.basename(common) == ".git" else []
    linked = os.path.join(common, "worktrees")
    for name in sorted(os.listdir(linked)) if os.path.isdir(linked) else ():
        marker = os.path.join(linked, name, _read(os.path.join(linked, name, "gitdir")))
        if os.path.isfile(marker):
            roots.append(os.path.dirname(marker))
    return list(dict.fromkeys([*map(os.path.realpath, roots), root]))


def branch(root: str) -> str | None:
    """The branch checked out, born or not; None on a detached HEAD."""
    target = _symbolic(root, git_dir(root), "HEAD")
    return target.removeprefix("refs/heads/") if target else None


def head(root: str) -> str | None:
    """The commit checked out; None before the first one."""
    target = _symbolic(root, git_dir(root), "HEAD")
    if target:
        return ref(root, target)
    return ask(root, "rev-parse", "HEAD") if _reftable(root) else _read(os.path.join(git_dir(root), "HEAD"))


def ref(root: str, name: str) -> str | None:
    """The commit of a full ref name such as `refs/heads/main`."""
    if _reftable(root):
        return ask(root, "rev-parse", "--verify", "--quiet", name)
    common = common_dir(root)
    if loose := _read(os.path.join(common, name)):
        return ask(root, "rev-parse", "--verify", "--quiet", name) if loose.startswith("ref:") else loose
    before, found, _ = (_read(os.path.join(common, "packed-refs")) + "\n").partition(f" {name}\n")
    return before.rpartition("\n")[2] if found else None


def default_branch_commits(root: str, configured: str = "") -> list[str]:
    """The default branch here and on `origin`. Either may be missing or behind."""
    remote = _symbolic(root, common_dir(root), "refs/remotes/origin/HEAD") or ""
    named = configured or remote.removeprefix("refs/remotes/origin/")
    for name in filter(None, (named, "main", "master", "trunk", "develop")):
        commits = [ref(root, f"refs/heads/{name}"), ref(root, f"refs/remotes/origin/{name}")]
        if any(commits):
            return list(dict.fromkeys(filter(None, commits)))
    return list(filter(None, [head(root)]))


def reflog_size(root: str) -> int:
    """A bookmark for `moves_since`."""
    try:
        return os.stat(os.path.join(git_dir(root), "logs", "HEAD")).st_size
    except OSError:
        return 0


def moves_since(root: str, bookmark: int) -> list[tuple[str, str, str]]:
    """How HEAD has moved: old commit, new commit, and what moved it (`commit`, `pull`, `checkout`…)."""
    moves = []
    for line in _read(os.path.join(git_dir(root), "logs", "HEAD"), bookmark).split("\n"):
        record, _, reason = line.partition("\t")
        if len(fields := record.split(" ")) > 2:
            moves.append((fields[0], fields[1], reason.partition(":")[0]))
    return moves


def _symbolic(root: str, folder: str, name: str) -> str | None:
    if _reftable(root):
        return ask(root, "symbolic-ref", "--quiet", name)
    content = _read(os.path.join(folder, name))
    return content.removeprefix("ref:").strip() if content.startswith("ref:") else None


def _reftable(root: str) -> bool:
    """Refs in this binary format can be read only by git."""
    return os.path.isdir(os.path.join(common_dir(root), "reftable"))


def _read(path: str, offset: int = 0) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(offset)
            return file.readall().decode(errors="surrogateescape").strip()
    except OSError:
        return ""
