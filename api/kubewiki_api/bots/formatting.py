"""From an answer's Markdown to messages that a platform can show, and that mention nobody."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("js-default", {"maxNesting": 20}).disable("image")
_GAP = "\N{ZERO WIDTH SPACE}"
# The first character of what some platform takes for a mention, a command or a hidden link.
_LIVE = re.compile(
    r"(?i)<(?=\s*+(?:at?\b|qqbot-|emoji:|[@#]))"
    r"|@(?=(?:_?all|everyone|here|channel|group)(?![a-z0-9])|所有人|全[体部]成员)"
    r"|!(?=\[)"
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_WORD = re.compile(r"\S{1,100}|\s{1,100}")
_LONGEST_LINK = 1000
_CUT = "\n\n(The answer is cut here. Ask something narrower.)"
_FENCES = len("```\n\n```")


@dataclass(frozen=True)
class Style:
    """How a platform shows text. The defaults are for one that has no markup."""

    most_bytes: int
    most_parts: int
    link: str = "{label} ( {url} )"
    """The spaces keep a client that finds URLs by itself from taking in the bracket."""
    bold: str = ""
    code: str = ""
    escape: Callable[[str], str] = str


class _Line(NamedTuple):
    words: Sequence[str]
    """A message may end between any two. A whole link is one."""
    is_code: bool = False


def parts(markdown: str, style: Style) -> list[str]:
    """Whole lines where they fit, and a block of code is fenced in each part that it is in."""
    room = style.most_bytes - len(_CUT)
    tree = SyntaxTreeNode(_PARSER.parse(markdown))
    packed: list[list[_Line]] = [[]]
    for line in _wrapped(_blocks(tree.children, style), room - _FENCES):
        if _size(_joined([*packed[-1], line], style)) > room:
            packed.append([])
        packed[-1].append(line)
        if len(packed) > style.most_parts:
            break
    texts = [_defused(text) for lines in packed if (text := _joined(lines, style))]
    if len(packed) > style.most_parts:
        texts = texts[: style.most_parts]
        texts[-1:] = ["".join(texts[-1:]) + _CUT]
    return texts or ["(The answer is empty. Ask again.)"]


def _defused(text: str) -> str:
    """Done last, since pieces that are harmless apart can make a mention together."""
    return _LIVE.sub(rf"\g<0>{_GAP}", text)


def _size(text: str) -> int:
    """The most bytes that it can have once defused."""
    return len(text.encode()) + len(_GAP.encode()) * sum(map(text.count, "<@!"))


def _joined(lines: Sequence[_Line], style: Style) -> str:
    runs = []
    for is_code, run in groupby(lines, lambda line: line.is_code):
        text, fence = "\n".join("".join(line.words) for line in run), style.code * 3
        runs.append(f"{fence}\n{text}\n{fence}" if is_code and fence else text)
    return "\n".join(runs).rstrip().lstrip("\n")


def _wrapped(lines: Iterable[_Line], room: int) -> Iterator[_Line]:
    for line in lines:
        text, size = "", 0
        for word in line.words:
            if size + _size(word) > room:
                yield _Line([text], line.is_code)
                text, size = "", 0
            text += word
            size += _size(word)
        yield _Line([text], line.is_code)


def _blocks(nodes: Sequence[SyntaxTreeNode], style: Style, apart: bool = True) -> Iterator[_Line]:
    for index, node in enumerate(nodes):
        if apart and index:
            yield _Line([])
        match node.type:
            case "fence" | "code_block":
                for text in node.content.removesuffix("\n").split("\n"):
                    yield _Line(_words(text.replace("```", f"`{_GAP}``"), style), is_code=True)
            case "paragraph":
                yield from map(_Line, _inline(node, style))
            case "heading":
                for words in _inline(node, style):
                    yield _Line([style.bold, *words, style.bold])
            case "bullet_list" | "ordered_list":
                yield from _items(node, style)
            case "tr":
                cells = (["  |  ", *_inline(cell, style)[0]] for cell in node.children)
                yield _Line([word for cell in cells for word in cell][1:])
            case _:
                yield from _blocks(node.children, style, apart=node.type == "blockquote")


def _items(node: SyntaxTreeNode, style: Style) -> Iterator[_Line]:
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        mark = f"{number}. " if node.type == "ordered_list" else "- "
        for line in _blocks(item.children, style, apart=False):
            yield line if line.is_code else _Line([mark, *line.words])
            mark = " " * len(mark)


def _inline(node: SyntaxTreeNode, style: Style) -> list[list[str]]:
    """The words of each of its lines."""
    lines: list[list[str]] = [[]]
    tokens: Iterator[Token] = iter(node.children[0].to_tokens()[0].children or ())
    for token in tokens:
        if token.type == "link_open":
            label = ""
            while (inner := next(tokens)).type != "link_close":
                label += " " if inner.tag == "br" else inner.content
            lines[-1] += _link(label, str(token.attrs["href"]), style)
        elif token.tag == "br":
            lines.append([])
        else:
            mark = {"strong": style.bold, "code": style.code}.get(token.tag, "")
            text = f"{mark}{token.content}{mark}" if token.content else mark
            lines[-1] += _words(text, style)
    return lines


def _link(label: str, url: str, style: Style) -> list[str]:
    """Any scheme but the web's could be a platform's own syntax, such as Slack's `!channel`."""
    label, url = _CONTROL.sub("", label), quote(url, safe="%/:?#&=+,;~[]")
    link = style.link.format(label=style.escape(label or url), url=style.escape(url))
    is_fit = re.match(r"(?i)https?://", url) and _size(link) <= _LONGEST_LINK
    return [link] if is_fit else _words(label, style)


def _words(text: str, style: Style) -> list[str]:
    return [style.escape(word) for word in _WORD.findall(_CONTROL.sub("", text))]
