"""The memory of a server with 200 open chats, and how fast it serves pages meanwhile.

Run as `python -m tests.bench.chat`. Exits with 1 if a target is missed. The wiki is the outline of
kubewiki's own source, on PostgreSQL. Each chat searches, reads a file and cites it.
"""

import asyncio
import os
import re
import statistics
import subprocess
import sys
import threading
import time
import urllib.request
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import aiohttp

from tests.support.answerer import answerer
from tests.support.chat import STREAM, Events, body
from tests.support.postgres import Postgres
from tests.support.provider import SimulatedProvider

CHATS, MOST_MB, MOST_MS = 200, 500, 100
# Chats begin, and later end, at this rate.
CHATS_A_SECOND = 10
WIKI = "local/kubewiki"
QUESTIONS = ("How is a citation checked?", "Where is the ledger?", "How does a run publish?")


def read_pages(url, seconds):
    """Milliseconds for each read. It has a process of its own, so that only the server is timed."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    times, end = [], time.monotonic() + seconds
    while (started := time.monotonic()) < end:
        with opener.open(url) as response:
            response.read()
        times.append((time.monotonic() - started) * 1000)
        time.sleep(0.02)
    return times


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1000


async def measure(url, pid, provider, may_answer, pool):
    async def ask(number):
        await asyncio.sleep(number / CHATS_A_SECOND)
        question = f"{QUESTIONS[number % len(QUESTIONS)]} ({number})"
        async with session.post(STREAM, json=body(question, WIKI)) as response:
            assert Events.parse(await response.text()).done["citations"]

    async def reads(seconds):
        return await asyncio.wrap_future(pool.submit(read_pages, page, seconds))

    async def release():
        for _ in range(CHATS):
            may_answer.release()
            await asyncio.sleep(1 / CHATS_A_SECOND)

    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as session:
        tree = await (await session.get(f"/api/v1/repos/{WIKI}/tree")).json()
        page = f"{url}/api/v1/repos/{WIKI}/docs/{tree['defaultSlug']}"
        may_answer.release()
        await ask(0)
        rows = [("One chat has ended", await reads(3), peak_mb(pid))]
        chats = asyncio.gather(*map(ask, range(CHATS)))
        rows.append(("Chats begin", await reads(CHATS / CHATS_A_SECOND), peak_mb(pid)))
        async with asyncio.timeout(120):
            while len(provider.requests) < 2 * (CHATS + 1):
                if (await asyncio.wait([chats], timeout=0.1))[0]:
                    await chats
        rows.append((f"{CHATS} are open", await reads(5), peak_mb(pid)))
        times, *_ = await asyncio.gather(reads(CHATS / CHATS_A_SECOND), release(), chats)
        return [*rows, ("They answer and end", times, peak_mb(pid))]


def main():
    may_answer = threading.Semaphore(0)

    def brain(prompt):
        answer = answerer(prompt)
        if not answer.calls:
            may_answer.acquire()
            answer.text = "\n\n".join([answer.text] * 5)
        return answer

    with ProcessPoolExecutor(1) as pool, Postgres() as postgres:
        # The worker is forked now, before this process has threads.
        pool.submit(int).result()
        with SimulatedProvider(brain) as provider:
            # Nothing else is passed on, so no real provider's key is.
            environment = {
                "PATH": os.environ["PATH"],
                "KUBEWIKI_DATABASE_URL": postgres.create_database(),
                "KUBEWIKI_CHAT": '{"questionsPerMinute": 1000}',
                "OPENAI_BASE_URL": provider.url,
                "OPENAI_API_KEY": "dummy",
            }
            kubewiki, source = [sys.executable, "-m", "kubewiki_cli"], Path(__file__).parents[2]
            generate = [*kubewiki, "generate", source, "--name", WIKI, "--no-model"]
            subprocess.run(generate, env=environment, check=True, capture_output=True)
            serve = [*kubewiki, "serve", "--port", "0"]
            with subprocess.Popen(
                serve, env=environment, stderr=subprocess.PIPE, text=True
            ) as server:
                try:
                    url = next(line for line in server.stderr if "Serving on" in line).split()[-1]
                    rows = asyncio.run(measure(url, server.pid, provider, may_answer, pool))
                finally:
                    server.kill()
    print(f"{CHATS} chats begin, and later end, at {CHATS_A_SECOND} a second.\n")
    print("| While | Page read, median ms | 95th percentile | Slowest | Peak MB |")
    print("|---|---|---|---|---|")
    met = True
    for name, times, peak in rows:
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"| {name} | {median:.0f} | {high:.0f} | {max(times):.0f} | {peak:.0f} |")
        met &= high < MOST_MS and peak < MOST_MB
    print(f"| Target | | {MOST_MS} | | {MOST_MB} |")
    if not met:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
