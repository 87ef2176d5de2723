"""What is sent to the model and read from it: plain text, with a numbered line above each part."""

import re
from collections.abc import Mapping

import kubewiki_prompts
from kubewiki.models.conversation import Reply
from kubewiki.pages.blocks import normalize

_DELIMITER = re.compile(
    r"^[ *#]*+={3,}+ *+([0-9]{1,6}|[^\W\d]{1,7}+) *+={3,}+[ *]*+$", re.MULTILINE
)
# All code is masked, so a fence can only be wrapping.
_FENCE = re.compile(r"^ *+`{3,}+\w*+ *+$\n?", re.MULTILINE)
# A small model follows a name better than a tag.
_NAMES = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        """ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech da:Danish de:German el:Greek
        en:English es:Spanish fa:Persian fi:Finnish fr:French he:Hebrew hi:Hindi hu:Hungarian
        id:Indonesian it:Italian ja:Japanese ko:Korean ms:Malay nb:Norwegian nl:Dutch no:Norwegian
        pl:Polish pt:Portuguese ro:Romanian ru:Russian sv:Swedish th:Thai tr:Turkish uk:Ukrainian
        vi:Vietnamese zh:Chinese""",
    )
)


def is_traditional_chinese(tag: str) -> bool:
    return bool(re.match(r"zh-(Hant|TW|HK|MO)\b", tag))


def system(source: str, target: str) -> str:
    rules = kubewiki_prompts.load("translate")
    return f"{rules}\n\nTranslate from {_name(source)} into {_name(target)}."


def question(title: str, texts: Mapping[int, str]) -> str:
    return f'Translate these parts of the page "{title}".\n\n{_listing(texts)}'


def repair(faults: Mapping[int, str], texts: Mapping[int, str]) -> str:
    listed = "\n".join(f"Part {number}: {fault}" for number, fault in faults.items())
    again = _listing({number: texts[number] for number in faults})
    return f"{listed}\n\nTranslate only these parts again.\n\n{again}"


def answers(reply: Reply) -> dict[int, str]:
    """The text under each number, less one that broke off."""
    pieces = _DELIMITER.split(_FENCE.sub("", normalize(reply.text)))
    found = list(zip(pieces[1::2], pieces[2::2], strict=True))
    whole = found[:-1] if reply.cut_short else found
    return {int(name): text.strip() for name, text in whole if name.isdecimal()}


def _listing(texts: Mapping[int, str]) -> str:
    return "".join(f"=== {number} ===\n{text}\n" for number, text in texts.items()) + "=== end ==="


def _name(tag: str) -> str:
    name = _NAMES.get(tag.partition("-")[0], "the language with this BCP 47 tag")
    if name == "Chinese":
        name = "Traditional Chinese" if is_traditional_chinese(tag) else "Simplified Chinese"
    return f"{name} ({tag})"
