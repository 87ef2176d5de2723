"""OpenAI Responses, with a model that always reasons."""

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

PATH = "/responses"
_FIELDS = (
    "model input instructions tools tool_choice stream store include max_output_tokens reasoning "
    "prompt_cache_key prompt_cache_options parallel_tool_calls text truncation user"
)


def parse(body, vendor):
    only_fields(body, _FIELDS)
    require(body.get("max_output_tokens", 16) >= 16, "max_output_tokens: the minimum is 16")
    require(len(body.get("prompt_cache_key", "")) <= 64, "prompt_cache_key: too long")
    parsed = Parsed(Prompt(body["model"]), body.get("max_output_tokens"))
    for tool in body.get("tools", []):
        parsed.add_tool(tool["name"], tool["description"], tool["parameters"])
        schema = tool["parameters"]
        closed = schema.get("additionalProperties") is False
        require(tool.get("strict") is False or closed, "a strict schema must be closed")
    if instructions := body.get("instructions"):
        parsed.prompt.system = instructions
        parsed.add_block(instructions)
    items, turns, waiting = body["input"], parsed.prompt.turns, []
    _check_reasoning(items)
    for item in items:
        kind = item.get("type", "message")
        if kind == "message":
            require(not waiting or item["role"] == "assistant", f"No tool output for {waiting}")
            _message(item, parsed)
        elif kind == "function_call":
            if turns[-1].role != "assistant":
                turns.append(Turn("assistant"))
            turns[-1].calls.append((item["name"], arguments_of(item["arguments"])))
            waiting.append(item["call_id"])
            parsed.add_block(item["name"] + item["arguments"])
        elif kind == "function_call_output":
            require(item["call_id"] in waiting, f"No tool call found for {item['call_id']}")
            waiting.remove(item["call_id"])
            turns.append(Turn("tool", item["output"]))
            parsed.add_block(item["output"])
    require(not waiting, f"No tool output for {waiting}")
    return parsed


def _check_reasoning(items):
    """An answer's ids share a stem: rs_STEM is followed by msg_STEM_0 or fc_STEM_0."""
    ids = [item.get("id", "") for item in items]
    for item, before, after in zip(items, ["", *ids], [*ids[1:], ""], strict=False):
        own = item.get("id", "")
        if item.get("type") == "reasoning":
            require("encrypted_content" in item, f"Item with id '{own}' not found.")
            require(item["encrypted_content"] == sign(own), "The content could not be verified.")
            require(own[3:] in after, f"'{own}' was provided without its required following item.")
        elif own.endswith("_0"):
            stem = own.split("_")[1]
            require(before == f"rs_{stem}", f"'{own}' was provided without its reasoning item.")


def _message(item, parsed):
    role, content = item["role"], item["content"]
    text_type = "output_text" if role == "assistant" else "input_text"
    parts = [{"type": text_type, "text": content}] if isinstance(content, str) else content
    require(parts, "content: empty array")
    turn = Turn(role)
    for part in parts:
        marked = "prompt_cache_breakpoint" in part
        require(not marked or gpt(parsed.prompt.model) >= 5.6, "Unknown parameter: breakpoint")
        if part["type"] == "input_image":
            turn.images.append(part["image_url"])
        else:
            require(part["type"] == text_type, f"Invalid value: '{part['type']}'")
            turn.text += part["text"]
            parsed.add_block(part["text"], marked)
    if role in ("system", "developer"):
        parsed.prompt.system += turn.text
    else:
        parsed.prompt.turns.append(turn)


def _event(kind, **fields):
    return f"response.{kind}", {"type": f"response.{kind}", **fields}


def preamble(vendor):
    return [_event("created", response={"id": "resp_1", "status": "in_progress", "usage": None})]


def opening(vendor, usage):
    return [_event("output_item.added", output_index=0, item={"type": "reasoning", "summary": []})]


def error(body):
    failure = {"code": body["error"]["type"], "message": body["error"]["message"]}
    return _event("failed", response={"status": "failed", "error": failure})


def events(body, vendor, answer, usage):
    stem = secrets.token_hex(6)
    reasoning = {"type": "reasoning", "id": f"rs_{stem}", "summary": []}
    if "reasoning.encrypted_content" in body.get("include", []):
        reasoning["encrypted_content"] = sign(reasoning["id"])
    output = [reasoning]
    if answer.text:
        content = [{"type": "output_text", "text": answer.text, "annotations": []}]
        output.append(
            {"type": "message", "id": f"msg_{stem}_0", "role": "assistant", "content": content}
        )
    for name, arguments in answer.calls:
        suffix = f"{stem}_{len(output) - 1}"
        ids = {"id": f"fc_{suffix}", "call_id": f"call_{suffix}"}
        output.append({"type": "function_call", **ids, "name": name, "arguments": arguments})
    status = "incomplete" if answer.cut_short else "completed"
    for index, item in enumerate(output):
        if index:
            item["status"] = status if item is output[-1] else "completed"
            kind = "output_text" if item["type"] == "message" else "function_call_arguments"
            for piece in pieces(item.get("arguments", answer.text)):
                yield _event(f"{kind}.delta", output_index=index, item_id=item["id"], delta=piece)
        yield _event("output_item.done", output_index=index, item=item)
    details = {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_write}
    report = {
        "input_tokens": usage.total - usage.output,
        "input_tokens_details": details,
        "output_tokens": usage.output,
        "total_tokens": usage.total,
    }
    yield _event(status, response={"status": status, "output": output, "usage": report})
