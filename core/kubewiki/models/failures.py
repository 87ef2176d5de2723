"""What a failed attempt means, and whether and when to try again."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal, NamedTuple

from kubewiki.errors import KubewikiError, PermanentError
from kubewiki.models.conversation import ContextOverflowError
from kubewiki.models.endpoint import Endpoint

FIRST_WAIT = 0.1
LONGEST_BACKOFF = 30.0
LONGEST_RETRY_AFTER = 120.0
UNREACHABLE_SECONDS = 14.0


@dataclass(eq=False)
class Failure(Exception):
    """One attempt's end. `status` is 200 for an error inside a stream, and 0 with no answer."""

    kind: Literal["refused", "unreachable", "untrusted", "silent", "cut", "foreign"]
    body: Any = None
    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)


class Cause(NamedTuple):
    error: type[KubewikiError]
    attempts: int
    what: str
    remedy: str


_CHECK_URL = "Check the base URL, which often ends in /v1, and the provider's type."

CAUSES = {
    "KeyRefused": Cause(
        PermanentError, 1, "refused the API key", "Give a key that may use this model."
    ),
    "QuotaExhausted": Cause(
        PermanentError,
        1,
        "says that the account's credit or quota is used up",
        "Add credit or raise the limit with the provider.",
    ),
    "UnknownModel": Cause(
        PermanentError,
        1,
        "does not know the model {model}",
        "Set model (or --model) to one that it serves.",
    ),
    "WrongEndpoint": Cause(PermanentError, 1, "did not answer as an {type} API does", _CHECK_URL),
    "Redirected": Cause(
        PermanentError,
        1,
        "answered with a redirect, which is never followed",
        "Set the base URL to the final address.",
    ),
    "UntrustedCertificate": Cause(
        PermanentError,
        1,
        "has a certificate that is not trusted",
        "For a private CA, set SSL_CERT_FILE to a bundle that holds it.",
    ),
    "RequestRefused": Cause(
        PermanentError,
        1,
        "refused the request",
        "Check that {model} can call tools, and its maxOutputTokens, reasoningEffort and "
        "extraBody.",
    ),
    "ContextOverflow": Cause(
        ContextOverflowError,
        1,
        "says that the request is too long for {model}",
        "Set contextWindow (or --context-window) to what it really takes.",
    ),
    "ContentFiltered": Cause(
        KubewikiError,
        1,
        "blocked the request with its content filter",
        "Exclude the files that trip it, or use another model.",
    ),
    "RateLimited": Cause(
        KubewikiError,
        20,
        "is limiting the rate of requests",
        "Try again later, lower generation.parallelism, or raise the account's limit.",
    ),
    # With 30% of requests failing, 12 attempts lose one request in two million.
    "ProviderUnavailable": Cause(
        KubewikiError, 12, "keeps failing", "Try again later, or look at its status or logs."
    ),
    "ProviderUnreachable": Cause(
        KubewikiError,
        7,
        "cannot be reached",
        "Check the base URL, that the server is running, and HTTPS_PROXY if you need a proxy.",
    ),
    "ProviderSilent": Cause(
        KubewikiError, 3, "fell silent", "Try again later, or use a faster model or server."
    ),
}

_BY_KIND = {
    "unreachable": "ProviderUnreachable",
    "untrusted": "UntrustedCertificate",
    "silent": "ProviderSilent",
    "cut": "ProviderUnavailable",
    "foreign": "WrongEndpoint",
}

# Vendors disagree on statuses, so the body is read first. The first match wins.
_BY_BODY = {
    "QuotaExhausted": (
        '"insufficient_quota"|credit_balance_exhausted|spend_limit|usage_limit_exceeded'
        "|billing_error|credit balance is too low|api usage limits|insufficient balance"
        '|"quotaid": "[^"]{0,200}(perday|daily)'
    ),
    "ContextOverflow": (
        "context_length_exceeded|exceed_context_size|maximum context length|prompt is too long"
        "|exceeds? (the )?(available )?context (window|limit|size)|maximum model length"
        "|exceeds the maximum number of tokens|exceeded model token limit|range of input length"
        "|request too large for|request_too_large"
    ),
    "KeyRefused": "invalid_api_key|authentication_error|api key not valid|valid api key",
    "UnknownModel": (
        "model_not_found|deploymentnotfound|model not exist|not a valid model|unknown model"
        r'|models?[ /]\S{1,260} (is not found|not found|does not exist)|"model: '
    ),
    "ContentFiltered": '"content_filter"|content_policy_violation|requires moderation',
}

_BY_STATUS = {
    401: "KeyRefused",
    402: "QuotaExhausted",
    403: "KeyRefused",
    404: "WrongEndpoint",
    405: "WrongEndpoint",
    408: "ProviderUnavailable",
    409: "ProviderUnavailable",
    413: "ContextOverflow",
    429: "RateLimited",
}

_MOST_READ = 8000
_MOST_QUOTED = 400


def reason_for(failure: Failure) -> str:
    if failure.kind != "refused":
        return _BY_KIND[failure.kind]
    text = json.dumps(failure.body)[:_MOST_READ].lower()
    status = failure.status
    if status == 200:
        code = _error_in(failure.body).get("code")
        status = code if isinstance(code, int) and 400 <= code < 600 else 500
        if re.search("rate_limit|slow_down|too_many_requests", text):
            status = 429
        elif "invalid_request_error" in text:
            status = 400
    for reason, pattern in _BY_BODY.items():
        # A 5xx may quote the model's words. Gateways do report an overflow with one.
        if (failure.status < 500 or reason == "ContextOverflow") and re.search(pattern, text):
            return reason
    if status == 402 and "retry-after" in failure.headers:  # OpenRouter's budget in flight
        return "RateLimited"
    by_class = {3: "Redirected", 4: "RequestRefused"}.get(status // 100, "ProviderUnavailable")
    return _BY_STATUS.get(status, by_class)


def retry_after(failure: Failure, now: datetime) -> float:
    """The seconds that the provider asked to wait, or 0."""
    number = r"[0-9]{1,12}(?:\.[0-9]{1,12})?"
    if re.fullmatch(number, milliseconds := failure.headers.get("retry-after-ms", "")):
        return float(milliseconds) / 1000
    if re.fullmatch(number, value := failure.headers.get("retry-after", "")):
        return float(value)
    if found := re.search(f'"retryDelay": "({number})s"', json.dumps(failure.body)):  # Gemini
        return float(found[1])
    try:
        date = parsedate_to_datetime(value)
    except ValueError:
        return 0.0
    return max(0.0, (date.replace(tzinfo=date.tzinfo or UTC) - now).total_seconds())


def next_wait(
    reason: str, attempts: int, *, asked: float, elapsed: float, jitter: float
) -> float | None:
    """The seconds before another attempt, or None to give up.

    `attempts` have failed for this reason, the first of them begun `elapsed` seconds ago.
    `jitter` is between 0 and 1.
    """
    backoff = min(FIRST_WAIT * 2.0 ** (attempts - 1), LONGEST_BACKOFF) * (1 - jitter / 4)
    if attempts >= CAUSES[reason].attempts or asked > LONGEST_RETRY_AFTER:
        return None
    if reason == "ProviderUnreachable" and elapsed + backoff > UNREACHABLE_SECONDS:
        return None
    return max(backoff, asked)


def error_for(failure: Failure, endpoint: Endpoint, *, asked: float = 0) -> KubewikiError:
    reason = reason_for(failure)
    cause = CAUSES[reason]
    what, remedy = (
        text.format(model=endpoint.model, type=endpoint.type) for text in (cause.what, cause.remedy)
    )
    if reason == "KeyRefused" and not endpoint.api_key:
        what, remedy = "needs an API key", "Set its key variable, or apiKeySecretRef in a cluster."
    if asked > LONGEST_RETRY_AFTER:
        what += f" and asks to wait {asked:.0f} s"
    said = _error_in(failure.body).get("message") or failure.body or ""
    words = without_key(str(said), endpoint.api_key)[:_MOST_READ].split()
    quoted = "".join(filter(str.isprintable, " ".join(words)))[:_MOST_QUOTED].rstrip(".")
    detail = ": ".join(filter(None, [f"HTTP {failure.status}" if failure.status else "", quoted]))
    return cause.error(reason, f"The provider at {endpoint.base_url} {what} ({detail}). {remedy}")


def without_key(text: str, key: str | None) -> str:
    # A shorter key is a placeholder for a local server, and would match inside words.
    if not key or len(key) < 4:
        return text
    in_json = json.dumps(key)[1:-1]
    for spelling in (in_json.replace("/", "\\/"), in_json, key):
        text = text.replace(spelling, "[key]")
    return text


def _error_in(body: Any) -> Mapping[str, Any]:
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    return body if isinstance(body, dict) else {"message": body}
