"""The real-pod tests. `tests/e2e/run` makes a cluster for them, or give them a disposable one:

    KUBECONFIG=... E2E_VALUES=images.yaml E2E_HOST=192.0.2.1 pytest tests/e2e

E2E_VALUES is a values file that names the images. E2E_HOST is an address of this machine that pods
can reach: the git server and the simulated model listen there. The cluster needs default storage.
"""

import os
from contextlib import ExitStack

import pytest

from tests.e2e.cluster import RELEASE, TENANT, apply, deploy, diagnosis, kubectl, run, secret
from tests.e2e.wikis import Gate, Wiki
from tests.support.git import GitServer, Repo
from tests.support.programs import unavailable
from tests.support.provider import SimulatedProvider


@pytest.fixture(scope="session")
def host():
    if not {"KUBECONFIG", "E2E_VALUES", "E2E_HOST"} <= os.environ.keys():
        unavailable("these tests need a cluster: run `make e2e`")
    return os.environ["E2E_HOST"]


@pytest.fixture(scope="session", autouse=True)
def release(host):
    apply("Namespace", RELEASE, labels={"pod-security.kubernetes.io/enforce": "restricted"})
    apply("Namespace", TENANT)
    secret("model", RELEASE, {"api-key": "dummy"})
    secret("hook", TENANT, {"token": "dummy"})
    deploy("install")
    yield
    run("helm", "uninstall", "--namespace", RELEASE, RELEASE, "--ignore-not-found")
    kubectl("delete", "namespace", RELEASE, TENANT, "--wait=false")


@pytest.fixture(scope="session")
def git(release, host, tmp_path_factory):
    with GitServer(tmp_path_factory.mktemp("git"), host, password="dummy", tls=True) as server:
        login = {"username": "reader", "password": server.password}
        secret("git", TENANT, login | {"ca.crt": server.ca.decode()})
        secret("git-without-ca", TENANT, login)
        yield server


@pytest.fixture(scope="session")
def new_wiki(git, host):
    with ExitStack() as models:

        def make(name):
            model = models.enter_context(SimulatedProvider(Gate(), host=host))
            return Wiki(name, Repo(git.root / "acme" / name), git.url(f"acme/{name}"), model)

        yield make


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.timeout(900))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.failed and "E2E_HOST" in os.environ:
        report.sections.append(("The cluster", diagnosis()))
    return report
