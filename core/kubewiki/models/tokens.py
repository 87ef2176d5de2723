"""What a request costs, before the provider says so or when it never does."""

import json
import re
from collections.abc import Iterator

from kubewiki.models.conversation import Reply, Request, Usage
from kubewiki.models.endpoint import Endpoint

_IMAGE_TOKENS = 5000
# Vendors add their own text about tools, and a frame round each turn.
_FRAME_TOKENS = 600
_TURN_TOKENS = 40


def likely_input(request: Request) -> int:
    return _size(request) // 4 + 1


def most_usage(request: Request, endpoint: Endpoint) -> Usage:
    """What to reserve: 2.5 bytes a token, at the dearer input price, and the longest answer."""
    tokens = _size(request) * 2 // 5 + _FRAME_TOKENS
    for turn in request.turns:
        # Reasoning is sent back, often in a form whose size says nothing.
        hidden = turn.usage.output if isinstance(turn, Reply) else len(turn.images) * _IMAGE_TOKENS
        tokens += _TURN_TOKENS + hidden
    prices = endpoint.prices
    if prices and float(prices.cache_write or 0) > float(prices.input):
        return Usage(cache_write=tokens, output=endpoint.max_output_tokens)
    return Usage(input=tokens, output=endpoint.max_output_tokens)


def input_was_dropped(request: Request, usage: Usage) -> bool:
    """Whether the server counted fewer tokens than any tokenizer could make of the request."""
    read = usage.total - usage.output
    words = sum(len(re.findall(r"\w+", text)) for text in _texts(request))
    if read < min(words, _size(request) // 6):
        return True
    # History only grows. The margin is for templates that leave out earlier reasoning.
    replies = [turn.usage for turn in request.turns if isinstance(turn, Reply)]
    reasoning = sum(earlier.output for earlier in replies[:-1])
    return bool(replies) and read < replies[-1].total - replies[-1].output - reasoning


def _size(request: Request) -> int:
    schemas = sum(len(json.dumps(dict(tool.parameters))) for tool in request.tools)
    return schemas + sum(len(text.encode(errors="replace")) for text in _texts(request))


def _texts(request: Request) -> Iterator[str]:
    yield request.system
    for tool in request.tools:
        yield f"{tool.name} {tool.description}"
    for turn in request.turns:
        yield turn.text
        if isinstance(turn, Reply):
            for call in turn.calls:
                yield f"{call.name} {json.dumps(dict(call.arguments or {}), ensure_ascii=False)}"
        else:
            yield from (result.text for result in turn.results)
