import pytest

from tests.support.kube import control_plane


@pytest.fixture(scope="session")
def kube(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("kube")) as kube:
        yield kube
