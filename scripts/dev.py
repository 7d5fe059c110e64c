"""Sets up `.venv` with nothing but Python and git, then runs one job in it.

python3 scripts/dev.py demo              show the whole loop in a scratch repository
python3 scripts/dev.py test [ARGS]       run the tests; ARGS go to pytest
python3 scripts/dev.py lint              ruff, mypy and the import contract
python3 scripts/dev.py run SCRIPT [ARGS] run another script of this folder, such as benchmark
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extra: str) -> None:
    """Install once for each version of pyproject.toml. The test tools include all that the demo needs."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    if any((VENV / f"installed-{wanted}{each}").exists() for each in (extra, "[dev]")):
        return
    print("Installing into .venv (the first time only)...", file=sys.stderr, flush=True)
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    call(
        "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extra}"
    )
    (VENV / f"installed-{wanted}{extra}").touch()


def call(program: str, *arguments: str) -> None:
    environment = {**os.environ, "PATH": os.pathsep.join([str(BIN), os.environ.get("PATH", "")])}
    status = subprocess.call([str(BIN / program), *arguments], cwd=ROOT, env=environment)
    if status:
        sys.exit(status)


def main(job: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an old Python meets first)
        sys.exit("warmstart needs Python 3.11 or newer.")
    if job not in ("demo", "test", "lint", "run") or (job == "run" and not arguments):
        sys.exit(__doc__)
    install("" if job == "demo" else "[dev]")
    if job == "demo":
        call("warmstart", "demo", *arguments)
    elif job == "test":
        call("python", "-m", "pytest", "-n", "auto", *arguments)
    elif job == "run":
        call("python", str(ROOT / "scripts" / arguments[0].removesuffix(".py")) + ".py", *arguments[1:])
    else:
        call("ruff", "check", ".")
        call("ruff", "format", "--check", ".")
        call("mypy")
        call("lint-imports")


if __name__ == "__main__":
    main(*sys.argv[1:])
