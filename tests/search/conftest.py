from functools import partial

import pytest

from kubewiki.store import wikis
from tests.support.stored import SOURCE, publish


def publish_next(database, bodies=None, files=None, name="app", language="en"):
    """The next edition of a wiki, not yet indexed."""
    wiki = database.write_blocking(wikis.declare, "team", name, SOURCE)
    [branch] = database.write_blocking(
        wikis.see_heads, wiki.id, {"main": "c1"}, "main", remove_others=True
    )
    files = files or {"a.txt": "a\n"}
    return database.write_blocking(publish, branch.id, files, bodies or {}, language=language)


@pytest.fixture
def make(database):
    return partial(publish_next, database)
