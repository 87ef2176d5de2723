"""What tokens cost, and whether a budget has room. Dollars are counted in whole billionths."""

import math
from decimal import Decimal
from typing import NamedTuple

from kubewiki.models.conversation import Usage
from kubewiki.specs.base import Budget
from kubewiki.specs.provider import Prices

_NANO = 10**9


class Amount(NamedTuple):
    tokens: int = 0
    nano_usd: int = 0

    def plus(self, other: "Amount") -> "Amount":
        return Amount(self.tokens + other.tokens, self.nano_usd + other.nano_usd)

    def within(self, budget: Budget) -> bool:
        tokens_fit = budget.tokens is None or self.tokens <= budget.tokens
        return tokens_fit and (budget.usd is None or self.nano_usd <= Decimal(budget.usd) * _NANO)


def price(usage: Usage, prices: Prices | None) -> int | None:
    if prices is None:
        return None
    per_million = sum(tokens * rate for tokens, rate in zip(usage, _rates(prices), strict=True))
    return math.ceil(per_million * 1000)


def highest_price(most: Usage, prices: Prices | None) -> int | None:
    """The price if all input is billed at the dearest rate, which is often the cache write."""
    if prices is None:
        return None
    *input_rates, output_rate = _rates(prices)
    prompt = most.total - most.output
    return math.ceil((prompt * max(input_rates) + most.output * output_rate) * 1000)


def dollars(nano_usd: int) -> str:
    """A plain decimal, with at least two places and at most six."""
    text = f"{Decimal(nano_usd) / _NANO:.6f}"
    return text[:-4] + text[-4:].rstrip("0")


def _rates(prices: Prices) -> list[Decimal]:
    read, write = prices.cache_read or prices.input, prices.cache_write or prices.input
    return [Decimal(rate) for rate in (prices.input, read, write, prices.output)]
