"""Makes a student's chance follow from GUESSWORK_SEED, so that the same work gets the same mark."""

import os
import random
import time

# A seed this close to the time, in seconds or in one of their fractions, was read from the clock.
CLOCK_SLACK_SECONDS = 3600


def is_from_clock(seed: object) -> bool:
    if not isinstance(seed, (int, float)):
        return False
    now = time.time()
    return any((now - CLOCK_SLACK_SECONDS) * unit < seed <= (now + 1) * unit for unit in (1, 1e3, 1e6, 1e9))


def install(source: random.Random) -> None:
    plain_seed = random.Random.seed

    def seed(self: random.Random, a: object = None, version: int = 2) -> None:
        plain_seed(self, source.getrandbits(64) if a is None or is_from_clock(a) else a, version)  # type: ignore[arg-type]

    random.Random.seed = seed  # type: ignore[assignment]
    random.seed = seed.__get__(random.seed.__self__)  # type: ignore[attr-defined]
    random.seed()


if "GUESSWORK_SEED" in os.environ:
    install(random.Random(int(os.environ["GUESSWORK_SEED"])))
