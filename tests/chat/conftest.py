from contextlib import AsyncExitStack

import pytest

from tests.support.answerer import answerer
from tests.support.api import add_wiki, running
from tests.support.chat import Chatting
from tests.support.provider import SimulatedProvider


@pytest.fixture
async def start(database):
    """Starts a provider and a laptop's server with the wiki team/shop."""
    await database.write(add_wiki)
    async with AsyncExitStack() as stack:

        async def start(brain=answerer, *, provider=None, endpoint=None, **settings):
            model = stack.enter_context(SimulatedProvider(brain, **provider or {}))
            server = running(database, model=model.endpoint(**endpoint or {}), **settings)
            return Chatting(await stack.enter_async_context(server), model)

        yield start
