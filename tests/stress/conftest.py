import pytest

from tests.project import Project, clean_environment
from tests.stress.shop import copy_of, furnish


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """Made once, and only ever copied."""
    folder = tmp_path_factory.mktemp("pristine")
    project = Project.create(folder / "repo", clean_environment(folder / "home"))
    furnish(project)
    return project


@pytest.fixture
def shop(pristine, tmp_path):
    return copy_of(pristine, tmp_path / "shop")
