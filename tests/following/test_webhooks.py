import json
import stat
from dataclasses import replace
from datetime import timedelta

import pytest

from kubewiki.errors import InputError
from kubewiki.store import following_webhooks as stored
from kubewiki_api.following.sending import signed
from kubewiki_api.following.webhooks import SET_A_MINUTE, Webhooks
from tests.support.api import add_wiki, running
from tests.support.following import SUBSCRIPTIONS, given_up, hook, until

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def pages(event):
    return {page["slug"]: page["change"] for page in event.data["pages"]}


async def settled(database):
    def is_idle(connection):
        busy = "SELECT count(*) FROM subscription_webhooks WHERE attempts > 0"
        return not stored.any_due(connection) and not connection.exec_driver_sql(busy).scalar()

    await until(lambda: database.read(is_idle))


def test_the_signature_is_that_of_standard_webhooks():
    """Its published example."""
    secret, message = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"
    headers = signed(secret, message, 1614265330, b'{"test": 2432232314}')
    assert headers["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


async def test_two_replicas_deliver_each_edition_once(api, database, shop, publish, receiver):
    async with running(database):
        secret = await hook(api, shop, f" {receiver.url}/hush?token=a%2Fb\n")
        ping = await receiver.next(secret)
        assert (ping.type, ping.path) == ("ping", "/hush?token=a%2Fb")
        await publish()
        await database.write(add_wiki, pages={"other": "Other.\n"}, branch="next")
        await settled(database)
        for number in (3, 4, 5):
            await publish(cart=f"Edition {number}.\n")
            event = await receiver.next(secret)
            assert (event.type, pages(event)) == ("edition.published", {"cart": "changed"})
            assert (event.data["from"], event.data["edition"]) == (number - 1, number)
        assert "Edition" in await (await api.send("GET", event.data["url"])).text()
        await settled(database)
    assert receiver.requests.empty()
    everything = "SELECT * FROM subscription_webhooks"
    seen = str(await database.read(lambda c: c.exec_driver_sql(everything).all()))
    seen += str(await api.get(SUBSCRIPTIONS))
    assert "hush" not in seen and secret not in seen
    await api.json("DELETE", f"{SUBSCRIPTIONS}/{shop.id}/webhook")
    assert (await api.get(SUBSCRIPTIONS))["items"][0]["webhook"] is None


async def test_retries_end_and_the_next_edition_brings_what_was_missed(
    api, database, shop, publish, receiver, caplog
):
    secret = await hook(api, shop, f"{receiver.url}/hush")
    await receiver.next(secret)
    receiver.statuses = [500, 404, 307]
    await publish(tax="VAT.\n")
    assert "HTTP 307. Redirects are not followed" in await given_up(api)
    attempts = [await receiver.next(secret) for _ in range(3)]
    assert receiver.requests.empty() and attempts[0] == attempts[1] == attempts[2]
    assert "HTTP 500" in caplog.text and "hush" not in caplog.text and secret not in caplog.text

    await publish(cart=None)
    event = await receiver.next(secret)
    assert pages(event) == {"tax": "added", "cart": "removed"} and event.id != attempts[0].id
    await settled(database)
    assert (await api.get(SUBSCRIPTIONS))["items"][0]["webhook"]["failure"] == ""


async def test_a_restart_loses_nothing(database, publish, receiver):
    unpublished = await database.write(add_wiki, pages=None)
    async with running(database) as api:
        secret = await hook(api, unpublished, receiver.url)
        await settled(database)
    await publish()
    receiver.open.clear()
    async with running(database):
        cut_off = await receiver.next(secret)
    receiver.open.set()
    assert await database.write(stored.claim, 10, timedelta(minutes=2)) == []

    expire = "UPDATE subscription_webhooks SET due_at = confirmed_at"
    await database.write(lambda connection: connection.exec_driver_sql(expire))
    [slow] = await database.write(stored.claim, 10, timedelta(0))
    async with running(database):
        assert await receiver.next(secret) == cut_off
        await settled(database)
    assert pages(cut_off) == {"overview": "added", "cart": "added"}
    late = replace(slow.webhook, failure="Late.")
    assert not await database.write(stored.settle, slow.webhook, late)


@on_sqlite
async def test_urls_that_are_refused(database, shop, receiver, monkeypatch):
    path = f"{SUBSCRIPTIONS}/{shop.id}/webhook"
    policy = {"schemes": ["http"], "deniedHosts": ["127.0.0.0/8", "::1/128"]}
    monkeypatch.setenv("KUBEWIKI_HOST_POLICY", json.dumps(policy))
    by_name = receiver.url.replace("127.0.0.1", "localhost")
    async with running(database) as api:
        await api.post(path, {"url": by_name}, status=404)
        await hook(api, shop, by_name)
        assert "is not allowed here" in await given_up(api)
        for url, code in {
            receiver.url: "HOST_NOT_ALLOWED",
            by_name.replace("http", "https"): "SCHEME_NOT_ALLOWED",
            by_name.replace("http", "ssh"): "INVALID_URL",
            by_name.replace("//", "//me:hush@"): "INVALID_URL",
            "localhost": "INVALID_URL",
            f"{by_name}/{'x' * 2000}": "INVALID_REQUEST",
        }.items():
            assert (await api.post(path, {"url": url}, status=400))["errorCode"] == code
        for count in range(2, SET_A_MINUTE + 2):
            await api.post(path, {"url": by_name}, status=429 if count > SET_A_MINUTE else 200)
    assert receiver.requests.empty()

    monkeypatch.setenv("KUBEWIKI_HOST_POLICY", '{"denied": []}')
    with pytest.raises(InputError, match="KUBEWIKI_HOST_POLICY"):
        Webhooks(cluster=True)


@on_sqlite
async def test_a_laptop_makes_its_own_key(database, shop, publish, receiver, monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / name)
    # Empty, or `running` would give it one.
    monkeypatch.setenv("KUBEWIKI_ENCRYPTION_KEY", "")
    async with running(database) as api:
        secret = await hook(api, shop, receiver.url)
        await receiver.next(secret)
        await settled(database)
    assert stat.S_IMODE((tmp_path / "kubewiki/encryption.key").stat().st_mode) == 0o600
    await publish(tax="VAT.\n")
    async with running(database):
        assert pages(await receiver.next(secret)) == {"tax": "added"}
        await settled(database)

    monkeypatch.setenv("KUBEWIKI_ENCRYPTION_KEY", "another key, long enough")
    await publish(tax=None)
    async with running(database) as api:
        assert "Set the webhook again" in await given_up(api)
