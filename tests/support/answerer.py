"""A brain for the simulated provider that answers chat questions from what it is sent."""

import json
import re

from tests.support.provider import Answer

_FILE = re.compile(r'<file path=(".*?") lines="\d+">\n(.*?)\n</file>', re.DOTALL)
_SEARCH = re.compile(r'<search wiki="(.*?)">(.*?)\n</search>', re.DOTALL)


def answerer(prompt):
    """Reads the first file of each wiki's search results, then says what its first line is."""
    at = max(n for n, turn in enumerate(prompt.turns) if turn.role == "user" and turn.text)
    asked = prompt.turns[at].text
    searches = _SEARCH.findall(asked)
    several = len(searches) > 1
    found = {wiki: json.loads(file[1]) for wiki, text in searches if (file := _FILE.search(text))}
    if not found:
        return Answer("The repository does not say.")
    results = [turn.text for turn in prompt.turns[at:] if turn.role == "tool"]
    if not results:
        calls = [
            {"path": path} | ({"wiki": wiki} if several else {}) for wiki, path in found.items()
        ]
        return Answer(calls=[("ReadFile", arguments) for arguments in calls])
    sentences = []
    for (wiki, path), result in zip(found.items(), results, strict=True):
        number, _, line = _FILE.search(result)[2].partition("\n")[0].partition(": ")
        place = f"{wiki}::{path}" if several else path
        sentences.append(f"`{path}` begins with `{line.replace('`', '')}` [[{place}:{number}]].")
    for wiki, text in searches:
        if page := re.search(r'<page slug="(.*?)">', text):
            sentences.append(f"See [the page]({f'{wiki}::' * several}{page[1]}).")
    return Answer(" ".join(sentences))
