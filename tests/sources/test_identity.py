import subprocess
import sys

import pytest

from kubewiki.sources.identity import default_name, describe, parse_source
from kubewiki.sources.origin import ArchiveOrigin, FolderOrigin, GitOrigin
from tests.support.git_checkout import refused

TOKEN = "ghp" + "_" + "a1B2" * 9


def key(url, path=""):
    return describe(GitOrigin(url=url, path=path)).key


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/pallets/flask",
        " HTTPS://GitHub.com/Pallets/Flask.GIT/ ",
        "https://github.com:443/pallets//flask/",
        "https://www.github.com/pallets/flask#readme",
        "https://someone@github.com./pallets/flask.git",
        "git@github.com:pallets/flask.git",
        "ssh://git@github.com:22/pallets/flask",
        "ssh://git@ssh.github.com:443/pallets/flask.git",
    ],
)
def test_every_spelling_is_one_source(url):
    origin = parse_source(url, committed=False)
    info = describe(origin)
    assert (info.key, info.host_type) == ("git:github.com/pallets/flask", "GitHub")
    assert info.web_url.lower() == "https://github.com/pallets/flask"
    assert default_name(origin) == ("pallets", "flask")


def test_port_and_sub_path_make_another_source():
    url = "https://git.example/a/b"
    others = [key(url), key("https://git.example:8443/a/b"), key(url, "c"), key(url + "/c")]
    assert len(set(others)) == 4
    assert key(url, "./c/") == key(url, "c")


@pytest.mark.parametrize(
    ("url", "host_type", "web_url", "name"),
    [
        (
            "ssh://git@gitlab.example:2222/g/sub/r.git",
            "GitLab",
            "https://gitlab.example/g/sub/r",
            ("g-sub", "r"),
        ),
        (
            "git@ssh.dev.azure.com:v3/o/p/r",
            "AzureDevOps",
            "https://dev.azure.com/o/p/_git/r",
            ("o-p", "r"),
        ),
        (
            "https://o@dev.azure.com/o/My P/_git/r",
            "AzureDevOps",
            "https://dev.azure.com/o/My%20P/_git/r",
            ("o-my-p", "r"),
        ),
        ("http://[::1]:3000/Café.git", None, "http://[::1]:3000/Café", ("local", "cafe")),
        ("file:///srv/My%20Repo.git/", None, None, ("local", "my-repo")),
    ],
)
def test_hosts_and_names(url, host_type, web_url, name):
    origin = GitOrigin(url=url)
    assert describe(origin)[3:5] == (web_url, host_type)
    assert default_name(origin) == name


def test_a_given_host_type_wins():
    assert (
        describe(GitOrigin(url="https://github.example/a", host_type="Gitea")).host_type == "Gitea"
    )


def test_archives(tmp_path):
    hosted = parse_source("https://github.com/Pallets/flask/archive/main.zip", committed=False)
    assert (type(hosted), default_name(hosted)) == (ArchiveOrigin, ("pallets", "flask"))
    file = tmp_path / "My Code.ZIP"
    file.touch()
    for spelling in (str(file), file.as_uri()):
        origin = parse_source(spelling, committed=False)
        assert origin == ArchiveOrigin(location=str(file))
        assert default_name(origin) == ("local", "my-code")


def test_a_folder_is_one_source_however_it_is_read(repo, monkeypatch):
    repo.git("remote", "add", "origin", "https://git.example/other/name")
    monkeypatch.chdir(repo.path)
    as_it_is, committed = (parse_source("./src/", committed=flag) for flag in (False, True))
    assert as_it_is == FolderOrigin(root=repo.path / "src", personal=True)
    assert committed == GitOrigin(url=repo.url, path="src")
    assert describe(as_it_is).key == describe(committed).key
    assert default_name(as_it_is) == default_name(committed) == ("local", "src")


def test_a_bare_repository_is_read_through_git(repo, tmp_path):
    bare = tmp_path / "bare.git"
    repo.git("clone", "--bare", ".", str(bare))
    assert parse_source(str(bare), committed=False) == GitOrigin(url=bare.as_uri())


def test_names_with_no_latin_letters_stay_apart(tmp_path):
    names = {default_name(FolderOrigin(root=tmp_path / name))[1] for name in ("项目", "文档")}
    assert len(names) == 2
    assert all(name.isascii() for name in names)


@pytest.mark.parametrize(
    "url",
    [
        f"https://me:{TOKEN}@git.example/a/b",
        f"https://{TOKEN}@git.example/a/b",
        f"me:{TOKEN}@git.example:a/b",
        f"https://git.example/a.zip?private_token={TOKEN}",
    ],
)
def test_a_credential_is_refused_and_not_repeated(url):
    with refused("CredentialInURL") as caught:
        parse_source(url, committed=False)
    assert TOKEN not in str(caught.value)


@pytest.mark.parametrize(
    "url",
    [
        "ext::sh -c true",
        "fd::7",
        "--upload-pack=true",
        "ftp://git.example/a",
        "ssh://-oProxyCommand=true/a",
        "ssh://-l@git.example/a",
        "git@git.example:-a",
        "ssh://good.example/a@[other.example]/b",
        "ssh://other.example%2f@good.example/a",
        "https://good.example\\@other.example/a",
        "https://me:pa/ss@git.example/a",
        "https://git.example/a\nb",
        "https://git.example:99999/a",
        "https://git.example/",
        "",
    ],
)
def test_what_is_not_plainly_a_url_is_refused(url):
    with refused("InvalidURL"):
        key(url)


@pytest.mark.parametrize(
    ("repository", "page"),
    [("https://github.com/a/b", "/tree/main/src"), ("https://git.example/a/b/c", "/-/tree/main")],
)
def test_a_page_of_a_repository_is_refused_with_its_url(repository, page):
    assert key(f"{repository}.git//") == key(repository)
    with refused("InvalidURL", f"Give {repository},"):
        key(repository + page)


def test_wrong_paths(tmp_path):
    with refused("SourceNotFound", "https://github.com/owner/repo"):
        parse_source("github.com/pallets/flask", committed=False)
    with refused("NotARepository", "--branch"):
        parse_source(str(tmp_path), committed=True)
    with refused("InvalidSource", "neither a folder"):
        parse_source(__file__, committed=False)
    with refused("InvalidPath"):
        key("https://git.example/a", "b/../..")


def test_imports_are_light():
    code = "import sys, kubewiki.sources.identity; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "kubewiki.sources.identity" in loaded
    assert not {"aiohttp", "git", "re2", "jwt"} & set(loaded)
