"""Writes class files byte by byte, so tests can make those that no compiler would."""

import io
import struct
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

PUBLIC, PRIVATE, STATIC, SUPER, ABSTRACT = 0x1, 0x2, 0x8, 0x20, 0x400
INTEGER, FLOAT, LONG, DOUBLE, CLASS, STRING, FIELD, METHOD, INTERFACE_METHOD = range(3, 12)
NAME_AND_TYPE, HANDLE, METHOD_TYPE, DYNAMIC, INVOKE_DYNAMIC, MODULE, PACKAGE = 12, *range(15, 21)
RETURN = b"\xb1"


def u2(*values: int) -> bytes:
    return b"".join(struct.pack(">H", value & 0xffff) for value in values)


def u4(*values: int) -> bytes:
    return b"".join(struct.pack(">I", value & 0xffffffff) for value in values)


def table(rows: Sequence[bytes]) -> bytes:
    return u2(len(rows)) + b"".join(rows)


def modified_utf8(text: str) -> bytes:
    raw = text.encode("utf-16-be", "surrogatepass")
    units = map(chr, struct.unpack(f">{len(raw) // 2}H", raw))
    return b"".join(unit.encode("utf-8", "surrogatepass") for unit in units) \
        .replace(b"\0", b"\xc0\x80")


class Assembler:
    """A class in the making. Methods named for pool entries give their indices."""

    def __init__(self, name: str = "Odd", version: int = 61, access: int = PUBLIC | SUPER,
                 parent: str | None = "java/lang/Object", padding: int = 0) -> None:
        self.version, self.minor, self.access = version, 0, access
        self.pool: dict[bytes, int] = {}
        self.pool_count = 1
        for number in range(padding):
            self.utf8(f"padding {number}")
        self.this = self.named(CLASS, name)
        self.parent = self.named(CLASS, parent) if parent else 0
        self.interfaces: list[bytes] = []
        self.fields: list[bytes] = []
        self.methods: list[bytes] = []
        self.attributes: list[bytes] = []

    def entry(self, tag: int, data: bytes) -> int:
        key = bytes([tag]) + data
        if key not in self.pool:
            self.pool[key] = self.pool_count
            self.pool_count += 2 if tag in (LONG, DOUBLE) else 1
        return self.pool[key]

    def utf8(self, text: str) -> int:
        encoded = modified_utf8(text)
        return self.entry(1, u2(len(encoded)) + encoded)

    def named(self, tag: int, text: str) -> int:
        return self.entry(tag, u2(self.utf8(text)))

    def name_and_type(self, name: str, descriptor: str) -> int:
        return self.entry(NAME_AND_TYPE, u2(self.utf8(name), self.utf8(descriptor)))

    def ref(self, tag: int, owner: str, name: str, descriptor: str) -> int:
        return self.entry(tag, u2(self.named(CLASS, owner), self.name_and_type(name, descriptor)))

    def handle(self, kind: int, member: int) -> int:
        return self.entry(HANDLE, bytes([kind]) + u2(member))

    def attribute(self, name: str, data: bytes = b"") -> bytes:
        return u2(self.utf8(name)) + u4(len(data)) + data

    def signature(self, text: str) -> bytes:
        return self.attribute("Signature", u2(self.utf8(text)))

    def code(self, instructions: bytes = RETURN, handlers: Sequence[bytes] = (),
             attributes: Sequence[bytes] = (), locals: int = 8) -> bytes:
        return self.attribute("Code", u2(8, locals) + u4(len(instructions)) + instructions
                              + table(handlers) + table(attributes))

    def member(self, access: int, name: str, descriptor: str, *attributes: bytes) -> None:
        members = self.methods if descriptor.startswith("(") else self.fields
        members.append(u2(access, self.utf8(name), self.utf8(descriptor)) + table(attributes))

    def __bytes__(self) -> bytes:
        return (b"\xca\xfe\xba\xbe" + u2(self.minor, self.version, self.pool_count)
                + b"".join(self.pool) + u2(self.access, self.this, self.parent)
                + b"".join(map(table, (self.interfaces, self.fields, self.methods,
                                       self.attributes))))


def archive(entries: Mapping[str, bytes], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as writer:
        for name, data in entries.items():
            writer.writestr(name, data)
    return stream.getvalue()


def save(path: Path, data: bytes | Assembler) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bytes(data))
    return path
