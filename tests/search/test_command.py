import json

import pytest
from click.testing import CliRunner

from kubewiki_cli.search import command


@pytest.fixture
def run(make):
    files = {"src/keys.py": "import os\n\n\ndef sign(cookie):  # \x1b]0;title\x07\n    return 1\n"}
    make({"sessions": "## Signing\n\nA key signs the cookie.\n"}, files)
    make({"sessions": "## 签名\n\n密钥用于签名。\n"}, files, language="zh")
    return lambda *arguments: CliRunner().invoke(
        command, ["Team/App", *arguments], catch_exceptions=False
    )


def test_json(run):
    [page] = json.loads(run("signed cookies", "--json").stdout)["results"]
    assert page.pop("score") > 0
    assert page == {
        "path": "sessions",
        "title": "Sessions",
        "snippet": "A key signs the cookie.",
        "heading": "Signing",
        "anchor": "signing",
    }
    [file] = json.loads(run("cookie", "--in", "CODE", "--json").stdout)["results"]
    assert (file["path"], file["start"], file["end"]) == ("src/keys.py", 4, 5)
    assert json.loads(run("zebra", "--json").stdout) == {"results": []}


def test_text(run):
    assert run("密钥", "--language=zh").stdout == "sessions#签名  Sessions\n    密钥用于签名。\n"
    assert run("sign", "cookie", "--in=code").stdout == (
        "src/keys.py:4-5  keys.py\n    def sign(cookie):  #  ]0;title \n        return 1\n"
    )
    nothing = run("zebra")
    assert (nothing.exit_code, nothing.stdout) == (0, "")
    assert "--in code" in nothing.stderr
