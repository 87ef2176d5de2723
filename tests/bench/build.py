"""A 60-page build through the command, against a model of fixed latency."""

import asyncio
import math
import os
import resource
import sys
import time

from tests.support.author import title_of
from tests.support.building import module
from tests.support.provider.server import READING_SHARE
from tests.support.workbench import workbench

PAGES, PARALLELISM, LATENCY = 60, 5, 5.0


async def main():
    async with workbench(vendor="anthropic", latency=LATENCY) as shop:
        shop.repo.commit({f"app/part{n}/code.py": module(f"part{n}", 90) for n in range(PAGES - 1)})
        environment = {
            "PATH": os.environ["PATH"],
            "ANTHROPIC_API_KEY": "dummy",
            "KUBEWIKI_DATABASE_URL": f"sqlite:///{shop.repo.path.parent}/kubewiki.db",
        }
        flags = ["--provider", "anthropic", "--base-url", shop.provider.url, "--model", "simulated"]
        started = time.monotonic()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "kubewiki_cli", "generate", shop.repo.path, *flags),
            env=environment,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=asyncio.subprocess.DEVNULL,
        )
        assert await process.wait() == 0
        took = time.monotonic() - started
        writers = [request for request in shop.provider.requests if title_of(request.prompt)]
    # The plan, the wait for the first answer to begin, and the rounds of writers.
    path = LATENCY * (1 + READING_SHARE + math.ceil(len(writers) / PARALLELISM))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    cached = sum(request.usage.cache_read > 0 for request in writers)
    print(f"{len(writers)} pages, {PARALLELISM} at once, {LATENCY:g} s an answer.\n")
    print("| Figure | Result | Target |\n|---|---|---|")
    print(
        f"| Time over the critical path | {took / path:.2f} ({took:.1f} s / {path:.1f} s) | 1.15 |"
    )
    print(f"| Peak memory | {peak:.0f} MB | 400 MB |")
    print(f"| Writers that read the cache | {cached} of {len(writers)} | all but the first |")
    return took / path > 1.15 or peak >= 400 or cached < len(writers) - 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
