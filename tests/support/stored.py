"""Puts editions straight into the store, for tests that are not about making them."""

from kubewiki.edition import Entry, Page, Revision
from kubewiki.snapshot import Snapshot
from kubewiki.sources.origin import SourceInfo
from kubewiki.store import editions, snapshots

SOURCE = SourceInfo(
    "git",
    "git.example/team/app",
    "https://git.example/team/app.git",
    "https://git.example/team/app",
    "GitHub",
)


def publish(connection, branch_id, files, bodies, commit="c1", language="en"):
    """`bodies` maps each slug to a Page or its body."""
    revision = Revision(commit, snapshots.save(connection, Snapshot.of(files)))
    pages = {
        slug: body if isinstance(body, Page) else Page("written", body, ())
        for slug, body in bodies.items()
    }
    catalog = tuple(Entry(slug, slug.title(), "", files=tuple(files)) for slug in bodies)
    contents = editions.Contents(language, revision, "complete", catalog, pages, {}, {})
    return editions.publish(connection, branch_id, contents)


def count(connection, table):
    return connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar()
