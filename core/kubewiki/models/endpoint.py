"""A model and how to reach it, with every default filled in."""

from typing import Any

from pydantic import Field

from kubewiki.sources.origin import HostPolicy
from kubewiki.specs.base import Spec
from kubewiki.specs.provider import Prices, ProviderType


class Endpoint(Spec):
    type: ProviderType
    preset: str | None = None
    base_url: str
    api_key: str | None = Field(default=None, repr=False)
    model: str
    context_window: int
    max_output_tokens: int
    reasoning_effort: str | None = None
    prices: Prices | None = None
    extra_body: dict[str, Any] = {}
    policy: HostPolicy | None = None
    """Where `base_url` may lead, if a tenant gave it."""
