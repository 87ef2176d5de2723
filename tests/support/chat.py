"""A client of the chat stream."""

import json
from dataclasses import dataclass

import pytest

ON_SQLITE = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
STREAM = "/api/v1/chat/stream"
QUESTION = "How does checkout work?"


def body(question=QUESTION, wiki="team/shop", **more):
    owner, repo = wiki.split("/") if wiki else (None, None)
    messages = [{"role": "user", "content": question}]
    return {"messages": messages, "context": {"owner": owner, "repo": repo}} | more


class Events(list):
    @classmethod
    def parse(cls, text):
        return cls(json.loads(line[6:]) for line in text.split("\n") if line.startswith("data: "))

    def of(self, kind):
        return [event["data"] for event in self if event["type"] == kind]

    @property
    def text(self):
        return "".join(self.of("content"))

    @property
    def done(self):
        assert self[-1]["type"] == "done", self[-1]
        return self[-1]["data"]

    @property
    def error(self):
        assert self[-1]["type"] == "error", self[-1]
        return self[-1]["data"]


async def stream(api, sent, path=STREAM, **options):
    response = await api.send("POST", path, json=sent, **options)
    assert response.status == 200, await response.text()
    return Events.parse(await response.text())


@dataclass
class Chatting:
    api: object
    provider: object

    async def ask(self, *arguments, **more):
        return await stream(self.api, body(*arguments, **more))

    @property
    def prompts(self):
        return [request.prompt for request in self.provider.requests]
