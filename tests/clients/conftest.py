"""Fixtures for the real-client tests. Run them with `pytest -m clients`."""

import pytest

from tests.clients.rig.claude import Claude
from tests.clients.rig.kinds import CLIENTS
from tests.clients.rig.sandbox import open_sandbox


@pytest.fixture
def sandbox():
    with open_sandbox() as made:
        yield made


@pytest.fixture
def claude(sandbox):
    return Claude(sandbox)


@pytest.fixture(params=CLIENTS)
def client(request, sandbox):
    """Each of the five clients in turn."""
    return CLIENTS[request.param](sandbox)
