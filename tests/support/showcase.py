"""Wikis for the reader's tests: one with everything that a page can hold, and a hostile one."""

from kubewiki.edition import Entry, Page, Revision
from kubewiki.snapshot import Snapshot
from kubewiki.store import editions, runs, snapshots, wikis
from tests.support.api import FILES, PAGES, add_wiki

SHOP = "/wiki/team/shop"
DIAGRAM = '```mermaid\nflowchart LR\n  A["Basket"] --> B["Till"]\n```\n'
RICH = PAGES | {
    "overview": PAGES["overview"]
    + f"\n## Flow\n\n{DIAGRAM}\n```python\nprint(1)\n```\n\n"
    + "| Item | Price |\n|---|--:|\n| Pin | 1 |\n"
}

MARKUP = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"
ODD_PATH = "src/<img src=x onerror=window.ran=1> \"a'&#?%.py"
# Each address is a closed port on loopback.
HOSTILE_TEXT = f"""{MARKUP}

[run](javascript:window.ran=1) [data](data:text/html,x) <javascript:window.ran=1>
![remote](http://127.0.0.1:9/a.png) ![inline](data:image/png;base64,AAAA)
[title](https://127.0.0.1:9 "\\" onmouseover=window.ran=1 x=\\"")

## {MARKUP}

## kubewiki

<iframe src="http://127.0.0.1:9"></iframe><style>@import "http://127.0.0.1:9";</style>

```"><script>window.ran=1</script>
</code></pre>{MARKUP}
```

```mermaid
flowchart LR
  A["<script>window.ran=1</script>"] --> B["#quot; onload=#quot;window.ran=1"]
  style A fill:url(http://127.0.0.1:9/a.svg)
```

```mermaid
flowchart LR
  A --> B
  click A "javascript:window.ran=1"
```
"""


def add_shop(connection):
    """With a second language and a second branch."""
    add_wiki(connection, pages={"overview": "# Overview\n\nOn its way.\n"}, branch="next/1")
    add_wiki(connection, pages={"overview": "# 概览\n\n商店。\n", "cart": "车。\n"}, language="zh")
    wiki = add_wiki(connection, pages=RICH)
    wikis.set_primary_language(connection, wiki.id, "Python")
    return wiki


def add_hostile(connection):
    files = FILES | {ODD_PATH: f"# {MARKUP}\nx = '</span></code></pre>{MARKUP}'\n"}
    for commit, text in (("c1", "Plain."), ("c2", HOSTILE_TEXT)):
        pages = {"overview": f"# Overview\n\n{text}\n![[{ODD_PATH}:1-2]]\n"}
        wiki = add_wiki(connection, files=files, pages=pages, commit=commit)
    return wiki


def start_run(connection, wiki, step="snapshot", done=0, total=0):
    [branch] = wikis.branches_of(connection, wiki.id)
    run = runs.create(connection, branch.id, "c9", "key")
    runs.begin(connection, run.id)
    runs.set_step(connection, run.id, step, done, total)
    return run


def add_outline(connection):
    [branch] = wikis.branches_of(connection, wikis.find(connection, "team", "shop").id)
    revision = Revision("c1", snapshots.save(connection, Snapshot.of(FILES)))
    pages = {"src": Page("outline", "# Src\n\nTwo files.\n", ())}
    contents = editions.Contents(
        "en", revision, "outline", (Entry("src", "Src", ""),), pages, {}, {}
    )
    editions.publish(connection, branch.id, contents)
