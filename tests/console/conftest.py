import pytest
from playwright.async_api import expect

from tests.support.browser import chromium
from tests.support.kube import control_plane
from tests.support.roles import install_roles

expect.set_options(timeout=20_000)


@pytest.fixture
async def browser():
    async with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def kube(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("kube")) as kube:
        yield kube


@pytest.fixture(scope="session")
def kubeconfig(kube):
    return install_roles(kube, kube.namespace("release"))
