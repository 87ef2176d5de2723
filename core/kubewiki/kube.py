"""Requests to Kubernetes. Objects are plain dicts, which are far cheaper than typed models."""

import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

from kubewiki.errors import InputError, KubewikiError

Object = dict[str, Any]


class KubeError(KubewikiError):
    def __init__(self, status: int, detail: str) -> None:
        """`status` is 0 unless the API server itself refused."""
        super().__init__("KubernetesFailed", f"A request to Kubernetes failed: {detail}")
        self.status, self.detail = status, detail


class Kube:
    def __init__(self, client: Any, seconds: float) -> None:
        self._client = client
        self._timeout = aiohttp.ClientTimeout(total=seconds)
        self.configuration = client.configuration

    async def send(
        self, method: str, path: str, body: Object | None = None, **query: str
    ) -> Object:
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        request = await self._client.param_serialize(
            method,
            path,
            query_params=[item for item in query.items() if item[1]],
            header_params={"Accept": "application/json", "Content-Type": kind},
            body=body,
            auth_settings=["BearerToken"],
        )
        try:
            response = await self._client.call_api(*request, _request_timeout=self._timeout)
            data = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise KubeError(0, f"{method} {path}: {str(error) or 'no answer'}") from None
        try:
            answer: Object = json.loads(data)
        except ValueError:
            # A proxy's page, or a path that no CRD serves: it says nothing about the object.
            raise KubeError(0, f"{method} {path}: HTTP {response.status}") from None
        if response.status >= 300:
            raise KubeError(response.status, answer["message"])
        return answer


@asynccontextmanager
async def connect(seconds: float = 10) -> AsyncIterator[Kube]:
    """`seconds` is the longest that a request may take."""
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
            "NoCluster", f"Run this in a pod with a token, or set KUBECONFIG: {error}"
        ) from None
    # The proxy in the environment is for git hosts and providers.
    configuration.proxy = None
    configuration.client_session_kwargs = {"trust_env": False}
    async with client.ApiClient(configuration) as opened:
        yield Kube(opened, seconds)
