"""Turns a resource's references into what a run needs, as far as its namespace may use them."""

import base64
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote

from kubewiki.errors import InputError
from kubewiki.models.endpoint import Endpoint
from kubewiki.models.presets import resolve_endpoint
from kubewiki.sources.origin import ArchiveOrigin, FolderOrigin, GitOrigin, HostPolicy, Origin
from kubewiki.sources.policy import check_url
from kubewiki.sources.urls import parse_url
from kubewiki.specs.base import Stage, parse
from kubewiki.specs.provider import ProviderSpec
from kubewiki.specs.repository import RepositorySpec, Source, StageChoice
from kubewiki.specs.run import Assignment
from kubewiki_operator.cluster import USE_LABEL, Key, Object
from kubewiki_operator.settings import LocalRoot, Settings

RUN_STAGES: tuple[Stage, ...] = ("catalog", "content", "translation")


@dataclass(frozen=True)
class Tenancy:
    settings: Settings
    secrets: Mapping[Key, Object]
    """Only those that have the label."""
    providers: Mapping[Key, Object]
    asked: set[Key] = field(default_factory=set)
    """The Secrets and providers that were looked up, found or not."""

    def secret(self, key: Key) -> dict[str, bytes]:
        self.asked.add(key)
        if key not in self.secrets:
            raise InputError(
                "SecretNotFound",
                f"There is no Secret {key} with the label {USE_LABEL}=true. Create it, and run: "
                f"kubectl -n {key.namespace} label secret {key.name} {USE_LABEL}=true",
            )
        data = {}
        for name, value in self.secrets[key].get("data", {}).items():
            # Every key that kubewiki reads is text.
            with suppress(UnicodeDecodeError):
                data[name] = base64.b64decode(value).decode("utf-8-sig").encode()
        return data

    def secret_value(self, key: Key, name: str) -> str:
        value = self.secret(key).get(name, b"").decode().strip()
        if not value:
            raise InputError(
                "SecretKeyNotFound", f"The Secret {key} has no text under the key {name}. Add it."
            )
        return value

    def webhook_secret(self, namespace: str, spec: RepositorySpec) -> str | None:
        if not (spec.webhook and spec.source.git):
            return None
        return self.secret_value(Key(namespace, spec.webhook.secret_ref.name), "token")

    def local_root(self, namespace: str, source: Source) -> LocalRoot | None:
        if not source.local:
            return None
        granted = {root.name: root for root in self.settings.local_roots if root.allows(namespace)}
        if source.local.root not in granted:
            raise InputError(
                "RootNotGranted",
                f"No local root {source.local.root} is granted to the namespace {namespace}. Ask "
                "an administrator to grant it in the chart. "
                f"Granted: {', '.join(granted) or 'none'}.",
            )
        return granted[source.local.root]

    def origin(self, namespace: str, source: Source) -> Origin:
        """Without credentials, which a wiki's identity does not need."""
        policy = self.settings.host_policy
        if git := source.git:
            return GitOrigin(url=git.url, path=git.path, host_type=git.host_type, policy=policy)
        if source.archive:
            location = source.archive.location
            return ArchiveOrigin(location=location, namespace=namespace, policy=policy)
        root = self.local_root(namespace, source)
        assert root and source.local
        return FolderOrigin(root=root.mount_path, path=source.local.path)

    def readable_origin(self, namespace: str, source: Source) -> Origin:
        origin = self.origin(namespace, source)
        if not source.git:
            return origin
        if source.git.secret_ref:
            key = Key(namespace, source.git.secret_ref.name)
        else:
            granted = [
                entry
                for entry in self.settings.git_credentials
                if entry.allows(namespace) and is_under(source.git.url, entry.url_prefix)
            ]
            if not granted:
                return origin
            longest = max(granted, key=lambda entry: len(entry.url_prefix))
            key = Key(self.settings.namespace, longest.secret_name)
        return origin.model_copy(update={"secret": self.secret(key)})

    def _provider_policy(self, provider: Key) -> HostPolicy | None:
        """Whoever may write in the release's namespace is an administrator, not a tenant."""
        return None if provider.namespace == self.settings.namespace else self.settings.host_policy

    def provider_spec(self, provider: Key) -> ProviderSpec:
        given = self.providers[provider]["spec"]
        return parse(ProviderSpec, given, f"WikiProvider {provider}", extra="ignore")

    def endpoint(self, provider: Key, spec: ProviderSpec, model: str | None) -> Endpoint:
        ref = spec.api_key_secret_ref
        api_key = self.secret_value(Key(provider.namespace, ref.name), ref.key) if ref else None
        endpoint = resolve_endpoint(spec, model=model, api_key=api_key)
        policy = self._provider_policy(provider)
        check_url(endpoint.base_url, policy)
        return endpoint.model_copy(update={"policy": policy})

    def provider_for(self, namespace: str, spec: RepositorySpec, stage: Stage) -> Key | None:
        choice: StageChoice | None = getattr(spec.stages, stage)
        if ref := (choice and choice.provider_ref) or spec.provider_ref:
            return Key(ref.namespace or namespace, ref.name)
        if ref := self.settings.default_provider:
            return Key(ref.namespace or self.settings.namespace, ref.name)
        return None

    def assignments(self, namespace: str, spec: RepositorySpec) -> dict[Stage, Assignment]:
        """Empty when no provider is set."""
        chosen = {stage: self.provider_for(namespace, spec, stage) for stage in RUN_STAGES}
        if any(chosen.values()) and not all(chosen.values()):
            raise InputError(
                "ProviderNotFound",
                "Only some stages have a provider. Set spec.providerRef for the others.",
            )
        return {
            stage: self._assignment(namespace, spec, stage, provider)
            for stage, provider in chosen.items()
            if provider
        }

    def chat(self, namespace: str, spec: RepositorySpec) -> Assignment | None:
        if not (provider := self.provider_for(namespace, spec, "chat")):
            return None
        return self._assignment(namespace, spec, "chat", provider)

    def _assignment(
        self, namespace: str, repository: RepositorySpec, stage: Stage, provider: Key
    ) -> Assignment:
        self.asked.add(provider)
        spec = self.provider_spec(provider) if provider in self.providers else None
        own = provider.namespace == namespace
        grant = spec.grant_for(namespace) if spec and not own else None
        if not spec or not (own or grant):
            # One message for both, so that a tenant learns nothing of another namespace.
            sharing = "" if own else f", and list {namespace} in its allowedNamespaces"
            raise InputError(
                "ProviderNotFound",
                f"There is no WikiProvider {provider} that this namespace may use. Create "
                f"it{sharing}, or name another in spec.providerRef.",
            )
        choice: StageChoice | None = getattr(repository.stages, stage)
        model = (choice and choice.model) or spec.model_for(stage)
        return Assignment(
            endpoint=self.endpoint(provider, spec, model),
            provider=str(provider),
            provider_budget=spec.monthly_budget,
            namespace_budget=grant.monthly_budget if grant else None,
        )


def is_under(url: str, prefix: str) -> bool:
    given, granted = parse_url(url), parse_url(prefix)
    path, start = (_segments(each.path) for each in (given, granted))
    # A server may resolve these to a path outside the prefix.
    if any(mark in part for part in path for mark in ("..", "%", "\\")):
        return False
    same_server = (given.scheme, given.authority) == (granted.scheme, granted.authority)
    return same_server and path[: len(start)] == start


def _segments(path: str) -> list[str]:
    plain = unquote(path).lower().rstrip("/").removesuffix(".git")
    return [part for part in plain.split("/") if part]
