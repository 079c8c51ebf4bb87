"""Heaps whose answers are known. As a program, it fills a folder with seeds for the fuzzer."""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

from heapgraph.hprof import (BOOLEAN, BYTE, CHAR, DOUBLE, FLOAT, INT, LONG, OBJECT, SHORT, Hprof)


def zoo(id_size: int = 8, text: str = "Rex") -> Hprof:
    """One of each kind of thing."""
    dump = Hprof(id_size)
    animal = dump.add_class("zoo/Animal", {"name": OBJECT, "legs": INT})
    dog = dump.add_class("zoo/Dog", {"good": BOOLEAN, "tag": CHAR, "weight": FLOAT, "age": DOUBLE,
                                     "b": BYTE, "s": SHORT, "chip": LONG, "toys": OBJECT}, animal)
    toys = dump.array([0, 0, 0, dump.byte_array(b"\x01\xff")])
    rex = dump.instance(dog, True, ord("é"), 1.5, 1e10, -1, -2, -2**63, toys, dump.string(text), 4)
    ghost = dump.instance(animal, 0, 0)
    keeper = dump.add_class("zoo/Keeper", statics={
        "favourite": (OBJECT, rex), "lost": (OBJECT, dump.instance(dump.weak_class, ghost)),
        "count": (INT, 2)})
    dump.local(dump.instance(animal, 0, 8), "feeder", keeper, "feed")
    return dump


@dataclass
class RandomHeap:
    dump: Hprof
    edges: dict[int, list[int]]  # the strong ones; those of 0 go to the roots
    sizes: dict[int, int]
    classes: dict[int, str]


def random_heap(seed: int, size: int, id_size: int = 8, plain: bool = False) -> RandomHeap:
    """Deep or shallow, sparse or dense, with its ids and records in no order.

    A `plain` heap has one root, no weak references and no garbage.
    """
    rng = random.Random(seed)
    dump = Hprof(id_size, iter(rng.sample(range(8, 2 ** (8 * id_size - 2), 8), size + 20)))
    shapes = [dump.add_class(f"C{count}", {f"f{i}": OBJECT for i in range(count)})
              for count in range(4)]
    keys = [dump.new_id() for _ in range(size)]
    reach, header = rng.choice([2, 5, size]), 12 if id_size == 8 else 8
    roots = [keys[0], *rng.sample(keys, 0 if plain else rng.randrange(3))]
    heap = RandomHeap(dump, {0: roots}, {}, {})
    targets: list[list[int]] = [[] for _ in keys]
    for index, key in enumerate(keys):
        if index and (plain or rng.random() < 0.97):
            targets[rng.randrange(max(0, index - reach), index)].append(key)
    for _ in range(int(size * rng.choice([0.05, 0.3, 1, 2]))):
        index = rng.randrange(size)
        near = keys[max(0, index - 4 * reach):index + 2 * reach]
        targets[index].append(rng.choice(near if rng.random() < 0.9 else keys))
    for key, refers in rng.sample(list(zip(keys, targets)), size):
        rng.shuffle(refers)
        heap.edges[key], fields = refers, 4 * len(refers)
        if len(refers) == 1 and not plain and rng.random() < 0.03:
            dump.instance(dump.weak_class, *refers, key=key)
            heap.edges[key], heap.classes[key] = [], "java.lang.ref.WeakReference"
        elif len(refers) < len(shapes) and rng.random() < 0.8:
            dump.instance(shapes[len(refers)], *refers, key=key)
            heap.classes[key] = f"C{len(refers)}"
        else:
            dump.array([0, *refers], key)
            heap.classes[key], fields = "java.lang.Object[]", fields + 8
        heap.sizes[key] = (header + fields + 7) // 8 * 8
    for root in roots:
        dump.root(root)
    return heap


def reached(edges: dict[int, list[int]], without: int | None = None) -> set[int]:
    seen, stack = {0}, [0]
    while stack:
        for target in edges[stack.pop()]:
            if target not in seen and target != without:
                seen.add(target)
                stack.append(target)
    return seen


def retained_sets(edges: dict[int, list[int]]) -> dict[int, set[int]]:
    """By the definition: what is no longer reached once the object is gone."""
    live = reached(edges)
    return {0: live, **{key: live - reached(edges, key) for key in live - {0}}}


def write_seeds(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rng = random.Random(0)
    for seed in range(40):
        id_size = 4 + seed % 2 * 4
        dump = zoo(id_size, "Ω") if seed < 20 else random_heap(seed, 30, id_size).dump
        dump.text("jvmkit-layout header=8")
        content = bytearray(dump.content())
        content[23:28] = (rng.randrange(16) for _ in range(5))  # the fuzzer's choice of a view
        (folder / f"{seed}.hprof").write_bytes(content)


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
