"""One replica works at a time. The others wait on a Lease."""

import asyncio
import logging
import secrets
import socket
import time
from contextlib import suppress
from datetime import UTC, datetime

from kubewiki.errors import KubewikiError
from kubewiki_operator.cluster import LEASES, ApiError, Cluster, Object

_NAME = "kubewiki-operator"
_DURATION = 20
_GIVE_UP_AFTER = 15
_RENEW_EVERY = 4

log = logging.getLogger(__name__)


class Lease:
    def __init__(self, cluster: Cluster, namespace: str) -> None:
        self._cluster = cluster
        self._namespace = namespace
        self._path = LEASES.path(namespace, _NAME)
        self._identity = f"{socket.gethostname()}_{secrets.token_hex(4)}"
        self._seen: tuple[str, float] = ("", 0)

    async def acquire(self) -> None:
        while not await self._claim():  # noqa: ASYNC110
            await asyncio.sleep(1)
        log.info("Holding the Lease as %s", self._identity)

    async def keep(self) -> None:
        """Ends with an error before another replica could take over."""
        try:
            async with asyncio.timeout(_GIVE_UP_AFTER) as deadline:
                while True:
                    await asyncio.sleep(_RENEW_EVERY)
                    asked = asyncio.get_running_loop().time()
                    if await self._claim():
                        deadline.reschedule(asked + _GIVE_UP_AFTER)
        except TimeoutError:
            raise KubewikiError(
                "LeaseLost",
                "The operator could not renew its Lease, and stops so that a new process can take "
                "over. If this repeats, check the API server and the operator's CPU limit.",
            ) from None

    async def release(self) -> None:
        with suppress(ApiError, TimeoutError):
            async with asyncio.timeout(3):
                lease = await self._cluster.send("GET", self._path)
                if lease["spec"].get("holderIdentity") == self._identity:
                    await self._cluster.send("PUT", self._path, lease | {"spec": {}})

    async def _claim(self) -> bool:
        mine = {
            "holderIdentity": self._identity,
            "leaseDurationSeconds": _DURATION,
            "renewTime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
        }
        try:
            lease = await self._read()
            if lease is None:
                body = {"metadata": {"name": _NAME}, "spec": mine}
                await self._cluster.create(LEASES, self._namespace, body)
            elif self._available(lease):
                # The resourceVersion in the body lets only one of two claims through.
                await self._cluster.send("PUT", self._path, lease | {"spec": mine})
            else:
                return False
        except ApiError as error:
            if error.status != 409:
                log.warning("Cannot use the Lease. %s", error)
            return False
        return True

    async def _read(self) -> Object | None:
        try:
            return await self._cluster.send("GET", self._path)
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def _available(self, lease: Object) -> bool:
        # Expiry is measured on this clock alone, since the holder's may differ.
        if self._seen[0] != lease["metadata"]["resourceVersion"]:
            self._seen = (lease["metadata"]["resourceVersion"], time.monotonic())
        expired = time.monotonic() - self._seen[1] > _DURATION
        return expired or lease["spec"].get("holderIdentity") in (None, "", self._identity)
