import random

import pytest

from kubewiki.edition import Citation
from kubewiki.snapshot import Snapshot
from kubewiki_runner.update.comparison import Comparison

BLOCK = "def distinctive_function(argument):\n    return argument * 2\n"


def follow(old, new, start, end, path="a"):
    return Comparison(Snapshot.of(old), Snapshot.of(new)).follow(Citation(path, start, end))


@pytest.mark.parametrize(
    ("old", "new", "lines", "expected", "same"),
    [
        ("a b c", "x a b c", (1, 2), (2, 3), True),
        ("a b c", "a b x c", (1, 2), (1, 2), True),
        ("a b c", "a x b c", (1, 2), (1, 3), False),
        ("a b c d", "a x y d", (2, 3), (2, 3), False),
        ("a b c d", "a d", (2, 3), None, False),
        ("a b c d", "a c d", (2, 3), (2, 2), False),
        ("a b c d e", "c d e a b", (1, 2), (4, 5), True),
        ("a r b r", "a x b r", (2, 2), (2, 2), False),
    ],
)
def test_following_lines(old, new, lines, expected, same):
    old, new = ({"a": text.replace(" ", "\n") + "\n"} for text in (old, new))
    assert follow(old, new, *lines) == (expected and Citation("a", *expected), same)


def test_code_is_followed_into_another_file_unless_it_was_there_already():
    old = {"a": "top\n" + BLOCK, "b": "one\ntwo\n"}
    new = {"a": "top\n", "b": "one\ntwo\n" + BLOCK}
    assert follow(old, new, 2, 3) == (Citation("b", 3, 4), True)
    assert follow(old | {"b": BLOCK}, new, 2, 3) == (None, False)


def test_equal_files_in_a_moved_folder_pair_up_by_name():
    old, new = ({f"{top}/{name}": "" for name in "xy"} for top in ("old", "new"))
    renames = Comparison(Snapshot.of(old), Snapshot.of(new | {"new/a": ""})).renames
    assert renames == {"old/x": "new/x", "old/y": "new/y"}


def test_whatever_is_called_the_same_has_the_same_text():
    chance = random.Random(1)
    for _ in range(3000):
        old, new = (
            [chance.choice(["a", "b", "c", ""]) for _ in range(chance.randint(1, 9))] for _ in "on"
        )
        start = chance.randint(1, len(old))
        end = chance.randint(start, len(old))
        now, same = follow({"a": "\n".join(old) + "\n"}, {"a": "\n".join(new) + "\n"}, start, end)
        assert now is None or 1 <= now.start <= now.end <= len(new)
        assert not same or new[now.start - 1 : now.end] == old[start - 1 : end]
