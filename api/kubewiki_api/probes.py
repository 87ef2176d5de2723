"""Liveness, readiness and metrics."""

import asyncio
from datetime import UTC, datetime

import prometheus_client
from aiohttp import web

from kubewiki.errors import KubewikiError
from kubewiki_api.routing import Call, Model, Routes

routes = Routes()

_READY_SECONDS = 3


class Health(Model):
    status: str = "healthy"
    timestamp: datetime


@routes.get("/health", guard="none")
async def health(call: Call) -> Health:
    """Whether the process is alive."""
    return Health(timestamp=datetime.now(UTC))


@routes.get("/ready", guard="none")
async def ready(call: Call) -> Health:
    """Whether wikis can be read."""
    try:
        async with asyncio.timeout(_READY_SECONDS):
            await call.services.library.directory()
    except TimeoutError:
        raise KubewikiError("DatabaseUnavailable", "The database is slow to answer.") from None
    return await health(call)


@routes.get("/metrics", guard="none", media=("text/plain",))
async def metrics(call: Call) -> web.Response:
    """Metrics for Prometheus. None names a wiki."""
    kind = {"Content-Type": prometheus_client.CONTENT_TYPE_PLAIN_0_0_4}
    return web.Response(body=prometheus_client.generate_latest(), headers=kind)
