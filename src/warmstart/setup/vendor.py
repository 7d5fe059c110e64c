"""No-install mode: the part of this package that needs only the standard library, copied as it is."""

from __future__ import annotations

import ast
import os
import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from warmstart import __version__
from warmstart.base.errors import Unreadable
from warmstart.base.messages import PACKAGE, say
from warmstart.base.repo import Repo
from warmstart.base.text import with_newlines
from warmstart.checks import registry
from warmstart.hosts.run import HOSTS
from warmstart.issues.trackers import TRACKERS
from warmstart.setup.edits.pieces import Block
from warmstart.setup.edits.plan import Plan
from warmstart.setup.wiring.commands import LAUNCHER, VENDOR

# Many projects ignore every `vendor/` or `bin/`, and this one has to reach the teammates.
IGNORE = Block(".warmstart/.gitignore", "!/vendor/\n!/vendor/**\n__pycache__/")
_COMMANDS = ("status", "brief", "gate", "check", "task", "doc", "issue", "issue_write", "search")
# The modules given to `load_module`, which no import statement leads to.
_ROOTS = (
    "__main__",
    *(f"cli.{module}" for module in _COMMANDS),
    *(f"guard.{path.stem}" for path in Path(PACKAGE, "guard").glob("[!_]*.py")),
    *registry.MODULES,
    *(f"hosts.{host}" for host in HOSTS),
    *(f"issues.trackers.{module}" for module, _, _ in TRACKERS.values()),
)
_LEFT_OUT = ("setup", "report", "mcp", "review", "issues.trackers.live")
_ABOUT = f"""\
# warmstart {__version__}, the part that needs only Python

`warmstart init` copied these files here, and replaces them when it is run again, so edits do not last.
They give anyone with Python 3.11 or later the hooks and the everyday commands:

    python3 {LAUNCHER} brief

warmstart is under the MIT licence.
"""


def plan_copy(plan: Plan, wanted: bool) -> None:
    """Bring the copy up to date, or remove it."""
    copy = _files() if wanted else {}
    if not wanted and not any(map(plan.repo.exists, (LAUNCHER, f"{VENDOR}/warmstart"))):
        return
    for path in sorted({*copy, *filter(_is_ours, _present(plan.repo))}):
        if plan.real(path) != path:
            raise Unreadable(say("setup.vendor_link"), path=path)
        if path not in copy or with_newlines(plan.read(path) or "", "\n") != copy[path]:
            plan.put(path, copy.get(path), executable=path == LAUNCHER)


def differences(repo: Repo) -> list[str]:
    """The files that are missing, extra, or not the same as this package's."""
    plan = Plan(repo)
    plan_copy(plan, True)
    return [change.path for change in plan.changes] + [path for path in _present(repo) if not _is_ours(path)]


def clear_bytecode(repo: Repo) -> None:
    """Python would run it in place of the source, and it would keep emptied folders from going."""
    for folder, subfolders, _ in os.walk(repo.absolute(f"{VENDOR}/warmstart")):
        if "__pycache__" in subfolders:
            subfolders.remove("__pycache__")
            shutil.rmtree(os.path.join(folder, "__pycache__"))


def _is_ours(path: str) -> bool:
    own = (LAUNCHER, f"{VENDOR}/README.md", f"{VENDOR}/.gitattributes")
    return path in own or (path.startswith(f"{VENDOR}/warmstart/") and path.endswith((".py", ".json")))


def _present(repo: Repo) -> Iterator[str]:
    top = Path(repo.absolute(VENDOR))
    for path in sorted(top.rglob("*")):
        inner = path.relative_to(top)
        bytecode = inner.parts[0] == "warmstart" and "__pycache__" in inner.parts[:-1]
        if (path.is_symlink() or not path.is_dir()) and not bytecode and path.name != ".DS_Store":
            yield f"{VENDOR}/{inner.as_posix()}"


@cache
def _files() -> dict[str, str]:
    package = Path(PACKAGE)
    texts = {path: _text(path) for path in _modules()}
    source = "".join(texts.values())
    data = [path for folder in {path.parent for path in texts} for path in folder.glob("*.json")]
    messages = [path for path in package.glob("messages/*.json") if f'"{path.stem}' in source]
    texts |= {path: _text(path) for path in [*data, *messages]}
    return {
        LAUNCHER: _text(package / "setup" / "launcher.txt"),
        f"{VENDOR}/README.md": _ABOUT,
        f"{VENDOR}/.gitattributes": "* text eol=lf linguist-vendored\n",
        **{f"{VENDOR}/warmstart/{path.relative_to(package).as_posix()}": texts[path] for path in texts},
    }


def _modules() -> set[Path]:
    """All that the roots can import, less any module that cannot load without a library."""
    found, seen = set(), set()
    pending = [f"warmstart.{name}" for name in _ROOTS]
    while pending:
        name = pending.pop()
        if name in seen or f"{name}.".startswith(tuple(f"warmstart.{part}." for part in _LEFT_OUT)):
            continue
        seen.add(name)
        stem = Path(PACKAGE).joinpath(*name.split(".")[1:])
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        # Listing the folder keeps `Repo` from passing for `repo.py` where case is ignored.
        if not path.is_file() or path.name not in os.listdir(path.parent):
            continue
        tree = ast.parse(_text(path))
        needed = {module.partition(".")[0] for node in tree.body for module in _imported(node)}
        if needed <= {"warmstart", *sys.stdlib_module_names}:
            found.add(path)
            pending.append(name.rpartition(".")[0] or name)
            imports = (module for node in ast.walk(tree) for module in _imported(node))
            pending += [module for module in imports if module.startswith("warmstart.")]
    return found


def _imported(node: ast.AST) -> list[str]:
    """Each name that a statement imports, whether it turns out to be a module or not."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return []


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
