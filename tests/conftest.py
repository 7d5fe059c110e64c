import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.project import Project, clean_environment
from warmstart.base.messages import use_language

PRIVILEGE_NOT_HELD = 1314

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except OSError as error:
        if getattr(error, "winerror", None) == PRIVILEGE_NOT_HELD:
            pytest.skip("needs symlinks, which Windows allows only in developer mode")
        raise


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("needs POSIX programs, signals or file names")


@pytest.fixture(autouse=True)
def _english():
    use_language("en")


@pytest.fixture
def bare(tmp_path):
    """A git repository with no commit and no warmstart."""
    return Project.create(tmp_path / "repo", clean_environment(tmp_path / "home"))


@pytest.fixture
def project(bare):
    """A repository with a committed default config."""
    bare.configure()
    bare.commit("Start")
    return bare


@pytest.fixture(scope="session")
def shared():
    """Other people's sample data and schemas, which are not part of this project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the sample data in ../shared")
    return folder
