"""Known providers, and how a provider's spec becomes an endpoint."""

import re
from ipaddress import IPv4Address
from typing import NamedTuple
from urllib.parse import urlsplit

from kubewiki.errors import InputError
from kubewiki.models.endpoint import Endpoint
from kubewiki.specs.provider import ModelFacts, ProviderSpec, ProviderType


class Preset(NamedTuple):
    type: ProviderType
    base_url: str | None
    key_variable: str | None = None
    model: str | None = None
    context_window: int = 128_000
    max_output_tokens: int = 8192

    @property
    def is_local(self) -> bool:
        return (self.base_url or "").startswith("http://localhost")


_LOCAL_WINDOW = 32_768
_REASONING_OUTPUT = 32_000

PRESETS = {
    "openai": Preset(
        "OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-6.1-sol", 128_000, 16_384
    ),
    "anthropic": Preset(
        "Anthropic",
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "claude-sonnet-5-5",
        200_000,
        _REASONING_OUTPUT,
    ),
    "google": Preset(
        "OpenAI",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        "gemini-flash-latest",
        200_000,
        _REASONING_OUTPUT,
    ),
    "deepseek": Preset(
        "DeepSeek",
        "https://api.deepseek.com/v1",
        "DEEPSEEK_API_KEY",
        "deepseek-flash",
        128_000,
        _REASONING_OUTPUT,
    ),
    "azure-openai": Preset("AzureOpenAI", None, "AZURE_OPENAI_API_KEY", None, 128_000, 16_384),
    "openrouter": Preset("OpenAI", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "orcarouter": Preset("OpenAI", "https://api.orcarouter.ai/v1", "ORCAROUTER_API_KEY"),
    "requesty": Preset("OpenAI", "https://router.requesty.ai/v1", "REQUESTY_API_KEY"),
    "longcat": Preset("OpenAI", "https://api.longcat.chat/openai/v1", "LONGCAT_API_KEY"),
    "moonshot": Preset("OpenAI", "https://api.moonshot.cn/v1", "MOONSHOT_API_KEY"),
    "qwen": Preset(
        "OpenAI", "https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"
    ),
    "qwen-coding": Preset(
        "Anthropic", "https://coding.dashscope.aliyuncs.com/apps/anthropic", "DASHSCOPE_API_KEY"
    ),
    "baidu": Preset("OpenAI", "https://qianfan.baidubce.com/v2", "QIANFAN_API_KEY"),
    "baidu-coding": Preset(
        "Anthropic", "https://qianfan.baidubce.com/anthropic/coding", "QIANFAN_API_KEY"
    ),
    "minimax": Preset("Anthropic", "https://api.minimaxi.com/anthropic", "MINIMAX_API_KEY"),
    "minimax-coding": Preset("Anthropic", "https://api.minimaxi.com/anthropic", "MINIMAX_API_KEY"),
    "siliconflow": Preset("OpenAI", "https://api.siliconflow.cn/v1", "SILICONFLOW_API_KEY"),
    "gitee-ai": Preset("OpenAI", "https://ai.gitee.com/v1", "GITEE_AI_API_KEY"),
    "xiaomi": Preset("DeepSeek", "https://api.xiaomimimo.com/v1", "MIMO_API_KEY"),
    "xiaomi-coding": Preset("DeepSeek", "https://token-plan-cn.xiaomimimo.com/v1", "MIMO_API_KEY"),
    "bigmodel": Preset("OpenAI", "https://open.bigmodel.cn/api/paas/v4", "ZHIPUAI_API_KEY"),
    "bigmodel-coding": Preset(
        "Anthropic", "https://open.bigmodel.cn/api/anthropic", "ZHIPUAI_API_KEY"
    ),
    "ollama": Preset("OpenAI", "http://localhost:11434/v1", context_window=_LOCAL_WINDOW),
    "vllm": Preset("OpenAI", "http://localhost:8000/v1", "VLLM_API_KEY", None, _LOCAL_WINDOW),
    "llama.cpp": Preset("OpenAI", "http://localhost:8080/v1", "LLAMA_API_KEY", None, _LOCAL_WINDOW),
}

# An extraBody with one of these would break the conversation, or spend past what was reserved.
_OWN_FIELDS = {
    *("model", "system", "messages", "input", "tools", "stream", "n"),
    *("max_tokens", "max_completion_tokens", "max_output_tokens"),
}


def preset_name(text: str) -> str:
    name = text.strip().lower()
    if name not in PRESETS:
        raise InputError(
            "UnknownPreset",
            f"There is no preset {text[:63]!r}. For a compatible server use openai with a base "
            f"URL, or choose one of: {', '.join(sorted(PRESETS))}.",
        )
    return name


def preset_at(base_url: str) -> str | None:
    """The hosted provider that `base_url` belongs to."""
    for name, preset in PRESETS.items():
        origin = "/".join((preset.base_url or "").split("/")[:3])
        if origin.startswith("https:") and f"{base_url.strip().lower()}/".startswith(f"{origin}/"):
            return name
    return None


def gpt_version(model: str) -> tuple[int, int]:
    """(5, 6) for `gpt-5.6-sol`; (0, 0) for other families, and for Azure's `gpt-35-turbo`."""
    found = re.match(r"gpt-([0-9])(?![0-9])(?:\.([0-9]{1,2}))?", model.lower())
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def resolve_endpoint(spec: ProviderSpec, *, model: str | None, api_key: str | None) -> Endpoint:
    """The endpoint of `model`, or else of the spec's or the preset's own."""
    name = preset_name(spec.preset) if spec.preset else None
    preset = PRESETS[name] if name else Preset(spec.type or "OpenAI", None)
    who = f"The provider {name}" if name else "The provider"
    base_url = spec.base_url or preset.base_url
    if not base_url:
        raise InputError(
            "MissingBaseUrl",
            f"{who} has no base URL. Set baseUrl (or --base-url) to the URL of its API.",
        )
    model = (model or "").strip() or spec.model or preset.model
    if not model:
        raise InputError(
            "MissingModel",
            f"{who} has no default model. Set model (or --model) to one that it serves.",
        )
    kind = spec.type or preset.type
    base_url = _tidy_url(base_url, kind, preset)
    reasons = gpt_version(model) >= (5, 0)
    # These models refuse tools on Chat Completions. A stated type holds for a gateway.
    at_openai = preset_at(base_url) == "openai" or (name == "openai" and not spec.type)
    if reasons and kind == "OpenAI" and at_openai:
        kind = "OpenAIResponses"

    facts = next((facts for facts in spec.models if facts.name == model), ModelFacts(name="-"))
    window = facts.context_window or preset.context_window
    usual_output = _REASONING_OUTPUT if reasons else preset.max_output_tokens
    output = facts.max_output_tokens or min(usual_output, window // 4)
    if output >= window:
        raise InputError(
            "InvalidSpec",
            f"The maxOutputTokens of {model} ({output}) leaves no room for a prompt in its "
            f"context window ({window}). Lower it, or raise contextWindow.",
        )
    if taken := sorted(_OWN_FIELDS & facts.extra_body.keys()):
        raise InputError(
            "InvalidSpec",
            f"The extraBody of {model} sets {', '.join(taken)}, which kubewiki sets itself. "
            "Remove it; the length of an answer is maxOutputTokens.",
        )
    return Endpoint(
        type=kind,
        preset=name,
        base_url=base_url,
        api_key=_tidy_key(api_key),
        model=model,
        context_window=window,
        max_output_tokens=output,
        reasoning_effort=facts.reasoning_effort,
        prices=facts.usd_per_million,
        extra_body=facts.extra_body,
    )


def _tidy_url(url: str, kind: ProviderType, preset: Preset) -> str:
    azure = "AzureOpenAI" in (kind, preset.type)
    # No message repeats the URL, since a wrong one may hold a credential.
    try:
        parts = urlsplit(url)
        if re.fullmatch("[0-9.]+", parts.hostname or ""):
            IPv4Address(parts.hostname)
        valid = bool(parts.hostname) and parts.port != 0 and url.isprintable() and " " not in url
    except ValueError:
        valid = False
    if not valid:
        raise InputError(
            "InvalidBaseUrl", "The base URL is not a URL. Write it like https://llm.example.com/v1."
        )
    if "@" in parts.netloc or (parts.query and not azure):
        raise InputError(
            "InvalidBaseUrl",
            "The base URL holds a user, a password or a query. Remove that, and give the "
            "credential as the API key.",
        )
    path = parts.path.rstrip("/")
    for pasted in ("/chat/completions", "/responses", "/messages"):
        path = path.removesuffix(pasted)
    if kind == "Anthropic":
        path = path.removesuffix("/v1")
    elif azure:
        path = path.partition("/openai/")[0].removesuffix("/openai").removesuffix("/v1")
        path += "/openai/v1"
    origin = f"{parts.scheme}://{parts.netloc.lower()}"
    # A bare host gets the path that its provider is known to have. Gateways have their own.
    known = PRESETS.get(preset_at(origin) or "") or (preset if preset.is_local else None)
    if not path and known and known.type == kind:
        path = urlsplit(known.base_url or "").path
    return origin + path


def _tidy_key(key: str | None) -> str | None:
    key = (key or "").lstrip("\ufeff").strip()
    if not re.fullmatch("[!-~]*", key):
        raise InputError(
            "InvalidKey",
            "The API key holds a space, a line break or a character outside ASCII. Copy it again.",
        )
    return key or None
