"""Code that the compiler has no trouble with: no function here should get advice."""

import os
import time

PRICES = [number % 97 for number in range(2000)]


def square(number: int) -> int:
    return number * number


def sum_of_squares() -> int:
    total = 0
    for price in PRICES:
        total += square(price)
    return total


def walk() -> int:
    total = 0
    for number in range(2000):
        x, y = number, number + 1
        total = (total + x * y) % 1000
    return total


def batch() -> None:
    for _ in range(50):
        sum_of_squares()
        walk()


def main(seconds: float) -> None:
    """In tenths, so that a wait for the compiler does not use up the time."""
    for _ in range(int(seconds * 10)):
        until = time.time() + 0.1
        while time.time() < until:
            batch()
    print("done")


main(float(os.environ.get("SECONDS_TO_RUN", "10")))
