"""The life of one command: its database, and its end."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import TypeVar

from kubewiki.store.database import Database

T = TypeVar("T")


def with_database(work: Callable[[Database], Awaitable[T]]) -> T:
    async def main() -> T:
        with closing(Database.from_environment()) as database:
            await database.migrate()
            return await work(database)

    return asyncio.run(main())


async def until_stopped() -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await stop.wait()
