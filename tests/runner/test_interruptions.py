"""What the next command makes of one that was interrupted, or that failed."""

import asyncio

from kubewiki_cli.local.build import build, declare
from kubewiki_runner.run import Host
from tests.support.building import SAMPLE_TITLES


async def interrupt(shop, at="Wrote", **options):
    project = await shop.project(generation={"parallelism": 1}, **options)
    _, [branch] = await shop.database.write(declare, project)
    host = Host(lambda status: status.message.startswith(at) and running.cancel())
    running = asyncio.create_task(build(shop.database, project, branch, host))
    await asyncio.wait([running])
    assert running.cancelled()


async def test_what_is_excluded_after_an_interruption_is_not_sent(shop):
    await interrupt(shop)
    await shop.update({".kubewiki.yaml": "exclude: [shop/pay/]\n"})
    assert shop.titles == ["Shop cart", "Shop ship"]
    assert not any("card_step" in prompt.turns[0].text for prompt in shop.asked)
    assert (await shop.edition()).state == "complete"


async def test_a_run_without_a_model_keeps_the_pages_that_were_paid_for(shop):
    await interrupt(shop)
    await shop.build(model=None)
    await shop.build()
    assert shop.titles == SAMPLE_TITLES[1:]


async def test_a_regeneration_goes_on_at_a_newer_commit(shop):
    await shop.build()
    await interrupt(shop, regenerate=())
    await shop.update({"docs/notes.txt": "Another text.\n"}, regenerate=())
    assert shop.titles == SAMPLE_TITLES[1:]


async def test_a_regeneration_that_wrote_nothing_is_not_taken_up_unasked(shop):
    await shop.build()
    await interrupt(shop, "Took", regenerate=())
    await shop.build()
    assert shop.asked == []
