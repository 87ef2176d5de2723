"""Real code maps of small repositories, parsed in this process."""

from kubewiki.codemap.facts import grammar_of
from kubewiki.codemap.link import link
from kubewiki.snapshot import Snapshot
from kubewiki_runner.symbols.parse import parse


def mapped(texts):
    """The snapshot and the code map of these files."""
    snapshot = Snapshot.of(texts)
    facts = {p: parse(grammar, text) for p, text in texts.items() if (grammar := grammar_of(p))}
    return snapshot, link(snapshot, facts)
