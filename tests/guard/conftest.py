import pytest

from tests.guard.agent import Agent
from tests.guard.shop import furnish


@pytest.fixture
def shop(bare):
    furnish(bare)
    return bare


@pytest.fixture
def agent(shop):
    started = Agent(shop)
    started.start()
    return started
