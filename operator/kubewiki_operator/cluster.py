"""Requests to the API server. Objects are plain dicts, which are far cheaper than typed models."""

import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import aiohttp
from kubernetes.aio import client, config

from kubewiki.errors import InputError, KubewikiError
from kubewiki.specs.base import GROUP, VERSION

Object = dict[str, Any]

_TIMEOUT = aiohttp.ClientTimeout(total=30)


class Key(NamedTuple):
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}"


def key_of(body: Object) -> Key:
    return Key(body["metadata"]["namespace"], body["metadata"]["name"])


def annotation(body: Object, name: str) -> str | None:
    value: str | None = body["metadata"].get("annotations", {}).get(f"{GROUP}/{name}")
    return value


class Resource(NamedTuple):
    api_version: str
    plural: str
    selector: str = ""
    """The labels of the objects that concern the operator."""

    def path(self, namespace: str | None, name: str = "") -> str:
        root = "/apis" if "/" in self.api_version else "/api"
        scope = f"namespaces/{namespace}" if namespace else ""
        return "/".join(filter(None, (root, self.api_version, scope, self.plural, name)))


RUN_LABEL = f"{GROUP}/run"
USE_LABEL = f"{GROUP}/use"

REPOSITORIES = Resource(f"{GROUP}/{VERSION}", "wikirepositories")
PROVIDERS = Resource(f"{GROUP}/{VERSION}", "wikiproviders")
SECRETS = Resource("v1", "secrets", f"{USE_LABEL}=true")
JOBS = Resource("batch/v1", "jobs", RUN_LABEL)
PODS = Resource("v1", "pods", RUN_LABEL)
EVENTS = Resource("v1", "events")
NAMESPACES = Resource("v1", "namespaces")
LEASES = Resource("coordination.k8s.io/v1", "leases")


class ApiError(KubewikiError):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__("KubernetesFailed", f"A request to Kubernetes failed: {detail}")
        self.status = status
        self.detail = detail


class Cluster:
    def __init__(self, api: Any) -> None:
        self._api = api
        self.configuration = api.configuration

    async def request(
        self, method: str, path: str, body: Object | None = None, **query: str
    ) -> Object:
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        request = await self._api.param_serialize(
            method,
            path,
            query_params=[item for item in query.items() if item[1]],
            header_params={"Accept": "application/json", "Content-Type": kind},
            body=body,
            auth_settings=["BearerToken"],
        )
        try:
            response = await self._api.call_api(*request, _request_timeout=_TIMEOUT)
            data = await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ApiError(0, f"{method} {path}: {error or 'no answer'}") from None
        if "json" not in response.headers.get("Content-Type", ""):
            raise ApiError(response.status, f"{method} {path}: HTTP {response.status}")
        answer: Object = json.loads(data)
        if response.status >= 300:
            raise ApiError(response.status, answer["message"])
        return answer

    async def create(self, resource: Resource, namespace: str, body: Object) -> Object:
        return await self.request("POST", resource.path(namespace), body)

    async def pages(self, resource: Resource, namespace: str | None) -> AsyncIterator[Object]:
        query = {"labelSelector": resource.selector, "limit": "250"}
        while True:
            page = await self.request("GET", resource.path(namespace), None, **query)
            yield page
            if not page["metadata"].get("continue"):
                return
            query["continue"] = page["metadata"]["continue"]


@asynccontextmanager
async def connect() -> AsyncIterator[Cluster]:
    configuration = client.Configuration()
    try:
        if path := os.environ.get("KUBECONFIG"):
            await config.load_kube_config(path, client_configuration=configuration)  # type: ignore[no-untyped-call]
        else:
            config.load_incluster_config(configuration)  # type: ignore[no-untyped-call]
    except config.ConfigException as error:
        raise InputError(
            "NoCluster", f"Run the operator in a pod with a token, or set KUBECONFIG: {error}"
        ) from None
    # The proxy in the environment is for git hosts and providers.
    configuration.proxy = None
    configuration.client_session_kwargs = {"trust_env": False}
    async with client.ApiClient(configuration) as api:
        yield Cluster(api)
