import pytest

from kubewiki.store.database import Database
from tests.support.building import SAMPLE, Workshop
from tests.support.git import Repo
from tests.support.provider import SimulatedProvider


@pytest.fixture
async def open_shop(tmp_path, sqlite_schema):
    """Gives a function that opens a Workshop on the sample project. It takes provider options."""
    opened = []

    async def open_(database=None, **options):
        shop = Workshop(database or Database.from_environment(), Repo(tmp_path / "shop"))
        shop.repo.commit(SAMPLE)
        shop.provider = SimulatedProvider(shop.think, **options).__enter__()
        opened.append(shop)
        return shop

    yield open_
    for shop in opened:
        shop.provider.__exit__()
        shop.database.close()


@pytest.fixture
async def shop(open_shop):
    return await open_shop()


@pytest.fixture
async def built(shop):
    await shop.build()
    return shop
