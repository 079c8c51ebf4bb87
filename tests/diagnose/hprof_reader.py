"""A strict reader of HPROF with 8-byte ids, which shares nothing with the product."""

import gzip
import struct
from collections import Counter
from pathlib import Path

REFERENCE = 2
FORMATS = {2: "Q", 4: "?", 5: "H", 6: "f", 7: "d", 8: "b", 9: "h", 10: "i", 11: "q"}
ROOTS = {0xff: ("unknown", ""), 1: ("global", "Q"), 2: ("local", "Ii"), 3: ("frame", "Ii"),
         5: ("class", ""), 6: ("block", "I"), 7: ("monitor", ""), 8: ("thread", "II")}


class Dump:
    def __init__(self, path: Path):
        data = path.read_bytes()
        self.data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        self.at = 0
        self.texts, self.names, self.frames, self.traces, self.roots = {}, {}, {}, {}, []
        self.declared, self.supers = {}, {}  # of each class
        self.types, self.values, self.edges = {}, {}, {}  # of each object and class
        assert self.take("19sIQ")[:2] == (b"JAVA PROFILE 1.0.2\0", 8)
        while self.read_record() != 0x2c:
            pass
        assert self.at == len(self.data)

    def take(self, layout: str) -> tuple:
        values = struct.unpack_from(">" + layout, self.data, self.at)
        self.at += struct.calcsize(">" + layout)
        return values

    def read_record(self) -> int:
        tag, _, size = self.take("BII")
        end = self.at + size
        if tag == 1:
            key, text = self.take(f"Q{size - 8}s")
            self.texts[key] = text.decode(errors="replace")
        elif tag == 2:
            _, key, _, name = self.take("IQIQ")
            self.names[key] = self.texts[name]
        elif tag == 4:
            key, method, _, source, _, line = self.take("QQQQIi")
            self.frames[key] = (self.texts[method], self.texts[source], line)
        elif tag == 5:
            serial, _, depth = self.take("III")
            self.traces[serial] = [self.frames[key] for key in self.take(f"{depth}Q")]
        while tag == 0x1c and self.at < end:
            self.read_item(*self.take("BQ"))
        assert self.at == end
        return tag

    def read_item(self, tag: int, key: int):
        if tag in ROOTS:
            self.roots.append((ROOTS[tag][0], key, *self.take(ROOTS[tag][1])))
            return
        assert key not in self.edges
        if tag == 0x20:
            self.read_class(key)
        elif tag == 0x21:
            self.read_instance(key)
        elif tag == 0x22:
            _, length, cls = self.take("IIQ")
            self.types[key], self.values[key] = self.names[cls], self.take(f"{length}Q")
            self.edges[key] = [cls, *self.values[key]]
        else:
            assert tag == 0x23
            _, length, kind = self.take("IIB")
            self.types[key], self.edges[key] = "[" + "ZCFDBSIJ"[kind - 4], []
            self.values[key] = self.take(f"{length}{FORMATS[kind]}")

    def read_class(self, key: int):
        _, self.supers[key], *others, _, constants, statics = self.take("I6QIHH")
        assert constants == 0
        self.types[key], self.values[key] = "java/lang/Class", {}
        self.edges[key] = [self.supers[key], *others]
        for _ in range(statics):
            self.read_field(key, *self.take("QB"))
        self.declared[key] = [self.take("QB") for _ in range(*self.take("H"))]

    def read_instance(self, key: int):
        _, cls, size = self.take("IQI")
        end = self.at + size
        self.types[key], self.values[key], self.edges[key] = self.names[cls], {}, [cls]
        while cls:
            for field in self.declared[cls]:
                self.read_field(key, *field)
            cls = self.supers[cls]
        assert self.at == end

    def read_field(self, key: int, name: int, kind: int):
        (value,) = self.take(FORMATS[kind])
        self.values[key][self.texts[name]] = value
        if kind == REFERENCE:
            self.edges[key].append(value)

    def counts(self) -> Counter:
        return Counter(self.types.values())

    def classes(self, name: str) -> list[int]:
        return [key for key, found in self.names.items() if found == name]

    def statics(self, name: str) -> dict:
        return self.values[self.classes(name)[0]]

    def reached(self, without: int = 0) -> set[int]:
        """All that the roots lead to. A reference to no object raises KeyError."""
        seen, pending = {0, without}, [root[1] for root in self.roots]
        while pending:
            key = pending.pop()
            if key not in seen:
                seen.add(key)
                pending += self.edges[key]
        return seen - {0, without}
