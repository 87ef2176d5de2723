"""A model that plants every kind of fault among sound text, and never repairs one."""

from tests.support.author import author, ranges, title_of, write
from tests.support.provider import Answer

_LOOP = "Stuck, again and again, is how a model sounds when it has got into a loop."
# Each is a mark that must not be published, and the text that holds it.
PLANTED = {
    "invented file": ("nowhere.py", "It starts here. [[src/nowhere.py:1-9]]"),
    "lines past the end": ("far below", "It ends far below. [[{path}:90000-90010]]"),
    "lines never shown": ("was never read", "This was never read. [[docs/unseen.txt:2-4]]"),
    "invented name": ("QuantumFluxManager", "`QuantumFluxManager` runs it all. {cite}"),
    "broken diagram": ("-> ->", "```mermaid\nflowchart LR\n  A -> -> [\n```"),
    "dead link": ("(no-such-page)", "See [elsewhere](no-such-page). {cite}"),
    "tool markup": ("tool_call", '<tool_call>{{"name": "ReadFile"}}</tool_call>'),
    "repetition": ("into a loop.\n\nStuck", "\n\n".join([_LOOP] * 4)),
    "no support": ("takes on trust", "## Rumours\n\nHere is a long claim that one takes on trust."),
}


def careless(prompt):
    if not title_of(prompt):
        return author(prompt)
    path, first, last, _ = ranges(prompt, 1)[0]
    cite = f"[[{path}:{first}-{last}]]"
    faults = [text.format(path=path, cite=cite) for _, text in PLANTED.values()]
    return Answer(calls=[("WriteDoc", {"content": "\n\n".join([write(prompt), *faults])})])
