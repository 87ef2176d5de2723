import json

import pytest
from click.testing import CliRunner

from kubewiki_cli.main import main
from tests.support.author import author
from tests.support.building import SAMPLE
from tests.support.git import Repo
from tests.support.provider import SimulatedProvider


@pytest.fixture
def repo(tmp_path):
    made = Repo(tmp_path / "shop")
    made.commit(SAMPLE)
    return made


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    with SimulatedProvider(author) as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        running.flags = ("--base-url", running.url, "--model", "simulated")
        yield running


@pytest.fixture
def kubewiki():
    def run(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def exported(kubewiki):
    return lambda *wiki: json.loads(kubewiki("export", *wiki, "--format", "json").stdout)
