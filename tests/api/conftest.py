import pytest

from tests.support.api import add_wiki, running
from tests.support.kube import control_plane


@pytest.fixture
async def api(database):
    """A laptop's server, with the wiki team/shop."""
    await database.write(add_wiki)
    async with running(database) as server:
        yield server


@pytest.fixture(scope="session")
def kube(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("kube")) as kube:
        yield kube
