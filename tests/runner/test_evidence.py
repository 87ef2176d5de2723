"""What a writer has in its prompt before it reads anything."""

from tests.support.author import shown, title_of
from tests.support.building import module

FILES = {
    "app/till.py": "from app.tax import rate\n\n\ndef ring_up(price):\n    return price * rate()\n",
    "app/tax.py": "def rate():\n    return 1.2\n\n\ndef unused():\n    return 0\n",
    "app/main.py": "from app.till import ring_up\n\nprint(ring_up(3))\n",
    "tests/test_till.py": "from app.till import ring_up\n\nassert ring_up(0) == 0\n",
    "docs/exchanges.md": "An exchange calls ring_up twice.\n",
    "History.md": "ring_up once rounded down.\n",
}


def pack_of(shop, title):
    [prompt] = [prompt for prompt in shop.asked if title_of(prompt) == title]
    return "\n".join(text for _, lines in shown(prompt) for _, text in lines)


async def test_the_pack_has_what_a_file_uses_and_who_uses_it(shop):
    pages = [
        {"title": "Rest", "files": ["shop/", "app/tax.py", "app/main.py"]},
        {"title": "Till", "files": ["app/till.py"]},
    ]
    await shop.update(FILES, pages=pages)
    pack = pack_of(shop, "Till")
    assert "return price * rate()" in pack and "return 1.2" in pack and "print(ring_up(3))" in pack
    assert "def unused" not in pack and "assert ring_up" not in pack
    assert "An exchange" in pack and "rounded down" not in pack


async def test_a_large_file_gives_the_definitions_about_the_pages_subject(shop):
    refunds = (
        "\n\ndef refund(x):\n    return undo(x)\n\n\ndef undo(x):\n    return -x  # refunded\n"
    )
    pages = [{"title": "Rest", "files": ["shop/"]}, {"title": "Refunds", "files": ["big.py"]}]
    await shop.update(
        {"big.py": module("big", 100) + refunds}, pages=pages, generation={"evidenceTokens": 1000}
    )
    pack = pack_of(shop, "Refunds")
    assert "return undo(x)" in pack and "return -x" in pack and "value + 99" not in pack
