"""Each vendor's paths, key header and error bodies."""

import re
from typing import NamedTuple

from tests.support.provider.prompt import Refusal


class Vendor(NamedTuple):
    preset: str
    base_path: str
    wires: tuple
    key_header: str = "Authorization"


VENDORS = {
    "openai": Vendor("openai", "/v1", ("chat", "responses")),
    "azure": Vendor("azure-openai", "/openai/v1", ("chat", "responses"), "api-key"),
    "anthropic": Vendor("anthropic", "", ("messages",), "x-api-key"),
    "deepseek": Vendor("deepseek", "/v1", ("chat",)),
    "gemini": Vendor("google", "/v1beta/openai", ("chat",)),
    "ollama": Vendor("ollama", "/v1", ("chat",)),
}

_INVALID = "invalid_request_error"

# (status, type, code, message). A vendor that is not named answers as `openai` does.
_ERRORS = {
    "invalid": {"openai": (400, _INVALID, None, "{detail}")},
    "key": {
        "openai": (401, _INVALID, "invalid_api_key", "Incorrect API key provided: {detail}."),
        "azure": (401, None, "401", "Access denied due to invalid subscription key."),
        "anthropic": (401, "authentication_error", None, "invalid x-api-key"),
        "gemini": (400, "INVALID_ARGUMENT", None, "API key not valid."),
    },
    "model": {
        "openai": (404, _INVALID, "model_not_found", "The model `{detail}` does not exist."),
        "azure": (404, None, "DeploymentNotFound", "The API deployment does not exist."),
        "anthropic": (404, "not_found_error", None, "model: {detail}"),
        "deepseek": (400, _INVALID, _INVALID, "Model Not Exist"),
        "gemini": (404, "NOT_FOUND", None, "models/{detail} is not found for API version v1beta"),
        "ollama": (404, "api_error", None, 'model "{detail}" not found, try pulling it first'),
    },
    "overflow": {
        "openai": (400, _INVALID, "context_length_exceeded", "Too many tokens: {detail}."),
        "anthropic": (400, _INVALID, None, "prompt is too long: {detail} maximum"),
        "deepseek": (400, _INVALID, _INVALID, "Over this model's maximum context length: {detail}"),
        "gemini": (
            400,
            "INVALID_ARGUMENT",
            None,
            "The input token count exceeds the maximum number of tokens allowed ({detail}).",
        ),
    },
    "quota": {
        "openai": (429, "insufficient_quota", "insufficient_quota", "You exceeded your quota."),
        "anthropic": (402, "billing_error", None, "There is a problem with your payment."),
        "deepseek": (402, "unknown_error", _INVALID, "Insufficient Balance"),
        "gemini": (429, "RESOURCE_EXHAUSTED", None, "You exceeded your quota."),
    },
    "429": {
        "openai": (429, "requests", "rate_limit_exceeded", "Rate limit reached."),
        "anthropic": (429, "rate_limit_error", None, "Rate limit reached."),
        "gemini": (429, "RESOURCE_EXHAUSTED", None, "You exceeded your quota."),
    },
    "500": {
        "openai": (500, "server_error", None, "The server had an error."),
        "anthropic": (500, "api_error", None, "Internal server error"),
    },
    "529": {"openai": (529, "overloaded_error", None, "Overloaded")},
}


def refusal(vendor, kind, detail=""):
    status, type_, code, message = _ERRORS[kind].get(vendor) or _ERRORS[kind]["openai"]
    message = message.format(detail=detail)
    headers = {"retry-after-ms": "20"} if kind == "429" else {}
    if vendor == "anthropic":
        body = {"type": "error", "error": {"type": type_, "message": message}}
    elif vendor == "gemini":
        error = {"code": status, "message": message, "status": type_}
        if status == 429:
            period = "Day" if kind == "quota" else "Minute"
            error["details"] = [{"violations": [{"quotaId": f"RequestsPer{period}PerProject"}]}]
        body = [{"error": error}]
    else:
        body = {"error": {"message": message, "type": type_, "param": None, "code": code}}
    return Refusal(status, body, headers)


def gpt(model):
    """The version of a GPT model as a number, or 0."""
    found = re.match(r"gpt-(\d(?:\.\d)?)(?!\d)", model)
    return float(found[1]) if found else 0
