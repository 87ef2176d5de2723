import os

import pytest
from playwright.async_api import expect

from tests.support.answerer import answerer
from tests.support.api import running
from tests.support.browser import chromium, tab
from tests.support.provider import SimulatedProvider

expect.set_options(timeout=20_000)


@pytest.fixture
def database_url():
    """The reader has no SQL of its own, so one kind of database is enough."""
    return os.environ["KUBEWIKI_DATABASE_URL"]


@pytest.fixture
def provider():
    with SimulatedProvider(answerer) as simulated:
        yield simulated


@pytest.fixture
async def api(database, provider):
    async with running(database, model=provider.endpoint()) as server:
        yield server


@pytest.fixture
async def browser():
    async with chromium() as started:
        yield started


@pytest.fixture
async def page(api, browser):
    async with tab(browser, api.url, permissions=["clipboard-read", "clipboard-write"]) as opened:
        yield opened
