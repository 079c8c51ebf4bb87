"""Writes small jimages. As a program, it fills a folder with seeds for fuzz_container.c."""

import io
import itertools
import struct
import sys
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from classfile.assembler import Assembler, archive, save

MULTIPLIER = 0x01000193


def slot_of(path: str, seed: int, slots: int) -> int:
    for byte in path.encode():
        seed = (seed * MULTIPLIER ^ byte) & 0xffffffff
    return (seed & 0x7fffffff) % slots


def perfect_hash(paths: list[str]) -> tuple[list[int], dict[str, int]]:
    """For each bucket, a seed that spreads it or the complement of its one slot; and each slot."""
    count, slots = len(paths), {}
    redirects = [0] * count
    buckets = [[path for path in paths if slot_of(path, MULTIPLIER, count) == number]
               for number in range(count)]
    for number, bucket in sorted(enumerate(buckets), key=lambda pair: -len(pair[1])):
        free = set(range(count)) - set(slots.values())
        if len(bucket) == 1:
            redirects[number], slots[bucket[0]] = ~min(free), min(free)
        elif bucket:
            redirects[number] = next(
                seed for seed in itertools.count(1)
                if len({slot_of(path, seed, count) for path in bucket} & free) == len(bucket))
            slots.update({path: slot_of(path, redirects[number], count) for path in bucket})
    return redirects, slots


def jimage(classes: Mapping[str, bytes], compress: bool = False,
           stated_size: int | None = None) -> bytes:
    """A lib/modules whose java.base holds `classes`, which have names like a/b/C."""
    strings, locations, data = bytearray(b"\0"), bytearray(), bytearray()
    offsets: dict[str, int] = {}

    def string(text: str) -> int:
        start = len(strings)
        strings.extend(text.encode() + b"\0")
        return start

    def add(path: str, pieces: list[str], stored: bytes, compressed: int, size: int) -> None:
        offsets[path] = len(locations)
        for kind, value in enumerate([*map(string, pieces), len(data), compressed, size], 1):
            width = max(1, (value.bit_length() + 7) // 8)
            locations.extend(bytes([kind << 3 | width - 1]) + value.to_bytes(width, "big"))
        locations.append(0)
        data.extend(stored)

    for name, contents in classes.items():
        package, base = name.rsplit("/", 1)
        size, dotted = stated_size or len(contents), package.replace("/", ".")
        if compress:
            packed = zlib.compress(contents)
            contents = struct.pack("<IQQII?", 0xcafefafa, len(packed), size, string("zip"), 0,
                                   True) + packed
        add(f"/java.base/{name}.class", ["java.base", package, base, "class"], contents,
            len(contents) * compress, size)
        add(f"/packages/{dotted}", ["packages", "", dotted, ""],
            struct.pack("<II", 0, string("java.base")), 0, 8)
    # With a power of two, the seed cannot part names whose hashes agree in their low bits.
    if len(offsets) % 2 == 0:
        add("/modules/java.base", ["modules", "", "java.base", ""], b"", 0, 0)
    redirects, slots = perfect_hash(list(offsets))
    count, table = len(slots), [offsets[path] for path in sorted(slots, key=slots.get)]
    return struct.pack(f"<7I{count}i{count}I", 0xcafedada, 1 << 16, 0, count, count, len(locations),
                       len(strings), *redirects, *table) + locations + strings + data


def with_zip64_end(jar: bytes) -> bytes:
    count, length, offset = struct.unpack("<HII", jar[-12:-2])
    return (jar[:-22]
            + struct.pack("<4sQHHII4Q", b"PK\6\6", 44, 45, 45, 0, 0, count, count, length, offset)
            + struct.pack("<4sIQI", b"PK\6\7", 0, len(jar) - 22, 1) + jar[-22:])


def with_timestamp() -> bytes:
    stream, entry = io.BytesIO(), zipfile.ZipInfo("A.class")
    entry.extra = struct.pack("<HHBI", 0x5455, 5, 1, 10**9)
    with zipfile.ZipFile(stream, "w") as writer:
        writer.writestr(entry, b"")
    return stream.getvalue()


def seeds() -> list[bytes]:
    classes = {name: bytes(Assembler(name)) for name in ("a/A", "a/B", "a/b/C")}
    jar = archive({f"classes/{name}.class": data for name, data in classes.items()})
    return [jimage(classes), jimage(classes, compress=True), jar, b"JM\1\0" + jar,
            b"#!/bin/sh\n" + with_zip64_end(jar), with_timestamp()]


if __name__ == "__main__":
    for number, seed in enumerate(seeds()):
        save(Path(sys.argv[1]) / f"seed-{number}", seed)
