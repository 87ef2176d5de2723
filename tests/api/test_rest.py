import asyncio
import io
import zipfile
from datetime import timedelta

import pytest
from aiohttp import FormData
from yarl import URL

from kubewiki.errors import InputError
from kubewiki.store import corrections, runs, schema, uploads, wikis
from kubewiki.store.database import Database
from kubewiki_api.server import serving
from tests.support.api import FILES, PAGES, add_wiki, running

SHOP = "/api/v1/repos/team/shop"
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@on_sqlite
async def test_what_is_derived_from_the_source(api):
    assert (await api.get(f"{SHOP}/mindmap"))["content"] == (
        "# Overview:src/app.py\n## Cart:src/cart.py"
    )
    edges = (await api.get(f"{SHOP}/graph"))["edges"]
    assert {"source": "page:overview", "target": "page:cart", "weight": 1} in edges
    assert (await api.get(f"{SHOP}/left-out"))["leftOut"] == {"logo.png": "binary"}
    assert (await api.get(f"{SHOP}/scorecard"))["scorecard"] == {"coverage": 1.0}
    files = await api.get(f"{SHOP}/files?glob=*.py&offset=1")
    assert (files["files"], files["total"]) == (["src/cart.py"], 2)
    file = await api.get(f"{SHOP}/files/src/app.py?offset=4&limit=1")
    assert (file["lines"], file["pages"]) == (["def checkout(cart):"], ["overview"])
    assert "binary" in (await api.get(f"{SHOP}/files/logo.png", status=404))["error"]
    found = await api.get(f"{SHOP}/grep?pattern=def+%5Cw%2B&limit=1")
    assert (found["matches"][0]["text"][:4], found["nextOffset"]) == ("def ", 1)


async def test_search(api, database):
    await database.write(add_wiki, "team/zoo", pages={"lions": "# Lions\n\nThey roar.\n"})
    [lions] = (await api.get("/api/v1/search?q=roaring"))["results"]
    assert (lions["repo"], lions["path"]) == ("zoo", "lions")
    assert (await api.get(f"{SHOP}/search?q=roaring"))["results"] == []
    assert (await api.get("/api/v1/search?q=roaring&lang=zh"))["results"] == []
    code = await api.get(f"{SHOP}/search?q=item+price&in=code")
    assert code["results"][0]["path"] == "src/cart.py"


@on_sqlite
async def test_exports_and_plain_text(api):
    skill = await api.send("GET", f"{SHOP}/export")
    assert "team-shop-main-en-skill.zip" in skill.headers["Content-Disposition"]
    assert "SKILL.md" in zipfile.ZipFile(io.BytesIO(await skill.read())).namelist()
    assert len((await api.get(f"{SHOP}/export?format=json"))["pages"]) == 2
    assert "# Cart" in await (await api.send("GET", f"{SHOP}/export?format=markdown")).text()
    assert (
        f"({api.url}/wiki/team/shop/llms.txt)" in await (await api.send("GET", "/llms.txt")).text()
    )
    index = await (await api.send("GET", "/wiki/team/shop/llms.txt")).text()
    assert f"[Cart]({api.url}/wiki/team/shop/cart.md): About cart." in index
    page = await api.send("GET", "/wiki/team/shop/overview.md?branch=main")
    assert page.content_type == "text/markdown"
    assert "(cart.md?branch=main#details)" in await page.text()


async def test_changes_ignore_citations_that_only_moved(api, database):
    moved = {**FILES, "src/basket.py": "\n\n" + FILES["src/cart.py"], "src/cart.py": "\n"}
    pages = {slug: body.replace("cart.py:1-2", "basket.py:3-4") for slug, body in PAGES.items()}
    await database.write(add_wiki, files=moved, pages=pages, commit="c2")
    pages = {"cart": pages["cart"].replace("adds up", "sums"), "tax": "# Tax\n"}
    await database.write(add_wiki, files=moved, pages=pages, commit="c3")

    kept = (await api.get(f"{SHOP}/editions"))["editions"]
    assert [(each["edition"], each["commit"]) for each in kept] == [(3, "c3"), (2, "c2"), (1, "c1")]
    assert "adds up" in (await api.get(f"{SHOP}/docs/cart?edition=1"))["content"]
    assert (await api.get(f"{SHOP}/changes?from=1&edition=2"))["pages"] == []
    told = await api.get(f"{SHOP}/changes?since=30d")
    assert (told["from"]["commit"], told["commit"]) == ("c1", "c3")
    changed = [(page["slug"], page["change"]) for page in told["pages"]]
    assert changed == [("cart", "changed"), ("tax", "added"), ("overview", "removed")]
    assert [line for line in told["pages"][0]["diff"].splitlines()[2:] if line[0] in "+-"] == [
        "-`total` adds up the prices.",
        "+`total` sums the prices.",
    ]
    assert (await api.get(f"{SHOP}/changes"))["from"]["commit"] == "c2"
    assert (await api.get(f"{SHOP}/changes?since=2999-01-01"))["pages"] == []


async def test_a_correction_is_approved_again_for_the_lines_as_they_now_are(api, database):
    made = await api.post(f"{SHOP}/corrections", {"slug": "cart", "text": "No tax."}, status=201)
    path = f"{SHOP}/corrections/{made['id']}"
    assert (await api.post(f"{path}/approve"))["state"] == "approved"
    taxed = "def total(cart):\n    return 1.2 * cart.net"
    wiki = await database.write(add_wiki, files={**FILES, "src/cart.py": taxed}, commit="c2")
    await database.write(corrections.flag, [made["id"]])
    await asyncio.sleep(0.5)
    assert (await api.get(f"{SHOP}/corrections"))["corrections"][0]["needsReview"]
    await api.post(f"{path}/approve")
    [stored] = await database.read(corrections.of_wiki, wiki.id)
    assert (stored.needs_review, stored.evidence) == (False, [("src/cart.py", taxed)])
    assert (await api.send("DELETE", path)).status == 204
    await api.json("DELETE", path, status=404)


async def test_processing_logs(api, database):
    [branch] = (await api.get(f"{SHOP}/branches"))["branches"]
    run = await database.write(runs.create, branch["id"], "c2", "key")
    await database.write(runs.begin, run.id)
    await database.write(runs.set_step, run.id, "write", 1, 4)
    await database.write(runs.log, run.id, "write", ["Wrote Cart.", "Tax failed: too short."])
    log = await api.get(f"{SHOP}/processing-logs?limit=1")
    assert (log["status"], log["currentStepName"], log["totalDocuments"]) == (1, "Content", 4)
    assert [line["message"] for line in log["logs"]] == ["Tax failed: too short."]
    since = {"since": log["logs"][0]["createdAt"], "taskId": run.id}
    assert (await api.get(f"{SHOP}/processing-logs", params=since))["logs"] == []
    assert (await api.get(f"/api/v1/incremental-updates/{run.id}"))["status"] == "Processing"


async def test_bad_input_gets_a_4xx_that_names_the_cause(api):
    async def endless():
        while True:
            yield b" " * 65536

    submit, upload = "/api/v1/repositories/submit", "/api/v1/repositories/submit-archive"
    not_zip = FormData({"repoName": "x", "archive": io.BytesIO(b"text")})
    for method, path, options, status, cause in [
        ("POST", submit, {"data": "{"}, 400, "Invalid JSON"),
        ("POST", submit, {"data": "[" * 100_000}, 400, "Invalid JSON"),
        ("POST", submit, {"json": {}}, 400, "gitUrl"),
        ("POST", submit, {"json": {"gitUrl": "a\0"}}, 400, "NUL"),
        ("POST", submit, {"json": {"gitUrl": "x", "authPassword": "pw"}}, 400, "secretName"),
        (
            "POST",
            submit,
            {"json": {"gitUrl": "https://h.example/a/b", "orgName": "a/b"}},
            400,
            "letters",
        ),
        ("POST", submit, {"data": io.BytesIO(b" " * 2_000_000)}, 413, "1,048,576"),
        ("POST", submit, {"data": endless()}, 413, "1,048,576"),
        ("POST", "/mcp", {"data": endless()}, 413, "1,048,576"),
        ("POST", upload, {"json": {}}, 400, "not a form"),
        ("POST", upload, {"data": not_zip}, 400, "not a ZIP"),
        ("GET", f"{SHOP}/files/src/..%2F..%2Fetc", {}, 400, "'..'"),
        ("GET", f"{SHOP}/files?glob=../*", {}, 400, "'..'"),
        ("GET", f"{SHOP}/docs/a%00b", {}, 400, "NUL"),
        ("GET", f"{SHOP}/grep?pattern=(a%7B1000%7D)%7B1000%7D", {}, 400, "RE2"),
        ("GET", f"{SHOP}/changes?since=99999999999d", {}, 400, "not a time"),
        ("GET", "/api/v1/repositories/list?page=0", {}, 400, "page"),
        ("PUT", f"{SHOP}/tree", {}, 405, "GET"),
    ]:
        failure = await api.json(method, URL(path, encoded=True), status=status, **options)
        assert cause in failure["error"], path


@on_sqlite
async def test_host_and_origin_are_checked_on_a_laptop(api):
    async def status(path=f"{SHOP}/tree", **headers):
        return (await api.send("GET", path, headers=headers)).status

    assert await status(Host="localhost:1") == await status(Origin=api.url) == 200
    assert await status(Host="rebound.example") == await status(Host="a b:c") == 403
    for origin in ("https://other.example", "null", "http://127.0.0.1:1", "http://[", ""):
        assert await status(Origin=origin) == 403
    assert await status("/health", Host="rebound.example") == 200


@on_sqlite
async def test_another_address_needs_a_token(database):
    with pytest.raises(InputError, match="KUBEWIKI_TOKEN"):
        await serving(database, host="0.0.0.0", port=0).__aenter__()
    async with running(database, token="sesame", public_url="https://Wiki.example/") as api:
        for token in (None, "other", "sésame"):
            await api.get("/api/auth/me", token=token, status=401)
        public = {"Host": "wiki.example", "Origin": "https://wiki.example"}
        assert (await api.get("/api/auth/me", token="sesame", headers=public))["kind"] == "owner"


async def test_an_upload_is_for_its_namespace_and_goes_when_unused(database):
    used, unused = [await database.write(uploads.save, "team", data) for data in (b"a", b"b")]
    source = (await database.write(add_wiki)).source._replace(location=used)
    await database.write(wikis.declare, "team", "zip", source)
    with pytest.raises(InputError, match="Upload it again"):
        await database.read(uploads.load, "other", used)
    await database.write(uploads.collect, schema.now() + timedelta(days=2))
    assert await database.read(uploads.load, "team", used) == b"a"
    with pytest.raises(InputError, match="Upload it again"):
        await database.read(uploads.load, "team", unused)


async def test_503_while_the_database_is_away(postgres):
    url = postgres.create_database()
    name, database, other = URL(url).name, Database(url), Database(postgres.create_database())

    def allow(connection, allowed):
        connection.exec_driver_sql(f'ALTER DATABASE "{name}" ALLOW_CONNECTIONS {allowed}')

    def disconnect(connection):
        connection.exec_driver_sql(
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
        )

    async with running(database) as api:
        await database.write(add_wiki)
        await other.write(allow, False)
        await other.write(disconnect)
        assert name not in (await api.get(f"{SHOP}/tree", status=503))["error"]
        await api.get("/ready", status=503)
        await api.get("/health")
        await other.write(allow, True)
        assert (await api.get(f"{SHOP}/tree"))["exists"]
    database.close()
    other.close()
