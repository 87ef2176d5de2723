"""A unified diff of a page, as paragraphs in which the words that came and went are marked."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

from markupsafe import Markup

# Comparing takes the square of the length, so a longer passage is shown as replaced whole.
MAX_WORDS = 1200
_ALIKE = 0.4
_SPAN = r"`[^`\n]{1,200}`|!?\[\[[^\[\]\n]{1,300}\]\]|^#{1,6} [^\n]+|\*\*[^*\n]{1,200}\*\*"
_WORD = re.compile(rf"(?:{_SPAN}|[A-Za-z0-9_\u00c0-\u052f]+|\S) ?|\s", re.MULTILINE)
_SPANS = re.compile(f"({_SPAN})", re.MULTILINE)
_FORMS = {
    "`": Markup("<code>{}</code>"),
    "[": Markup("<small>{}</small>"),
    "!": Markup("<small>{}</small>"),
    "#": Markup("<strong>{}</strong>"),
    "*": Markup("<strong>{}</strong>"),
}


class Words(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str

    @property
    def html(self) -> Markup:
        """With code, citations and headings set apart. A diff is too broken up to be parsed."""
        return Markup().join(
            _FORMS[part[0]].format(part.strip("`![]#* ")) if number % 2 else part
            for number, part in enumerate(_SPANS.split(self.text))
        )


def passages(diff: str) -> list[list[Words]]:
    """An empty passage stands for text that is left out between two changes."""
    found: list[list[Words]] = []
    for mark, run in groupby(diff.split("\n")[3:], lambda line: line[:1].replace("-", "+")):
        lines = list(run)
        if mark == "@":
            found.append([])
        elif mark == "+":
            found += _compared(_text(lines, "-"), _text(lines, "+"))
        elif text := _text(lines, " "):
            found.append([Words("same", text)])
    return found


def _text(lines: list[str], mark: str) -> str:
    return "\n".join(line[1:] for line in lines if line.startswith(mark)).strip("\n")


def _compared(old: str, new: str) -> list[list[Words]]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    matcher = SequenceMatcher(None, before, after)
    if max(len(before), len(after)) > MAX_WORDS or matcher.ratio() < _ALIKE:
        return [[words] for words in (Words("removed", old), Words("added", new)) if words.text]
    parts = []
    for tag, i, j, m, n in matcher.get_opcodes():
        went, came = "".join(before[i:j]), "".join(after[m:n])
        same = tag == "equal"
        parts += [Words("same", came)] if same else [Words("removed", went), Words("added", came)]
    return [[words for words in parts if words.text]] if parts else []
