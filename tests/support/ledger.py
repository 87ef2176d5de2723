"""Spending, as the ledger holds it."""

from unittest.mock import patch

from kubewiki.models.conversation import Usage
from kubewiki.store import usage
from kubewiki.store.schema import now


def spend(connection, address, provider, model, tokens, usd=None, *, at=None, run_id=None):
    account = usage.Account(*address.split("/"), provider, "content", model, run_id)
    used, nano_usd = Usage(tokens), usd and round(usd * 1e9)
    with patch.object(usage, "now", lambda: at or now()):
        reservation = usage.reserve(connection, account, used, nano_usd)
    usage.settle(connection, reservation, used, nano_usd, failed=False)
