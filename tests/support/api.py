"""A real API server on loopback, and small wikis for it to serve."""

import io
import json
import os
import zipfile
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import aiohttp
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from kubewiki.codemap.facts import Definition, Facts, encode, facts_key
from kubewiki.edition import Entry, Page, Revision
from kubewiki.pages.format import citations_of
from kubewiki.snapshot import Snapshot
from kubewiki.sources.identity import describe
from kubewiki.sources.origin import GitOrigin
from kubewiki.store import editions, snapshots, wikis
from kubewiki_api.server import serving
from kubewiki_api.settings import Settings
from tests.support.programs import free_port

FILES = {
    "README.md": "# Shop\n\nSells things.\n",
    "src/app.py": "from src.cart import total\n\n\ndef checkout(cart):\n    return total(cart)\n",
    "src/cart.py": "def total(cart):\n    return sum(item.price for item in cart)\n",
}
FACTS = {
    "src/app.py": Facts(imports=("src.cart.total",)),
    "src/cart.py": Facts((Definition("total", "function", 1, 2, "def total(cart)", ""),)),
}
PAGES = {
    "overview": "# Overview\n\n`checkout` sells things [[src/app.py:4-5]]. "
    "See [the cart](cart#details).\n\n## Details\n\nThere is one entry point.\n",
    "cart": "# Cart\n\nBack to the [overview](overview).\n\n## Details\n\n"
    "`total` adds up the prices.\n\n![[src/cart.py:1-2]]\n",
}


def add_wiki(
    connection,
    address="team/shop",
    *,
    files=FILES,
    pages=PAGES,
    url=None,
    source=None,
    visibility="Public",
    branch="main",
    language="en",
    commit="c1",
):
    """Declare a wiki and publish an edition, if it has pages. The first is the others' parent."""
    source = source or describe(GitOrigin(url=url or f"https://github.com/{address}"))
    wiki = wikis.declare(connection, *address.split("/"), source, visibility=visibility)
    branches = wikis.see_heads(connection, wiki.id, {branch: commit}, "main", remove_others=False)
    if pages:
        stored = {
            slug: body if isinstance(body, Page) else Page("written", body, citations_of(body))
            for slug, body in pages.items()
        }
        first = next(iter(pages))
        catalog = tuple(
            Entry(
                slug,
                slug.title(),
                f"About {slug}.",
                None if slug == first else first,
                tuple(dict.fromkeys(citation.path for citation in page.citations)),
            )
            for slug, page in stored.items()
        )
        held = Snapshot.of(files)
        held.left_out = {"logo.png": "binary"}
        revision = Revision(commit, snapshots.save(connection, held))
        snapshots.cache_facts(
            connection,
            [
                (facts_key(path, held.files[path]), held.files[path].blob, encode(facts))
                for path, facts in FACTS.items()
                if files.get(path) == FILES[path]
            ],
        )
        scorecard = {"coverage": 1.0}
        contents = editions.Contents(language, revision, "complete", catalog, stored, {}, scorecard)
        editions.publish(connection, next(b.id for b in branches if b.name == branch), contents)
    return wiki


def zipped(text):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("app.py", text)
    return data.getvalue()


class Api:
    def __init__(self, url, session):
        self.url, self.session = url, session

    async def send(self, method, path, *, token=None, headers=None, **options):
        """The response, with its body already read."""
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        response = await self.session.request(
            method, path, headers=bearer | (headers or {}), allow_redirects=False, **options
        )
        await response.read()
        return response

    async def json(self, method, path, *, status=200, **options):
        response = await self.send(method, path, **options)
        assert response.status == status, await response.text()
        return await response.json()

    async def get(self, path, **options):
        return await self.json("GET", path, **options)

    async def post(self, path, body=None, **options):
        return await self.json("POST", path, json=body, **options)


@asynccontextmanager
async def running(
    database, *, builder=None, model=None, kubeconfig=None, encryption_key=None, **settings
):
    """With `cluster` and no `kubeconfig`, Kubernetes does not answer."""
    server = serving(
        database,
        host="127.0.0.1",
        port=0,
        builder=builder,
        settings=Settings(**settings),
        chat=model,
    )
    async with AsyncExitStack() as stack:
        with TemporaryDirectory() as folder:
            variables = {
                "KUBECONFIG": str(kubeconfig or _unreachable_cluster(Path(folder))),
                "KUBEWIKI_ENCRYPTION_KEY": encryption_key
                or os.environ.get("KUBEWIKI_ENCRYPTION_KEY", "k" * 16),
            }
            with patch.dict(os.environ, variables):
                url = await stack.enter_async_context(server)
        yield Api(url, await stack.enter_async_context(aiohttp.ClientSession(url)))


def _unreachable_cluster(folder):
    config = {
        "current-context": "none",
        "contexts": [{"name": "none", "context": {"cluster": "none"}}],
        "clusters": [{"name": "none", "cluster": {"server": f"http://127.0.0.1:{free_port()}"}}],
    }
    (folder / "kubeconfig").write_text(json.dumps(config))
    return folder / "kubeconfig"


@asynccontextmanager
async def mcp_client(url, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client
