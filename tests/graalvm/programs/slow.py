"""Five functions that are slow, each for one reason. A comment names the line to blame."""

import os
import time
from typing import Any

ROUNDS = 2000


class Parcel:
    def __init__(self, number: int) -> None:
        setattr(self, f"tag{number % 24}", number)
        self.weight = number % 7


class Step:
    def __init__(self, number: int, earlier: "Step | None") -> None:
        self.number = number
        self.earlier = earlier


PARCELS = [Parcel(number) for number in range(ROUNDS)]
HISTORY: list[Step | None] = [None]
MADE = [0]


def many_shapes() -> int:
    total = 0
    for parcel in PARCELS:
        total += parcel.weight  # shapes
    return total


def big_numbers() -> int:
    digest = 1
    for _ in range(ROUNDS):
        digest = digest * 6364136223846793005 % 170141183460469231731687303715884105727  # big
    return digest


def keeps_history() -> int:
    last = None
    for number in range(ROUNDS):
        last = Step(number, last)  # escapes
    HISTORY[0] = last
    return ROUNDS


def throws_often() -> int:
    failures = 0
    for number in range(ROUNDS):
        try:
            int("seven" if number % 4 == 0 else "7")  # thrown
        except ValueError:
            failures += 1
    return failures


def fresh_code() -> int:
    MADE[0] += 1
    names: dict[str, Any] = {}
    exec(f"t = {MADE[0]}\nfor i in range(300):\n    t += i % 7", names)  # fresh
    return int(names["t"])


def main(seconds: float) -> None:
    """Each gets the same time, so that none hides behind another."""
    for _ in range(int(seconds * 10)):
        for work in (many_shapes, big_numbers, keeps_history, throws_often, fresh_code):
            until = time.time() + 0.02
            while time.time() < until:
                work()
    print("done")


main(float(os.environ.get("SECONDS_TO_RUN", "10")))
