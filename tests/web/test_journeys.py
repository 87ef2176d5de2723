from tests.support.api import add_wiki, running
from tests.support.browser import chromium, serious_faults, tab


async def test_from_the_home_page_to_a_cited_file(database):
    await database.write(add_wiki)
    async with running(database) as api, chromium() as browser, tab(browser, api.url) as page:
        await page.goto("/")
        await page.get_by_role("link", name="shop").click()
        assert await page.locator("h1").inner_text() == "Overview"
        assert await serious_faults(page) == []
        assert (await api.send("GET", "/wiki/team/shop/-/source/src/app.py")).status == 200
        for path in ("/wiki/team/shop/car", "/wiki/team/none"):
            response = await api.send("GET", path)
            assert (response.status, response.content_type) == (404, "text/html")
