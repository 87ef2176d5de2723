import importlib
import pkgutil
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect
from sqlalchemy.exc import IntegrityError

import kubewiki.store
from kubewiki.errors import InputError, PermanentError
from kubewiki.store import conversations, migrate, schema, wikis
from kubewiki.store.database import Database, DatabaseUnavailableError
from tests.support.programs import free_port
from tests.support.stored import SOURCE


async def test_migrations_give_the_schema(database):
    for module in pkgutil.iter_modules(kubewiki.store.__path__, "kubewiki.store."):
        importlib.import_module(module.name)

    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), schema.metadata)

    def keys(connection):
        found = inspect(connection).get_multi_pk_constraint(filter_names=list(tables))
        return {table: key["constrained_columns"] for (_, table), key in found.items()}

    tables = schema.metadata.tables
    assert await database.read(differences) == []
    # Alembic does not compare primary keys.
    expected = {name: table.primary_key.columns.keys() for name, table in tables.items()}
    assert await database.read(keys) == expected


async def test_several_processes_migrate_at_once(database_url):
    script = (
        "import asyncio, sys, alembic.command; from kubewiki.store.database import Database;"
        "print(flush=True); sys.stdin.read(); asyncio.run(Database.from_environment().migrate())"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    pods = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(4)]  # noqa: ASYNC220
    for pod in pods:
        pod.stdout.readline()
    for pod in pods:
        pod.stdin.close()
    assert [pod.wait() for pod in pods] == [0] * 4
    assert await Database(database_url).read(migrate.is_current)


async def test_a_newer_schema_is_refused(database):
    await database.write(
        lambda c: c.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    )
    with pytest.raises(PermanentError, match="Upgrade kubewiki"):
        await database.migrate()


async def test_a_failed_transaction_leaves_nothing(database):
    def half(connection):
        wikis.declare(connection, "team", "app", SOURCE)
        raise RuntimeError

    with pytest.raises(RuntimeError):
        await database.write(half)
    assert await database.read(wikis.live) == []


async def test_any_text_is_stored_and_no_error_repeats_it(database):
    await database.write(conversations.log_question, "app", "", "", "a\0é\ud800😀")
    [found] = await database.read(conversations.questions_of, "app", None, 9)
    assert found.question == "a\ufffdé\ufffd😀"
    assert await database.read(wikis.find, "team", "\0") is None
    with pytest.raises(IntegrityError, match="parameters hidden"):
        await database.write(wikis.see_heads, "no such wiki", {"a": "c"}, "a", remove_others=True)


@pytest.mark.parametrize(
    ("option", "remedy"),
    [("role=pg_monitor", "owns the database"), ("default_transaction_read_only=on", "the primary")],
)
async def test_a_database_that_cannot_be_written_says_why(postgres, option, remedy):
    url = postgres.create_database()
    Database(url).write_blocking(
        lambda c: c.exec_driver_sql("REVOKE ALL ON SCHEMA public FROM PUBLIC")
    )
    with pytest.raises(DatabaseUnavailableError, match=remedy):
        await Database(f"{url}?options=-c{option}").migrate()


async def test_an_unreachable_server_is_named_without_its_password():
    database = Database(f"postgres://me:hunter2@127.0.0.1:{free_port()}/wikis")
    with pytest.raises(DatabaseUnavailableError, match=r"127\.0\.0\.1/wikis.*is running") as caught:
        await database.migrate()
    assert "hunter2" not in str(caught.value)


async def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes\n" * 200)
    with pytest.raises(DatabaseUnavailableError, match="not a database"):
        await Database(f"sqlite:///{path}").migrate()
    assert path.read_text() == "my notes\n" * 200


@pytest.mark.parametrize(
    "url",
    [
        "wiki.db",
        "mysql://me:hunter2@db/x",
        "sqlite://",
        "postgres://h:x",
        "postgresql://me:p@hunter2@db/x",
        "postgresql://me:p@hunter2/z@db/x",
    ],
)
def test_a_wrong_url_says_what_to_write(url):
    with pytest.raises(InputError, match="Write it like") as caught:
        Database(url)
    assert "hunter2" not in str(caught.value)
