"""Installed away from the checkout, the package has all that it needs."""

import shutil
import sys
import sysconfig
import venv
from pathlib import Path
from subprocess import run

import pytest

from tests.project import Project
from tests.setup.helpers import EVERY_HOST

CHECKOUT = Path(__file__).resolve().parents[2]


def pip(*arguments):
    done = run([sys.executable, "-m", "pip", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_sets_up_and_guards_a_repository(bare, tmp_path, route):
    source = Project.create(tmp_path / "source", bare.env)
    shutil.copytree(CHECKOUT / "src", source.root / "src")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(CHECKOUT / name, source.root)
    source.commit()
    wanted = f"git+{source.root.as_uri()}"
    if route == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, source.root)
        (wanted,) = tmp_path.glob("*.whl")

    home = tmp_path / "venv"
    venv.create(home, symlinks=sys.platform != "win32")
    places = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    pip("--python", shutil.which("python", path=places["scripts"]), "install", "--no-deps", wanted)
    # Borrow this environment's libraries. Its own .pth link to the checkout is not followed.
    Path(places["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    program = shutil.which("warmstart", path=places["scripts"])
    bare.env["PATH"] = bare.env["PATH"].replace(sysconfig.get_path("scripts"), places["scripts"])

    bare.call(program, "init", *EVERY_HOST, "--language", "ko")
    assert program in bare.call(program, "doctor").stdout
    bare.call(program, "init", "--vendor")
    bare.call(sys.executable, "-I", "-S", ".warmstart/vendor/bin/warmstart", "check")
    assert str(tmp_path) not in bare.read(".warmstart/config.toml")
