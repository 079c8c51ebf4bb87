"""The collector of docs/writing-a-collector.md, built and run by that page's own commands."""

import re
import shutil
from pathlib import Path

import pytest

from support import JDK, MODVM, ROOT, compile_c, manual, run
from support.cases import assert_matches_java
from support.manual import follow
from support.programs import Program

PAGE = ROOT / "docs" / "writing-a-collector.md"


def blocks(language: str) -> list[str]:
    return manual.blocks(PAGE, language)


@pytest.fixture(scope="module")
def folder(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("tutorial")
    shutil.copy(PAGE, folder)
    (folder / "Shelf.java").write_text(blocks("java")[0])
    assert follow(blocks("sh")[0], folder).check().stderr == ""
    return folder


def variant(folder: Path, name: str, *edits: tuple[str, str]):
    """Runs Shelf under the checker, with each of the collector's texts replaced."""
    source = (folder / "twogen.c").read_text()
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    (folder / f"{name}.c").write_text(source)
    plugin = compile_c(folder / f"{name}.c", output=folder / f"{name}.so", flags=["-Wno-error"])
    result = run(MODVM, f"--gc={plugin}", "--verify-heap", "Shelf", cwd=folder)
    assert result.returncode == 1
    return result.stderr


def test_the_page_and_the_faults_that_the_checker_names(folder):
    _, use, damage = blocks("sh")
    sound = follow(use, folder).check()
    assert sound.stdout == "here\n"
    assert "full (System.gc())" in sound.stderr and "young (allocation)" in sound.stderr

    broken = follow(damage, folder)
    assert (broken.returncode, broken.stdout) == (1, "")
    assert re.sub("0x[0-9a-f]+", "0x\u2026", broken.stderr) == blocks("")[0]

    unaided = variant(folder, "unaided", (".barrier = &barrier,", ""),
                      (".is_remembered = is_remembered,", ""))
    assert re.search(r"bad edge after collection #1 \(young\): holder Shelf at \w+, "
                     r"field Shelf.item, target \w+, where the collector has no object", unaided)
    rootless = variant(folder, "rootless", ("    evacuate(visitor, slot);", ""))
    assert "bad edge after collection #0 (full): holder a root" in rootless


@pytest.mark.parametrize("holder, store, field", [
    ("java.lang.Class", "item = new int[1]", "static Shelf.item"),
    ("[Ljava.lang.Object;", "row[2] = new int[1]", "[2]"),
])
def test_statics_and_elements_are_named(folder, tmp_path, holder, store, field):
    (tmp_path / "Shelf.java").write_text(
        "class Shelf { static Object item; public static void main(String[] args) {"
        f"Object[] row = new Object[3]; System.gc(); {store}; System.gc(); item = row; }} }}")
    run(JDK / "bin" / "javac", "Shelf.java", cwd=tmp_path).check()
    shutil.copy(folder / "twogen.c", tmp_path)
    message = variant(tmp_path, "broken", (".barrier = &barrier,", ""))
    assert re.search(rf"holder {re.escape(holder)} at \w+, field {re.escape(field)}, target \[I",
                     message)


@pytest.mark.parametrize("name", ["GcStress", "GcUnloading", "ReferenceKinds",
                                  pytest.param("OldToYoung", marks=pytest.mark.full)])
def test_it_runs_real_tests(folder, engine, name):
    vm = [MODVM, f"--gc={folder}/twogen.so", f"--engine={engine}"]
    assert_matches_java(vm, Program(name).case(), timeout=300)
