"""Input past each limit that docs/limits.md gives for the tools, under a cap on memory and time."""

import json
import os
import re
import shlex
import struct
import zipfile
from contextlib import ExitStack

import pytest

from classfile import shapes
from classfile.assembler import (METHOD, PUBLIC, RETURN, STATIC, STRING, Assembler, archive, save,
                                 table, u2)
from classfile.containers import jimage
from diagnose.live_vm import client_count, connect, running, wait_until
from heapgraph.hprof import SEGMENT, Hprof, record
from support import MODE, TESTS, compile_java, run, tool
from support.processes import SLOWDOWN

MIB = 2**20
CLASS_READERS = ["cfdump", "cpdump", "cfverify", "cflink", "cfescape"]
TOO_LARGE = "larger than the limit of 256 MiB"


@pytest.fixture
def capped(tmp_path):
    """Runs a tool, which a signal ends if it is greedy. The sanitizers reserve terabytes."""
    def run_capped(name, *arguments, mib=400, feed="true"):
        caps = [f"--cpu={20 * SLOWDOWN}", *[f"--data={mib * MIB}"] * (MODE != "sanitize")]
        command = shlex.join(map(str, ["prlimit", "--core=0", *caps, tool(name), *arguments]))
        return run("sh", "-c", f"{feed} | {command}", cwd=tmp_path)
    return run_capped


def assert_refused(result, status, words):
    assert result.returncode == status and words in result.stdout + result.stderr, result.stderr


def jar_of(folder, classes):
    return save(folder / "a.jar", archive(shapes.files(classes), zipfile.ZIP_STORED))


def with_stated_size(name: str, size: int) -> bytes:
    data = bytearray(archive({name: b"x"}))
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, size)
    return data


@pytest.mark.parametrize("name", CLASS_READERS)
def test_class_file(capped, tmp_path, name):
    os.truncate(save(tmp_path / "Odd.class", Assembler()), 256 * MIB + 1)
    assert_refused(capped(name, "Odd.class", mib=200), 2, TOO_LARGE)


@pytest.mark.parametrize("name, status", zip(CLASS_READERS, [2, 2, 2, 1, 1]))
def test_class_in_a_jar(capped, tmp_path, name, status):
    save(tmp_path / "a.jar", with_stated_size("Odd.class", 256 * MIB + 1))
    assert_refused(capped(name, "a.jar", mib=200), status, TOO_LARGE)


def test_class_in_a_compressed_image(capped, tmp_path):
    classes = {"java/lang/Odd": bytes(Assembler("java/lang/Odd"))}
    save(tmp_path / "jdk/lib/modules", jimage(classes, compress=True))
    assert "class java.lang.Odd" in capped("cfdump", "--jdk=jdk", "java.lang.Odd").check().stdout
    save(tmp_path / "jdk/lib/modules", jimage(classes, compress=True, stated_size=2**40))
    assert_refused(capped("cfdump", "--jdk=jdk", "java.lang.Odd"), 2, TOO_LARGE)


@pytest.mark.parametrize("name", CLASS_READERS[:3])
def test_nested_jar_and_standard_input(capped, tmp_path, name):
    save(tmp_path / "a.jar", with_stated_size("in.jar", 256 * MIB + 1))
    assert_refused(capped(name, "a.jar", mib=200), 2, TOO_LARGE)
    assert_refused(capped(name, "-", feed="yes"), 2, TOO_LARGE)


@pytest.mark.parametrize("depth", [4, 5, 200])
def test_archives_within_archives(capped, tmp_path, depth):
    data = archive({"Odd.class": bytes(Assembler())})
    for _ in range(depth - 1):
        data = archive({"in.jar": data})
    result = capped("cfdump", save(tmp_path / "a.jar", data))
    assert_refused(result, *((0, "class Odd") if depth == 4 else (2, "nest more than 4 deep")))


def nested(what: str, depth: int) -> Assembler:
    c = Assembler()
    value = b"[\0\1" * (depth - 1) + b"s" + u2(c.utf8("x"))
    generic = "La<" * (depth - 1) + "TT;" + ">;" * (depth - 1)
    annotations = table([u2(c.utf8("La;"), 1, c.utf8("v")) + value])
    c.member(0, "f", "I", c.attribute("RuntimeVisibleAnnotations", annotations)
             if what == "annotation" else c.signature(generic))
    return c


@pytest.mark.parametrize("what, far", [("annotation", 1_000_000), ("signature", 12_000)])
def test_nesting(capped, tmp_path, what, far):
    capped("cfdump", save(tmp_path / "Odd.class", nested(what, 256))).check()
    for depth in 257, far:
        result = capped("cfdump", save(tmp_path / "Odd.class", nested(what, depth)))
        assert_refused(result, 1, "nest more than 256 deep")
    for name in CLASS_READERS[1:]:
        assert capped(name, "Odd.class").returncode in (0, 1)


def test_text_in_a_comparison(capped, tmp_path):
    """Whole, it would be 130 GB."""
    for letter in "ab":
        c = Assembler()
        for number in range(100):
            c.member(STATIC, f"m{number}", "()V",
                     c.code((b"\x13" + u2(c.named(STRING, letter * 65000))) * 20000))
        save(tmp_path / f"{letter}.class", c)
    assert_refused(capped("cfdump", "--diff", "a.class", "b.class", mib=1000), 1, "passes 256 MiB")


def test_edges_in_a_graph(capped, tmp_path):
    """Whole, it would have four billion."""
    c = Assembler()
    c.member(STATIC, "m", "()V", c.code(RETURN * 65535, [u2(0, 65535, 0, 0)] * 65535))
    assert_refused(capped("cfdump", "--cfg", save(tmp_path / "Odd.class", c)), 1, "too many edges")


def chain(levels: int, interfaces: bool, top_first: bool) -> shapes.Classes:
    """C0 has this many levels of supertypes, with Object."""
    classes = {}
    for n in range(levels)[::-1 if top_first else 1]:
        above = [f"C{n + 1}"] * (n + 1 < levels)
        c = classes[f"C{n}"] = (Assembler(f"C{n}", access=shapes.INTERFACE) if interfaces
                                else Assembler(f"C{n}", parent=(above or [shapes.OBJECT])[0]))
        c.interfaces = [u2(c.named(shapes.CLASS, name)) for name in above if interfaces]
    return classes


@pytest.mark.parametrize("top_first", [False, True])
@pytest.mark.parametrize("interfaces", [False, True])
@pytest.mark.parametrize("name, status", [("cflink", 1), ("cfescape", 1), ("cfverify", 3)])
def test_levels_of_supertypes(capped, tmp_path, name, status, interfaces, top_first):
    for levels in 1001, 10_000:
        result = capped(name, jar_of(tmp_path, chain(levels, interfaces, top_first)))
        assert_refused(result, status, "over 1000 levels")
        blamed = set(re.findall(r"\bC(\d+)\b", result.stdout + result.stderr))
        assert blamed == set(map(str, range(levels - 1000)))


@pytest.mark.parametrize("name, status", [("cflink", 1), ("cfverify", 3)])
def test_ring_of_supertypes(capped, tmp_path, name, status):
    ring = {f"C{n}": Assembler(f"C{n}", parent=f"C{(n + 1) % 3000}") for n in range(3000)}
    assert_refused(capped(name, jar_of(tmp_path, ring)), status, "over 1000 levels")


@pytest.mark.parametrize("count", [200, 201, 5000])
def test_subtypes_in_a_drawing(capped, tmp_path, count):
    drawn = capped("cflink", "--hierarchy", jar_of(tmp_path, shapes.wide_hierarchy(count)), "Task")
    assert drawn.check().stdout.count("fillcolor") == 201
    assert ("only the first 200" in drawn.stdout) == (count > 200)


def lending_chain(calls: int) -> shapes.Classes:
    """main lends an object down a chain of calls."""
    c = shapes.constructible("Main")
    for n in range(calls + 1):
        call = shapes.INVOKESTATIC + u2(c.ref(METHOD, "Main", f"m{n + 1}", shapes.TAKES_OBJECT))
        body = (shapes.ALOAD_0 if n else shapes.new(c, "Main")) + call
        shapes.method(c, f"m{n}", shapes.TAKES_OBJECT, body * (n < calls), PUBLIC | STATIC)
    return {"Main": c}


@pytest.mark.parametrize("calls, escape", [(6, "none"), (7, "argument"), (64, "argument"),
                                           (10_000, "global")])
def test_levels_of_inlining_and_summaries(capped, tmp_path, calls, escape):
    result = capped("cfescape", "--json", "--method=m0", jar_of(tmp_path, lending_chain(calls)))
    assert [site["escape"] for site in json.loads(result.check().stdout)["sites"]] == [escape]


def test_size_of_a_dump(capped, tmp_path):
    os.truncate(Hprof().save(tmp_path / "a.hprof"), 2**40)
    assert_refused(capped("heapgraph", "a.hprof"), 2, "past the limit of 1 TiB")


@pytest.mark.full
def test_classes_in_a_dump(capped, tmp_path):
    """Each takes memory until the limit is met. The limits on objects would take over 30 GB."""
    dump = Hprof(id_size=4)
    segment = record(SEGMENT, (b"\x20" + dump.id(16) + bytes(38)) * 1_000_000)
    with (tmp_path / "a.hprof").open("wb") as file:
        file.writelines([dump.start(), *[segment] * 17])
    assert_refused(capped("heapgraph", "a.hprof", mib=6000), 2, "16000000 classes")
    (tmp_path / "a.hprof").unlink()


def test_boxes_in_a_picture(capped, tmp_path):
    dump = Hprof()
    dump.root(dump.array([dump.array([]) for _ in range(3000)]))
    arguments = [dump.save(tmp_path / "a.hprof"), "--format=dot"]
    capped("heapgraph", *arguments, "--limit=2000").check()
    assert_refused(capped("heapgraph", *arguments, "--limit=2001"), 2, "2000")


@pytest.fixture
def vm(tmp_path):
    with running("-cp", compile_java(TESTS / "diagnose" / "java"), "Hoard", "wait",
                 cwd=tmp_path) as child:
        yield child


def test_methods_in_a_watch_and_classes_in_a_jad(capped, vm):
    assert_refused(capped("vmdiag", vm.pid, "watch", "*", "*"), 2, "the limit is 1000")
    assert_refused(capped("vmdiag", vm.pid, "jad", "*"), 2, "the limit is 16")


def test_clients_of_a_vm(capped, vm):
    connect(vm).close()
    wait_until(lambda: client_count(vm.pid) == 0)
    with ExitStack() as stack:
        for _ in range(32):
            stack.enter_context(connect(vm))
        wait_until(lambda: client_count(vm.pid) == 32)
        assert_refused(capped("vmdiag", vm.pid, "thread"), 2, "too many clients")
    wait_until(lambda: client_count(vm.pid) == 0)
    capped("vmdiag", vm.pid, "thread").check()


def study(launches=10, programs=1, variants=0, heaps=1) -> str:
    sizes = ",".join(f"{n + 2}m" for n in range(heaps))
    return (f"[study]\nlaunches = {launches}\nheap = {sizes}\n"
            + "".join(f"[program p{n}]\nargs = -version\n" for n in range(programs))
            + "".join(f"[variant v{n}]\noptions = -Dn={n}\n" for n in range(variants)))


@pytest.mark.parametrize("sizes, words", [
    ({"launches": 10_001}, "to 10000"),
    ({"launches": 10_000, "programs": 100}, "the limit is 1000000"),
    ({"programs": 200_000}, "the limit is 1000000"),
    ({"variants": 200_000}, "the limit is 1000000"),
    ({"heaps": 28_000, "programs": 4}, "the limit is 1000000")], ids=str)
def test_launches(capped, tmp_path, sizes, words):
    (tmp_path / "a.ini").write_text(study(**sizes))
    assert_refused(capped("vmlab", "jobs", "a.ini"), 2, words)


def test_launches_that_collectors_multiply(run_tool, tmp_path):
    (tmp_path / "a.ini").write_text(study(launches=9_999, programs=51))
    result = run_tool("vmlab", "jobs", "a.ini", "--gc=g1like,semispace")
    assert_refused(result, 2, "1020000 launches")
