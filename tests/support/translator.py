"""A simulated translator: it puts each word in capitals, and `訳` before a part's first word."""

import re

from tests.support.provider import Answer, Prompt

MARK = "訳"


def is_translation(prompt: Prompt) -> bool:
    return not prompt.tools and prompt.turns[-1].text.endswith("\n=== end ===")


def parts_of(text):
    """The parts of a request, by number."""
    return dict(re.findall(r"^=== (\d+) ===\n(.*?)\n(?==== \w+ ===$)", text, re.M | re.S))


def translated(text):
    return re.sub(r"(?=[^\W\d_])", MARK, text.upper(), count=1)


def translator(prompt: Prompt) -> Answer:
    parts = parts_of(prompt.turns[-1].text)
    answers = (f"=== {number} ===\n{translated(text)}\n" for number, text in parts.items())
    return Answer("".join(answers) + "=== end ===")
