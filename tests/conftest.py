import os
import re

import pytest

from kubewiki.models.environment import ALL_VARIABLES
from kubewiki.store.database import Database
from tests.support.postgres import Postgres

_OWN_SETTINGS = re.compile(r"(KUBEWIKI|OPENAI|ANTHROPIC|AZURE_OPENAI)_.*")


@pytest.fixture(autouse=True)
def _clean_environment(monkeypatch, tmp_path):
    """No test reaches the developer's provider or data."""
    for name in [*ALL_VARIABLES, *filter(_OWN_SETTINGS.fullmatch, os.environ)]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("KUBEWIKI_DATABASE_URL", f"sqlite:///{tmp_path}/data/kubewiki.db")


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, monkeypatch):
    """An empty database of each kind, also set for any kubewiki that the test starts."""
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres").create_database()
        monkeypatch.setenv("KUBEWIKI_DATABASE_URL", url)
    return os.environ["KUBEWIKI_DATABASE_URL"]


@pytest.fixture
async def database(database_url):
    opened = Database(database_url)
    await opened.migrate()
    yield opened
    opened.close()
