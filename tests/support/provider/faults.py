"""Which requests fail, and how."""

import random
from dataclasses import dataclass, field

RANDOM_KINDS = ("429", "500", "529", "cut", "error")


@dataclass
class Faults:
    """`script` is for the first valid requests, in order; then `share` of them fail at random.

    A step is None (no fault), a Refusal, or a kind: `429`, `500`, `529`, `cut` (the connection
    drops mid-answer), `short` (the stream ends early but cleanly), `error` (inside a 200),
    `silent` (it begins, then sends nothing) or `quota`.
    """

    share: float = 0.0
    seed: int = 0
    script: list = field(default_factory=list)
    most_in_flight: int | None = None
    """Requests beyond this many at once get a 429."""

    def __post_init__(self):
        self.script = list(self.script)
        self._random = random.Random(self.seed)

    def next(self, in_flight):
        if self.most_in_flight is not None and in_flight >= self.most_in_flight:
            return "429"
        if self.script:
            return self.script.pop(0)
        return self._random.choice(RANDOM_KINDS) if self._random.random() < self.share else None
