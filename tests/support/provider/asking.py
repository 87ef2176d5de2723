"""What tests of the model clients share."""

from kubewiki.models.client import open_model
from kubewiki.models.conversation import Request, ToolResult, ToolSpec, UserTurn

READ_FILE = ToolSpec(
    "ReadFile",
    "Read the file src/main.py.",
    {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]},
)
HELLO = Request("Be brief.", [READ_FILE], [UserTurn("Hello")])


class Ledger:
    """A Meter that keeps what it is told."""

    def __init__(self):
        self.reserved = []
        self.settled = {}

    async def reserve(self, most):
        self.reserved.append(most)
        return len(self.reserved) - 1

    async def settle(self, reservation, used, *, failed):
        assert reservation not in self.settled
        self.settled[reservation] = (used, failed)


async def ask(endpoint, request=HELLO, ledger=None, on_delta=None, **options):
    async with open_model(endpoint, parallelism=1, **options) as model:
        return await model.complete(request, ledger or Ledger(), on_delta)


def continued(request, reply, result="print('hi')"):
    """The request that answers every call of `reply`, or asks it to go on."""
    results = [ToolResult(call.id, result) for call in reply.calls]
    turn = UserTurn("" if results else "Go on.", results)
    return Request(request.system, request.tools, [*request.turns, reply, turn])
