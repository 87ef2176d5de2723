from ipaddress import ip_address

import pytest

from kubewiki.sources.origin import HostPolicy
from kubewiki.sources.policy import check_addresses, check_host, check_url
from tests.support.git_checkout import refused

NO_LOOPBACK = HostPolicy(denied_hosts=["127.0.0.0/8", "::1"])


@pytest.mark.parametrize("url", ["http://git.example/a", "git://git.example/a", "file:///srv/a"])
def test_schemes(url):
    check_url(url, None)
    with refused("SchemeNotAllowed", "https or ssh"):
        check_url(url, HostPolicy())


def test_no_policy_can_allow_files():
    with refused("SchemeNotAllowed"):
        check_url("file:///srv/a", HostPolicy(schemes=["file"]))


def test_names():
    policy = HostPolicy(allowed_hosts=["*.Corp.example"], denied_hosts=["vault.corp.example"])
    check_url("git@GIT.corp.example:a/b", policy)
    for host in ("VAULT.corp.example.", "corp.example.other.example", "git.corp.example@x.example"):
        with refused("HostNotAllowed"):
            check_url(f"https://{host}/a", policy)


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.1",
        "127.1",
        "2130706433",
        "0x7f.0.0.1",
        "0177.0.0.1",
        "127.0.0.1.",
        "0.0.0.0",
        "[::]",
        "[::ffff:7f00:1]",
        "１２７.0.0.1",
    ],
)
def test_every_spelling_of_an_address(host):
    with refused("HostNotAllowed"):
        check_url(f"https://{host}/a", NO_LOOPBACK)


def test_a_range_must_hold_every_address_and_a_denial_wins():
    inside, outside = ip_address("192.0.2.1"), ip_address("198.51.100.1")
    ranged = HostPolicy(allowed_hosts=["192.0.2.0/24"])
    check_url("https://git.example/a", ranged)
    check_addresses("git.example", [inside], ranged)
    named = HostPolicy(allowed_hosts=["git.example"], denied_hosts=["198.51.100.0/24"])
    for addresses, policy in (([inside, outside], ranged), ([], ranged), ([outside], named)):
        with refused("HostNotAllowed"):
            check_addresses("git.example", addresses, policy)


async def test_names_are_resolved():
    with refused("HostNotAllowed"):
        await check_host("https://localhost/a", NO_LOOPBACK)
    policy = HostPolicy(allowed_hosts=NO_LOOPBACK.denied_hosts)
    assert "127.0.0.1" in await check_host("https://localhost/a", policy)
