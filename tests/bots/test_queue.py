"""Leases, retries and dead letters."""

import asyncio
import json
import os
import signal
import sys
import threading
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path

import aiohttp
import pytest
from playwright.async_api import expect
from sqlalchemy import update

from kubewiki.errors import InputError
from kubewiki.models.environment import ALL_VARIABLES
from kubewiki.store import bot_messages, collection
from kubewiki.store.bot_messages import Incoming
from kubewiki.store.schema import now
from kubewiki_api.bots import attempt
from tests.support.api import Api, add_wiki, running
from tests.support.browser import chromium, serious_faults, tab
from tests.support.chat import ON_SQLITE, QUESTION
from tests.support.platforms import Feishu, Qq, Slack, settled, until
from tests.support.programs import free_port
from tests.support.provider import Answer, Faults, SimulatedProvider

LONG = "\n\n".join(f"{name} {'word ' * 700}" for name in ("first", "second", "third"))


def change_all(connection, **values):
    connection.execute(update(bot_messages.bot_messages).values(values))


async def add(database, key, thread=None):
    message = Incoming(key, thread or key, {"channel": "C1"}, QUESTION)
    await database.write(bot_messages.add, "slack", message, "")


async def test_a_message_has_one_holder(database):
    await asyncio.gather(*(add(database, str(number % 5)) for number in range(20)))
    assert await database.write(bot_messages.claim, ["other"]) is None
    claims = await asyncio.gather(
        *(database.write(bot_messages.claim, ["slack"]) for _ in range(8))
    )
    assert sorted(message.key for message in claims if message) == list("01234")

    await database.write(change_all, due_at=now())
    later = await database.write(bot_messages.claim, ["slack"])
    [earlier] = [message for message in claims if message and message.id == later.id]
    assert not await database.write(bot_messages.keep, earlier, answer="late")
    assert await database.write(bot_messages.keep, later, state="dead") and later.attempts == 2
    [letter] = await database.read(bot_messages.dead_letters, ["slack"], 10)
    assert letter.answer is None

    await database.write(collection.collect, now() + timedelta(days=89))
    assert await database.read(bot_messages.counts) == {
        ("slack", "dead"): 1,
        ("slack", "pending"): 4,
    }
    await database.write(collection.collect, now() + timedelta(days=91))
    assert await database.read(bot_messages.counts) == {}


@asynccontextmanager
async def serve(variables):
    port = free_port()
    inherited = {name: value for name, value in os.environ.items() if name not in ALL_VARIABLES}
    command = [Path(sys.executable).with_name("kubewiki"), "serve", "--port", str(port)]
    process = await asyncio.create_subprocess_exec(
        *command, env=inherited | variables, stderr=asyncio.subprocess.PIPE
    )
    try:
        said = b""
        while f":{port}".encode() not in said:
            line = await process.stderr.readline()
            assert line, said
            said += line
        async with aiohttp.ClientSession(url := f"http://127.0.0.1:{port}") as session:
            yield Api(url, session), process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_replica_that_is_killed_in_mid_answer_loses_no_message(database, tmp_path):
    await database.write(add_wiki)
    asked, killed = threading.Event(), threading.Event()

    def brain(prompt):
        asked.set()
        assert killed.wait(120)
        return Answer("It adds up.")

    with SimulatedProvider(brain) as model:
        async with Slack().serving(tmp_path / "slack") as slack:
            variables = {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": model.url}
            variables["KUBEWIKI_BOTS"] = json.dumps([slack.bot])
            async with serve(variables) as (api, process):
                event = await slack.say(api, QUESTION)
                assert await asyncio.to_thread(asked.wait, 60)
                process.send_signal(signal.SIGKILL)
                assert await process.wait() == -signal.SIGKILL
            killed.set()
            assert await database.write(bot_messages.claim, ["slack"]) is None
            async with running(database, model=model.endpoint(), bots=[slack.bot]):
                # Stands for the rest of the lease.
                await database.write(change_all, due_at=now())
                [row] = await settled(database)
    assert (row.state, row.attempts) == ("done", 2)
    assert (slack.sent, slack.targets) == (["It adds up."], [slack.target(event)])


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_an_outage_of_the_database_loses_and_repeats_nothing(start, database, postgres):
    bot = await start(brain=lambda prompt: Answer(LONG))
    bot.platform.refuses = lambda text: text.startswith("first") and postgres.stop()
    await bot.platform.say(bot.api, QUESTION)
    await bot.platform.received(1)
    try:
        # What cannot be stored is not acknowledged, so the platform sends it again.
        unstored = await bot.platform.deliver(bot.api, bot.platform.event("More?", 9))
    finally:
        await asyncio.to_thread(postgres.start)
    [row] = await settled(database)
    assert (unstored.status, row.state, row.attempts) == (503, "done", 1)
    assert (len(bot.requests), len(bot.platform.sent)) == (1, 3)


async def test_a_failed_send_is_retried_without_paying_or_repeating(start, database):
    bot = await start(brain=lambda prompt: Answer(LONG))
    failures = iter([True, True, False])
    bot.platform.refuses = lambda text: text.startswith("second") and next(failures)
    await bot.platform.say(bot.api, QUESTION)
    [row] = await settled(database)
    assert [text.split()[0] for text in bot.platform.sent] == ["first", "second", "third"]
    assert (row.state, row.attempts, len(bot.requests)) == ("done", 3, 1)


@ON_SQLITE
@pytest.mark.parametrize("kind", [Feishu, Qq])
async def test_a_part_whose_arrival_was_not_stored_is_not_shown_twice(start, database, kind):
    bot = await start(kind, lambda prompt: Answer("Yes."))
    await bot.platform.say(bot.api, QUESTION)
    await settled(database)
    await database.write(change_all, state="pending", parts_sent=0, due_at=now())
    [row] = await settled(database)
    assert (row.state, row.attempts, bot.platform.sent) == ("done", 2, ["Yes."])


@ON_SQLITE
async def test_an_answer_that_broke_off_is_asked_for_again(start, database):
    bot = await start(brain=lambda _: Answer(LONG), provider={"faults": Faults(script=["short"])})
    await bot.platform.say(bot.api, QUESTION)
    [row] = await settled(database)
    assert (row.state, len(bot.requests), len(bot.platform.sent)) == ("done", 2, 3)


@ON_SQLITE
async def test_a_message_that_stops_every_replica_comes_to_an_end(start, database):
    await add(database, "1")
    await database.write(change_all, attempts=5)
    bot = await start()
    [row] = await settled(database)
    assert row.state == "dead" and "server stopped" in row.error and not bot.requests


@ON_SQLITE
async def test_a_replica_that_lost_its_lease_stops_spending(start, database, monkeypatch, caplog):
    monkeypatch.setattr(attempt, "LEASE", timedelta(seconds=0.1))
    done = threading.Event()

    def brain(prompt):
        database.write_blocking(change_all, lease="another's")
        assert done.wait(60)
        return Answer("Late.")

    bot = await start(brain=brain)
    await bot.platform.say(bot.api, QUESTION)
    await until(lambda: "to another replica" in caplog.text)
    done.set()
    assert bot.platform.sent == []


@ON_SQLITE
async def test_a_replica_that_is_stopped_finishes_its_answers(database, tmp_path):
    await database.write(add_wiki)
    with SimulatedProvider(lambda prompt: Answer("Yes."), latency=0.5) as model:
        async with Slack().serving(tmp_path / "slack") as slack:
            async with running(database, model=model.endpoint(), bots=[slack.bot]) as api:
                await slack.say(api, QUESTION)
                await until(lambda: model.requests)
            assert slack.sent == ["Yes."]
            with pytest.raises(InputError, match="same id"):
                async with running(database, bots=[slack.bot] * 2):
                    pass


@ON_SQLITE
async def test_dead_letters_are_sent_again_from_the_console(start, database):
    bot = await start(brain=lambda prompt: Answer("Yes."), token="sesame")
    api, platform = bot.api, bot.platform
    platform.refuses = lambda text: True
    for text in ("&lt;img src=x&gt; first?", "second?"):
        await platform.say(api, text)
    rows = await settled(database)
    assert [(row.state, row.attempts) for row in rows] == [("dead", 5)] * 2
    metrics = await (await api.send("GET", "/metrics")).text()
    assert 'kubewiki_bot_dead_letters_total{bot="slack"}' in metrics
    for method, path in [("GET", ""), ("POST", "/1/resend"), ("POST", "/1/discard")]:
        response = await api.send(method, f"/console/bots{path}")
        assert response.status == 401 and "second?" not in await response.text()

    platform.refuses = lambda text: False
    signed_in = {"extra_http_headers": {"Authorization": "Bearer sesame"}}
    async with chromium() as browser, tab(browser, api.url, **signed_in) as page:
        await page.goto("/console/bots")
        letter = page.get_by_role("listitem").filter(has_text="<img src=x> first?")
        await expect(letter).to_contain_text("not_in_channel")
        assert await serious_faults(page) == []
        await letter.get_by_role("button", name="Send again").click()
        await expect(page.get_by_role("status")).to_contain_text("tried again")
        await page.get_by_role("button", name="Discard").click()
        await expect(page.get_by_text("There are none.")).to_be_visible()
    assert [row.question for row in await settled(database)] == ["<img src=x> first?", ""]
    assert (platform.sent, len(bot.requests)) == (["Yes."], 2)
    again = await api.send("POST", "/console/bots/1/resend", token="sesame")
    assert again.headers["Location"].endswith("gone")
