"""A collector built outside the tree, against the public headers alone."""

import re
from pathlib import Path

import pytest

from support import MODVM, TESTS, compile_c, compile_java
from support.cases import Case, assert_matches_java
from support.programs import Program

SOURCES = TESTS / "vm" / "plugins"
CHECKS = {"stores": [], "loads": ["--hide-references"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory) -> Path:
    return tmp_path_factory.mktemp("plugins")


@pytest.fixture(scope="module")
def shadow(folder) -> str:
    return f"--gc={compile_c(SOURCES / 'shadow.c', output=folder / 'shadow.so')}"


def assert_was_checked(stderr: str, least: int) -> None:
    counts = [int(count) for count in re.findall(r"shadow: checked (\d+) objects", stderr)]
    assert len(counts) >= least and counts[-1] > 10_000


@pytest.mark.parametrize("check", CHECKS)
def test_every_kind_of_access_passes_the_barrier(shadow, folder, engine, check):
    library = compile_c(SOURCES / "accesses.c", output=folder / "libaccesses.so",
                        flags=["-fno-sanitize=all"])  # the stock java loads it too
    case = Case("accesses", ["-cp", str(compile_java(SOURCES)), "Accesses", str(library)])
    outcome = assert_matches_java([MODVM, shadow, *CHECKS[check], f"--engine={engine}"], case)
    assert_was_checked(outcome.stderr, 100)


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("name", ["Handles", "Mirrors", "SerialFiles", "ConcurrentTools",
                                  "ModernTypes", "StackViews", "PlatformBeans"])
def test_the_runtime_passes_the_barrier(shadow, engine, name, check):
    vm = [MODVM, shadow, *CHECKS[check], f"--engine={engine}", "--gc-stress=2000"]
    assert_was_checked(assert_matches_java(vm, Program(name).case()).stderr, 5)


def test_a_missed_store_is_noticed(modvm, shadow):
    result = modvm(shadow, "-cp", compile_java(SOURCES), "Bypass", "store")
    assert result.returncode == 70
    assert "missed a store at offset 20 of a [Ljava/lang/Object;" in result.stderr


@pytest.mark.parametrize("check, unchanged", [("stores", "true\n"), ("loads", "false\n")])
def test_a_missed_load_goes_wrong_when_asked(modvm, shadow, check, unchanged):
    result = modvm(shadow, *CHECKS[check], "-cp", compile_java(SOURCES), "Bypass", "load")
    assert result.check().stdout == unchanged


def refusal(result) -> str:
    assert result.returncode == 1 and not result.stdout
    return result.stderr.splitlines()[0]


def test_another_abi_version_is_refused(modvm, tmp_path):
    compile_c(SOURCES / "shadow.c", output=tmp_path / "old.so", flags=["-DCLAIMED_ABI_VERSION=999"])
    assert "ABI version 999" in refusal(modvm("--gc=./old.so", "-version"))


def test_a_collector_is_refused_as_an_engine(modvm, shadow):
    assert "vm_engine_plugin" in refusal(modvm(shadow.replace("--gc", "--engine"), "-version"))
