"""`kubewiki serve` as a process on a laptop, and the API fuzzed from its own description."""

import asyncio
import io
import json
import os
import sys
from pathlib import Path

import aiohttp
import pytest

from tests.support.api import Api, zipped

PROGRAMS = Path(sys.executable).parent
ROOT = "/api/v1/repositories"


async def published(api, address, commit=None):
    """The tree, once its run has ended with a commit other than this one."""
    async with asyncio.timeout(120):
        while True:
            log = await api.get(f"/api/v1/repos/{address}/processing-logs")
            assert log["statusName"] != "Failed", log
            tree = await api.get(f"/api/v1/repos/{address}/tree")
            if log["statusName"] == "Completed" and tree["commit"] != commit:
                return tree
            await asyncio.sleep(0.1)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_submitting_starts_a_run(database_url, tmp_path):
    folder = tmp_path / "demo"
    folder.mkdir()
    (folder / "app.py").write_text("def first():\n    return 1\n")
    server = await asyncio.create_subprocess_exec(
        *(PROGRAMS / "kubewiki", "serve", "--port", "0"),
        env={"PATH": os.environ["PATH"], "KUBEWIKI_DATABASE_URL": database_url},
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        url = (await server.stderr.readline()).decode().split()[-1]
        async with aiohttp.ClientSession(url) as session:
            api = Api(url, session)
            made = await api.post(f"{ROOT}/submit-local", {"localPath": str(folder)})
            tree = await published(api, "local/demo")
            (folder / "app.py").write_text("def second():\n    return 22\n")
            [branch] = (await api.get("/api/v1/repos/local/demo/branches"))["branches"]
            await api.post(f"{ROOT}/{made['id']}/branches/{branch['id']}/incremental-update")
            await published(api, "local/demo", tree["commit"])
            assert "second" in json.dumps(await api.get("/api/v1/repos/local/demo/changes"))
            await api.json("DELETE", "/api/v1/repos/local/demo")
            await api.get("/api/v1/repos/local/demo/tree", status=404)

            commit = None
            for text in ("x = 1", "x = 2"):
                form = {"archive": io.BytesIO(zipped(text)), "repoName": "Zip"}
                await api.json("POST", f"{ROOT}/submit-archive", data=form)
                commit = (await published(api, "local/zip", commit))["commit"]
                assert (await api.get("/api/v1/repos/local/zip/files/app.py"))["lines"] == [text]
    finally:
        server.terminate()
        _, errors = await server.communicate()
    assert server.returncode == 0 and b"Traceback" not in errors, errors.decode()


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_schemathesis_finds_no_500(api, tmp_path):
    """This server has no builder and no model, so no made-up URL is ever fetched."""
    (tmp_path / "schemathesis.toml").write_text('[parameters]\nowner = "team"\nrepo = "shop"\n')
    fuzzer = await asyncio.create_subprocess_exec(
        *(PROGRAMS / "schemathesis", "run", f"{api.url}/openapi.json", "--seed=1"),
        "--checks=not_a_server_error,response_schema_conformance",
        *("--phases=fuzzing", "--max-redirects=0", "--no-shrink", "--suppress-health-check=all"),
        f"--max-examples={os.environ.get('FUZZ_EXAMPLES', 10)}",
        env={"PATH": os.environ["PATH"]},
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
    )
    report, _ = await fuzzer.communicate()
    assert fuzzer.returncode == 0, report.decode()
