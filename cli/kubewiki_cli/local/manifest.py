"""What to build, from the manifests that a cluster would be given."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import click
import yaml
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from kubewiki.errors import InputError
from kubewiki.models.environment import key_variable
from kubewiki.models.presets import preset_at, resolve_endpoint
from kubewiki.sources.origin import ArchiveOrigin, FolderOrigin, GitOrigin, Origin
from kubewiki.sources.urls import archive_url
from kubewiki.specs.base import GROUP, VERSION, Stage, parse
from kubewiki.specs.content import ContentSpec
from kubewiki.specs.provider import ProviderSpec
from kubewiki.specs.repository import RepositorySpec, Source, StageChoice
from kubewiki.specs.run import Assignment
from kubewiki_cli.flags import Flags
from kubewiki_cli.local.order import Order, parse_address, with_flags

_MAX_BYTES = 10_000_000
_KINDS = ("WikiRepository", "WikiProvider", "Secret")


class _Metadata(BaseModel):
    name: str
    namespace: str | None = None


class _Resource(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    kind: str
    api_version: str = Field(default=f"{GROUP}/{VERSION}", alias="apiVersion")
    metadata: _Metadata
    spec: Any = None
    data: dict[str, Base64Bytes] = {}
    string_data: dict[str, str] = Field(default={}, alias="stringData")
    folder: Path

    def secret(self) -> dict[str, bytes]:
        return self.data | {key: text.encode() for key, text in self.string_data.items()}


def manifest_orders(paths: Sequence[str], flags: Flags) -> list[Order]:
    resources = [resource for path in paths for resource in _read(path)]
    repositories = [resource for resource in resources if resource.kind == "WikiRepository"]
    if not repositories:
        raise InputError("InvalidManifest", f"{', '.join(paths)} holds no WikiRepository. Add one.")
    if flags.name and len(repositories) > 1:
        raise InputError("InvalidManifest", "--name names one wiki, but there are several here.")
    return [with_flags(_order(each, resources, flags), flags) for each in repositories]


def _read(path: str) -> Iterator[_Resource]:
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise InputError("InvalidManifest", f"{path} has over {_MAX_BYTES:,} bytes. Split it.")
        documents = [each for each in yaml.safe_load_all(data) if isinstance(each, dict)]
    except OSError as error:
        raise InputError("InvalidManifest", f"Cannot read {path}: {error.strerror}.") from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        # The library's own message quotes the line, which may be a Secret's.
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f" at line {mark.line + 1} ({problem})" if mark else ""
        raise InputError("InvalidManifest", f"{path} is not valid YAML{where}. Fix it.") from None
    for document in documents:
        items = document.get("items") if document.get("kind") == "List" else [document]
        for item in items if isinstance(items, list) else []:
            if isinstance(item, dict) and item.get("kind") in _KINDS:
                where = f"A {item['kind']} in {path}"
                resource = parse(_Resource, {**item, "folder": Path(path).resolve().parent}, where)
                if resource.kind != "Secret" and resource.api_version != f"{GROUP}/{VERSION}":
                    raise InputError(
                        "InvalidManifest", f"{where} needs apiVersion: {GROUP}/{VERSION}."
                    )
                yield resource


def _order(repository: _Resource, resources: Sequence[_Resource], flags: Flags) -> Order:
    name, namespace = repository.metadata.name, repository.metadata.namespace
    spec = parse(RepositorySpec, repository.spec, f"The spec of the WikiRepository {name}")
    secret = spec.source.git and spec.source.git.secret_ref
    credentials = secret and _find(resources, "Secret", secret.name, namespace)
    named_by_flags = flags.no_model or flags.provider or flags.base_url
    return Order(
        origin=_origin(spec.source, repository.folder, credentials.secret() if credentials else {}),
        address=parse_address(f"{namespace or 'local'}/{name}"),
        branches=spec.branches,
        max_branches=spec.max_branches,
        content=ContentSpec(**{field: getattr(spec, field) for field in ContentSpec.model_fields}),
        visibility=spec.visibility,
        stages={} if named_by_flags else _stages(spec, namespace, resources, flags),
    )


def _origin(source: Source, folder: Path, secret: Mapping[str, bytes]) -> Origin:
    """A laptop has no roots, so a local path counts from the manifest's folder."""
    if git := source.git:
        return GitOrigin(url=git.url, path=git.path, host_type=git.host_type, secret=dict(secret))
    if source.local:
        return FolderOrigin(root=(folder / source.local.path).resolve(), personal=True)
    if source.archive and source.archive.url:
        return ArchiveOrigin(location=archive_url(source.archive.url).with_query)
    raise InputError(
        "InvalidManifest", "An upload exists only in its cluster. Give the ZIP as SOURCE."
    )


def _stages(
    spec: RepositorySpec, namespace: str | None, resources: Sequence[_Resource], flags: Flags
) -> dict[Stage, Assignment]:
    """Empty unless the files hold a provider for every stage. A lone one is the default."""
    providers = [resource for resource in resources if resource.kind == "WikiProvider"]
    stages = {}
    for stage in get_args(Stage):
        choice: StageChoice = getattr(spec.stages, stage, None) or StageChoice()
        if reference := choice.provider_ref or spec.provider_ref:
            where = reference.namespace or namespace
            provider = _find(providers, "WikiProvider", reference.name, where)
        else:
            provider = providers[0] if len(providers) == 1 else None
        if provider is None:
            return {}
        stages[stage] = _assignment(provider, stage, choice, resources, flags)
    return stages


def _assignment(
    provider: _Resource,
    stage: Stage,
    choice: StageChoice,
    resources: Sequence[_Resource],
    flags: Flags,
) -> Assignment:
    name, namespace = provider.metadata.name, provider.metadata.namespace
    spec = parse(ProviderSpec, provider.spec, f"The spec of the WikiProvider {name}")
    model = flags.model or choice.model or spec.model_for(stage)
    key = None
    if reference := spec.api_key_secret_ref:
        secret = _find(resources, "Secret", reference.name, namespace)
        key = secret.secret().get(reference.key, b"").decode(errors="replace") if secret else None
    key = key or _usual_key(spec, name)
    endpoint = resolve_endpoint(spec, model=model, api_key=key)
    if flags.context_window:
        endpoint = endpoint.model_copy(update={"context_window": flags.context_window})
    return Assignment(
        endpoint=endpoint,
        provider=f"{namespace or 'local'}/{name}",
        provider_budget=spec.monthly_budget,
    )


def _usual_key(spec: ProviderSpec, name: str) -> str | None:
    by_type = {"Anthropic": "anthropic", "AzureOpenAI": "azure-openai", "DeepSeek": "deepseek"}
    preset = spec.preset or preset_at(spec.base_url or "") or by_type.get(spec.type or "", "openai")
    variable = key_variable(preset)
    key = os.environ.get(variable) if variable else None
    if spec.api_key_secret_ref and not key:
        other_way = f"set {variable}, or " if variable else ""
        raise InputError(
            "SecretNotFound",
            f"The WikiProvider {name} has no key: {other_way}give the Secret "
            f"{spec.api_key_secret_ref.name} with another -f.",
        )
    return key


def _find(
    resources: Sequence[_Resource], kind: str, name: str, namespace: str | None
) -> _Resource | None:
    """A resource without a namespace is in whichever one it is applied to."""
    named = (each for each in resources if (each.kind, each.metadata.name) == (kind, name))
    return next(
        (r for r in named if not namespace or r.metadata.namespace in (namespace, None)), None
    )
