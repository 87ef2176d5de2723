"""A request and an answer, whatever the wire."""

import hashlib
import json
from dataclasses import dataclass, field


@dataclass
class Turn:
    role: str
    """`user`, `assistant` or `tool`. Each tool result is a turn of its own."""
    text: str = ""
    calls: list = field(default_factory=list)
    """(name, arguments) pairs."""
    images: list = field(default_factory=list)
    """data: URLs."""


@dataclass
class Prompt:
    model: str
    system: str = ""
    tools: list = field(default_factory=list)
    """Their names."""
    turns: list = field(default_factory=list)
    schemas: list = field(default_factory=list)
    """Each tool's name, description and parameters."""


@dataclass
class Answer:
    text: str = ""
    calls: list = field(default_factory=list)
    """(name, arguments) pairs. Arguments that are a string are sent as they are."""
    cut_short: bool = False
    """The output cap was hit: the last call, if there is one, breaks off halfway."""


@dataclass
class Refusal(Exception):
    status: int
    body: object
    headers: dict = field(default_factory=dict)


class Invalid(Exception):
    """A request that the vendor answers with a 400."""


@dataclass
class Parsed:
    prompt: Prompt
    cap: int | None
    blocks: list = field(default_factory=list)
    """The text of the request in cache order."""
    marks: list = field(default_factory=list)
    """The indexes of the blocks that have a cache mark."""

    def add_tool(self, name, description, parameters):
        require(parameters.get("type") == "object", f"{name}: the schema must be of type object")
        schema = {"name": name, "description": description, "parameters": parameters}
        self.prompt.tools.append(name)
        self.prompt.schemas.append(schema)
        self.add_block(json.dumps(schema))

    def add_block(self, text, marked=False):
        if marked:
            self.marks.append(len(self.blocks))
        self.blocks.append(text + "\n")

    @property
    def tokens(self):
        return tokens("".join(self.blocks))


def require(condition, message):
    if not condition:
        raise Invalid(message)


def only_fields(value, allowed):
    unknown = sorted(value.keys() - set(allowed.split()))
    require(not unknown, f"Unknown parameter: {unknown}")


def arguments_of(text):
    try:
        return json.loads(text)
    except ValueError:
        raise Invalid("Failed to parse tool call arguments as JSON") from None


def tokens(text):
    return -(-len(text.encode(errors="replace")) // 4)


def sign(*parts):
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def pieces(text):
    """`text` as a few deltas."""
    size = max(7, len(text) // 8)
    return [text[start : start + size] for start in range(0, len(text), size)]


def as_sent(answer, cap):
    """The answer with its arguments as JSON text, cut at the cap, and its size in tokens."""
    calls = [(n, a if isinstance(a, str) else json.dumps(a)) for n, a in answer.calls]
    if answer.cut_short and calls:
        name, arguments = calls[-1]
        calls[-1] = (name, arguments[: len(arguments) // 2])
    size = tokens(answer.text + "".join(arguments for _, arguments in calls)) + 1
    if cap is None or size < cap:
        return Answer(answer.text, calls, answer.cut_short), size
    room = cap * 4 - len(answer.text)
    kept = []
    for name, arguments in calls:
        if room > 0:
            kept.append((name, arguments[:room]))
        room -= len(arguments)
    return Answer(answer.text[: cap * 4], kept, cut_short=True), cap
