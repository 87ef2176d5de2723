"""The builder in a cluster: it changes WikiRepository resources, and the operator does the rest."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from kubewiki.errors import InputError, KubewikiError
from kubewiki.reading.addresses import ConflictError, no_wiki
from kubewiki.sources.identity import describe
from kubewiki.sources.origin import ArchiveOrigin, GitOrigin
from kubewiki.specs.base import GROUP, VERSION
from kubewiki.store import wikis
from kubewiki.store.database import Database
from kubewiki.store.wikis import Wiki
from kubewiki_api.builder import Submission
from kubewiki_api.kube import Kube, KubeError

Object = dict[str, Any]

_MANAGERS = {
    "kustomize.toolkit.fluxcd.io/name": "Flux",
    "helm.toolkit.fluxcd.io/name": "Flux",
    "argocd.argoproj.io/tracking-id": "Argo CD",
    "argocd.argoproj.io/instance": "Argo CD",
}


class ResourceBuilder:
    def __init__(self, kube: Kube, database: Database) -> None:
        self._kube, self._database = kube, database

    async def submit(self, submission: Submission) -> None:
        namespace, name = submission.namespace, submission.name
        try:
            await self._kube.send("POST", _path(namespace), manifest(submission))
        except KubeError as error:
            if error.status != 409:
                raise _told(error) from None
            if not submission.may_update:
                raise _taken(submission) from None
            resource = await self._unmanaged(namespace, name)
            wiki = await self._database.read(wikis.find, namespace, name)
            change = amendment(resource["spec"], submission, wiki.default_branch if wiki else "")
            version = {"resourceVersion": resource["metadata"]["resourceVersion"]}
            await self._send("PATCH", namespace, name, {"metadata": version, "spec": change})

    async def update(self, wiki: Wiki, branch: str | None) -> None:
        await self._annotate(wiki, {"reconcile-at": _now()})

    async def regenerate(self, wiki: Wiki, pages: Sequence[str]) -> None:
        await self._annotate(wiki, {"regenerate-at": _now(), "pages": ",".join(pages) or None})

    async def delete(self, wiki: Wiki) -> None:
        await self._unmanaged(wiki.namespace, wiki.name)
        await self._send("DELETE", wiki.namespace, wiki.name)

    async def _unmanaged(self, namespace: str, name: str) -> Object:
        resource = await self._send("GET", namespace, name)
        if manager := manager_of(resource):
            raise ConflictError(
                "ManagedByGitOps", f"{manager} manages {namespace}/{name}. Change it in git."
            )
        return resource

    async def _annotate(self, wiki: Wiki, values: dict[str, str | None]) -> None:
        annotations = {f"{GROUP}/{name}": value for name, value in values.items()}
        await self._send(
            "PATCH", wiki.namespace, wiki.name, {"metadata": {"annotations": annotations}}
        )

    async def _send(
        self, method: str, namespace: str, name: str, body: Object | None = None
    ) -> Object:
        try:
            return dict(await self._kube.send(method, f"{_path(namespace)}/{name}", body))
        except KubeError as error:
            raise (
                no_wiki(f"{namespace}/{name}") if error.status == 404 else _told(error)
            ) from None


def manager_of(resource: Object) -> str | None:
    marks = resource["metadata"].get("labels", {}) | resource["metadata"].get("annotations", {})
    return next((manager for mark, manager in _MANAGERS.items() if mark in marks), None)


def manifest(submission: Submission) -> Object:
    spec = {
        "source": _source(submission),
        "branches": submission.branch and [submission.branch],
        "languages": submission.language and [submission.language],
        "visibility": submission.visibility,
    }
    return {
        "apiVersion": f"{GROUP}/{VERSION}",
        "kind": "WikiRepository",
        "metadata": {"namespace": submission.namespace, "name": submission.name},
        "spec": {field: value for field, value in spec.items() if value},
    }


def amendment(spec: Object, submission: Submission, default_branch: str) -> Object:
    """What a second submission changes: a new ZIP replaces the last, or a branch is added."""
    origin, source = submission.origin, spec["source"]
    if isinstance(origin, ArchiveOrigin) and "upload" in source.get("archive", {}):
        return {"source": _source(submission)}
    if isinstance(origin, GitOrigin) and "git" in source and submission.branch:
        same = describe(GitOrigin(url=source["git"]["url"])).key == describe(origin).key
        branches = spec.get("branches") or [default_branch]
        if same and all(branches) and submission.branch not in branches:
            return {"branches": [*branches, submission.branch]}
    raise _taken(submission)


def _source(submission: Submission) -> Object:
    origin = submission.origin
    if isinstance(origin, GitOrigin):
        secret = {"secretRef": {"name": submission.secret}} if submission.secret else {}
        return {"git": {"url": origin.url, **secret}}
    if isinstance(origin, ArchiveOrigin):
        return {"archive": {"upload": origin.location}}
    return {"local": {"root": str(origin.root), "path": origin.path}}


def _path(namespace: str) -> str:
    return f"/apis/{GROUP}/{VERSION}/namespaces/{namespace}/wikirepositories"


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def _taken(submission: Submission) -> ConflictError:
    return ConflictError(
        "RepositoryExists",
        f"There is already a wiki {submission.namespace}/{submission.name}. Give another name.",
    )


def _told(error: KubeError) -> KubewikiError:
    if error.status in (400, 403, 404, 409, 422):
        return InputError("ResourceRefused", f"Kubernetes refused the resource: {error.detail}")
    return error
