"""Each function named hot_… holds one thing for Seaglass to find."""

from collections.abc import Callable, Iterator

import __graalpython__  # type: ignore[import-not-found]


class Item:
    def __init__(self, price: int) -> None:
        self.price = price


kept: list[Item | None] = [None]
discounts: list[Callable[[int], int]] = [
    lambda price: price - 1,
    lambda price: price - 2,
    lambda price: price - 3,
    lambda price: price - 4,
    lambda price: price - 5,
    lambda price: price - 6,
]


def tax(price: int) -> int:  # inlined
    return price >> 3


def hot_inline(price: int) -> int:  # inlining
    return price + tax(price)


def hot_indirect(price: int) -> int:  # indirect
    discount = discounts[price % 6]
    return discount(price)


def hot_recursive(depth: int) -> int:  # recursive
    if depth <= 0:
        return 0
    return 1 + hot_recursive(depth - 1)


def hot_boundary(price: float) -> str:  # boundary
    return repr(price)


def hot_escape(price: int) -> None:  # escaping
    kept[0] = Item(price)


def hot_removed(price: int) -> int:
    item = Item(price)
    return item.price & 7


def hot_box(price: float) -> float:  # box
    return price + 0.25


def hot_loop(prices: list[int]) -> int:  # loop
    total = 0
    for price in prices:
        total += price
    return total


def hot_deopt(price: int) -> int:  # deopt
    count = 2
    return price * count


def hot_generator() -> Iterator[int]:  # generator
    serial = 0
    while True:
        yield serial
        serial += 1


def hot_spin() -> int:
    mixed = 0
    for step in range(3000):
        mixed ^= step
    return mixed


def main() -> None:
    serials = hot_generator()
    prices = [3, 1, 4, 1, 5, 9, 2, 6]
    for price in range(600):
        hot_inline(price)
        hot_indirect(price)
        hot_recursive(8)
        hot_boundary(price + 0.5)
        hot_escape(price)
        hot_removed(price)
        hot_box(price + 0.5)
        hot_loop(prices)
        hot_deopt(price)
        next(serials)
    hot_spin()
    hot_deopt(2**30)
    print(__graalpython__.dis(hot_inline))


main()
