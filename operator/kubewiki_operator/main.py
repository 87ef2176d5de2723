"""`kubewiki operator`: serve health and metrics, wait for the Lease, then work until stopped."""

import asyncio
import signal
from contextlib import closing, suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from kubewiki import logs
from kubewiki.encryption import Cipher
from kubewiki.store.database import Database
from kubewiki_operator import metrics, settings
from kubewiki_operator.cluster import connect
from kubewiki_operator.controller import Controller
from kubewiki_operator.lease import Lease


def main() -> None:
    logs.configure()
    configured, cipher = settings.load(), Cipher.from_environment()
    with closing(Database.from_environment()) as database, suppress(asyncio.CancelledError):
        asyncio.run(_operate(configured, database, cipher))


async def _operate(configured: settings.Settings, database: Database, cipher: Cipher) -> None:
    _stop_on_signals()
    async with connect() as cluster:
        controller = Controller(configured, cluster, database, cipher)
        server = web.AppRunner(_application(controller), access_log=None, shutdown_timeout=1)
        await server.setup()
        await web.TCPSite(server, configured.host, configured.port).start()
        lease = Lease(cluster, configured.namespace)
        tasks = []
        try:
            await lease.acquire()
            metrics.leader.set(1)
            tasks.append(asyncio.create_task(lease.keep()))
            watches = await controller.watch()
            # Kopf has just put its own handlers in place of these.
            _stop_on_signals()
            tasks.append(asyncio.create_task(controller.run(watches)))
            # Not gather, whose own cancellation would make the one below interrupt the clean-up.
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await lease.release()
            await server.cleanup()


def _stop_on_signals() -> None:
    task = asyncio.current_task()
    assert task
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)


def _application(controller: Controller) -> web.Application:
    async def health(_: web.Request) -> web.Response:
        if controller.is_stuck():
            return web.Response(status=503, text="A reconcile has been stuck for ten minutes.")
        return web.Response(text="ok")

    async def measurements(_: web.Request) -> web.Response:
        controller.measure()
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    application = web.Application()
    application.add_routes([web.get("/healthz", health), web.get("/metrics", measurements)])
    return application
