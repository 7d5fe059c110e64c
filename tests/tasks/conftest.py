import pytest


@pytest.fixture
def refunds(project):
    """A project with one task, `refunds`, whose state is `started`."""
    project.run("task", "start", "refunds", "--background", "Support asked.", "--next", "Write the test.")
    return project
