import pytest

from tests.trackers.site import REMOTE, Site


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
