from kubewiki.edition import Citation, slugify
from kubewiki.pages.format import anchors, citations_of, plain_text, replace_citations, sections

BODY = """# The `App` & *co*

One [[a_b*c*.py:1-2]] `[[no.py:1-2]]` ``a ` [[no.py:1-2]]`` \\[[no.py:1-2]] `open
[[no.py:1-2]]` and [[a_b*c*.py:1-2]].

> - two
>   ![[app/[[...slug]]/é b.tsx:3-4]]

## Part [[h.py:5-6]]

| A | B |
|---|---|
| `a \\| [[no.py:1-2]]` | [[t.py:7-8]] |

~~~
# No heading [[no.py:1-2]]
~~~

    [[no.py:1-2]]

Part
----

### 路由：概要
"""


def test_citations_are_found_everywhere_but_in_code():
    assert citations_of(BODY) == (
        Citation("a_b*c*.py", 1, 2),
        Citation("app/[[...slug]]/é b.tsx", 3, 4),
        Citation("h.py", 5, 6),
        Citation("t.py", 7, 8),
    )


def test_moving_citations_changes_nothing_else():
    moved = replace_citations(BODY, lambda c: Citation(f"x/{c.path}", c.start + 1, c.end + 1))
    assert "![[x/app/[[...slug]]/é b.tsx:4-5]]" in moved
    assert moved.count("[[x/") == 5
    assert replace_citations(moved, lambda c: Citation(c.path[2:], c.start - 1, c.end - 1)) == BODY


def test_sections_give_the_body_back():
    found = sections(f"Before.\n\n{BODY}")
    assert "".join(section.text for section in found) == f"Before.\n\n{BODY}"
    assert [section[:3] for section in found] == [
        ("", 0, ""),
        ("The App & co", 1, "the-app--co"),
        ("Part", 2, "part"),
        ("Part", 2, "part-1"),
        ("路由：概要", 3, "路由概要"),
    ]
    assert sections("") == []


def test_anchors_are_unique():
    assert anchors("# a\n# a-1\n# a\n# A\n# `x_y()`") == ["a", "a-1", "a-2", "a-3", "x_y"]


def test_plain_text_has_no_markup():
    body = "# A\n\n**B** `c` [d](e) [[f.py:1-2]].\n\n```mermaid\ngraph TD\n```\n\n```\ng\n```\n"
    assert plain_text(body) == "A\nB c d.\ng"


def test_a_slug_keeps_the_marks_of_its_letters():
    assert slugify("अनुरोध रूटिंग") == "अनुरोध-रूटिंग"
    assert slugify("\u2764\ufe0f _Café/Menu.md", {"café-menu-md"}) == "café-menu-md-2"
