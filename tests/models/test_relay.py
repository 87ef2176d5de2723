import asyncio

from kubewiki.models.conversation import Request, ToolSpec, UserTurn
from tests.support.provider import SimulatedProvider
from tests.support.provider.asking import ask
from tests.support.relay import relay_to

PROPERTIES = {"content": {"type": "string"}, "more": {"type": "boolean"}}
WRITE = ToolSpec("WriteDoc", "Write the page.", {"type": "object", "properties": PROPERTIES})
PAGE = '# Title\n\nA "quote" and a \\ backslash.\n\n```json\n{"a": 1}\n```'


async def test_a_request_becomes_a_file_and_a_file_its_answer(tmp_path):
    request = Request("Be brief.", [WRITE], [UserTurn("Page: Routing")])
    asked, answer = tmp_path / "001.request.md", tmp_path / "001.answer.md"
    with SimulatedProvider(relay_to(tmp_path)) as provider:
        task = asyncio.create_task(ask(provider.endpoint(), request))
        while not asked.exists():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        calls = f"@@call WriteDoc\n@@arg content\n{PAGE}\n@@arg more\ntrue\n"
        calls += "@@call WriteDoc\n@@arg content\n42\n"
        answer.write_text(f"Here.\n{calls}@@end\n", newline="\r\n")
        reply = await task
    assert all(part in asked.read_text() for part in ("Be brief.", "Page: Routing", '"boolean"'))
    assert reply.text == "Here."
    assert [call.arguments for call in reply.calls] == [
        {"content": PAGE, "more": True},
        {"content": "42"},
    ]
