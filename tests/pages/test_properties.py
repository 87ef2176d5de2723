"""Pages put together at random from good, faulty and broken parts."""

import random

import pytest
from markdown_it import MarkdownIt

from kubewiki.edition import Citation
from kubewiki.pages.format import citations_of, sections
from kubewiki.pages.render import to_markdown
from kubewiki.pages.shown import Shown

PHRASES = [
    *("It runs.", "Next:", "`WebApp`", "`open_pool()`", "`src/app.py`", "路由"),
    *("[[app.py:3-8]]", "[[src/app.py:1]]", "![[app.py#WebApp]]", "[[page.tsx:1,2]]") * 2,
    *("`FooManager`", "[[nope.py:1-2]]", "[[src/app.py:10-11]]", "[[src/app.py:90-99]]"),
    *("[a](routing.md)", "[b](gone)", "[c](#part)", "[d](Request Routing)", "[[Overview]]", "[e]"),
    *("![f](https://x.invalid/f.png)", "<script>", "<b>", "<think>", "</think>", "<tool_call>"),
    *("`", "``", "[", "]", "[[", "]]", "(", ")", "!", "<", "\\", "|", "*", "#", "\t", "\r", "\0"),
]
STARTS = [*[""] * 6, "- ", "- ", "  - ", "1. ", "2. ", "> ", "> - ", "  ", "    ", "## ", "# "]
BLOCKS = [
    *("## Part", "### Detail", "---", "===", "```", "-", "[e]: https://x.invalid/e"),
    "| A | B |\n|---|---|",
    "```python\nx = 1\n```",
    "```mermaid\ngraph TD\n  A[a (b)] --> B\n```",
    "```mermaid\ngraph TD\n  A -->\n```",
    "```mermaid\ngraph TD\n  A[BarManager]\n```",
]
LENIENT = MarkdownIt("commonmark").enable("table")


def draft(rng):
    parts = []
    for _ in range(rng.randint(1, 14)):
        if rng.random() < 0.25:
            parts.append(rng.choice(BLOCKS))
        else:
            phrases = rng.choices(PHRASES, k=rng.randint(1, 4))
            parts.append(rng.choice(STARTS) + rng.choice([" ", " ", " | ", ""]).join(phrases))
        parts.append(rng.choice(["\n", "\n\n", "\n\n"]))
    return "".join(parts)


@pytest.mark.parametrize("seed", range(4))
def test_what_is_sound_has_no_fault_and_stays_as_it_is(checker, snapshot, seed):
    rng = random.Random(seed)
    shown = Shown()
    shown.add(Citation("src/app.py", 1, 8))
    shown.add(Citation("app/[[...slug]]/page.tsx", 1, 2))
    mended_and_kept = 0
    for _ in range(250):
        text = draft(rng)
        checked = checker.check(text, title="App", shown=shown)
        assert checker.check(checked.body, title="App", shown=shown).body == checked.body, text
        assert "".join(section.text for section in sections(checked.body)) == checked.body
        for body in (text, checked.body):
            markdown = to_markdown(body, snapshot, source_url=lambda c: "u", page_url=str)
            page = LENIENT.render(markdown)
            assert not any(tag in page for tag in ("<script", "<img", "<b>")), text
        if checked.sound is None:
            assert checked.faults, text
            continue
        again = checker.check(checked.sound, title="App", shown=shown)
        assert [fault for fault in again.faults if fault.blocking] == [], text
        assert again.sound == again.body == checked.sound, text
        assert not again.mended and not again.left_out, text
        assert checker.recheck(checked.sound) == [], text
        assert all(map(shown.covers, citations_of(checked.sound))), text
        assert "<code>FooManager</code>" not in LENIENT.render(checked.sound), text
        mended_and_kept += bool(checked.left_out and checked.mended)
    assert mended_and_kept > 50
