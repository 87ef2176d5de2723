from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from kubewiki_api.bots import attempt
from tests.support.answerer import answerer
from tests.support.api import add_wiki, running
from tests.support.platforms import Slack
from tests.support.provider import SimulatedProvider


@pytest.fixture
async def start(database, tmp_path, monkeypatch):
    """Starts a provider, a platform, and a server whose bot answers about team/shop."""
    monkeypatch.setattr(attempt, "WAITS", (0,) * len(attempt.WAITS))
    await database.write(add_wiki)
    async with AsyncExitStack() as stack:

        async def start(kind=Slack, brain=answerer, *, bot=None, provider=None, **settings):
            model = stack.enter_context(SimulatedProvider(brain, **provider or {}))
            platform = await stack.enter_async_context(kind().serving(tmp_path / kind.name))
            bots = [platform.bot | (bot or {})]
            server = running(database, model=model.endpoint(), bots=bots, **settings)
            api = await stack.enter_async_context(server)
            return SimpleNamespace(api=api, platform=platform, requests=model.requests)

        yield start
