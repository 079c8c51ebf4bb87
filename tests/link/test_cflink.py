"""cflink finds the errors that the VMs throw, and no others."""

import json
import re
import shutil
import struct
import zipfile
from pathlib import Path

import pytest

from support import class_path, jar

EXPORT = "--add-exports=java.base/jdk.internal.misc"
KINDS = {"NoClassDefFoundError", "NoSuchMethodError", "NoSuchFieldError", "IllegalAccessError",
         "AbstractMethodError", "IncompatibleClassChangeError", "InstantiationError"}
DEAD_CODE = "void lib.Lib.removedFromDeadCode()"
UNCALLED = "void app.Cases$Harmless.second()"


@pytest.fixture
def report(cflink):
    def run(*arguments, status=1):
        result = cflink("--json", *arguments)
        assert (result.returncode, result.stderr) == (status, "")
        return json.loads(result.stdout)
    return run


def causes(found) -> set[str]:
    return {error["cause"] for error in found["errors"]}


def plain(message: str) -> str:
    """Without what only a running VM knows: its loaders, and the identities of modules."""
    return re.sub(r" @0x\w+| \(\S+ and \S+ are in .*", "", message)


def write_jar(path: Path, entries: dict[str, bytes | str]) -> Path:
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return path


def entries_of(path: Path, prefix: str = "") -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {prefix + name: archive.read(name) for name in archive.namelist()}


def manifest(line: str) -> dict[str, str]:
    return {"META-INF/MANIFEST.MF": f"Manifest-Version: 1.0\r\n{line}\r\n\r\n"}


def empty_class(name: str, parent: str = "java/lang/Object", version: int = 61) -> bytes:
    pool = b"".join(struct.pack(">BH", 1, len(text.encode())) + text.encode()
                    + struct.pack(">BH", 7, index) for index, text in [(1, name), (3, parent)])
    return (struct.pack(">IHHH", 0xcafebabe, 0, version, 5) + pool
            + struct.pack(">7H", 0x21, 2, 4, 0, 0, 0, 0))


@pytest.mark.parametrize("vm", ["java", "modvm"])
def test_agrees_with_what_is_thrown(vm, request, report, jars):
    output = request.getfixturevalue(vm)("-cp", class_path(jars.app, jars.new), "app.Cases").check()
    thrown = [line.split("\t") for line in output.stdout.splitlines()]
    found = report("-cp", jars.new, "--from=app.Cases", jars.app)
    places = {(error["error"], place["file"], place["line"], plain(place["message"]))
              for error in found["errors"] for place in error["places"]}
    expected = {(kind, file, int(line), plain(message)) for kind, file, line, message in thrown}
    # The VM meets a missing catch type as it verifies the class, so at the call.
    catching = [{row for row in rows if "RemovedException" in row[3]}
                for rows in (places, expected)]
    assert [len(rows) for rows in catching] == [1, 1]
    assert places - catching[0] == expected - catching[1]
    assert {row[0] for row in places} == KINDS


def test_reads_all_code_without_from(report, jars):
    everything = report("-cp", jars.new, jars.app)
    reachable = report("-cp", class_path(jars.app, jars.new), "--from", "app.Cases")
    assert causes(everything) - causes(reachable) == {DEAD_CODE, UNCALLED}
    assert causes(reachable) <= causes(everything)


def test_entry_without_main_offers_all_its_methods(report, jars):
    found = report("-cp", jars.new, "--from=app.Cases.NeverMade", jars.app)
    assert causes(found) == {DEAD_CODE}


def test_matching_library_is_clean(report, jars):
    assert report("-cp", jars.old, EXPORT, jars.app, status=0)["errors"] == []
    assert causes(report("-cp", jars.old, jars.app)) == {"jdk.internal.misc.VM"}


def test_broken_nest_names_its_cause(report, probes, tmp_path):
    members = {file.name: file.read_bytes() for file in probes.glob("Nest$*.class")}
    report("-cp", probes, write_jar(tmp_path / "members.jar", members), status=0)
    [error] = report("members.jar")["errors"]
    assert (error["error"], error["cause"]) == ("IllegalAccessError", "int Nest$Owner.secret")
    assert error["places"][0]["message"].endswith("NoClassDefFoundError: Nest)")


def test_java_base_is_clean(report):
    found = report("-m", "java.base", status=0)
    assert found["errors"] == [] and found["classes"] > 6000 and found["methods"] > 50000


def test_unloadable_classes_of_a_real_jar(report, java, probes, tmp_path):
    alone = shutil.copy(jar("asm-commons"), tmp_path)
    expected = set(java("-cp", class_path(probes, alone), "LoadAll", alone).stdout.splitlines())
    found = {f"{place['class']} {error['error']} {place['message']}"
             for error in report(alone)["errors"] for place in error["places"]
             if "method" not in place}
    assert len(expected) > 10 and found == expected


def test_text_groups_by_cause(cflink, jars):
    text = cflink("-cp", jars.new, jars.app).stdout
    assert (f"NoClassDefFoundError: lib.Lib$Removed\n"
            f"  at app.Cases.run(Cases.java:31) in {jars.app}\n"
            f"  at app.Cases.run(Cases.java:32) in {jars.app}\n\n") in text
    assert f"NoSuchFieldError: int lib.Lib.retypedField ({jars.new})\n" in text


def test_long_lists_are_cut_short(cflink, jars):
    short, full = (cflink(*options, jars.app).stdout for options in ([], ["--all"]))
    hidden = sum(map(int, re.findall(r"and (\d+) more", short)))
    assert hidden and short.count("\n  at ") + hidden == full.count("\n  at ")


def test_first_jar_wins(report, jars):
    found = report("-cp", class_path(jars.old, jars.new), EXPORT, jars.app, status=0)
    duplicates = {row["class"]: row for row in found["duplicates"]}
    assert len(duplicates) == len(entries_of(jars.new))
    assert duplicates["lib.Lib"] == {"class": "lib.Lib", "used": str(jars.old),
                                     "hidden": str(jars.new), "differs": True}
    assert report("-cp", class_path(jars.new, jars.old), EXPORT, jars.app)["errors"]


def test_identical_copies_and_the_jdk(cflink, jars, tmp_path):
    name = "javax/xml/XMLConstants"
    copy = write_jar(tmp_path / "copy.jar",
                     {**entries_of(jars.old), f"{name}.class": empty_class(name)})
    text = cflink(jars.old, copy).check().stdout
    assert f"classes of {copy} (0 different)" in text
    assert f"jrt:/java.xml hides 1 class of {copy} (1 different)" in text


def test_manifests_wildcards_and_releases(report, jars, tmp_path):
    (tmp_path / "libs").mkdir()
    write_jar(tmp_path / "libs" / "both.jar",
              {**manifest("Multi-Release: true"), **entries_of(jars.new, "META-INF/versions/18/"),
               **entries_of(jars.new), **entries_of(jars.old, "META-INF/versions/11/")})
    assert report("-cp", "libs/*", EXPORT, jars.app, status=0)["duplicates"] == []
    write_jar(tmp_path / "run.jar", {**entries_of(jars.app), **manifest(
        "Class-Path: libs/both.jar\r\nAdd-Exports: java.base/jdk.internal.misc")})
    report("run.jar", status=0)


def test_folders_and_class_files(report, jars, tmp_path):
    zipfile.ZipFile(jars.app).extractall(tmp_path / "classes")
    assert causes(report("-cp", jars.new, "classes")) == causes(report("-cp", jars.new, jars.app))
    alone = report("-cp", class_path("classes", jars.new), "classes/app/Cases$NeverMade.class")
    assert causes(alone) == {DEAD_CODE}


@pytest.mark.parametrize("entries, error", [
    ({"A": empty_class("A", "B"), "B": empty_class("B", "A")}, "ClassCircularityError"),
    ({"A": empty_class("A")[:-3]}, "ClassFormatError"),
    ({"A": empty_class("A", version=62)}, "UnsupportedClassVersionError"),
    ({"A": empty_class("B")}, "NoClassDefFoundError"),
    ({"java/x/A": empty_class("java/x/A")}, "SecurityException"),
])
def test_classes_that_cannot_be_defined(entries, error, report, java, tmp_path):
    bad = write_jar(tmp_path / "bad.jar", {f"{name}.class": data for name, data in entries.items()})
    assert [row["error"] for row in report(bad)["errors"]] == [error]
    assert error in java("-cp", bad, next(iter(entries))).stderr


def test_names_stay_text(cflink, report, tmp_path):
    odd = write_jar(tmp_path / "odd.jar", {"Å.class": empty_class("Å", 'x\x1b]"')})
    assert "\x1b" not in cflink(odd).stdout
    assert causes(report(odd)) == {'x\x1b]"'}


@pytest.mark.parametrize("arguments, message", [
    ([], "no input"),
    (["absent.jar"], "absent.jar: No such file"),
    (["text.jar"], "text.jar"),
    (["-cp", "text.jar", "empty"], "text.jar"),
    (["empty"], "no classes"),
    (["--from=No", "empty"], "not found: No"),
    (["-m", "no.such"], "no module no.such"),
    (["--add-exports=java.base", "empty"], "--add-exports takes"),
    (["--layout", "no.Such"], "not found: no.Such"),
    (["--vtable", "java.util.List"], "is an interface"),
    (["--hierarchy", "--json", "java.util.List"], "--hierarchy goes with"),
])
def test_bad_usage(arguments, message, cflink, tmp_path):
    (tmp_path / "text.jar").write_text("this is plain text, and no archive")
    (tmp_path / "empty").mkdir()
    result = cflink(*arguments)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize("path", ["a.jar:b:c.jar", "b:a.jar:c.jar", "empty:c.jar:b:a.jar"])
def test_folders_and_jars_are_searched_in_order(cflink, tmp_path, path):
    for folder in "b", "empty":
        (tmp_path / folder).mkdir()
    (tmp_path / "b" / "C.class").write_bytes(empty_class("C", "From_b"))
    for name in "ac":
        write_jar(tmp_path / f"{name}.jar", {"C.class": empty_class("C", f"From_{name}")})
    assert f"From_{path.removeprefix('empty:')[0]}" in cflink("-cp", path, "--layout", "C").stderr
