"""Making and revoking API keys."""

from typing import Any

from aiohttp import web

from kubewiki.errors import InputError
from kubewiki_api.access import routes as rest
from kubewiki_api.console.sight import Sight
from kubewiki_api.console.views import show
from kubewiki_api.dispatch import validated
from kubewiki_api.failures import status_of
from kubewiki_api.routing import Call, Routes
from kubewiki_api.web.forms import read_fields, require_own_page
from kubewiki_api.web.templating import HTML, see_other

routes = Routes()


class Listing(rest.KeyListParams):
    done: str = ""


class Revocation(Listing, rest.KeyParams):
    pass


@routes.get("/console/keys", **HTML)
async def list_keys(call: Call, params: Listing) -> web.Response:
    """The visitor's keys or, for an administrator, everyone's."""
    return await _show(call, params)


@routes.post("/console/keys", **HTML)
async def make_key(call: Call) -> web.Response:
    """Make a key, and show it this once."""
    fields = await read_fields(call)
    try:
        made = await rest.make_key(call, validated(rest.KeyRequest, fields))
    except InputError as error:
        refusal = {"status": status_of(error), "error": error.message, "fields": fields}
        return await _show(call, Listing(), **refusal)
    return await _show(call, Listing(), made=made)


@routes.post("/console/keys/{id}/revoke", **HTML)
async def revoke_key(call: Call, params: Revocation) -> web.Response:
    """Revoke a key."""
    require_own_page(call)
    await rest.revoke_key(call, params)
    return see_other("/console/keys?done=revoke" + "&everyone=true" * params.everyone)


async def _show(call: Call, params: Listing, **context: Any) -> web.Response:
    sight = Sight(call)
    is_admin = call.services.settings.cluster and await call.reader.may("delete", "")
    keys = (await rest.list_keys(call, params)).root
    given: dict[str, Any] = {"made": None, "fields": {}} | context
    return await show(call, sight, "keys", keys=keys, is_admin=is_admin, params=params, **given)
