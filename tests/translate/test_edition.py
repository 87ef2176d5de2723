import asyncio
import random
import re
from dataclasses import replace
from datetime import timedelta

import pytest

from kubewiki.edition import Entry, Page, Revision
from kubewiki.errors import KubewikiError
from kubewiki.models.conversation import Reply, estimate_tokens
from kubewiki.pages.blocks import parse
from kubewiki.pages.format import anchors, citations_of
from kubewiki.store import collection, schema, translations, wikis
from kubewiki.store.database import DatabaseUnavailableError
from kubewiki.store.runs import SupersededError
from kubewiki.store.usage import BudgetExhaustedError
from kubewiki_runner.translate.edition import translate
from tests.support.provider import Prompt, Turn
from tests.support.stored import SOURCE
from tests.support.translator import parts_of, translator

ROUTING = """\
The `Router` picks a view [[src/app.py:1-9]]. See [signing](sessions#signing),
[below](#the-rules)
and https://example.com/a_b. A template has {{1}} in it.

## The rules

![[src/app.py:3-4]]

| Name | Use |
|---|---|
| `a \\| b` | either [[src/app.py:5-5]] |

- first [guide][g]

  ```python
  print("hello there")  # a comment
  ```

```mermaid
flowchart TD
  a["Incoming request"] -->|"is sent to"| b["Router"] --> c["url_for table"]
```

[g]: https://example.com/guide
"""
ROUTING_TRANSLATED = """\
訳THE `Router` PICKS A VIEW [[src/app.py:1-9]]. SEE [SIGNING](sessions#訳signing),
[BELOW](#訳the-rules)
AND https://example.com/a_b. A TEMPLATE HAS {{1}} IN IT.

## 訳THE RULES

![[src/app.py:3-4]]

| NAME | USE |
|---|---|
| `a \\| b` | EITHER [[src/app.py:5-5]] |

- FIRST [GUIDE](https://example.com/guide)

  ```python
  print("hello there")  # a comment
  ```

```mermaid
flowchart TD
  a["訳INCOMING REQUEST"] -->|"訳IS SENT TO"| b["Router"] --> c["url_for table"]
```

[g]: https://example.com/guide
"""
SESSIONS = "## Storage\n\nIn a `Cookie` [[src/s.py:1-2]].\n\n## Signing\n\nWith a [key](routing).\n"
BODIES = {"routing": ROUTING, "sessions": SESSIONS}


class Desk:
    """A cache and a model. `spoil` may change an answer, or raise."""

    def __init__(self, spoil=lambda text, number: text):
        self.texts = {}
        self.requests = []
        self.spoil = spoil

    async def get(self, keys):
        return {key: self.texts[key] for key in keys if key in self.texts}

    async def put(self, texts):
        self.texts |= texts

    async def ask(self, request):
        self.requests.append(request)
        prompt = Prompt("m", turns=[Turn("user", request.turns[-1].text)])
        answer = self.spoil(translator(prompt).text, len(self.requests))
        await asyncio.sleep(0)
        return answer if isinstance(answer, Reply) else Reply(answer)

    def asked(self):
        return [list(parts_of(request.turns[-1].text).values()) for request in self.requests]

    async def run(self, bodies, target="ja", **options):
        self.requests = []
        catalog = tuple(Entry(slug, slug.title(), f"About {slug}.") for slug in bodies)
        pages = {
            slug: body if isinstance(body, Page) else Page("written", body, citations_of(body))
            for slug, body in bodies.items()
        }
        options = {"ask": self.ask} | options
        return await translate(catalog, pages, source="en", target=target, cache=self, **options)


async def test_only_prose_changes_in_one_request_a_page():
    desk, done = Desk(), []

    async def on_page(slug):
        done.append(slug)

    stale = Page("stale", SESSIONS, citations_of(SESSIONS), cited_at=Revision("c", "s"))
    result = await desk.run(BODIES | {"sessions": stale}, parallelism=3, on_page=on_page)
    assert result.pages["routing"].body == ROUTING_TRANSLATED
    assert anchors(result.pages["sessions"].body) == ["訳storage", "訳signing"]
    assert replace(result.pages["sessions"], body=SESSIONS) == stale
    assert result.catalog[0] == Entry("routing", "訳ROUTING", "訳ABOUT ROUTING.")
    assert (result.missing, result.error, sorted(done)) == (0, None, ["routing", "sessions"])
    first, second = desk.requests
    assert first.system == second.system
    assert first.system.endswith("into Japanese (ja).")
    assert not first.tools
    assert not re.search("Router|app.py|example.com|print|flowchart", first.turns[0].text)


async def test_what_an_update_costs():
    desk = Desk()
    first = await desk.run(BODIES)
    assert await desk.run(BODIES, context_window=2000) == first
    assert await desk.run(BODIES, ask=None) == first
    moved = await desk.run(
        BODIES | {"routing": ROUTING.replace("src/app.py:1-9", "lib/x.py:21-29")}
    )
    assert "VIEW [[lib/x.py:21-29]]." in moved.pages["routing"].body
    assert desk.requests == []
    await desk.run(BODIES | {"sessions": SESSIONS.replace("In a", "Kept in a")})
    assert desk.asked() == [["## Storage\n\nKept in a {{1}} [[2]]."]]
    await desk.run(BODIES, target="ko")
    assert len(desk.requests) == 2


async def test_an_untranslated_section_shows_the_original_and_says_so():
    desk = Desk()
    await desk.run(BODIES, target="zh")
    changed = SESSIONS.replace("With a", "With one")
    result = await desk.run(BODIES | {"sessions": changed}, target="zh", ask=None)
    assert result.missing == 1
    assert result.pages["sessions"].body == (
        "## 訳STORAGE\n\nIN A `Cookie` [[src/s.py:1-2]].\n\n"
        "## Signing\n\n*本节尚未翻译，以下为原文。*\n\nWith one [key](routing).\n"
    )
    assert "(sessions#signing)" in result.pages["routing"].body


SPOILS = {
    "lost citation": lambda text: text.replace(" [[2]]", ""),
    "doubled name": lambda text: text.replace("A {{1}}", "A {{1}} {{1}}"),
    "invented placeholder": lambda text: text.replace("[[2]]", "[[2]] {{9}}"),
    "invented citation": lambda text: text.replace("[[2]]", "[[2]] [[a.py:1-2]]"),
    "invented code": lambda text: text.replace("IN A", "IN `os.system`"),
    "broken link": lambda text: text.replace("]({{1}})", "]（{{1}}）"),
    "new link": lambda text: text.replace("IN A", "[IN](https://example.com) A"),
    "new address": lambda text: text.replace("IN A", "<https://example.com> A"),
    "html": lambda text: text.replace("IN A", "<script>"),
    "heading level": lambda text: text.replace("## 訳SIGNING", "### 訳SIGNING"),
    "chatter": lambda text: text.replace("=== end ===", "\nI hope that this helps."),
    "runaway": lambda text: text.replace("IN A", "IN " * 500),
    "two-line title": lambda text: text.replace("訳SESSIONS", "A\nB"),
    "cut short": lambda text: Reply(text.removesuffix(".\n=== end ==="), cut_short=True),
}


@pytest.mark.parametrize("spoil", SPOILS.values(), ids=SPOILS)
async def test_a_fault_gets_one_repair_turn_and_is_never_stored(spoil):
    bodies = {"sessions": SESSIONS}
    clean = await Desk().run(bodies)
    once = Desk(lambda text, number: spoil(text) if number == 1 else text)
    assert await once.run(bodies) == clean
    assert [len(parts) for parts in once.asked()] == [4, 1]

    always = Desk(lambda text, _: spoil(text))
    assert (await always.run(bodies)).missing == 1
    assert len(always.requests) == 2
    always.spoil = lambda text, _: text
    assert await always.run(bodies) == clean
    assert [len(parts) for parts in always.asked()] == [1]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda text: f"Here it is:\n\n```markdown\n{text}\n```\nAnything else?",
        lambda text: text.replace("\n", "\r\n").removesuffix("=== end ==="),
        lambda text: re.sub("=== (.+) ===", r"\n**===\1===**\n", text).replace("{{1}}", "{{ 1 }}"),
    ],
)
async def test_untidy_answers_need_no_repair(wrap):
    desk = Desk(lambda text, _: wrap(text))
    assert await desk.run(BODIES) == await Desk().run(BODIES)
    assert len(desk.requests) == 2


async def test_an_empty_answer_is_not_sent_back():
    desk = Desk(lambda text, number: text if number > 1 else "")
    assert (await desk.run({"sessions": SESSIONS})).missing == 0
    assert [len(request.turns) for request in desk.requests] == [1, 1]


async def test_a_label_cannot_change_its_diagram():
    desk = Desk(lambda text, _: text.replace("訳INCOMING REQUEST", 'x"] --> evil["y'))
    body = (await desk.run(BODIES)).pages["routing"].body
    assert 'a["x ] --  evil[ y"] -->|' in body
    diagram = (
        "```mermaid\nsequenceDiagram\n  App->>Store: load the user\n  Store-->>App: User\n```\n"
    )
    result = await desk.run({"flow": diagram})
    assert result.pages["flow"].body == diagram.replace("load the user", "訳LOAD THE USER")


async def test_a_long_section_is_asked_for_in_pieces_that_fit():
    paragraphs = [f"Step {n} {'and so on ' * 40}[[a.py:{n}-{n}]]." for n in range(1, 60)]
    body = "## Steps\n\n" + "\n\n".join(paragraphs) + "\n"
    desk = Desk()
    result = await desk.run({"long": body}, context_window=16_000, max_output_tokens=4000)
    assert result.pages["long"].body.replace("訳", "").lower() == body.lower()
    assert len(desk.requests) > 1
    assert max(estimate_tokens(request.turns[0].text) for request in desk.requests) < 2100
    await desk.run({"long": body.replace("a.py", "some/long/folder/a.py")})
    assert desk.requests == []


PIECES = [
    *("word", "two words", "`code`", "``a`b``", "[[a.py:1-2]]", "![[b/[id].ts:3-4]]", "{{1}}"),
    *(
        "[[2]]",
        "[text](other#x)",
        "[`c` d](https://example.com/a_(b) 'e')",
        "<https://example.com>",
    ),
    *("=== 2 ===", "=== end ===", "**bold**", "|", " ", " ", "\n", "\n\n", "\n## ", "\n- ", "\n> "),
    *("\n1. ", "\n\n    indented\n\n", "\n```py\nx = 1\n```\n", "\n\n| a | b |\n|-|-|\n| c | "),
]


def protected(body):
    blocks = parse(body)
    spans = [(span.kind, span.value) for block in blocks for span in block.spans]
    return spans, [block.text for block in blocks if block.kind == "example"], len(anchors(body))


async def test_any_page_keeps_its_code_citations_and_links():
    chance = random.Random(1)
    for _ in range(300):
        body = " ".join(chance.choices(PIECES, k=20)) + "\n"
        unchanged = Desk()
        unchanged.spoil = lambda *_, desk=unchanged: desk.requests[-1].turns[-1].text
        assert (await unchanged.run({"page": body})).pages["page"].body == body
        result = await Desk().run({"page": body})
        assert (protected(result.pages["page"].body), result.missing) == (protected(body), 0), body
        untranslated = await Desk().run({"page": body}, ask=None)
        assert protected(untranslated.pages["page"].body) == protected(body), body


def failing(error, first):
    def spoil(text, number):
        if number >= first:
            raise error
        return text

    return Desk(spoil)


MANY = {f"page{n}": f"Text {n}.\n" for n in range(8)}


async def test_a_budget_stops_the_asking_and_keeps_what_was_done():
    error = BudgetExhaustedError("BudgetExhausted", "Raise it.")
    desk = failing(error, 3)
    result = await desk.run(MANY)
    assert (result.error, result.missing, len(desk.requests)) == (error, 18, 3)
    assert result.pages["page1"].body == "訳TEXT 1.\n"
    assert result.pages["page2"].body.endswith("表示しています。*\n\nText 2.\n")


async def test_an_outage_is_not_tried_for_every_page():
    error = KubewikiError("ProviderUnavailable", "Wait.")
    desk = failing(error, 2)
    result = await desk.run(MANY)
    assert (result.error, result.missing, len(desk.requests)) == (error, 21, 4)


@pytest.mark.parametrize("kind", [SupersededError, DatabaseUnavailableError])
async def test_losing_the_run_passes_through(kind):
    desk = failing(kind("Lost", "Lost."), 4)
    before = asyncio.all_tasks()
    with pytest.raises(kind):
        await desk.run(MANY, parallelism=2)
    assert len(desk.texts) >= 6
    assert asyncio.all_tasks() == before


async def test_stored_texts_belong_to_a_wiki_and_last_while_used(database, monkeypatch):
    own, other = [await database.write(wikis.declare, "team", name, SOURCE) for name in "ab"]
    await database.write(translations.put, own.id, {"used": "一", "unused": "二"})
    await database.write(translations.put, own.id, {"used": "三"})
    assert await database.write(translations.get, other.id, ["used"]) == {}
    start = schema.now()
    monkeypatch.setattr(translations, "now", lambda: start + timedelta(days=60))
    await database.write(translations.get, own.id, ["used"])
    await database.write(collection.collect, start + timedelta(days=100))
    assert await database.write(translations.get, own.id, ["used", "unused"]) == {"used": "一"}
