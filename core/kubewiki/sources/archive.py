"""Getting a ZIP, and telling whether it has changed."""

import hashlib
from pathlib import Path
from typing import IO
from urllib.parse import urljoin

import aiohttp

from kubewiki.errors import InputError
from kubewiki.snapshot import content_hash
from kubewiki.sources.origin import ArchiveOrigin
from kubewiki.sources.urls import Url, archive_url, parse_url
from kubewiki.sources.web import request

MAX_ARCHIVE_BYTES = 1_000_000_000
_MAX_REDIRECTS = 10


def file_revision(path: Path) -> str:
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(
            "SourceNotFound", f"{path} cannot be read: {error.strerror}. Check the path."
        ) from None
    return content_hash(f"{status.st_size} {status.st_mtime_ns}".encode())


async def download(origin: ArchiveOrigin, into: IO[bytes] | None = None) -> str:
    """Return the revision. Without `into`, the body is read only if no header gives one."""
    url = given = archive_url(origin.location)
    for _ in range(_MAX_REDIRECTS + 1):
        # Not HEAD: a signed URL that a host redirects to is valid for one method.
        async with request("GET", url, origin.policy, {"Accept-Encoding": "identity"}) as response:
            if response.status == 200:
                return await _receive(response, given, into)
            if response.status // 100 != 3 or "Location" not in response.headers:
                raise InputError(
                    "ArchiveNotFound",
                    f"{given} answered with HTTP {response.status}. Give the URL of a ZIP file "
                    "that can be read without signing in.",
                )
            url = parse_url(urljoin(url.with_query, response.headers["Location"]))
    raise InputError(
        "TooManyRedirects",
        f"{given} redirects more than {_MAX_REDIRECTS} times. Give the file's own URL.",
    )


async def _receive(response: aiohttp.ClientResponse, url: Url, into: IO[bytes] | None) -> str:
    _check_size(response.content_length or 0, url)
    header = response.headers.get("ETag") or response.headers.get("Last-Modified")
    mark = header and content_hash(ascii((header, response.content_length)).encode())
    if mark and into is None:
        return mark
    digest, size = hashlib.sha256(), 0
    async for chunk in response.content.iter_any():
        size += len(chunk)
        _check_size(size, url)
        digest.update(chunk)
        if into:
            into.write(chunk)
    return mark or content_hash(digest.digest())


def _check_size(size: int, url: Url) -> None:
    if size > MAX_ARCHIVE_BYTES:
        raise InputError(
            "SourceTooLarge",
            f"{url} is larger than {MAX_ARCHIVE_BYTES:,} bytes. Make a ZIP of the source alone.",
        )
