"""Parse Markdown into blocks that know their place, so that edits leave the rest as it is."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from kubewiki.pages.spans import Markdown, Span, find_spans

Kind = Literal["heading", "paragraph", "header", "row", "diagram", "example", "rule", "reference"]

_MAX_NESTING = 40
_CELL = re.compile(r"(?:\\\||[^|])+")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(eq=False)
class Block:
    """The smallest part that can be left out. `header` and `row` are those of a table."""

    kind: Kind
    lines: range
    start: int
    """The offset after any list and quote marks."""
    end: int
    """The offset of the end of the last line."""
    source: str
    """The text from `start` to `end`."""
    prefix: str
    """What precedes `start` on its line."""
    text: str
    """The content, without the marks of a heading or a fence."""
    spans: list[Span] = field(default_factory=list)
    level: int = 0
    info: str = ""
    """What follows an opening fence."""
    closed: bool = True
    item: range | None = None
    """The lines of the list item that this block opens."""
    opens_list: bool = False

    @property
    def indent(self) -> str:
        """What a further line needs in front to stay in the same lists and quotes."""
        return re.sub(r"[^>\t]", " ", self.prefix)

    def of(self, kind: str) -> list[Span]:
        return [span for span in self.spans if span.kind == kind]

    def without(self, kind: str) -> str:
        """The source, less its spans of one kind."""
        return self.edited(Edit(span.start, span.end, "") for span in self.of(kind))

    def edited(self, edits: Iterable[Edit]) -> str:
        """The source after edits whose offsets are the page's."""
        at = self.start
        return apply(self.source, (Edit(e.start - at, e.end - at, e.text) for e in edits))


def parse(text: str, *, markers: bool = True) -> list[Block]:
    """The blocks in order. With `markers` off, read the text as other programs do."""
    env: dict[str, Any] = {"references": {}}
    tokens: list[Token] = []
    _PARSER.block.parse(text, _PARSER, env, tokens)
    source = _Source(text, env["references"], markers)
    blocks = []
    item, opens_list = None, False
    for index, token in enumerate(tokens):
        if token.type in ("bullet_list_open", "ordered_list_open"):
            opens_list = opens_list or item is None
        elif token.type == "list_item_open":
            item = item or _lines(token)
        elif token.type == "list_item_close":
            item, opens_list = None, False
        elif block := source.block(tokens, index):
            block.item, block.opens_list = item, opens_list
            item, opens_list = None, False
            blocks.append(block)
    return blocks


def apply(text: str, edits: Iterable[Edit]) -> str:
    """Make the edits, except those that start inside an earlier one."""
    parts, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        if edit.start >= position:
            parts += [text[position : edit.start], edit.text]
            position = edit.end
    return "".join(parts) + text[position:]


def normalize(text: str) -> str:
    """LF line ends, and nothing that a database or an encoder refuses."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", re.sub(r"\r\n?", "\n", text.lstrip("\ufeff")))


def fenced(code: str, info: str, indent: str) -> str:
    """A fence that nothing in the code can close. The first line is not indented."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    lines = [*code.removesuffix("\n").split("\n"), fence]
    return fence + info + "".join(f"\n{indent + s if s else indent.rstrip()}" for s in lines)


def _lines(token: Token) -> range:
    return range(*token.map or (0, 0))


class _Source:
    def __init__(self, text: str, references: dict[str, Any], markers: bool) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._offsets = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._references = references
        self._markers = markers

    def block(self, tokens: list[Token], index: int) -> Block | None:
        token = tokens[index]
        lines = _lines(token)
        line = self._lines[lines.start]
        match token.type:
            case "paragraph_open" | "heading_open":
                return self._prose(token, tokens[index + 1].content)
            case "tr_open":
                return self._row(lines.start, header=tokens[index - 1].type == "thead_open")
            case "fence":
                is_diagram = token.info.lower().split()[:1] == ["mermaid"]
                kind: Kind = "diagram" if is_diagram else "example"
                block = self._block(kind, lines, line.index(token.markup), token.content)
                inside = len(token.content.removesuffix("\n").split("\n")) if token.content else 0
                block.info, block.closed = token.info.strip(), len(lines) == inside + 2
                return block
            case "code_block":
                code = token.content.partition("\n")[0]
                prefix = line[: max(0, len(line) - len(code))]
                prefix = prefix.removesuffix("\t" if prefix.endswith("\t") else "    ")
                return self._block("example", lines, len(prefix), token.content)
            case "hr":
                return self._block("rule", lines, 0, "")
            case "definition":
                return self._block("reference", lines, line.index("["), "")
        return None

    def _block(self, kind: Kind, lines: range, column: int, text: str) -> Block:
        start, end = self._offsets[lines.start] + column, self._offsets[lines.stop] - 1
        prefix = self._lines[lines.start][:column]
        return Block(kind, lines, start, end, self._text[start:end], prefix, text)

    def _prose(self, token: Token, content: str) -> Block:
        lines = _lines(token)
        # Each line of the content is the end of a line of the source, give or take spaces.
        parts = [part.strip(" \t") for part in content.split("\n")]
        columns = [self._lines[n].rfind(part) for n, part in zip(lines, parts, strict=False)]
        starts = [0, *accumulate(len(part) + 1 for part in parts)]

        def place(position: int) -> int:
            n = bisect_right(starts, position) - 1
            return self._offsets[lines.start + n] + columns[n] + position - starts[n]

        text = "\n".join(parts)
        if token.type == "heading_open":
            hashes = token.markup.startswith("#")
            column = self._lines[lines.start].index("#") if hashes else columns[0]
            block = self._block("heading", lines, column, text)
            block.level = int(token.tag[1])
        else:
            block = self._block("paragraph", lines, columns[0], text)
        block.spans = [
            Span(kind, place(start), place(end - 1) + 1, value, place(label_end))
            for kind, start, end, value, label_end in self._spans(text)
        ]
        return block

    def _row(self, number: int, *, header: bool) -> Block:
        line = self._lines[number]
        column = len(line) - len(line.lstrip(" \t>"))
        lines = range(number, number + 1 + header)
        block = self._block("header" if header else "row", lines, column, line[column:])
        for cell in _CELL.finditer(line):
            at = self._offsets[number] + cell.start()
            block.spans += [
                Span(kind, at + start, at + end, value, at + label_end)
                for kind, start, end, value, label_end in self._spans(cell[0])
            ]
        return block

    def _spans(self, text: str) -> Iterator[Span]:
        if re.search(r"[`\[<]", text):
            yield from find_spans(text, self._references, markers=self._markers)


def _too_deep(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Read it as a paragraph. At its own limit markdown-it would skip the rest of the page."""
    return state.level >= _MAX_NESTING and rules_block.paragraph(state, first, last, silent)


_PARSER = Markdown("js-default", {"inline_definitions": True})
_PARSER.block.ruler.before("blockquote", "too_deep", _too_deep)
# Rules are compiled on first use, which is not safe from several threads.
_PARSER.block.ruler.getRules("")
