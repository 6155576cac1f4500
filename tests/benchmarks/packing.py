"""How packing time grows with the number of items, in CPython."""

import random
import time
from statistics import median

from tests.benchmarks.report import report

from whatfits import ContextBudget, ContextBuilder, ContextItem


def make_items(count):
    rng = random.Random(count)
    return [
        ContextItem(f"item{n}", "word " * rng.randint(3, 30), "evidence", rng.randint(0, 100))
        for n in range(count)
    ]


def seconds_to_pack(items):
    start = time.perf_counter()
    ContextBuilder().build(items, ContextBudget(10 * len(items)))
    return time.perf_counter() - start


def run():
    sizes = make_items(10_000), make_items(100_000)
    rounds = [[seconds_to_pack(items) for items in sizes] for _ in range(21)]
    small, large = map(median, zip(*rounds, strict=True))
    detail = f"{large * 1000:.0f} ms against {small * 1000:.0f} ms"
    report("Packing 100,000 items / 10,000", large / small, 13, detail)
