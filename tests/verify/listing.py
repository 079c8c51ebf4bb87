"""Assembles a method from a short listing, whose statements are separated by semicolons.

    name:                         a label
    iload 4; ifeq name            instructions; `byte N...` gives raw bytes
    getfield OWNER NAME TYPE      and the same for calls; `imethod` before OWNER for an interface's
    frame LOCAL... | STACK...     a stack map frame: I F J D top null this new@LABEL, or a class
    catch FROM TO TARGET [CLASS]  a row of the exception table
    map HEX...                    a whole StackMapTable
    variable START LENGTH         a row of LocalVariableTable
    stack N; locals N             the limits, which are otherwise 8
"""

import re

from classfile.assembler import (CLASS, FIELD, INTERFACE_METHOD, METHOD, PUBLIC, STATIC, STRING,
                                 Assembler, table, u2, u4)
from support import ROOT

OPCODES = {name: (int(byte, 16), operands) for name, byte, operands in re.findall(
    r'"(\w+)", +(0x\w\w), \d, (\w+)', (ROOT / "libclassfile/include/jvmkit/opcodes.h").read_text())}
STATEMENT = re.compile(r"(?:(?<![\w/])(?:[BCDFIJSZ]*)L[\w/]+;|[^;:])+:?")
SIMPLE_TYPES = ["top", "I", "F", "D", "J", "null", "this"]


class Method:
    def __init__(self, owner: Assembler, listing: str) -> None:
        self.owner = owner
        self.labels: dict[str, int] = {}
        self.limits = {"stack": 8, "locals": 8}
        statements = [text.split() for text in STATEMENT.findall(listing)]
        for _ in "labels", "code":
            self.code, self.last_frame = bytearray(), -1
            self.frames: list[bytes] = []
            self.handlers: list[bytes] = []
            self.attributes: list[bytes] = []
            for words in filter(None, statements):
                self.add(*words)

    def place(self, word: str) -> int:
        return int(word) if word.isdigit() else self.labels.get(word, 0)

    def add(self, word: str, *rest: str) -> None:
        if word.endswith(":"):
            self.labels[word[:-1]] = len(self.code)
        elif word in self.limits:
            self.limits[word] = int(rest[0])
        elif word == "frame":
            self.add_frame(" ".join(rest))
        elif word == "catch":
            caught = self.owner.named(CLASS, rest[3]) if rest[3:] else 0
            self.handlers.append(u2(*map(self.place, rest[:3]), caught))
        elif word == "map":
            data = bytes.fromhex("".join(rest))
            self.attributes.append(self.owner.attribute("StackMapTable", data))
        elif word == "variable":
            row = u2(*map(int, rest), self.owner.utf8("v"), self.owner.utf8("I"), 0)
            self.attributes.append(self.owner.attribute("LocalVariableTable", table([row])))
        elif word == "byte":
            self.code += bytes(int(number, 0) for number in rest)
        else:
            self.code += bytes([OPCODES[word][0]]) + self.operands(word, *rest)

    def type(self, word: str) -> bytes:
        if word in SIMPLE_TYPES:
            return bytes([SIMPLE_TYPES.index(word)])
        if word.startswith("new@"):
            return b"\x08" + u2(self.place(word[4:]))
        return b"\x07" + u2(self.owner.named(CLASS, word))

    def add_frame(self, text: str) -> None:
        lists = (table([*map(self.type, part.split())]) for part in text.partition("|")[::2])
        self.frames.append(b"\xff" + u2(len(self.code) - self.last_frame - 1) + b"".join(lists))
        self.last_frame = len(self.code)

    def entry(self, mnemonic: str, words: tuple[str, ...]) -> int:
        if words[0].startswith("#"):
            return int(words[0][1:])
        if words[0] == "imethod" or mnemonic == "invokeinterface":
            return self.owner.ref(INTERFACE_METHOD, *words[-3:])
        if len(words) == 3:
            return self.owner.ref(METHOD if words[2].startswith("(") else FIELD, *words)
        return self.owner.named(STRING if words[0].startswith('"') else CLASS, words[0])

    def operands(self, mnemonic: str, *words: str) -> bytes:
        match OPCODES[mnemonic][1]:
            case "BRANCH":
                return u2(self.place(words[0]) - len(self.code))
            case "POOL":
                return u2(self.entry(mnemonic, words))
            case "POOL_BYTE":
                return bytes([self.entry(mnemonic, words)])
            case "INTERFACE":
                return u2(self.entry(mnemonic, words[1:])) + bytes([int(words[0]), 0])
            case "DIMENSIONS":
                return u2(self.entry(mnemonic, words[:1])) + bytes([int(words[1])])
            case "WIDE":
                return bytes([OPCODES[words[0]][0]]) + u2(*map(int, words[1:]))
        return bytes(map(int, words))

    def attribute(self) -> bytes:
        maps = [self.owner.attribute("StackMapTable", table(self.frames))] if self.frames else []
        return self.owner.attribute(
            "Code", u2(self.limits["stack"], self.limits["locals"]) + u4(len(self.code)) + self.code
            + table(self.handlers) + table(self.attributes + maps))


def add_method(owner: Assembler, head: str, listing: str) -> Assembler:
    """`head` is NAME(...)TYPE. A method without a name is static, and is called m."""
    name, bracket, rest = head.partition("(")
    owner.member(PUBLIC if name else PUBLIC | STATIC, name or "m", bracket + rest,
                 Method(owner, listing).attribute())
    return owner


def one_method(head: str, listing: str, version: int = 61, name: str = "T") -> Assembler:
    return add_method(Assembler(name, version), head, listing)
