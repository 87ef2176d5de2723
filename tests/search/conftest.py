import pytest

from kubewiki.store import wikis
from tests.support.stored import SOURCE, publish


@pytest.fixture
def make(database):
    """Publishes the next edition of a wiki, and does not index it."""

    def make(bodies=None, files=None, name="app", language="en"):
        wiki = database.write_blocking(wikis.declare, "team", name, SOURCE)
        [branch] = database.write_blocking(
            wikis.see_heads, wiki.id, {"main": "c1"}, "main", remove_others=True
        )
        files = files or {"a.txt": "a\n"}
        return database.write_blocking(publish, branch.id, files, bodies or {}, language=language)

    return make
