"""Whether an endpoint, its key and its model work, for a few tokens."""

import asyncio

from kubewiki.errors import PermanentError
from kubewiki.models.client import open_model
from kubewiki.models.conversation import Request, Usage, UserTurn
from kubewiki.models.endpoint import Endpoint
from kubewiki.models.failures import Failure, error_for

TIMEOUT_SECONDS = 60
_REQUEST = Request(system="", tools=(), turns=[UserTurn("Say OK.")])
_LEAST_OUTPUT = 16  # Responses refuses less.


class _Tally:
    used = Usage()

    async def reserve(self, most: Usage) -> int:
        return 0

    async def settle(self, reservation: int, used: Usage, *, failed: bool) -> None:
        self.used = Usage(*map(sum, zip(self.used, used, strict=True)))


async def probe(endpoint: Endpoint) -> Usage:
    """What the probe used. Raises what a real request would."""
    # A thinking budget must be below the output cap, so it cannot go with this one.
    extra_body = {key: value for key, value in endpoint.extra_body.items() if key != "thinking"}
    brief = endpoint.model_copy(
        update={"max_output_tokens": _LEAST_OUTPUT, "extra_body": extra_body}
    )
    tally = _Tally()
    async with open_model(brief, parallelism=1, most_attempts=5) as model:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await model.complete(_REQUEST, tally)
        except TimeoutError:
            silence = Failure("silent", f"no answer in {TIMEOUT_SECONDS} s")
            raise error_for(silence, endpoint) from None
        except PermanentError as error:
            # OpenAI's refusal when reasoning fills the cap shows that the model ran.
            if "output limit was reached" not in error.message:
                raise
    return tally.used
