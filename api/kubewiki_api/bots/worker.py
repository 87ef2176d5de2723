"""Takes pending messages from the database, in every replica."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress

import aiohttp
from aiohttp import web

from kubewiki.errors import InputError
from kubewiki.store import bot_messages
from kubewiki.store.database import DatabaseUnavailableError
from kubewiki_api.bots.attempt import DEAD_LETTERS, Attempt
from kubewiki_api.routing import SERVICES, Services

log = logging.getLogger(__name__)

_AT_ONCE = 16
_POLL_SECONDS = 1
_REQUEST_SECONDS = 20
# Within the two minutes that a pod is given.
_DRAIN_SECONDS = 110


class Worker:
    def __init__(self, services: Services) -> None:
        self.bots = {bot.id: bot for bot in services.settings.bots}
        if len(self.bots) < len(services.settings.bots):
            raise InputError("InvalidSetting", "Two bots have the same id. Give each its own.")
        self._services = services
        self._woken = asyncio.Event()
        self._attempts: set[asyncio.Task[None]] = set()

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        """Until chat drains. What is unfinished after that waits for its lease to end."""
        for bot in self.bots:
            DEAD_LETTERS.labels(bot)
        timeout = aiohttp.ClientTimeout(_REQUEST_SECONDS)
        async with aiohttp.ClientSession(timeout=timeout, trust_env=True) as session:
            while not self._services.chat.is_draining:
                self._woken.clear()
                if len(self._attempts) >= _AT_ONCE or not await self._take(session):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._woken.wait(), _POLL_SECONDS)
            with suppress(TimeoutError):
                rest = asyncio.gather(*self._attempts, return_exceptions=True)
                await asyncio.wait_for(rest, _DRAIN_SECONDS)

    async def _take(self, session: aiohttp.ClientSession) -> bool:
        try:
            message = await self._services.database.write(bot_messages.claim, list(self.bots))
        except Exception as error:
            if not isinstance(error, DatabaseUnavailableError):
                log.exception("The bots' messages cannot be read")
            return False
        if message:
            attempt = Attempt(self._services, session, self.bots[message.bot], message)
            task = asyncio.create_task(attempt.run())
            self._attempts.add(task)
            task.add_done_callback(self._ended)
        return message is not None

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._attempts.discard(task)
        if not task.cancelled() and task.exception():
            log.error("A bot's attempt failed", exc_info=task.exception())
        self.wake()


WORKER = web.AppKey("bots", Worker)


async def running(app: web.Application) -> AsyncIterator[None]:
    worker = app[WORKER] = Worker(app[SERVICES])
    task = asyncio.create_task(worker.run()) if worker.bots else None
    yield
    if task:
        app[SERVICES].chat.drain()
        worker.wake()
        await task
