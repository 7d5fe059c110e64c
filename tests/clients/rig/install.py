"""The pinned clients, installed from npm on first use into the git-ignored `.clients/`."""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[3] / ".clients"
MACHINE = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
TARGET = f"{sys.platform}-{MACHINE}"

# Name: package, version, and the program within node_modules.
PINS = {
    "claude": ("@anthropic-ai/claude-code", "2.1.328", f"@anthropic-ai/claude-code-{TARGET}/claude"),
    "codex": ("@openai/codex", "0.169.0", ".bin/codex"),
    "gemini": ("@google/gemini-cli", "0.61.0", ".bin/gemini"),
    "copilot": ("@github/copilot", "1.0.102", f"@github/copilot-{TARGET}/copilot"),
    "opencode": ("opencode-ai", "1.18.33", f"opencode-{TARGET}/bin/opencode"),
}


def program(name):
    """The path of a client's program, which is installed if need be."""
    package, version, relative = PINS[name]
    prefix = FOLDER / f"{name}-{version}"
    if not prefix.exists():
        install(f"{package}@{version}", prefix)
    return prefix / "node_modules" / relative


def ripgrep():
    """The `rg` that comes with Codex, so that the machine needs none."""
    return next(program("codex").parents[1].glob(f"@openai/codex-{TARGET}/vendor/*/codex-path/rg"))


def install(requirement, prefix):
    """Install beside `prefix` and rename, so that a parallel or interrupted run never sees half a client."""
    npm = shutil.which("npm") or pytest.fail("The real-client tests need Node.js 20 or later, with npm.")
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        staged = Path(scratch, "client")
        flags = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--prefix", staged]
        done = subprocess.run([npm, "install", *flags, requirement], capture_output=True, text=True)
        if done.returncode:
            pytest.fail(f"npm could not install {requirement}:\n{done.stderr}")
        try:
            staged.rename(prefix)
        except OSError:
            if not prefix.exists():
                raise
