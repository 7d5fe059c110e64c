"""Installs warmstart as users get it, and the peers from their registries."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from tests.project import clean_environment

ROOT = Path(__file__).resolve().parents[1]
NPM_PEERS = ["backlog.md@1.52.0", "@os-eco/seeds-cli@0.5.13", "bun@1.5.0", "@fission-ai/openspec@1.13.2"]
PYTHON_PEERS = ["mneme-hq==0.10.0", "rumdl==0.3.5"]
_PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
_NO_TELEMETRY = {"DO_NOT_TRACK": "1", "OPENSPEC_TELEMETRY": "0", "NO_COLOR": "1"}


def warmstart(scratch: Path) -> Path:
    """Builds the checkout's wheel, installs it in a fresh venv, and returns the folder of its programs."""
    _call(*_PIP, "wheel", "--no-deps", "--wheel-dir", scratch / "wheel", ROOT)
    return _into_venv(scratch / "venv", *(scratch / "wheel").glob("*.whl"))


def peers() -> list[Path]:
    """The folders of the peers' programs. They are installed once, without their install scripts."""
    folder = ROOT / ".clients" / "peers"
    receipt, wanted = folder / "installed", "\n".join([*NPM_PEERS, *PYTHON_PEERS, sys.version])
    node = shutil.which("node") or sys.exit("The peers need Node.js 20.19 or later, with npm.")
    if not receipt.exists() or receipt.read_text() != wanted:
        flags = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
        _call("npm", "install", *flags, "--prefix", folder, *NPM_PEERS)
        _into_venv(folder / "venv", *PYTHON_PEERS)
        receipt.write_text(wanted)
    bun = min(folder.glob("node_modules/@oven/*/bin"))  # the program itself, which `bun` would link to
    return [bun, folder / "node_modules/.bin", folder / "venv/bin", Path(node).parent]


def environment(home: Path, programs: list[Path]) -> dict[str, str]:
    """A scratch HOME, and on PATH only these folders, git and the system's tools."""
    path = os.pathsep.join([*map(str, programs), os.path.dirname(shutil.which("git")), os.defpath])
    return clean_environment(home) | _NO_TELEMETRY | {"PATH": path}


def _into_venv(folder: Path, *requirements: object) -> Path:
    """Without pip or setuptools in it, as pipx and `uv tool` make one."""
    venv.create(folder, clear=True, symlinks=True)
    _call(*_PIP, "--python", folder / "bin/python", "install", *requirements)
    return folder / "bin"


def _call(*argv: object) -> None:
    done = subprocess.run([*map(str, argv)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(done.args)} failed:\n{done.stderr}")
