import pytest

from kubewiki.store import wikis
from tests.support.stored import SOURCE


@pytest.fixture
async def wiki(database):
    return await database.write(wikis.declare, "team", "app", SOURCE)


@pytest.fixture
async def branch(database, wiki):
    [main] = await database.write(
        wikis.see_heads, wiki.id, {"main": "c1"}, "main", remove_others=True
    )
    return main
