"""Steps that the tests of following share."""

import asyncio
from xml.etree import ElementTree

SUBSCRIPTIONS = "/api/v1/subscriptions"
OWN_FEED = f"{SUBSCRIPTIONS}/feed.atom"


async def hook(api, wiki, url, **options):
    """Subscribes with a webhook, and returns its secret."""
    await api.post(SUBSCRIPTIONS, {"repositoryId": wiki.id}, **options)
    return (await api.post(f"{SUBSCRIPTIONS}/{wiki.id}/webhook", {"url": url}, **options))["secret"]


async def until(check):
    async with asyncio.timeout(30):
        while not (value := await check()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value


async def given_up(api, **options):
    """The failure of the caller's first webhook, once no attempt is left."""

    async def failure():
        webhook = (await api.get(SUBSCRIPTIONS, **options))["items"][0]["webhook"]
        return not webhook["retryAt"] and webhook["failure"]

    return await until(failure)


async def entries(api, path, **options):
    """The text of each entry's pages."""
    response = await api.send("GET", path, **options)
    assert (response.status, response.content_type) == (200, "application/atom+xml")
    found = ElementTree.fromstring(await response.read()).iterfind("{*}entry")
    return [["".join(item.itertext()) for item in entry.iterfind(".//{*}li")] for entry in found]
