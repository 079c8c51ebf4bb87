"""The parts keep to their boundaries, so that each can be used and replaced on its own."""

import re
from pathlib import Path

import pytest

from support import BUILD, PROJECT_LIBRARIES, ROOT, compile_c, run
from support.paths import plugins

NEEDS = {"classfile": [], "verify": ["classfile"], "link": ["classfile"],
         "ir": ["link", "classfile"]}
PUBLIC = ["libclassfile/include", "libverify/include", "libvm/include"]
PLUGINS = plugins("*")
# What -XX:+UseG1GC and the like pick, and an op of the IR.
STAND_INS = re.compile(r"STAND_IN\(.*|X\(SWITCH,.*")
WRITABLE_SECTION = re.compile(r"\.t?(bss|data)(?!\.rel\.ro)")


def sources(*folders: str, pattern: str = "*.[ch]") -> list[Path]:
    found = [file for folder in folders for file in sorted((ROOT / folder).rglob(pattern))]
    assert found
    return found


def included_by(source: Path) -> set[Path]:
    """The project's files that the compiler read for `source`, from the build's record."""
    record = (BUILD / "obj" / source.relative_to(ROOT)).with_suffix(".d").read_text()
    return {(ROOT / name).resolve() for name in re.findall(r"^(\S+):$", record, re.MULTILINE)}


def writable_variables(archive: Path) -> set[str]:
    table = run("nm", "--print-file-name", "--format=sysv", archive).check().stdout
    rows = [[cell.strip() for cell in line.split("|")] for line in table.splitlines()]
    return {row[0].removeprefix(f"{archive}:") for row in rows
            if len(row) == 7 and WRITABLE_SECTION.match(row[6]) and ":__" not in row[0]}


@pytest.mark.parametrize("library", NEEDS)
def test_library_links_without_the_vm(library, tmp_path):
    main = tmp_path / "main.c"
    main.write_text("int main(void) { return 0; }\n")
    flags = ["-Wl,--whole-archive", PROJECT_LIBRARIES[library], "-Wl,--no-whole-archive",
             *(PROJECT_LIBRARIES[other] for other in NEEDS[library])]
    run(compile_c(main, output=tmp_path / "main", flags=flags)).check()


@pytest.mark.parametrize("library", NEEDS)
def test_library_has_no_global_state(library):
    assert not writable_variables(PROJECT_LIBRARIES[library])


@pytest.mark.parametrize("library", NEEDS)
def test_library_takes_only_names_with_its_prefix(library):
    names = run("nm", "--extern-only", "--defined-only", "--format=just-symbols",
                PROJECT_LIBRARIES[library]).check().stdout.split()
    assert len({name.partition("_")[0] for name in names if not name.startswith("_")}) == 1


def test_global_state_would_be_noticed():
    assert "vm_gc" in writable_variables(BUILD / "obj" / "libvm" / "runtime" / "plugins.o")


@pytest.mark.parametrize("part, allowed", [
    ("libclassfile", []),
    ("libverify", ["libclassfile/include"]),
    ("libvm/link", ["libclassfile/include", "libvm/include/jvmkit/link.h"]),
    ("libvm/ir", ["libclassfile/include", "libvm/include"]),
    ("plugins", PUBLIC),
    ("libtext", ["libclassfile/include"]),
    ("libvm", [*PUBLIC, "libtext"]),
])
def test_part_includes_only_what_it_may(part, allowed):
    strays = {f"{source.relative_to(ROOT)} includes {header}"
              for source in sources(part, pattern="*.c") for header in included_by(source)
              if not any(header.is_relative_to(ROOT / place) for place in [part, *allowed])}
    assert not strays


@pytest.mark.parametrize("header", sources(*PUBLIC), ids=lambda header: header.name)
def test_public_header_stands_alone(header, tmp_path):
    user = tmp_path / "user.c"
    user.write_text(f"#include <jvmkit/{header.name}>\n")
    compile_c(user, output=tmp_path / "user.so")


def test_plugins_import_only_public_names():
    public = set(re.findall(r"\w+", "".join(header.read_text() for header in sources(*PUBLIC))))
    table = run("nm", "--dynamic", "--undefined-only", *PLUGINS).check().stdout
    imported = set(re.findall(r"\b(?:vm|lk|ir|cf|JVM)_\w+", table))
    assert imported and imported <= public


def test_runtime_names_no_plugin_but_the_defaults(modvm):
    defaults = set(re.findall(r"=(\w+) .*\(default\)", modvm("--list-plugins").check().stdout))
    names = {plugin.stem for plugin in PLUGINS if plugin.parent.name != "escape"}
    mention = re.compile(rf'["=/]({"|".join(names)})(?:\.so)?[" ]')
    mentioned = {name for source in sources("libvm", "tools/modvm")
                 for name in mention.findall(STAND_INS.sub("", source.read_text()))}
    assert len(defaults) == 3 and mentioned == defaults & names
