import asyncio
import json
import re
import zipfile

import pytest
import yaml
from click.testing import CliRunner

from kubewiki.errors import NotFoundError
from kubewiki.pages.format import anchors
from kubewiki.sources.identity import describe
from kubewiki.sources.origin import FolderOrigin
from kubewiki_cli import export
from kubewiki_cli import list as list_wikis
from tests.support.api import add_wiki

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


async def run(module, *arguments):
    invoke = CliRunner().invoke
    result = await asyncio.to_thread(
        invoke, module.command, list(map(str, arguments)), catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.stdout


async def test_json_export(database):
    await database.write(add_wiki)
    exported = json.loads(await run(export, "git@github.com:Team/shop.git", "--format", "json"))
    assert (exported["repository"], exported["commit"]) == ("team/shop", "c1")
    assert exported["leftOut"] == {"logo.png": "binary"}
    cart = exported["pages"][1]
    assert (cart["parent"], cart["kind"], cart["files"]) == ("overview", "written", ["src/cart.py"])
    assert cart["citations"] == [{"path": "src/cart.py", "start": 1, "end": 2}]


async def test_links_work_in_one_file_and_in_a_folder(database, tmp_path):
    await database.write(add_wiki)
    whole = await run(export, "team/shop")
    assert "[the cart](#details-1)" in whole
    assert set(re.findall(r"\]\(#(.*?)\)", whole)) <= set(anchors(whole))
    await run(export, "team/shop", "--output", tmp_path / "out")
    assert "[the cart](cart.md#details)" in (tmp_path / "out/overview.md").read_text()
    assert "  - [Cart](cart.md)" in (tmp_path / "out/README.md").read_text()


async def test_skill(database, tmp_path):
    await database.write(add_wiki)
    await run(export, "team/shop", "--format", "skill", "--output", tmp_path / "skill.zip")
    with zipfile.ZipFile(tmp_path / "skill.zip") as archive:
        _, front, body = archive.read("SKILL.md").decode().split("---\n")
        assert yaml.safe_load(front)["name"] == "team-shop"
        assert re.findall(r"\]\((.*?)\)", body) == archive.namelist()[1:]


async def test_a_generated_folder_names_its_wiki(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(NotFoundError, match="kubewiki generate"):
        await run(export, ".")
    await database.write(add_wiki, "local/demo", source=describe(FolderOrigin(root=tmp_path)))
    assert (await run(export, ".")).startswith("# local/demo")


async def test_list(database):
    await database.write(add_wiki)
    await database.write(add_wiki, "team/new", pages=None)
    lines = [line.split()[:5] for line in (await run(list_wikis)).splitlines()[1:]]
    assert lines == [
        ["team/new", "main", "-", "pending", "-"],
        ["team/shop", "main", "en", "complete", "c1"],
    ]
