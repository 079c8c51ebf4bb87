"""Writes HPROF files, for heaps that no VM would make on demand."""

import itertools
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

OBJECT, BOOLEAN, CHAR, FLOAT, DOUBLE, BYTE, SHORT, INT, LONG = 2, 4, 5, 6, 7, 8, 9, 10, 11
CODES = {BOOLEAN: "?", CHAR: "H", FLOAT: "f", DOUBLE: "d", BYTE: "b", SHORT: "h", INT: "i",
         LONG: "q"}
UTF8, LOAD_CLASS, FRAME, TRACE, HEAP_DUMP, SEGMENT, END = 1, 2, 4, 5, 0x0c, 0x1c, 0x2c


def modified_utf8(text: str) -> bytes:
    units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H")
    return "".join(map(chr, units)).encode(errors="surrogatepass").replace(b"\0", b"\xc0\x80")


def record(tag: int, body: bytes) -> bytes:
    return struct.pack(">BII", tag, 0, len(body)) + body


class Hprof:
    def __init__(self, id_size: int = 8, ids: Iterator[int] | None = None) -> None:
        self.id_size = id_size
        self.ids = ids or itertools.count(0x1000, 16)
        self.names: list[bytes] = []  # the records that come before the heap
        self.heap: list[bytes] = []
        self.types: dict[int, list[int]] = {0: []}  # of each class's fields, its own first
        self.serials: dict[int, int] = {}
        self.object_class = self.add_class("java/lang/Object", super_class=0)
        self.add_class("java/lang/Class")
        self.add_class("[B")
        self.array_class = self.add_class("[Ljava/lang/Object;")
        self.string_class = self.add_class("java/lang/String", {"value": OBJECT, "coder": BYTE})
        reference = self.add_class("java/lang/ref/Reference", {"referent": OBJECT})
        for strength in ("Soft", "Final", "Phantom", "Weak"):
            self.weak_class = self.add_class(f"java/lang/ref/{strength}Reference", {}, reference)

    def new_id(self) -> int:
        return next(self.ids)

    def id(self, *values: int) -> bytes:
        return b"".join(value.to_bytes(self.id_size, "big") for value in values)

    def value(self, kind: int, value: object) -> bytes:
        return self.id(value) if kind == OBJECT else struct.pack(f">{CODES[kind]}", value)

    def text(self, text: str) -> bytes:
        key = self.id(len(self.names) + 1)
        self.names.append(record(UTF8, key + modified_utf8(text)))
        return key

    def add_class(self, name: str, fields: dict[str, int] | None = None,
                  super_class: int | None = None, statics: dict[str, tuple] | None = None,
                  loader: int = 0) -> int:
        """A class with no loader is a root."""
        cls, fields, statics = self.new_id(), fields or {}, statics or {}
        super_class = self.object_class if super_class is None else super_class
        self.types[cls] = [*fields.values(), *self.types.get(super_class, [])]
        self.serials[cls] = len(self.serials) + 1
        load = struct.pack(">I", self.serials[cls]) + self.id(cls) + bytes(4) + self.text(name)
        self.names.append(record(LOAD_CLASS, load))
        size = sum(len(self.value(kind, 0)) for kind in self.types[cls])
        self.add(0x20, cls, self.id(super_class, loader, 0, 0, 0, 0),
                 struct.pack(">IHH", size, 0, len(statics)),
                 *(self.text(key) + bytes([kind]) + self.value(kind, value)
                   for key, (kind, value) in statics.items()),
                 struct.pack(">H", len(fields)),
                 *(self.text(key) + bytes([kind]) for key, kind in fields.items()))
        if not loader:
            self.heap.append(b"\x05" + self.id(cls))
        return cls

    def add(self, tag: int, key: int | None, *parts: bytes) -> int:
        key = key or self.new_id()
        self.heap.append(bytes([tag]) + self.id(key) + bytes(4) + b"".join(parts))
        return key

    def instance(self, cls: int, *values: object, key: int | None = None) -> int:
        body = b"".join(itertools.starmap(self.value, zip(self.types[cls], values, strict=True)))
        return self.add(0x21, key, self.id(cls), struct.pack(">I", len(body)), body)

    def array(self, elements: Sequence[int], key: int | None = None) -> int:
        return self.add(0x22, key, struct.pack(">I", len(elements)),
                        self.id(self.array_class, *elements))

    def byte_array(self, data: bytes, key: int | None = None) -> int:
        return self.add(0x23, key, struct.pack(">IB", len(data), BYTE), data)

    def string(self, text: str) -> int:
        wide = any(ord(character) > 0xff for character in text)
        data = text.encode("utf-16-le", "surrogatepass") if wide else text.encode("latin-1")
        return self.instance(self.string_class, self.byte_array(data), wide)

    def root(self, key: int) -> int:
        self.heap.append(b"\x01" + self.id(key, 0))
        return key

    def local(self, key: int, thread_name: str, cls: int, method: str) -> None:
        """Makes `key` a local variable in the only frame of a new thread."""
        thread_class = self.add_class("java/lang/Thread", {"name": OBJECT})
        thread = self.instance(thread_class, self.string(thread_name))
        serial = struct.pack(">I", self.serials[thread_class])
        frame = self.id(thread) + self.text(method) + self.text("()V") + self.id(0)
        self.names += [record(FRAME, frame + struct.pack(">II", self.serials[cls], 1)),
                       record(TRACE, serial + serial + struct.pack(">I", 1) + self.id(thread))]
        self.heap += [b"\x08" + self.id(thread) + serial + serial,
                      b"\x03" + self.id(key) + serial + struct.pack(">I", 0)]

    def start(self, version: str = "1.0.2") -> bytes:
        header = f"JAVA PROFILE {version}\0".encode() + struct.pack(">IQ", self.id_size, 0)
        return header + b"".join(self.names)

    def content(self, per_segment: int | None = 7) -> bytes:
        """With `per_segment` None, the heap is one record, as in version 1.0.1."""
        if per_segment is None:
            return self.start("1.0.1") + record(HEAP_DUMP, b"".join(self.heap))
        segments = (record(SEGMENT, b"".join(self.heap[at:at + per_segment]))
                    for at in range(0, len(self.heap), per_segment))
        return self.start() + b"".join(segments) + record(END, b"")

    def save(self, path: Path, per_segment: int | None = 7) -> Path:
        path.write_bytes(self.content(per_segment))
        return path
