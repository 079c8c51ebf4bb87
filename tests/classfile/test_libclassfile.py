"""The library by itself: its units, the writer, the inlining of subroutines, and installation."""

import os
import random
import re
import shlex

import pytest

from assembler import PUBLIC, STATIC, Assembler, save, u2, u4
from parity import HERE, jdk_classes, oracle
from specimens import assembled, compiled
from support import BUILD, JDK, MODE, PROJECT_LIBRARIES, ROOT, compile_c, jar, run
from test_javap_parity import FURTHER_JARS, SAMPLED_JARS


def test_units(tmp_path):
    run(compile_c(HERE / "units.c", output=tmp_path / "units",
                  flags=[PROJECT_LIBRARIES["classfile"]])).check()


def round_trips(driver, path) -> int:
    lines = driver("round-trip", path).check().stdout.splitlines()
    assert set(lines) == {"same"}
    return len(lines)


def test_whole_jdk_round_trips(driver):
    assert round_trips(driver, JDK / "lib" / "modules") == sum(map(len, jdk_classes().values()))


@pytest.mark.parametrize("name", SAMPLED_JARS + [pytest.param(name, marks=pytest.mark.full)
                                                 for name in FURTHER_JARS])
def test_jar_round_trips(driver, name):
    round_trips(driver, jar(name))


def test_specimens_round_trip(driver, tmp_path):
    for name in ("every_instruction", "subroutines", "dynamic_constants", "odd_names", "module"):
        save(tmp_path / f"{name}.class", assembled()[name])
    round_trips(driver, tmp_path)
    round_trips(driver, compiled())


class FinallyCompiler:
    """Compiles a random method (I)I as javac 1.1 would, with jsr for every finally block.

    Local 1 holds a checksum of the path taken. Items of `code` are bytes, labels, or an opcode
    with the labels that it jumps to.
    """

    def __init__(self, generator: random.Random, c: Assembler, padding: int) -> None:
        self.generator, self.c, self.padding = generator, c, padding
        self.code: list = [b"\x03\x3c"]
        self.handlers: list[tuple] = []

    def step(self) -> None:
        self.code.append(b"\x1b\x10\x1f\x68\x10%c\x60\x3c" % self.generator.randrange(100))

    def unless_bit(self, label: object) -> None:
        self.code += [b"\x1a\x10" + bytes([1 << self.generator.randrange(6)]) + b"\x7e",
                      (self.generator.choice([0x99, 0x9a, 0x9d, 0x9e]), label)]

    def block(self, depth: int, finalizers: list[object], slot: int) -> None:
        for _ in range(self.generator.randint(1, 2)):
            self.step()
            end = object()
            choice = self.generator.randrange(6 if depth else 3)
            if choice == 0:  # may throw
                self.unless_bit(end)
                self.code.append(b"\x04\x03\x6c\x57")
            elif choice == 1:  # may return, through the finally blocks
                self.unless_bit(end)
                self.code += [(0xa8, label) for label in reversed(finalizers)] + [b"\x1b\xac"]
            elif choice == 2:
                case = object()
                self.code += [b"\x1a", (self.generator.choice([0xaa, 0xab]), end, case), case]
                self.step()
            else:
                self.try_finally(depth - 1, finalizers, slot, end)
            self.code.append(end)

    def try_finally(self, depth: int, finalizers: list[object], slot: int, end: object) -> None:
        start, stop, handler, finalizer = (object() for _ in range(4))
        self.code.append(start)
        self.block(depth, [*finalizers, finalizer], slot + 2)
        self.code += [b"\0", stop, (0xa8, finalizer), (0xa7, end), handler, bytes([0x3a, slot]),
                      (0xa8, finalizer), bytes([0x19, slot, 0xbf]), finalizer,
                      bytes([0x3a, slot + 1]), b"\0" * self.padding]
        self.handlers.append((start, stop, handler))
        self.padding = 0
        self.block(depth, finalizers, slot + 2)
        self.code.append(bytes([0xa9, slot + 1]))

    def encode(self, places: dict) -> bytes:
        out = b""
        for item in self.code:
            if isinstance(item, tuple):
                opcode, first, *case = item[0], *(places.get(to, 0) - len(out) for to in item[1:])
                out += bytes([opcode])
                bounds = (3, 3) if opcode == 0xaa else (1, 5)
                out += b"\0" * (-len(out) % 4) + u4(first, *bounds, *case) if case else u2(first)
            elif isinstance(item, bytes):
                out += item
            else:
                places[item] = len(out)
        return out

    def compile(self) -> bytes:
        start, end, done, places = object(), object(), object(), {}
        self.code.append(start)
        self.try_finally(0 if self.padding else 1, [], 2, done)
        self.code += [done, b"\x1b\xac", end, b"\x57\x1b\x74\xac"]
        self.handlers.append((start, end, end))
        self.encode(places)
        return self.c.code(self.encode(places), locals=20,
                           handlers=[u2(*map(places.get, row), 0) for row in self.handlers])


def test_inlined_subroutines_behave_the_same(driver, cfdump, tmp_path):
    c, generator = Assembler(version=46), random.Random(1)
    for number in range(60):
        # Padding makes the copies lie too far apart for 16-bit branches.
        compiler = FinallyCompiler(generator, c, padding=11000 * (number % 6 == 0))
        c.member(PUBLIC | STATIC, f"m{number}", "(I)I", compiler.compile())
    original = save(tmp_path / "before" / "Odd.class", c)
    inlined = save(tmp_path / "after" / "Odd.class", b"")
    driver("inline", original, inlined).check()
    listing = cfdump("-c", inlined).check().stdout
    assert "goto_w" in listing and not re.search(r": (jsr|ret)\b", listing)
    before, after = oracle("Calls", original.parent, inlined.parent).stdout.splitlines()
    assert before == after
    assert len(set(before.split())) > 200


def doubling_subroutines(depth: int) -> bytes:
    level = b"\x3a%c\xa8\0\x08\xa8\0\x05\xa9%c"
    return b"\xa8\0\4\xb1" + b"".join(level % (n, n) for n in range(depth)) + b"\x3a\x63\xa9\x63"


@pytest.mark.parametrize("code, reason", [(b"\xa8\0\4\xb1\x4b\xa8\xff\xff\xa9\0", "calls itself"),
                                          (doubling_subroutines(40), "grows too large")],
                         ids=["recursive", "doubling"])
def test_impossible_subroutines_are_refused(driver, tmp_path, code, reason):
    c = Assembler(version=46)
    c.member(STATIC, "m", "()V", c.code(code, locals=100))
    result = driver("inline", save(tmp_path / "Odd.class", c), tmp_path / "out")
    assert result.returncode == 1 and reason in result.stderr


def test_installed_tree_builds_the_documented_examples(java, tmp_path):
    staging, moved = tmp_path / "staging area", tmp_path / "moved"
    run("make", "-C", ROOT, "install", f"BUILD={BUILD}", f"MODE={MODE}", f"DESTDIR={staging}",
        "PREFIX=/opt/kit", "--old-file=all", env={"MAKEFLAGS": None}).check()
    (staging / "opt" / "kit").rename(moved)
    assert (moved / "include" / "jvmkit" / "gc.h").exists()
    flags = run("pkg-config", "--cflags", "--libs", "jvmkit-classfile",
                env={"PKG_CONFIG_PATH": moved / "lib" / "pkgconfig"}).check().stdout
    compiler = shlex.split(os.environ.get("JVMKIT_CC", "cc"))
    page = (ROOT / "docs" / "libclassfile.md").read_text()
    for name, text in re.findall(r"```c\n/\* (\w+)\.c(.*?)```", page, re.S):
        source = save(tmp_path / f"{name}.c", f"/*{text}".encode())
        run(*compiler, "-Wall", "-Wextra", "-Werror", source, *shlex.split(flags), "-o",
            tmp_path / name).check()
    run(tmp_path / "greeter", cwd=tmp_path).check()
    assert java("-cp", ".", "Greeter").check().stdout == "Hello from C\n"
    sample = save(tmp_path / "Sample.class", (compiled() / "Sample.class").read_bytes())
    run(tmp_path / "strip", sample).check()
    listing = run(moved / "bin" / "cfdump", sample).check().stdout
    assert "Code:" in listing and "LineNumberTable:" not in listing
