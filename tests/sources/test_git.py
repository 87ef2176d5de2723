import asyncio
import base64
import json
import logging
import os
import shutil
import tempfile

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from kubewiki.errors import KubewikiError
from kubewiki.sources.heads import list_heads
from kubewiki.sources.origin import GitOrigin, HostPolicy
from kubewiki.sources.transport import prepare
from tests.support.git import GitServer, Repo, Server
from tests.support.git_checkout import refused, take
from tests.support.git_ssh import SshServer, ssh_key
from tests.support.git_tls import certificate, private_pem

POLICY = HostPolicy(schemes=["http", "https", "ssh"], allowed_hosts=["127.0.0.0/8", "::1"])
PASSWORD = "s3cret" + ":pä ss"
TOKEN = "t0ken" + "-value"


def tenant(url, secret=None):
    data = {k: v if isinstance(v, bytes) else v.encode() for k, v in (secret or {}).items()}
    return GitOrigin(url=url, secret=data, policy=POLICY)


@pytest.mark.parametrize("branch", ["feature/ünï.lock-x", "--upload-pack=x", "a#b'c$d"])
def test_any_branch(repo, branch):
    commit = repo.commit({"new.py": "y = 2\n"}, "other")
    repo.git("update-ref", f"refs/heads/{branch}", commit)
    repo.git("update-ref", f"refs/tags/{branch}", repo.head)
    taken = take(GitOrigin(url=repo.url), branch)
    assert (taken.commit, taken.revision, taken.texts["new.py"]) == (commit, commit, "y = 2\n")


def test_sub_path(repo):
    (repo.path / "link").symlink_to("src")
    repo.commit({})
    assert take(GitOrigin(url=repo.url, path="/src/")).texts == {"app.py": "x = 1\n"}
    for path in ("nope", "link", "README.md"):
        with refused("PathNotFound", repr(path)):
            take(GitOrigin(url=repo.url, path=path))


def test_symlinks_and_submodules_are_reported(repo):
    (repo.path / "link.md").symlink_to("README.md")
    Repo(repo.path / "lib").commit({"a.py": "a"})
    repo.commit({})
    taken = take(GitOrigin(url=repo.url))
    assert taken.left_out == {"lib": "submodule", "link.md": "symlink"}
    assert taken.notices == ["Left out (submodule): lib."]


def test_sha256_repository(tmp_path):
    repo = Repo(tmp_path / "new")
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "--object-format=sha256", "--initial-branch=main")
    commit = repo.commit({"a.py": "a"})
    assert take(GitOrigin(url=repo.url)).commit == commit


def test_trees_that_multiply_are_refused(repo):
    entry = "100644 blob " + repo.git("rev-parse", "HEAD:README.md")
    for _ in range(9):
        lines = "".join(f"{entry}\t{n}\n" for n in range(10))
        entry = "040000 tree " + repo.git("mktree", stdin=lines.encode())
    repo.git("update-ref", "refs/heads/big", repo.git("commit-tree", "-mx", entry.split()[2]))
    with refused("SourceTooLarge", "250,000"):
        take(GitOrigin(url=repo.url), "big")


def test_failures(repo, tmp_path, closed_port):
    Repo(tmp_path / "empty")
    with GitServer(tmp_path) as server:
        with refused("RepositoryNotFound", server.url("nope")):
            take(tenant(server.url("nope")))
        with refused("EmptyRepository"):
            take(tenant(server.url("empty")))
        with refused("BranchNotFound", "exists: main"):
            take(tenant(server.url("demo")), "master")
    with refused("RepositoryNotFound"):
        take(GitOrigin(url=(tmp_path / "nope").as_uri()))
    with refused("HostUnreachable", f"127.0.0.1:{closed_port}", KubewikiError):
        take(tenant(f"http://127.0.0.1:{closed_port}/not found"))
    busy = Server(lambda request: request.answer(503))
    with busy, refused("HostUnavailable", "503", KubewikiError):
        take(tenant(busy.url("a")))
    page = Server(lambda request: request.answer(200, b"<html>\n", {"Content-Type": "text/html"}))
    with page, refused("RepositoryNotFound"):
        take(tenant(page.url("a")))


def test_missing_git(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with refused("GitMissing"):
        take(GitOrigin(url=repo.url))


def test_a_password_works_and_is_seen_nowhere(repo, tmp_path, monkeypatch, caplog):
    scratch, spy = tmp_path / "scratch", tmp_path / "bin" / "git"
    scratch.mkdir()
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho "$@" >> {spy}.log\nexec {shutil.which("git")} "$@"\n')
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", f"{spy.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    caplog.set_level(logging.DEBUG)
    with GitServer(tmp_path, password=PASSWORD) as server:
        origin = tenant(
            server.url("demo.git/"), {"username": "me\n", "password": PASSWORD + "\r\n"}
        )
        assert take(origin).commit == repo.head
    encoded = base64.b64encode(f"me:{PASSWORD}".encode()).decode()
    assert server.requests[0].headers["Authorization"] == f"Basic {encoded}"
    seen = spy.with_suffix(".log").read_text() + caplog.text + repr(origin)
    assert "fetch" in seen
    assert "s3cret" not in seen
    assert encoded not in seen
    assert not list(scratch.iterdir())


def test_bearer_token_wins_and_wrong_credentials_are_named(repo, tmp_path):
    with GitServer(tmp_path, password=TOKEN) as server:
        url = server.url("demo")
        assert take(tenant(url, {"bearerToken": TOKEN, "password": "no"})).commit == repo.head
        for secret in ({}, {"password": "wrong"}, {"bearerToken": "wrong"}):
            with refused("CredentialsRefused", "secretRef"):
                take(tenant(url, secret))


def test_a_token_that_the_server_repeats_is_hidden():
    def respond(request):
        line = f"ERR bad {request.headers['Authorization']}\n"
        body = f"001e# service=git-upload-pack\n0000{len(line) + 4:04x}{line}".encode()
        request.answer(200, body, {"Content-Type": "application/x-git-upload-pack-advertisement"})

    with Server(respond) as server, refused("GitFailed", "bad Bearer [MASKED]", KubewikiError):
        take(tenant(server.url("a"), {"bearerToken": TOKEN}))


def test_the_users_own_credentials_apply_only_without_a_policy(repo, tmp_path, home):
    with GitServer(tmp_path, password=TOKEN) as server:
        url = server.url("demo")
        with refused("CredentialsRefused", "git ls-remote"):
            take(GitOrigin(url=url))
        (home / ".gitconfig").write_text(f"[http]\nextraHeader = Authorization: Bearer {TOKEN}\n")
        assert take(GitOrigin(url=url)).commit == repo.head
        (home / ".netrc").write_text(f"machine 127.0.0.1 login me password {TOKEN}\n")
        with refused("CredentialsRefused"):
            take(tenant(url))


def test_redirects(repo, tmp_path):
    with GitServer(tmp_path) as server, GitServer(tmp_path) as other:
        server.redirects = {"/old": other.url("demo"), "/demo/": server.url("demo.git/")}
        with refused("Redirected", "use its new URL"):
            take(tenant(server.url("old"), {"password": PASSWORD}))
        assert not other.requests
        assert take(tenant(server.url("demo"))).commit == repo.head
        assert take(GitOrigin(url=server.url("old"))).commit == repo.head


def test_the_policy_comes_before_any_request(repo, tmp_path):
    policy = HostPolicy(schemes=["http"], denied_hosts=["127.0.0.0/8"])
    with GitServer(tmp_path) as server, refused("HostNotAllowed"):
        take(GitOrigin(url=f"http://localhost:{server.port}/demo", policy=policy))
    assert not server.requests


def test_git_connects_to_the_address_that_was_checked(repo, tmp_path, monkeypatch):
    # Only the check can resolve this name.
    found = [(2, 1, 6, "", ("127.0.0.1", 0))]
    monkeypatch.setattr("socket.getaddrinfo", lambda *_: found)
    with GitServer(tmp_path) as server:
        assert take(tenant(f"http://git.invalid:{server.port}/demo")).commit == repo.head


def test_a_proxy_is_used(monkeypatch, closed_port):
    with Server(lambda request: request.answer(404)) as proxy, refused("RepositoryNotFound"):
        monkeypatch.setenv("http_proxy", proxy.base)
        take(tenant(f"http://127.0.0.1:{closed_port}/a"))
    assert proxy.requests[0].path.startswith(f"http://127.0.0.1:{closed_port}/a/info/refs")


def test_private_ca(repo, tmp_path, monkeypatch):
    with GitServer(tmp_path, tls=True) as server:
        url, other = server.url("demo"), certificate("other")[0]
        with refused("UntrustedCertificate", "ca.crt"):
            take(tenant(url))
        assert take(tenant(url, {"caFile": server.ca})).commit == repo.head
        assert take(tenant(url, {"ca.crt": server.ca, "caFile": other})).commit == repo.head
        (tmp_path / "bundle").write_bytes(server.ca)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "bundle"))
        assert take(tenant(url)).commit == take(tenant(url, {"ca.crt": other})).commit == repo.head


def test_mutual_tls(repo, tmp_path):
    client, key = certificate("client")
    with GitServer(tmp_path, tls=True, client_ca=client) as server:
        url, trust = server.url("demo"), {"ca.crt": server.ca}
        assert take(tenant(url, trust | {"tls.crt": client, "tls.key": key})).commit == repo.head
        with pytest.raises(KubewikiError, match=r"tls\.crt"):
            take(tenant(url, trust))


@pytest.mark.parametrize(
    ("scheme", "secret", "saying"),
    [
        ("https", {"token": "x"}, "`username` and `password`"),
        ("https", {"identity": "x"}, "ssh:// URL"),
        ("https", {"bearerToken": "a\nHost: b"}, "one line"),
        ("https", {"ca.crt": "x"}, "PEM"),
        ("https", {"password": "x".encode("utf-16")}, "UTF-8"),
        ("https", {"tls.crt": "x"}, "go together"),
        ("https", {"tls.crt": "x", "tls.key": "y"}, "matching pair"),
        ("https", {"githubAppID": "1", "githubAppPrivateKey": "x"}, "exactly one"),
        ("ssh", {"identity": "x"}, "`known_hosts`"),
    ],
)
async def test_wrong_secrets(scheme, secret, saying, tmp_path):
    with refused("InvalidSecret", saying):
        await prepare(tenant(f"{scheme}://127.0.0.1/a", secret), tmp_path)


def test_github_app(repo, tmp_path):
    key, other_key = (rsa.generate_private_key(65537, 2048) for _ in range(2))
    routes = {
        ("GET", "/api/v3/users/me/installation"): (200, {"id": 7}),
        ("POST", "/api/v3/app/installations/7/access_tokens"): (201, {"token": TOKEN}),
    }

    def respond(request):
        try:
            signed = request.headers["Authorization"].removeprefix("Bearer ")
            claims = jwt.decode(signed, key.public_key(), ["RS256"], issuer="12")
            assert claims["exp"] - claims["iat"] <= 600
            status, body = routes.get((request.command, request.path), (404, {}))
        except jwt.InvalidTokenError:
            status, body = 401, {}
        request.answer(status, json.dumps(body).encode())

    with Server(respond) as api, GitServer(tmp_path, password=TOKEN) as server:
        url = server.url("demo")
        app = {
            "githubAppID": "12",
            "githubAppPrivateKey": private_pem(key),
            "githubAppBaseURL": api.url("api/v3/"),
        }
        by_id = app | {"githubAppInstallationID": "7"}
        assert asyncio.run(list_heads(tenant(url, by_id))).default == "main"
        assert take(tenant(url, by_id)).commit == repo.head
        assert len(api.requests) == 1
        sent = server.requests[0].headers["Authorization"].split()[1]
        assert base64.b64decode(sent).decode() == f"x-access-token:{TOKEN}"
        assert take(tenant(url, app | {"githubAppInstallationOwner": "me"})).commit == repo.head

        with refused("CredentialsRefused", "no such installation"):
            take(tenant(url, app | {"githubAppInstallationOwner": "else"}))
        with refused("CredentialsRefused", "HTTP 401"):
            take(tenant(url, by_id | {"githubAppPrivateKey": private_pem(other_key)}))
        with refused("InvalidSecret", "RSA"):
            take(tenant(url, by_id | {"githubAppPrivateKey": "x"}))
        only_git = HostPolicy(schemes=["http"], allowed_hosts=["localhost"])
        named = tenant(f"http://localhost:{server.port}/demo", by_id)
        with refused("HostNotAllowed", "127.0.0.1"):
            take(named.model_copy(update={"policy": only_git}))


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    with SshServer(tmp_path_factory.mktemp("sshd")) as server:
        yield server


def test_ssh(repo, sshd):
    # As pasted into a manifest on Windows, and with no last newline.
    identity = sshd.identity.strip().replace(b"\n", b"\r\n")
    secret = {"identity": identity, "known_hosts": sshd.known_hosts}
    assert take(tenant(sshd.url(repo.path, "localhost"), secret)).commit == repo.head
    secret |= {"identity": sshd.locked_identity, "password": sshd.passphrase}
    assert take(tenant(sshd.url(repo.path), secret)).commit == repo.head


def test_ssh_failures(repo, sshd, tmp_path, closed_port):
    url, (stranger, public) = sshd.url(repo.path), ssh_key(tmp_path / "stranger")
    good = {"identity": sshd.identity, "known_hosts": sshd.known_hosts}
    for known in (b"other.example " + public, sshd.known_hosts.split()[0] + b" " + public):
        with refused("UnknownHostKey", "known_hosts"):
            take(tenant(url, good | {"known_hosts": known}))
    locked = {"identity": sshd.locked_identity}
    for wrong in ({"identity": stranger}, locked, locked | {"password": "no"}):
        with refused("CredentialsRefused"):
            take(tenant(url, good | wrong))
    with refused("RepositoryNotFound"):
        take(tenant(url + "-not", good))
    with refused("HostUnreachable", "refused", KubewikiError):
        take(tenant(f"ssh://127.0.0.1:{closed_port}/a", good))


def test_the_users_own_ssh_command_applies_and_cannot_prompt(repo, sshd, tmp_path, monkeypatch):
    (tmp_path / "key").touch(0o600)
    (tmp_path / "key").write_bytes(sshd.identity)
    options = f"-F {os.devnull} -i {tmp_path}/key -oUserKnownHostsFile={tmp_path}/known"
    monkeypatch.setenv("GIT_SSH_COMMAND", f"ssh {options}")
    origin = GitOrigin(url=sshd.url(repo.path))
    with refused("UnknownHostKey", "Connect once"):
        take(origin)
    (tmp_path / "known").write_bytes(sshd.known_hosts)
    assert take(origin).commit == repo.head
