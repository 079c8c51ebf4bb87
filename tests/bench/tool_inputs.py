"""The inputs of bench_tools.py. Each function fills a folder for a scale, and gives the words that
stand for the {NAMES} in a command."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from bench_cfverify import asm_command
from bench_vmlab import collections, study
from classfile import shapes
from classfile.assembler import archive, save
from classfile.parity import class_names
from diagnose.live_vm import command, running, stock
from support import JAVA, MODVM, TESTS, compile_java, jar, run
from vmlab.lab_files import write_lines

Words = dict[str, list[object]]
Input = Callable[[Path, int], AbstractContextManager[Words]]
LIBRARY = jar("bcprov")
OBJECTS = 100_000


def class_words(folder: Path, files: dict[str, bytes], focus: str, *libraries: Path) -> Words:
    """{edited} is the jar with one letter changed in the names of each class."""
    path = save(folder / "input.jar", archive(files))
    edited = {name: data.replace(b"<init>", b"<tini>") for name, data in files.items()}
    return {"jar": [path], "edited": [save(folder / "edited.jar", archive(edited))],
            "names": ["-cp", path, *class_names(path)], "class": [focus],
            "libraries": [word for library in libraries for word in ("-cp", library)],
            "asm": asm_command(path, *libraries)}


@contextmanager
def library(folder: Path, scale: int) -> Iterator[Words]:
    """All of a real jar at scale 10, and every tenth class at scale 1."""
    names = [name for name in class_names(LIBRARY) if not name.startswith("META-INF")]
    with zipfile.ZipFile(LIBRARY) as whole:
        files = {f"{name}.class": whole.read(f"{name}.class") for name in names[::10 // scale]}
    yield class_words(folder, files, "org.bouncycastle.jce.provider.BouncyCastleProvider",
                      *[LIBRARY] * (scale < 10))


@contextmanager
def shaped(make: Callable[[int], shapes.Classes], count: int, folder: Path,
           scale: int) -> Iterator[Words]:
    yield class_words(folder, shapes.files(make(count * scale)), "Main")


@contextmanager
def many_jars(folder: Path, scale: int) -> Iterator[Words]:
    """Each class of the input calls one in a library, and a library has ten."""
    files = list(shapes.files(shapes.wide_hierarchy(1000 * scale)).items())
    own, others = files[::2] + files[-1:], files[1::2]
    for start in range(0, len(others), 10):
        save(folder / "lib" / f"{start}.jar", archive(dict(others[start:start + 10])))
    yield class_words(folder, dict(own), "Main", folder / "lib" / "*")


@contextmanager
def oracle(folder: Path, scale: int) -> Iterator[Words]:
    path = save(folder / "input.jar", archive(shapes.files(shapes.deep_hierarchy(30 * scale))))
    run(MODVM, "--escape-oracle=run.oracle", "-cp", path, "Main", cwd=folder).check()
    yield {"jar": [path]}


def crowd(program: Path, shape: str, folder: Path, scale: int):
    return running("-Xmx1g", "-cp", compile_java(TESTS / "bench" / "tools"), "Crowd", shape,
                   OBJECTS * scale, cwd=folder, program=program)


@contextmanager
def heap(shape: str, folder: Path, scale: int) -> Iterator[Words]:
    with crowd(JAVA, shape, folder, scale) as vm:
        stock("jcmd", vm.pid, "GC.heap_dump", folder / "heap.hprof").check()
    run("gzip", "-1k", folder / "heap.hprof").check()
    yield {"dump": ["heap.hprof"]}


@contextmanager
def live(folder: Path, scale: int) -> Iterator[Words]:
    with crowd(MODVM, "graph", folder, scale) as ours, \
            crowd(JAVA, "graph", folder, scale) as theirs:
        assert command(ours, "GC.run")[0] == 0
        stock("jcmd", theirs.pid, "GC.run").check()
        yield {"pid": [ours.pid], "hotspot": [theirs.pid]}


@contextmanager
def results(programs: int, configurations: int, launches: int, grown: int, folder: Path,
            scale: int) -> Iterator[Words]:
    """`grown` is the place of the count that the scale multiplies."""
    counts = [programs, configurations, 4, launches]
    counts[grown] *= scale
    yield {"results": [write_lines(folder / "input.jsonl", study(*counts))]}


@contextmanager
def events(folder: Path, scale: int) -> Iterator[Words]:
    yield {"results": [write_lines(folder / "input.jsonl", collections(5000 * scale))]}


@contextmanager
def plan(folder: Path, scale: int) -> Iterator[Words]:
    for name, programs, launches in ("long", 10 * scale, 100), ("short", scale, 2):
        (folder / f"{name}.ini").write_text(
            f"[study]\nlaunches = {launches}\nresults = {name}.jsonl\n"
            + "".join(f"[program p{n}]\nargs = -Dn={n} -version\n" for n in range(programs)))
    yield {}


# The first of each kind fills the table's main columns.
CLASSES: dict[str, Input] = {
    "library": library,
    "huge class": partial(shaped, shapes.huge_class, 700),
    "long method": partial(shaped, shapes.long_method, 380),
    "deep": partial(shaped, shapes.deep_hierarchy, 90),
    "wide": partial(shaped, shapes.wide_hierarchy, 500),
    "many jars": many_jars,
}
HEAPS: dict[str, Input] = {shape: partial(heap, shape)
                           for shape in ("graph", "grid", "list", "array", "loaders")}
RESULTS: dict[str, Input] = {
    "launches": partial(results, 4, 4, 10, 3),
    "programs": partial(results, 4, 4, 3, 0),
    "configurations": partial(results, 2, 5, 3, 1),
    "events": events,
}
