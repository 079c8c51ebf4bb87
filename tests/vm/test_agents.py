"""-javaagent, against the stock java."""

import csv
import zipfile
from pathlib import Path

import pytest

from support import TESTS, class_path, compile_java, jar

MAIN = ["-cp", "app.jar", "Subject"]


def write_jar(path: Path, prefix: str, *manifest: str) -> None:
    classes = compile_java(TESTS / "vm" / "agents")
    with zipfile.ZipFile(path, "w") as archive:
        if manifest:
            archive.writestr("META-INF/MANIFEST.MF", "".join(f"{line}\r\n" for line in manifest))
        for file in classes.glob(f"{prefix}*.class"):
            archive.write(file, file.name)


@pytest.fixture(autouse=True)
def jars(tmp_path):
    write_jar(tmp_path / "app.jar", "Subject")
    write_jar(tmp_path / "spy.jar", "Spy", "Premain-Class: S", " py", "Can-Redefine-Classes: true",
              "Can-Retransform-Classes: true")


@pytest.fixture
def agreed(modvm, java):
    def output(*words: str, ours=()) -> str:
        expected = java("-Xshare:off", *words).check().stdout
        assert modvm(*ours, *words).check().stdout == expected
        return expected
    return output


@pytest.mark.parametrize("ours", [[], ["--boot-image=off"], ["--gc=semispace", "--gc-stress=97"]],
                         ids=["image", "no-image", "stress"])
def test_agents_edit_classes_in_turn(agreed, ours):
    edits = ["plain,first", "first,later", " near index , next index ", "CMDERR,EDITED"]
    output = agreed(*(f"-javaagent:spy.jar=edit,{edit}" for edit in edits), *MAIN, ours=ours)
    for text in ["later lambda 0, Late[word=later record]", "bad next index 0", "EDITED, SYSERR"]:
        assert text in output


@pytest.mark.parametrize("options, text", [
    ("", "premain null"), ("=", "premain \n"), ("=a=b,grüß", "premain a=b,grüß"),
    ("=remove", "plain lambda"), ("=edit,plain,throw", "plain lambda"),
    ("=boot,app.jar", "boot: true"), ("=query", "\n816\n")])
def test_premain(agreed, options, text):
    assert text in agreed(f"-javaagent:spy.jar{options}", *MAIN)


def test_the_manifest_extends_the_boot_path(agreed, tmp_path):
    (tmp_path / "in").mkdir()
    write_jar(tmp_path / "in" / "my app.jar", "Subject")
    write_jar(tmp_path / "in" / "spy.jar", "Spy", "Premain-Class: Spy",
              "Boot-Class-Path: absent.jar  my%20app.jar")
    assert "boot: true" in agreed("-javaagent:in/spy.jar", *MAIN)


def test_an_executable_jar_starts_its_own_agent(agreed, tmp_path):
    write_jar(tmp_path / "all.jar", "", "Main-Class: Subject", "Launcher-Agent-Class: Spy")
    assert "added lambda" in agreed("-jar", "all.jar")


def test_a_module_needs_not_require_the_agents_module(agreed):
    assert agreed("-javaagent:spy.jar", "--limit-modules=jdk.jartool", "-m",
                  "jdk.jartool/sun.tools.jar.Main", "tf", "app.jar").startswith("premain null\nS")


def test_garbage_is_a_format_error(modvm):
    result = modvm("-javaagent:spy.jar=edit,plain,garbage", *MAIN)
    assert result.returncode == 1 and "ClassFormatError" in result.stderr


def test_loaded_classes_cannot_be_changed(modvm):
    lines = modvm("-javaagent:spy.jar=redefine", *MAIN).check().stdout.splitlines()
    assert lines[1] == "false false false"
    for line, name in zip(lines[2:6], ["retransformClasses", "retransformable transformers",
                                       "redefineClasses", "setNativeMethodPrefix"], strict=True):
        assert "UnsupportedOperationException" in line and f"{name} is not supported" in line


@pytest.mark.parametrize("agent, texts", [
    ("app.jar", ["app.jar: the jar's manifest has no Premain-Class"]),
    ("text.jar", ["ZipException"]),
    ("lost.jar", ["ClassNotFoundException: Lost"]),
    ("subject.jar", ["NoSuchMethodException: Subject.premain"]),
    ("spy.jar=fail", ["IllegalStateException: no luck", "at Spy.premain", "premain failed"])])
def test_an_agent_that_cannot_start_ends_the_run(modvm, tmp_path, agent, texts):
    (tmp_path / "text.jar").write_text("no archive")
    write_jar(tmp_path / "lost.jar", "Spy", "Premain-Class: Lost")
    write_jar(tmp_path / "subject.jar", "Subject", "Premain-Class: Subject")
    result = modvm(f"-javaagent:{agent}", *MAIN)
    assert result.returncode == 1 and "lambda" not in result.stdout
    assert result.stderr.splitlines()[-1].startswith(f"modvm: -javaagent:{agent}: ")
    assert all(text in result.stderr for text in texts), result.stderr


def test_jacoco_measures_what_it_does_on_java(modvm, java, tmp_path):
    libraries = class_path(*map(jar, ["org.jacoco.core", "asm-all"]))
    with zipfile.ZipFile(jar("org.jacoco.agent")) as archive:
        archive.extract("jacocoagent.jar", tmp_path)
    classes = compile_java(TESTS / "vm" / "coverage", classpath=[libraries])

    def coverage(vm, name: str) -> list[dict[str, str]]:
        vm(f"-javaagent:jacocoagent.jar=destfile={name}", *MAIN).check()
        report = modvm("-cp", class_path(classes, libraries), "Coverage", name, "app.jar").check()
        return list(csv.DictReader(sorted(report.stdout.splitlines()), ["class", "hit", "missed"]))

    rows = coverage(modvm, "ours.exec")
    assert rows == coverage(java, "theirs.exec")
    subject = next(row for row in rows if row["class"] == "Subject")
    assert int(subject["hit"]) > 5 and subject["missed"] == "2"  # a println, and the constructor
