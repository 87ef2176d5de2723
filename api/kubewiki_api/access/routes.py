"""Who the caller is, their API keys, and where an MCP client signs in."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field, RootModel, StringConstraints

from kubewiki.errors import NotFoundError
from kubewiki.store.api_keys import ApiKey
from kubewiki_api.access.guard import GUARD
from kubewiki_api.access.keys import PREFIX
from kubewiki_api.routing import METADATA, Call, Model, Routes

routes = Routes()


class Me(Model):
    kind: str
    name: str
    groups: list[str]


class KeyRequest(Model):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    expires_in_days: Annotated[int, Field(ge=1, le=365)] | None = None
    """By default 90."""


class Key(Model):
    id: str
    name: str
    key_prefix: str
    maker: str
    created_at: datetime
    expires_at: datetime


class NewKey(Key):
    plain_text_key: str
    """Shown this once."""


class KeyList(RootModel[list[Key]]):
    pass


class KeyListParams(Model):
    everyone: bool = False
    """For a caller who may delete every wiki."""


class KeyParams(Model):
    id: str


class ProtectedResource(BaseModel):
    resource: str
    authorization_servers: list[str]
    bearer_methods_supported: list[str] = ["header"]
    resource_name: str = "kubewiki"


@routes.get("/api/auth/me")
async def who_am_i(call: Call) -> Me:
    """The name and groups that role bindings are matched against."""
    return Me(kind=call.caller.kind, name=call.caller.name, groups=list(call.caller.groups))


@routes.get("/api/auth/api-keys")
async def list_keys(call: Call, params: KeyListParams) -> KeyList:
    """The caller's API keys."""
    keys = await call.request.app[GUARD].keys.of(call.reader, everyone=params.everyone)
    return KeyList([_shown(key) for key in keys])


@routes.post("/api/auth/api-keys")
async def make_key(call: Call, body: KeyRequest) -> NewKey:
    """Make an API key that stands for the caller."""
    keys = call.request.app[GUARD].keys
    key, token = await keys.make(call.reader, body.name, body.expires_in_days or 90)
    return NewKey(**dict(_shown(key)), plain_text_key=token)


@routes.delete("/api/auth/api-keys/{id}", status=204)
async def revoke_key(call: Call, params: KeyParams) -> None:
    """Revoke an API key."""
    await call.request.app[GUARD].keys.revoke(call.reader, params.id)


@routes.get(METADATA + "/{resource:.*}", guard="own", documented=False)
@routes.get(METADATA, guard="own")
async def describe_resource(call: Call) -> ProtectedResource:
    """Protected-resource metadata (RFC 9728), which names the OIDC issuer."""
    if not (oidc := call.request.app[GUARD].oidc):
        raise NotFoundError("NoIssuer", "This server has no OIDC issuer. Send it a bearer token.")
    # Clients compare this with their own URL, so it keeps that URL's escapes.
    resource = call.base_url + call.request.rel_url.raw_path.removeprefix(METADATA)
    return ProtectedResource(resource=resource, authorization_servers=[await oidc.issuer()])


def _shown(key: ApiKey) -> Key:
    return Key(
        id=key.id,
        name=key.name,
        key_prefix=PREFIX + key.id[:8],
        maker=key.maker,
        created_at=key.created_at,
        expires_at=key.expires_at,
    )
