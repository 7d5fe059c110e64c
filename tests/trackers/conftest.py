import pytest

from tests.trackers.site import REMOTE, Site
from warmstart.base.repo import Repo
from warmstart.issues.trackers import open_tracker


@pytest.fixture
def connect(bare):
    """Sets the repository up on a tracker. No request of the test may break the vendor's schema."""
    sites = []

    def connect(kind):
        sites.append(Site(bare, kind))
        return sites[-1]

    yield connect
    for fake in filter(None, (site.fake for site in sites)):
        fake.stop()
        assert fake.violations == []


@pytest.fixture(params=REMOTE)
def site(request, connect):
    """A repository on each remote tracker in turn."""
    return connect(request.param)


@pytest.fixture
def in_process(connect, monkeypatch):
    """A tracker in this process, so that its waits can be recorded and not sat through."""
    waits = []

    def in_process(kind):
        site = connect(kind)
        environment = {**site.env, "XDG_CONFIG_HOME": site.env["HOME"], "no_proxy": "127.0.0.1"}
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": waits.append}))
        return open_tracker(Repo(str(site.root))), site.fake, waits

    return in_process
