"""Find the inline parts of a block, and where they are.

markdown-it's inline tokens have no positions, so its rules are wrapped to report them.
"""

import re
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt, rules_inline
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline

# A path may hold brackets, as in app/[[...slug]]/page.tsx. A marker may lack its last bracket.
_MARKER = re.compile(
    r"!?\[\[(?:((?:[^\[\]\n]++|\[\[[^\[\]\n]*+\]\]|\[(?!\[)|\](?!\]))++)\]\]"
    r"|([^\[\]\n:]++:\d++(?:-\d++)?)\](?!\())"
)
_MAX_MARKER = 2000
_LINK_WITH_SPACES = re.compile(r"(?<![A-Za-z0-9_\])])\[([^\[\]\n`<]++)\]\(([^()\n`<]{1,200}+)\)")
_HTML_OR_IMAGE = re.compile(r"<(?!https?://[^\s<>]*+>)(?=[A-Za-z/!?])|!(?=\[)")


class Span(NamedTuple):
    kind: Literal["code", "marker", "link", "live"]
    """A marker is anything in double brackets. `live` is the `<` of HTML or the `!` of an image."""
    start: int
    end: int
    value: str
    """The code, the inside of the marker, the link's target or the live character."""
    label_end: int = 0
    """Where the `]` after a link's text is."""


def find_spans(text: str, references: dict[str, Any], *, markers: bool) -> list[Span]:
    """Spans in order of their start. Only a link has others inside it."""
    env: dict[str, Any] = {"spans": [], "references": references, "markers": markers}
    _PARSER.inline.parse(text, _PARSER, env, [])
    return sorted(env["spans"], key=lambda span: span.start)


def _take(state: StateInline, silent: bool, span: Span) -> bool:
    if not silent:
        state.env["spans"].append(span)
    state.pos = span.end
    return True


def _code(state: StateInline, silent: bool) -> bool:
    start, count = state.pos, len(state.tokens)
    if not rules_inline.backtick(state, silent):
        return False
    if len(state.tokens) > count and state.tokens[-1].type == "code_inline":
        _take(state, silent, Span("code", start, state.pos, state.tokens[-1].content))
    return True


def _marker(state: StateInline, silent: bool) -> bool:
    limit = min(state.posMax, state.pos + _MAX_MARKER)
    match = state.env["markers"] and _MARKER.match(state.src, state.pos, limit)
    if not match:
        return False
    inside = match[1] or match[2]
    opens_code = inside.count("`") % 2
    is_link_text = state.src.startswith("(", match.end()) and not re.search("[:#]", inside)
    if opens_code or is_link_text:
        return False
    return _take(state, silent, Span("marker", state.pos, match.end(), inside))


def _link(state: StateInline, silent: bool) -> bool:
    start, count = state.pos, len(state.tokens)
    if not rules_inline.link(state, silent):
        return False
    if silent:
        return True
    target = next(token for token in state.tokens[count:] if token.type == "link_open").attrs
    label_end = parseLinkLabel(state, start)
    return _take(state, silent, Span("link", start, state.pos, str(target["href"]), label_end))


def _link_with_spaces(state: StateInline, silent: bool) -> bool:
    """`[text](Page Title)` is not Markdown, but models write it."""
    match = state.env["markers"] and _LINK_WITH_SPACES.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    return _take(state, silent, Span("link", state.pos, match.end(), match[2], match.end(1)))


def _live(state: StateInline, silent: bool) -> bool:
    match = _HTML_OR_IMAGE.match(state.src, state.pos)
    if not match:
        return False
    return _take(state, silent, Span("live", state.pos, match.end(), match[0]))


class Markdown(MarkdownIt):
    """Sees every link as written, even one that no reader should get."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


_PARSER = Markdown("js-default", {"maxNesting": 10})
_PARSER.disable(["emphasis", "strikethrough", "image", "entity", "linkify"])
_PARSER.inline.ruler.at("backticks", _code)
_PARSER.inline.ruler.at("link", _link)
_PARSER.inline.ruler.before("link", "marker", _marker)
_PARSER.inline.ruler.before("link", "live", _live)
_PARSER.inline.ruler.after("link", "link_with_spaces", _link_with_spaces)
# Rules are compiled on first use, which is not safe from several threads.
_PARSER.inline.ruler.getRules("")
_PARSER.inline.ruler2.getRules("")
