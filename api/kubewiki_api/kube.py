"""The API's connection to Kubernetes."""

import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from kubewiki.errors import InputError, KubewikiError

_TIMEOUT = aiohttp.ClientTimeout(total=10)


class KubeError(KubewikiError):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__("KubernetesFailed", f"A request to Kubernetes failed: {detail}")
        self.status, self.detail = status, detail


class Kube:
    def __init__(self, client: Any) -> None:
        self._client = client

    async def send(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Accept": "application/json", "Content-Type": kind}
        request = await self._client.param_serialize(
            method, path, header_params=headers, body=body, auth_settings=["BearerToken"]
        )
        try:
            response = await self._client.call_api(*request, _request_timeout=_TIMEOUT)
            answer = json.loads(await response.read())
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise KubeError(0, f"{method} {path}: {str(error) or 'no answer'}") from None
        if response.status >= 300:
            raise KubeError(response.status, answer["message"])
        return answer


@asynccontextmanager
async def connect() -> AsyncIterator[Kube]:
    # Slow to import, and a laptop has no use for it.
    from kubernetes.aio import client, config

    configuration = client.Configuration()
    try:
        if path := os.environ.get("KUBECONFIG"):
            await config.load_kube_config(path, client_configuration=configuration)  # type: ignore[no-untyped-call]
        else:
            config.load_incluster_config(configuration)  # type: ignore[no-untyped-call]
    except config.ConfigException as error:
        raise InputError(
            "NoCluster", f"Run the API in a pod with a token, or set KUBECONFIG: {error}"
        ) from None
    configuration.proxy = None
    configuration.client_session_kwargs = {"trust_env": False}
    async with client.ApiClient(configuration) as opened:
        yield Kube(opened)
