import os
import socket

import pytest

from tests.support.git import Repo


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """None of the developer's own git configuration, credentials or proxies."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(("GIT_", "SSH_", "XDG_CONFIG")):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return folder


@pytest.fixture
def repo(tmp_path):
    made = Repo(tmp_path / "demo")
    made.head = made.commit({"README.md": "# Demo\n", "src/app.py": "x = 1\n"})
    return made


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
