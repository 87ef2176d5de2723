"""kubewiki manifests"""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import quote

import click

from kubewiki.errors import InputError

if TYPE_CHECKING:
    from kubewiki.sources.urls import Url

_PAGE = 100


@click.command("manifests")
@click.argument("urls", nargs=-1)
@click.option(
    "-f",
    "--file",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="A file with a URL on each line, or - for stdin.",
)
@click.option("--github", metavar="ORG", help="An organization's name or URL. Uses GITHUB_TOKEN.")
@click.option("--gitlab", metavar="GROUP", help="A group's path or URL. Uses GITLAB_TOKEN.")
@click.option("-n", "--namespace", help="The namespace to put in each resource.")
def command(
    urls: Sequence[str],
    file: IO[str] | None,
    github: str | None,
    gitlab: str | None,
    namespace: str | None,
) -> None:
    """Print a WikiRepository for each git URL, or for each repository of an organization.

    An organization's forks and archived repositories are left out.
    """
    import asyncio

    import yaml

    given = {f"URL {number}": url for number, url in enumerate(urls, 1)}
    for number, line in enumerate(file or (), 1):
        if url := line.partition("#")[0].strip():
            given[f"Line {number}"] = url
    for host, owner in (("GitHub", github), ("GitLab", gitlab)):
        if owner:
            given |= {url: url for url in asyncio.run(_repositories(host, owner.strip()))}
    if not given:
        raise InputError(
            "NoRepositories", "There is no repository. Give URLs, -f, --github or --gitlab."
        )
    click.echo(yaml.safe_dump_all(_resources(given, namespace), sort_keys=False), nl=False)


def _resources(given: dict[str, str], namespace: str | None) -> list[dict[str, Any]]:
    from kubewiki.snapshot import content_hash
    from kubewiki.sources.identity import default_name, describe
    from kubewiki.sources.origin import GitOrigin
    from kubewiki.specs.base import GROUP, VERSION

    origins = [GitOrigin(url=_cluster_url(where, text)) for where, text in given.items()]
    distinct = {describe(origin).key: origin for origin in reversed(origins)}
    choices = {}
    for key, origin in distinct.items():
        owner, name = (re.sub("[._-]+", "-", part) for part in default_name(origin))
        choices[key] = (name, f"{owner}-{name}", f"{name}-{content_hash(key.encode())[:8]}")
    uses = Counter(name for names in choices.values() for name in names)
    return [
        {
            "apiVersion": f"{GROUP}/{VERSION}",
            "kind": "WikiRepository",
            "metadata": {"name": next(name for name in choices[key] if uses[name] == 1)}
            | ({"namespace": namespace.strip()} if namespace else {}),
            "spec": {"source": {"git": {"url": distinct[key].url}}},
        }
        for key in sorted(distinct)
    ]


def _cluster_url(where: str, text: str) -> str:
    """The form that the CRD takes, in which `git@host:org/repo` is an ssh:// URL."""
    from kubewiki.sources.urls import git_url

    try:
        url = git_url(text)
    except InputError as error:
        raise InputError(error.reason, f"{where}: {error}") from None
    if url.scheme not in ("https", "http", "ssh"):
        raise InputError("InvalidURL", f"{where}: a cluster needs an https:// or ssh:// URL.")
    return str(url._replace(path="/" + url.path.lstrip("/")))


def _listing(host: str, owner: str) -> "Url":
    from kubewiki.sources.urls import parse_url

    url = parse_url(owner if "://" in owner else f"https://{host.lower()}.com/{owner}")
    path, query = url.path.strip("/"), f"per_page={_PAGE}"
    if host == "GitLab":
        group = quote(path.removeprefix("groups/"), safe="")
        query += "&include_subgroups=true&with_shared=false&order_by=id&sort=asc"
        return url._replace(path=f"/api/v4/groups/{group}/projects", query=query)
    path, query = f"/orgs/{path.removeprefix('orgs/')}/repos", f"{query}&sort=full_name"
    if url.host == "github.com" or url.host.endswith(".ghe.com"):
        return url._replace(host=f"api.{url.host}", path=path, query=query)
    return url._replace(path=f"/api/v3{path}", query=query)


async def _repositories(host: str, owner: str) -> list[str]:
    from kubewiki.sources.web import request

    listing, variable = _listing(host, owner), f"{host.upper()}_TOKEN"
    token = os.environ.get(variable, "").strip()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    found: list[dict[str, Any]] = []
    for page in count(1):
        url = listing._replace(query=f"{listing.query}&page={page}")
        async with request("GET", url, None, headers) as response:
            if response.status != 200 or response.content_type != "application/json":
                raise InputError(
                    "ListingRefused",
                    f"{listing} gave no list (HTTP {response.status}). Check that this is a "
                    f"{host} organization or group, and that {variable} may read it.",
                )
            items = await response.json()
        found += items
        if len(items) < _PAGE:
            break
    unwanted = ("archived", "fork", "forked_from_project", "empty_repo")
    return [
        item.get("clone_url") or item["http_url_to_repo"]
        for item in found
        if not any(map(item.get, unwanted))
    ]
