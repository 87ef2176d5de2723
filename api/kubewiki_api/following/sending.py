"""One signed request, in the format of Standard Webhooks."""

import base64
import hmac
import secrets
import time

import aiohttp
from yarl import URL

from kubewiki.errors import InputError, KubewikiError
from kubewiki.sources.origin import HostPolicy
from kubewiki.sources.policy import check_host, proxy_for
from kubewiki.sources.urls import Url, parse_url
from kubewiki.sources.web import CheckedResolver

_PREFIX = "whsec_"
_TIMEOUT = aiohttp.ClientTimeout(total=15)


def webhook_url(text: str) -> Url:
    try:
        url = parse_url(text)
    except InputError:
        url = None
    if not url or url.user or not url.scheme.startswith("http"):
        raise InputError(
            "InvalidURL",
            "The webhook's URL is not valid. Write it like https://host/path, with no user name "
            "or password.",
        )
    return url


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def signed(secret: str, message_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    key = base64.b64decode(secret.removeprefix(_PREFIX))
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
    }


async def send(
    url: Url, policy: HostPolicy | None, secret: str, message_id: str, body: bytes
) -> None:
    """Follows no redirect, and reads no answer. No error holds more of the URL than its host."""
    resolver = CheckedResolver(url.host, await check_host(str(url), policy))
    headers = signed(secret, message_id, int(time.time()), body)
    try:
        async with (
            aiohttp.ClientSession(connector=aiohttp.TCPConnector(resolver=resolver)) as session,
            session.post(
                URL(url.with_query, encoded=url.with_query.isascii() and " " not in url.query),
                data=body,
                headers=headers | {"Content-Type": "application/json", "User-Agent": "kubewiki"},
                allow_redirects=False,
                proxy=proxy_for(url),
                timeout=_TIMEOUT,
            ) as response,
        ):
            status = response.status
    except (aiohttp.ClientError, TimeoutError) as error:
        raise KubewikiError(
            "HostUnreachable", f"The connection to {url.authority} failed ({type(error).__name__})."
        ) from None
    if status >= 300:
        remedy = " Redirects are not followed: give the final URL." * (status < 400)
        raise KubewikiError("Refused", f"{url.authority} answered with HTTP {status}.{remedy}")
