"""A Workshop in a folder of its own, for benchmarks."""

import tempfile
from contextlib import asynccontextmanager, closing
from pathlib import Path

from kubewiki.store.database import Database
from tests.support.building import Workshop
from tests.support.git import Repo
from tests.support.provider import SimulatedProvider


@asynccontextmanager
async def workbench(**provider_options):
    """Its database is `kubewiki.db`, beside its repository."""
    with (
        tempfile.TemporaryDirectory(prefix="kubewiki-bench-") as folder,
        closing(Database(f"sqlite:///{folder}/kubewiki.db")) as database,
    ):
        await database.migrate()
        shop = Workshop(database, Repo(Path(folder) / "repository"))
        with SimulatedProvider(shop.think, **provider_options) as shop.provider:
            yield shop
