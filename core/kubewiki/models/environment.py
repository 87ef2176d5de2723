"""A laptop's providers, from flags and environment variables."""

from collections.abc import Mapping
from typing import NamedTuple, get_args

from kubewiki.errors import InputError
from kubewiki.models.endpoint import Endpoint
from kubewiki.models.presets import PRESETS, preset_at, preset_name, resolve_endpoint
from kubewiki.specs.base import Stage, parse
from kubewiki.specs.provider import ProviderSpec, ProviderType

_URL_VARIABLES = {
    "openai": "OPENAI_BASE_URL",
    "anthropic": "ANTHROPIC_BASE_URL",
    "azure-openai": "AZURE_OPENAI_ENDPOINT",
}

# OpenDeepWiki's variables are WIKI_{stage}_{field}, and these where a stage has none.
_WIKI_FIELDS = {
    "MODEL": None,
    "ENDPOINT": "ENDPOINT",
    "API_KEY": "CHAT_API_KEY",
    "REQUEST_TYPE": "CHAT_REQUEST_TYPE",
}
_WIKI_STAGES = ("CATALOG", "CONTENT", "TRANSLATION")
_WIKI_TYPES: dict[str, tuple[str, ProviderType | None]] = {
    "openai": ("openai", None),
    "openairesponses": ("openai", "OpenAIResponses"),
    "azureopenai": ("azure-openai", None),
    "anthropic": ("anthropic", None),
    "deepseekopenai": ("deepseek", None),
}

ALL_VARIABLES = frozenset(
    {
        *(preset.key_variable for preset in PRESETS.values() if preset.key_variable),
        *_URL_VARIABLES.values(),
        *(f"WIKI_{stage}_{field}" for stage in _WIKI_STAGES for field in _WIKI_FIELDS),
        *(name for name in _WIKI_FIELDS.values() if name),
    }
)


class _Choice(NamedTuple):
    preset: str
    base_url: str | None
    api_key: str | None
    type: ProviderType | None = None


def key_variable(preset: str) -> str | None:
    return PRESETS[preset_name(preset)].key_variable


def providers_from(
    environ: Mapping[str, str],
    *,
    preset: str | None = None,
    base_url: str | None = None,
    model: str | None = None,
    context_window: int | None = None,
) -> dict[Stage, Endpoint]:
    """The endpoint of every stage, or {} when nothing is configured.

    A flag that names a provider sets all the WIKI_* variables aside, since their key is another's.
    """
    given = {name: value for name in ALL_VARIABLES if (value := environ.get(name, "").strip())}
    stages: tuple[Stage, ...] = get_args(Stage)
    if preset or base_url:
        choice = _of_preset(given, preset_name(preset or "openai"), base_url)
        return dict.fromkeys(stages, _endpoint(choice, model, context_window))
    endpoints = {}
    for stage in stages:
        fields = _wiki_fields(given, stage)
        stage_model = model or fields.get("MODEL")
        if found := _of_wiki(given, fields) or _of_key(given, stage_model):
            endpoints[stage] = _endpoint(found, stage_model, context_window)
    missing = [stage for stage in stages if stage not in endpoints]
    if missing and (model or endpoints):
        raise InputError(
            "MissingProvider",
            f"No provider is set for the {missing[0]} stage. Give --provider or --base-url, or "
            "set a key such as OPENAI_API_KEY or ANTHROPIC_API_KEY.",
        )
    return endpoints


def _of_preset(given: Mapping[str, str], preset: str, base_url: str | None) -> _Choice:
    base_url = base_url or given.get(_URL_VARIABLES.get(preset, ""))
    # At a known provider's address, its own key is a better guess than OpenAI's.
    return _Choice(preset, base_url, _key(given, preset_at(base_url or "")) or _key(given, preset))


def _key(given: Mapping[str, str], preset: str | None) -> str | None:
    return given.get(key_variable(preset) or "") if preset else None


def _of_key(given: Mapping[str, str], model: str | None) -> _Choice | None:
    """The first hosted provider whose key is set, unless `model` is of another's family."""
    names = [
        name
        for name, preset in PRESETS.items()
        if preset.key_variable in given and not preset.is_local
    ]
    if _URL_VARIABLES["openai"] in given:
        names.insert(0, "openai")
    family = (model or "-").lower().partition("-")[0]
    names.sort(key=lambda name: not (PRESETS[name].model or "").startswith(f"{family}-"))
    return _of_preset(given, names[0], None) if names else None


def _wiki_fields(given: Mapping[str, str], stage: Stage) -> dict[str, str]:
    def of(name: str) -> dict[str, str]:
        found = {field: given.get(f"WIKI_{name}_{field}") for field in _WIKI_FIELDS}
        return {field: value for field, value in found.items() if value}

    shared = {field: given[name] for field, name in _WIKI_FIELDS.items() if name and name in given}
    if not any(name.startswith(("WIKI_", "CHAT_")) for name in given):
        return {}  # Many programs have a variable called ENDPOINT.
    content = shared | (of("CONTENT") or of("CATALOG"))
    if stage == "catalog" and (own := of("CATALOG")):
        return (shared if "ENDPOINT" in own | shared else content) | own
    return content | of("TRANSLATION") if stage == "translation" else content


def _of_wiki(given: Mapping[str, str], fields: Mapping[str, str]) -> _Choice | None:
    if not fields.keys() & {"ENDPOINT", "API_KEY", "REQUEST_TYPE"}:
        return None
    kind = fields.get("REQUEST_TYPE", "OpenAI")
    if kind.lower() not in _WIKI_TYPES:
        raise InputError(
            "UnknownRequestType",
            f"A REQUEST_TYPE variable is {kind[:63]!r}. Set it to OpenAI, OpenAIResponses, "
            "AzureOpenAI, Anthropic or DeepSeekOpenAI.",
        )
    preset, type_ = _WIKI_TYPES[kind.lower()]
    base_url, key = fields.get("ENDPOINT"), fields.get("API_KEY")
    if not base_url and not key:
        return _of_preset(given, preset, None)._replace(type=type_)
    return _Choice(preset, base_url, key or _key(given, preset_at(base_url or "")), type_)


def _endpoint(choice: _Choice, model: str | None, context_window: int | None) -> Endpoint:
    model = (model or "").strip() or PRESETS[choice.preset].model
    if choice.base_url and not choice.base_url.strip().lower().startswith(("http://", "https://")):
        raise InputError("InvalidBaseUrl", "The base URL must begin with http:// or https://.")
    facts = [{"name": model, "contextWindow": context_window}] if model else []
    fields = {"preset": choice.preset, "type": choice.type, "baseUrl": choice.base_url}
    spec = parse(ProviderSpec, {**fields, "models": facts}, "The provider")
    endpoint = resolve_endpoint(spec, model=model, api_key=choice.api_key)
    if not endpoint.api_key and (owner := preset_at(endpoint.base_url)):
        raise InputError(
            "MissingKey", f"The provider {owner} needs an API key. Set {key_variable(owner)}."
        )
    return endpoint
