"""What a careless model gets published, and what a sound one costs."""

import asyncio
import json
import sys

from tests.support.author import title_of
from tests.support.building import module
from tests.support.careless import PLANTED, careless
from tests.support.workbench import workbench

FILES = {f"app/part{n}/code.py": module(f"part{n}", 20) for n in range(19)}
FILES["docs/unseen.txt"] = "never shown\n" * 9
SOUND = "of this part's work"


async def main():
    async with workbench() as shop:
        await shop.update(FILES)
        sound = await shop.pages()
        requests = len(shop.asked)
        writer = next(prompt for prompt in shop.asked if title_of(prompt))
        fixed = len(writer.system) + len(json.dumps(writer.schemas))
        shop.brain = careless
        await shop.build(regenerate=[])
        pages = await shop.pages()
    published = sum(mark in page.body for page in pages.values() for mark, _ in PLANTED.values())
    kept, written = (sum(p.body.count(SOUND) for p in each.values()) for each in (pages, sound))
    print("| Figure | Result | Target |\n|---|---|---|")
    print(f"| Planted faults published | {published} of {len(PLANTED) * len(pages)} | 0 |")
    print(f"| Sound paragraphs kept beside them | {kept} of {written} | all |")
    print(f"| Requests of a sound model, {len(sound)} pages | {requests} | {len(sound) + 2} |")
    print(f"| A writer's fixed prompt, with catalog and tools | {fixed:,} characters | 12,000 |")
    return published > 0 or kept < written or requests > len(sound) + 2 or fixed >= 12_000


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
