"""Rules that the operator keeps together with the real runner and the real API."""

from kubewiki.store import corrections, editions, wikis
from tests.support.api import running
from tests.support.author import author, is_revision, title_of
from tests.support.building import module
from tests.support.chat import body, stream
from tests.support.git import GitServer
from tests.support.kube import eventually
from tests.support.operator import ENCRYPTION_KEY
from tests.support.provider import Faults, Refusal, SimulatedProvider

LLM = {"name": "llm"}


def paid_requests(llm):
    """The operator's probe offers no tools."""
    return [request for request in llm.requests if request.prompt.tools]


def test_a_raised_budget_counts_once_and_a_correction_revises_its_page(
    release, team, provide, llm, repo, url
):
    repo.commit({f"part{n}/code.py": module(f"part{n}") for n in range(40)})
    release.start()
    provide(team, models=[{"name": "simulated", "maxOutputTokens": 2000}])
    limits = {"budget": {"tokens": 50_000}}
    app = release.repository(team, "app", url, providerRef=LLM, generation=limits)

    def spent_after_a_run():
        assert app.job().run_for_real() == 0
        return sum(request.usage.total for request in paid_requests(llm))

    assert spent_after_a_run() <= 50_000
    app.wait("Degraded", reason="BudgetExhausted")
    app.edit(generation={"budget": {"tokens": 70_000}})
    assert 50_000 < spent_after_a_run() <= 70_000
    app.edit(generation={"budget": {"tokens": 1_000_000}})
    spent_after_a_run()
    app.wait("Degraded", "False")

    write, read = release.database.write_blocking, release.database.read_blocking
    wiki, before = read(wikis.find, team, "app"), len(paid_requests(llm))
    made = write(corrections.propose, wiki.id, "part3", "It is idempotent.", "reader", [])
    app.poll()
    assert not app.jobs()
    write(corrections.approve, wiki.id, made.id, [])
    app.poll()
    spent_after_a_run()
    [request] = paid_requests(llm)[before:]
    assert is_revision(request.prompt) and title_of(request.prompt) == "Part3"
    [branch] = read(wikis.branches_of, wiki.id)
    pages = read(editions.pages_of, read(editions.current, [branch.id])[branch.id]["en"])
    assert [entry.slug for entry, page in pages if "idempotent" in page.body] == ["part3"]
    app.poll()
    assert app.status()["branches"][0]["phase"] == "Current"


async def test_the_host_policy_holds_for_a_probe_a_run_and_chat(
    release, team, provide, llm, repo, tmp_path, monkeypatch
):
    """Only 127.0.0.2 is allowed, and `llm` listens on 127.0.0.1."""
    monkeypatch.setenv("KUBEWIKI_ENCRYPTION_KEY", ENCRYPTION_KEY)
    redirect = Refusal(307, {}, {"Location": f"{llm.url}/chat/completions"})
    release.start(hostPolicy={"schemes": ["http"], "allowedHosts": ["127.0.0.2/32"]})

    async def chat_error():
        async with running(release.database, cluster=True, chat={"anonymous": True}) as api:
            return (await stream(api, body(wiki=f"{team}/app"))).error["code"]

    with (
        GitServer(tmp_path / "git", "127.0.0.2") as git,
        SimulatedProvider(author, host="127.0.0.2", faults=Faults(script=[redirect] * 9)) as front,
    ):
        provider = provide(team)
        url = git.url("acme/app")
        app = release.repository(team, "app", url, providerRef=LLM, visibility="Public")
        for resource in (provider, app):
            assert "127.0.0.1" in resource.wait("Stalled", reason="HostNotAllowed")
        assert not app.jobs()

        provider.edit(baseUrl=front.url)
        assert "redirect" in provider.wait("Stalled")
        assert app.job().run_for_real() == 2
        eventually(lambda: "redirect" in app.wait("Stalled"))
        redirected = len(front.requests)
        assert await chat_error() == "MODEL_UNAVAILABLE"
        assert len(front.requests) == redirected + 1

        # The name passes, and its address does not.
        provider.edit(baseUrl=llm.url.replace("127.0.0.1", "localhost"))
        for resource in (provider, app):
            assert "localhost" in resource.wait("Stalled", reason="HostNotAllowed")
        assert not app.jobs()
        assert await chat_error() == "MODEL_UNAVAILABLE"
        assert len(front.requests) == redirected + 1
    assert llm.requests == []
