import contextlib

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.project import WARMSTART


class Connection:
    """The SDK's client, talking to `warmstart mcp` over stdio."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def start(self, tool, /, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def __call__(self, tool, /, *, fails=False, **arguments):
        result = self.start(tool, **arguments).result(timeout=120)
        (content,) = result.content
        assert bool(result.is_error) == fails and "Traceback" not in content.text, content.text
        return content.text

    def tools(self):
        return self.portal.call(self.client.list_tools).tools


@contextlib.contextmanager
def _connect(project, *arguments, cwd=".", env=None):
    server = StdioServerParameters(
        command=WARMSTART, args=["mcp", *arguments], cwd=project.root / cwd, env=project.env | (env or {})
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Connection(portal, client)


@pytest.fixture
def connect():
    return _connect


@pytest.fixture
def call(project):
    with _connect(project) as connection:
        yield connection
