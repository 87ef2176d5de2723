"""Chat Completions, as OpenAI, Azure, DeepSeek, Gemini and Ollama speak it."""

import json
import secrets

from tests.support.provider.prompt import (
    Parsed,
    Prompt,
    Turn,
    arguments_of,
    only_fields,
    pieces,
    require,
    sign,
)
from tests.support.provider.vendors import gpt

PATH = "/chat/completions"
_COMMON = "model messages tools tool_choice stream stream_options temperature top_p max_tokens "
_COMMON += "max_completion_tokens reasoning_effort "
_OPENAI = _COMMON + "prompt_cache_key prompt_cache_options parallel_tool_calls seed store user"
_FIELDS = {"openai": _OPENAI, "azure": _OPENAI, "gemini": _COMMON + "extra_body"}


def parse(body, vendor):
    model = body["model"]
    if vendor in _FIELDS:
        only_fields(body, _FIELDS[vendor])
    cap = body.get("max_tokens")
    if vendor not in ("ollama", "deepseek"):
        cap = body.get("max_completion_tokens", cap)
    if gpt(model) >= 5:
        require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'")
        effort = body.get("reasoning_effort", "medium" if gpt(model) >= 5.5 else "none")
        require(
            gpt(model) < 5.4 or effort == "none" or not body.get("tools"),
            "Function tools with reasoning_effort are not supported in /v1/chat/completions",
        )
    require(body.get("tools") != [], "tools: empty array")
    parsed = Parsed(Prompt(model), cap)
    for tool in body.get("tools", []):
        parsed.add_tool(**tool["function"])
    waiting = []
    for message in body["messages"]:
        role = message["role"]
        turn, marked = _content(message, model)
        if role == "tool":
            require(message["tool_call_id"] in waiting, "a tool message must answer a tool call")
            waiting.remove(message["tool_call_id"])
        else:
            require(not waiting, f"tool calls without a result: {waiting}")
        if role == "assistant":
            waiting = _calls(message, turn, vendor)
        if role in ("system", "developer"):
            require(not parsed.prompt.turns, "the system message must come first")
            parsed.prompt.system += turn.text
        else:
            parsed.prompt.turns.append(turn)
        parsed.add_block(turn.text + (json.dumps(turn.calls) if turn.calls else ""), marked)
    require(not waiting, f"tool calls without a result: {waiting}")
    return parsed


def _content(message, model):
    content = message.get("content") or []
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    turn = Turn(message["role"])
    for part in parts:
        breakpoint_field = "prompt_cache_breakpoint" if gpt(model) >= 5.6 else ""
        only_fields(part, f"type text image_url {breakpoint_field}")
        if part["type"] == "image_url":
            turn.images.append(part["image_url"]["url"])
        else:
            turn.text += part["text"]
    require(parts or message.get("tool_calls"), f"a {turn.role} message must not be empty")
    return turn, any("prompt_cache_breakpoint" in part for part in parts)


def _calls(message, turn, vendor):
    calls = message.get("tool_calls", [])
    require(calls or "tool_calls" not in message, "tool_calls: empty array")
    turn.calls = [(c["function"]["name"], arguments_of(c["function"]["arguments"])) for c in calls]
    ids = [call["id"] for call in calls]
    require(all(ids) and len(set(ids)) == len(ids), "tool call ids must be distinct")
    if calls and vendor == "deepseek":
        require(
            message.get("reasoning_content") == _thought(calls[0]["function"]["name"]),
            "The reasoning_content in the thinking mode must be passed back to the API.",
        )
    if calls and vendor == "gemini":
        require(
            calls[0].get("extra_content") == _signature(calls[0]["function"]["name"]),
            "Function call is missing a thought_signature.",
        )
    return ids


def _thought(name):
    return f"I should call {name}."


def _signature(name):
    return {"google": {"thought_signature": sign(name)}}


def _chunk(vendor, choices, **more):
    fingerprint = "fp_ollama" if vendor == "ollama" else "fp_1"
    chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "choices": choices}
    return None, chunk | {"system_fingerprint": fingerprint, **more}


def _delta(vendor, finish=None, **delta):
    return _chunk(vendor, [{"index": 0, "delta": delta, "finish_reason": finish}])


def preamble(vendor):
    return [_chunk(vendor, [], prompt_filter_results=[])] if vendor == "azure" else []


def opening(vendor, usage):
    return [_delta(vendor, role="assistant", content="")]


def error(body):
    return None, body[0] if isinstance(body, list) else body


def events(body, vendor, answer, usage):
    if field := {"deepseek": "reasoning_content", "ollama": "reasoning"}.get(vendor):
        for piece in pieces(_thought(answer.calls[0][0] if answer.calls else "nothing")):
            yield _delta(vendor, **{field: piece})
    for piece in pieces(answer.text):
        yield _delta(vendor, content=piece)
    for index, (name, arguments) in enumerate(answer.calls):
        if vendor == "gemini":
            call = {
                "id": "",
                "type": "function",
                "function": {"name": name, "arguments": arguments},
            }
            signature = {} if index else {"extra_content": _signature(name)}
            yield _delta(vendor, tool_calls=[call | signature])
            continue
        call = {"index": index, "id": f"call_{secrets.token_hex(6)}", "type": "function"}
        yield _delta(vendor, tool_calls=[call | {"function": {"name": name, "arguments": ""}}])
        for piece in pieces(arguments):
            yield _delta(vendor, tool_calls=[{"index": index, "function": {"arguments": piece}}])
    finish = "tool_calls" if answer.calls and vendor != "gemini" else "stop"
    yield _delta(vendor, "length" if answer.cut_short else finish)
    if (body.get("stream_options") or {}).get("include_usage"):
        yield _chunk(vendor, [], usage=_usage(vendor, usage))
    yield None, "[DONE]"


def _usage(vendor, usage):
    prompt = usage.total - usage.output
    report = {"prompt_tokens": prompt, "completion_tokens": usage.output}
    report["total_tokens"] = usage.total
    if vendor == "deepseek":
        report["prompt_cache_hit_tokens"] = usage.cache_read
        report["prompt_cache_miss_tokens"] = usage.input
    if vendor != "ollama":
        details = {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_write}
        report["prompt_tokens_details"] = details
    return report
