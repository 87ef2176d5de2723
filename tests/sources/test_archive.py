import asyncio
import io
import stat
import struct
import zipfile

import pytest

from kubewiki.errors import KubewikiError
from kubewiki.sources.heads import list_heads
from kubewiki.sources.origin import ArchiveOrigin, HostPolicy
from tests.support.git import GitServer, Server
from tests.support.git_checkout import refused, take

POLICY = HostPolicy(schemes=["http", "https"], allowed_hosts=["127.0.0.1"])


def packed(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def claiming(data, size):
    """The same ZIP, with every entry said to unpack to this size."""
    first, *entries = data.split(b"PK\1\2")
    return b"PK\1\2".join([first, *(e[:20] + struct.pack("<I", size) + e[24:] for e in entries)])


def revision(origin):
    return asyncio.run(list_heads(origin)).revisions["main"]


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "a.zip").write_bytes(data)
        return ArchiveOrigin(location=str(tmp_path / "a.zip"))

    return save


def test_a_zip_as_people_make_it(saved):
    link = zipfile.ZipInfo("top/link")
    link.external_attr = stat.S_IFLNK << 16
    files = {"top/": "", "top\\src\\a.py": "a", "top/XX.md": "b", "__MACOSX/._a": "x", link: "/etc"}
    origin = saved(packed(files).replace(b"XX.md", "é.md".encode()))
    taken = take(origin)
    assert (taken.texts, taken.left_out) == ({"src/a.py": "a", "é.md": "b"}, {"link": "symlink"})
    assert (taken.commit, taken.revision) == (None, revision(origin))
    assert list(take(saved(packed({"a/x": "x", "b/x": "x"}))).texts) == ["a/x", "b/x"]
    assert revision(origin) != taken.revision


@pytest.mark.parametrize("name", ["../a", "a/../../b", "/etc/a", "C:\\a", "..\\a"])
def test_names_that_point_outside(saved, name):
    with refused("InvalidArchive", "outside"):
        take(saved(packed({"fine.py": "x", name: "x"})))


def test_damage(saved):
    whole = packed({"a.py": "x" * 5_000_000})
    for data in (
        b"<html>",
        whole[:-30],
        claiming(whole, 10),
        packed({"a": "a"}, zipfile.ZIP_BZIP2),
    ):
        with refused("InvalidArchive", "Make it again"):
            take(saved(data))


def test_limits(saved, monkeypatch):
    data = packed(dict.fromkeys("abc", "x"))
    with refused("SourceTooLarge", "4,000,000,000"):
        take(saved(claiming(data, 2_000_000_000)))
    monkeypatch.setattr("kubewiki.sources.folder.MAX_ENTRIES", 2)
    with refused("SourceTooLarge", "more than 2 files"):
        take(saved(data))
    monkeypatch.setattr("kubewiki_runner.checkout.from_zip._MAX_DIRECTORY_BYTES", 100)
    with refused("SourceTooLarge", "list of entries"):
        take(saved(data))


@pytest.mark.parametrize("header", ["ETag", "Last-Modified", "X-Nothing"])
def test_a_urls_revision_follows_its_content(header):
    revisions = set()
    for text in "ab":
        data = packed({"a.py": text})
        with Server(lambda r, d=data, t=text: r.answer(200, d, {header: t})) as server:
            origin = ArchiveOrigin(location=server.url("a.zip"), policy=POLICY)
            taken = take(origin)
            assert (taken.texts, taken.revision) == ({"a.py": text}, revision(origin))
        revisions.add(taken.revision)
    assert len(revisions) == 2


def test_each_redirect_is_checked():
    def respond(request):
        if request.path == "/file?sig=a%2Fb":
            return request.answer(200, packed({"a.py": "a"}))
        targets = {"/near": "/file?sig=a%2Fb", "/far": f"http://localhost:{server.port}/file"}
        return request.answer(302, headers={"Location": targets.get(request.path, "/loop")})

    policy = HostPolicy(schemes=["http"], denied_hosts=["localhost"])
    with Server(respond) as server:
        assert take(ArchiveOrigin(location=server.url("near"), policy=policy)).texts == {
            "a.py": "a"
        }
        with refused("HostNotAllowed", "localhost"):
            take(ArchiveOrigin(location=server.url("far"), policy=policy))
        assert server.requests[-1].path == "/far"
        with refused("TooManyRedirects"):
            take(ArchiveOrigin(location=server.url("loop"), policy=policy))


def test_the_checked_address_is_used_without_a_second_look_up(monkeypatch):
    answers = [[(2, 1, 6, "", ("127.0.0.1", 0))]]
    with Server(lambda request: request.answer(200, packed({"a.py": "a"}))) as server:
        monkeypatch.setattr("socket.getaddrinfo", lambda *_: answers.pop())
        origin = ArchiveOrigin(location=f"http://zip.invalid:{server.port}/a", policy=POLICY)
        assert take(origin).texts == {"a.py": "a"}


def test_failures(saved, tmp_path, closed_port, monkeypatch):
    with Server(lambda request: request.answer(int(request.path[1:]), b"x" * 20)) as server:
        with refused("ArchiveNotFound", "HTTP 404"):
            take(ArchiveOrigin(location=server.url("404")))
        with refused("HostUnavailable", "HTTP 503", KubewikiError):
            take(ArchiveOrigin(location=server.url("503")))
        monkeypatch.setattr("kubewiki.sources.archive.MAX_ARCHIVE_BYTES", 10)
        with refused("SourceTooLarge"):
            take(ArchiveOrigin(location=server.url("200")))
    with GitServer(tmp_path, tls=True) as server, refused("UntrustedCertificate"):
        take(ArchiveOrigin(location=server.url("a.zip")))
    with refused("HostUnreachable", kind=KubewikiError):
        take(ArchiveOrigin(location=f"http://127.0.0.1:{closed_port}/a.zip"))
    with refused("InvalidURL"):
        take(ArchiveOrigin(location=saved(packed({"a": "a"})).location, policy=POLICY))
