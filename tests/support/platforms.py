"""Loopback stand-ins for the chat platforms. Each signs events, and checks what a bot sends."""

import asyncio
import base64
import hashlib
import hmac
import json
import os
import re
import time
from contextlib import asynccontextmanager
from itertools import count
from typing import ClassVar

from aiohttp import web
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7
from sqlalchemy import select

from kubewiki.store.bot_messages import bot_messages
from kubewiki_api.server import listening
from tests.support.kube import eventually

TOKEN = "issued-token"


async def until(condition):
    await asyncio.to_thread(eventually, condition)


def encrypt(key, vector, data, block=16):
    padder, encryptor = (
        PKCS7(block * 8).padder(),
        Cipher(algorithms.AES(key), modes.CBC(vector)).encryptor(),
    )
    return encryptor.update(padder.update(data) + padder.finalize()) + encryptor.finalize()


class Platform:
    """`event` makes a message, in the conversation that an earlier `thread` began if one is given.
    `request` signs an event. Message n of `sent` went to `targets[n]`."""

    def __init__(self):
        self.sent, self.targets = [], []
        self.refuses = lambda text: False
        self._numbers = count(1)

    @asynccontextmanager
    async def serving(self, folder):
        folder.mkdir()
        for key, value in self.secret.items():
            (folder / key).write_text(f"\ufeff{value}\r\n")
        app = web.Application()
        app.router.add_post("/{path:.*}", self._handle)
        async with listening(app, "127.0.0.1", 0) as url:
            self.bot = {"platform": self.name, "wikis": ["team/shop"]}
            self.bot |= {"secretFolder": str(folder), "apiUrl": f"{url}/"}
            yield self

    async def deliver(self, api, event, *, age=0, **changes):
        request = self.request(event, str(int(time.time()) - age)) | changes
        return await api.send("POST", f"/api/chat/webhook/{self.name}", **request)

    async def say(self, api, text, thread=None):
        event = self.event(text, next(self._numbers), thread)
        response = await self.deliver(api, event)
        assert (response.status, await response.text()) == (200, self.acknowledgement)
        return event

    async def received(self, number):
        await until(lambda: len(self.sent) >= number)
        return self.sent[number - 1]

    async def _handle(self, request):
        assert request.content_type == "application/json"
        return await self.handle(request, await request.json())

    def _take(self, target, text):
        if len(text.encode()) > self.most_bytes or self.refuses(text):
            return False
        self.sent.append(text)
        self.targets.append(target)
        return True


class Slack(Platform):
    name, acknowledgement, most_bytes = "slack", "", 4000
    secret: ClassVar = {"signing-secret": "slack-signs", "bot-token": "xoxb-dummy"}

    def event(self, text, number, thread=None):
        said = {"type": "app_mention", "user": "U1", "channel": "C1", "ts": f"1700.{number}"}
        said |= {"thread_ts": thread["event"]["ts"]} if thread else {}
        said["text"] = f"<@UBOT> {text}"
        return {"type": "event_callback", "event": said, "authorizations": [{"user_id": "UBOT"}]}

    def target(self, event):
        return "C1", event["event"].get("thread_ts", event["event"]["ts"])

    def request(self, event, timestamp):
        body = json.dumps(event)
        key, signed = self.secret["signing-secret"], f"v0:{timestamp}:{body}"
        signature = "v0=" + hmac.new(key.encode(), signed.encode(), "sha256").hexdigest()
        headers = {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": signature}
        return {"data": body, "headers": headers}

    async def handle(self, request, body):
        assert request.path == "/chat.postMessage"
        if (given := request.headers["Authorization"]) != f"Bearer {self.secret['bot-token']}":
            return web.json_response({"ok": False, "error": f"invalid_auth {given}"})
        if not self._take((body["channel"], body.get("thread_ts")), body["text"]):
            return web.json_response({"ok": False, "error": "not_in_channel"})
        return web.json_response({"ok": True})


class Feishu(Platform):
    name, acknowledgement, most_bytes = "feishu", "{}", 30_000
    secret: ClassVar = {"app-id": "cli_1", "app-secret": "feishu-dummy"}
    secret |= {"encrypt-key": "test key", "verification-token": "feishu-verifies"}

    def __init__(self):
        super().__init__()
        self._uuids = set()

    def event(self, text, number, thread=None):
        said = {"message_id": f"om_{number}", "chat_id": "oc_1", "chat_type": "group"}
        said |= {"message_type": "text", "content": json.dumps({"text": f"@_user_1 {text}"})}
        said |= {"mentions": [{"key": "@_user_1", "name": "Wiki"}]}
        said["root_id"] = thread["event"]["message"]["message_id"] if thread else ""
        header = {"event_id": os.urandom(8).hex(), "event_type": "im.message.receive_v1"}
        event = {"sender": {"sender_type": "user"}, "message": said}
        return {"schema": "2.0", "header": header, "event": event}

    def target(self, event):
        return event["event"]["message"]["message_id"], True

    def request(self, event, timestamp):
        key, vector = self.secret["encrypt-key"], os.urandom(16)
        sealed = encrypt(hashlib.sha256(key.encode()).digest(), vector, json.dumps(event).encode())
        body = json.dumps({"encrypt": base64.b64encode(vector + sealed).decode()})
        signature = hashlib.sha256(f"{timestamp}once{key}{body}".encode()).hexdigest()
        headers = {"X-Lark-Request-Timestamp": timestamp, "X-Lark-Request-Nonce": "once"}
        return {"data": body, "headers": headers | {"X-Lark-Signature": signature}}

    async def handle(self, request, body):
        if request.path == "/open-apis/auth/v3/tenant_access_token/internal":
            if body != {"app_id": "cli_1", "app_secret": self.secret["app-secret"]}:
                return web.json_response({"code": 10014, "msg": f"app secret invalid {body}"})
            return web.json_response({"code": 0, "tenant_access_token": TOKEN, "expire": 7200})
        [message_id] = re.fullmatch(r"/open-apis/im/v1/messages/(\w+)/reply", request.path).groups()
        assert request.headers["Authorization"] == f"Bearer {TOKEN}"
        assert body["msg_type"] == "post" and len(body["uuid"]) <= 50
        assert request.content_length <= self.most_bytes
        [[piece]] = json.loads(body["content"])["zh_cn"]["content"]
        target = message_id, body["reply_in_thread"]
        if body["uuid"] not in self._uuids and not self._take(target, piece["text"]):
            return web.json_response(
                {"code": 230002, "msg": "The bot is not in the chat."}, status=400
            )
        self._uuids.add(body["uuid"])
        return web.json_response({"code": 0})


class Qq(Platform):
    name, acknowledgement, most_bytes = "qq", '{"op": 12}', 2000
    secret: ClassVar = {"app-id": "11111111", "app-secret": "DG5g3B4j9X2KOErG"}
    allows_urls = True

    def __init__(self):
        super().__init__()
        self._replies = {}

    def event(self, text, number, thread=None):
        author = thread["d"]["author"] if thread else {"member_openid": f"M{number}"}
        said = {"id": f"ROBOT1.0_{number}!", "content": f" {text}", "group_openid": "G1"}
        return {"op": 0, "t": "GROUP_AT_MESSAGE_CREATE", "d": said | {"author": author}}

    def target(self, event):
        return "/v2/groups/G1/messages", event["d"]["id"]

    def request(self, event, timestamp):
        body = json.dumps(event)
        key = Ed25519PrivateKey.from_private_bytes(self.secret["app-secret"].encode() * 2)
        signature = key.sign((timestamp + body).encode()).hex()
        headers = {"X-Signature-Timestamp": timestamp, "X-Signature-Ed25519": signature}
        return {"data": body, "headers": headers}

    async def handle(self, request, body):
        if request.path == "/app/getAppAccessToken":
            if body != {"appId": "11111111", "clientSecret": self.secret["app-secret"]}:
                return web.json_response({"code": 100016, "message": f"invalid secret {body}"})
            return web.json_response({"access_token": TOKEN, "expires_in": "7200"})
        assert request.headers["Authorization"] == f"QQBot {TOKEN}" and body["msg_type"] == 0
        replies = self._replies.setdefault(body["msg_id"], set())
        if body["msg_seq"] in replies:
            return web.json_response({"code": 40054005}, status=400)
        if not self.allows_urls and re.search(r"://|\w\.py", body["content"]):
            return web.json_response({"code": 304003}, status=400)
        if len(replies) == 5 or not self._take((request.path, body["msg_id"]), body["content"]):
            return web.json_response({"code": 22009, "message": "msg limit exceed"}, status=400)
        replies.add(body["msg_seq"])
        return web.json_response({"id": "sent", "timestamp": 1})


class WeChat(Platform):
    name, acknowledgement, most_bytes = "wechat", "success", 2048
    secret: ClassVar = {"app-id": "wx1", "app-secret": "wechat-dummy", "token": "AAAAA"}
    secret |= {"encoding-aes-key": "B" * 43}

    def event(self, text, number, thread=None):
        user = thread["FromUserName"] if thread else f"o{number}"
        return {"FromUserName": user, "MsgType": "text", "Content": text, "MsgId": number}

    def target(self, event):
        return event["FromUserName"]

    def request(self, event, timestamp):
        fields = "".join(f"<{name}><![CDATA[{value}]]></{name}>" for name, value in event.items())
        xml = f"<xml>{fields}</xml>".encode()
        key = base64.b64decode(self.secret["encoding-aes-key"] + "=")
        plain = os.urandom(16) + len(xml).to_bytes(4) + xml + self.secret["app-id"].encode()
        sealed = base64.b64encode(encrypt(key, key[:16], plain, 32)).decode()
        params = {"timestamp": timestamp, "nonce": "7", "encrypt_type": "aes"}
        for name, more in {"signature": [], "msg_signature": [sealed]}.items():
            signed = "".join(sorted([self.secret["token"], timestamp, "7", *more]))
            params[name] = hashlib.sha1(signed.encode()).hexdigest()
        return {"data": f"<xml><Encrypt><![CDATA[{sealed}]]></Encrypt></xml>", "params": params}

    async def handle(self, request, body):
        if request.path == "/cgi-bin/stable_token":
            expected = {"appid": "wx1", "secret": self.secret["app-secret"]}
            if body != expected | {"grant_type": "client_credential"}:
                return web.json_response({"errcode": 40125, "errmsg": f"invalid appsecret {body}"})
            return web.json_response({"access_token": TOKEN, "expires_in": 7200})
        assert request.path_qs == f"/cgi-bin/message/custom/send?access_token={TOKEN}"
        assert body["msgtype"] == "text" and not re.search(r"\\u[1-9a-f]", await request.text())
        code = 0 if self._take(body["touser"], body["text"]["content"]) else 45015
        return web.json_response({"errcode": code, "errmsg": TOKEN}, content_type="text/plain")


PLATFORMS = [Slack, Feishu, Qq, WeChat]


async def settled(database):
    """The stored messages, once none is pending."""
    query = select(bot_messages).order_by(bot_messages.c.id)
    async with asyncio.timeout(60):
        while True:
            rows = await database.read(lambda connection: connection.execute(query).all())
            if all(row.state != "pending" for row in rows):
                return rows
            await asyncio.sleep(0.02)
