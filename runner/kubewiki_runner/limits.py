"""How much an agent may do, and how its context window is shared out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from kubewiki.models.conversation import estimate_tokens
from kubewiki.models.endpoint import Endpoint
from kubewiki.specs.content import Effort, Generation

BYTES_A_TOKEN = 3
# After an overflow an agent starts again, each time assuming this much of the stated window.
SHRINKING = (1.0, 0.5, 0.2, 0.05)

_TOOL_TOKENS = 900
_REPAIR_TOKENS = 4000
_LEAST_OPENING = 300


@dataclass(frozen=True)
class Limits:
    evidence_tokens: int
    max_turns: int
    repair_turns: int
    verify_claims: bool


_BY_EFFORT: dict[Effort, Limits] = {
    "Quick": Limits(12_000, 3, 1, verify_claims=False),
    "Standard": Limits(30_000, 8, 2, verify_claims=False),
    "Deep": Limits(60_000, 16, 2, verify_claims=True),
}


class Room(NamedTuple):
    """In bytes: for the first message, and for what the agent reads later."""

    opening: int
    reading: int


def limits_of(generation: Generation) -> Limits:
    overrides = {name: getattr(generation, name) for name in Limits.__dataclass_fields__}
    given = {name: value for name, value in overrides.items() if value is not None}
    return replace(_BY_EFFORT[generation.effort], **given)


def room_for(endpoint: Endpoint, fixed: str, wanted_tokens: int, share: float = 1) -> Room:
    """Leave space for the answer, and for a repair turn that repeats it."""
    free = endpoint.context_window - endpoint.max_output_tokens - _TOOL_TOKENS
    free -= estimate_tokens(fixed)
    free -= min(_REPAIR_TOKENS, free // 4)
    opening = min(wanted_tokens, free * 3 // 4)
    reading = min(2 * wanted_tokens, free - opening)
    opening, reading = max(int(opening * share), _LEAST_OPENING), int(reading * share)
    return Room(opening * BYTES_A_TOKEN, reading * BYTES_A_TOKEN)


def cut(text: str, size: int) -> str:
    """At most about `size` bytes, ending with a whole line where there is one."""
    data = text.encode()
    if len(data) <= size:
        return text
    kept = data[:size].decode(errors="ignore")
    return (kept.rpartition("\n")[0] or kept) + "\n[cut]"
