import random
import re
from dataclasses import replace

import pytest

from kubewiki_api.bots.formatting import parts
from kubewiki_api.bots.platforms import ADAPTERS

STYLES = {name: adapter.style for name, adapter in ADAPTERS.items()}
MARKDOWN = """# Carts

**`total`** adds a \\< b & c [src/a\\_b.py:1](https://x.example/a?b=(1)&c) *now*.

3. One
   - Two

| A | B |
|---|---|
| 1 |  |

```python
if a < b:
    pass
```
"""


def test_markdown_in_each_platforms_markup():
    rest = "\n\n3. One\n   - Two\n\nA  |  B\n1  |  \n\n"
    url = "https://x.example/a?b=%281%29&c"
    escaped = url.replace("&", "&amp;")
    assert parts(MARKDOWN, STYLES["slack"]) == [
        f"*Carts*\n\n*`total`* adds a &lt; b &amp; c <{escaped}|src/a_b.py:1> now."
        f"{rest}```\nif a &lt; b:\n    pass\n```"
    ]
    assert parts(MARKDOWN, STYLES["feishu"]) == [
        f"**Carts**\n\n**`total`** adds a < b & c [src/a_b.py:1]({url}) now."
        f"{rest}```\nif a < b:\n    pass\n```"
    ]
    assert parts(MARKDOWN, STYLES["wechat"]) == [
        f"Carts\n\ntotal adds a < b & c src/a_b.py:1 ( {url} ) now.{rest}if a < b:\n    pass"
    ]
    assert "is empty" in parts(" \n", STYLES["qq"])[0]


MENTIONS = {
    "slack": r"<(?!https?://)|@(here|channel|everyone)\b",
    "feishu": r"<at\b|@_?all\b|@所有人",
    "qq": r"<qqbot-|<@|@everyone\b|@全体成员",
    "wechat": r"<a\b|@所有人",
}


@pytest.mark.parametrize("name", STYLES)
def test_no_way_of_writing_a_mention_makes_one(name):
    openings = ["<", "\\<", "&lt;", "&#60;", "@", "&#64;"]
    names = ["!channel", "!here|x", "@U1", 'at user_id="all"', "AT id=all", "qqbot-at-everyone /"]
    names += ["everyone", "here", "_all", "所有人", "全体成员", 'a href="x"']
    shapes = ["{}{}>", "`{}{}>`", "```\n{}{}>\n```", "{}*{}*>", "{}`{}`>", "{}\x01{}>", "# {}{}>"]
    shapes += ["{}[{}](x)>", "{}[{}>](https://x.example)", "[{}](<{}>)", "[x](https://x/{}{}>)"]
    for text in (shape.format(a, b) for shape in shapes for a in openings for b in names):
        assert not re.search(MENTIONS[name], "".join(parts(text, STYLES[name])), re.I), text


@pytest.mark.parametrize("name", STYLES)
def test_parts_fit_and_lose_nothing(name):
    style = replace(STYLES[name], most_bytes=700, most_parts=10_000)
    pieces = ["word ", "汉字" * 90, "&" * 150, "\n\n", "@all " * 30, "[a b](https://x.example/y) "]
    pieces += ["\n\n```\n" + "code line\n" * 90 + "```\n\n"]
    text = "".join(random.Random(1).choices(pieces, k=60))
    split, [whole] = parts(text, style), parts(text, replace(style, most_bytes=10**6))
    assert all(0 < len(part.encode()) <= 700 and part.count("```") % 2 == 0 for part in split)
    assert re.sub(r"\s|```", "", "".join(split)) == re.sub(r"\s|```", "", whole)
    link = style.link.format(label="a b", url="https://x.example/y")
    assert sum(part.count(link) for part in split) == text.count("[a b]") > 0
