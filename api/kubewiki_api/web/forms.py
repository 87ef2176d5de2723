"""Reading a form that one of this server's own pages sent."""

from typing import TypeVar
from urllib.parse import parse_qsl

from pydantic import BaseModel

from kubewiki.reading.access import ForbiddenError
from kubewiki_api.dispatch import nul_refused, read_body, validated
from kubewiki_api.routing import MAX_BODY, Call

M = TypeVar("M", bound=BaseModel)


def require_own_page(call: Call) -> None:
    """A browser names the origin of every POST, and the guard has refused all other origins."""
    headers = call.request.headers
    if "Origin" not in headers and not headers.get("Authorization", "").startswith("Bearer "):
        raise ForbiddenError(
            "OriginMissing", "This form did not say where it came from. Send it from its own page."
        )


async def read_form(call: Call, model: type[M]) -> M:
    """An empty field counts as missing."""
    require_own_page(call)
    body = (await read_body(call.request, MAX_BODY)).decode(errors="replace")
    fields = {name: value.replace("\r\n", "\n") for name, value in parse_qsl(body)}
    if any("\0" in value for value in fields.values()):
        raise nul_refused()
    return validated(model, fields)
