"""The engine of docs/writing-an-engine.md, built and run by that page's own commands."""

import shutil
from pathlib import Path

import pytest

from support import MODVM, ROOT
from support.cases import assert_matches_java
from support.manual import assert_shows, blocks, follow
from support.programs import Program

PAGE = ROOT / "docs" / "writing-an-engine.md"


@pytest.fixture(scope="module")
def folder(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("engine")
    shutil.copy(PAGE, folder)
    shutil.copy(ROOT / "examples" / "tour" / "Hot.java", folder)
    result = follow(blocks(PAGE, "sh")[0], folder).check()
    assert "warning" not in result.stderr
    assert_shows(result.stdout + result.stderr, blocks(PAGE, "")[0])
    return folder


@pytest.mark.parametrize("name", ["OpcodeSweep", "RandomBytecode", "Monitors", "GcUnloading"])
def test_it_runs_real_tests(folder, name):
    assert_matches_java([MODVM, f"--engine={folder}/tally.so"], Program(name).case(), timeout=300)


def test_its_frames_survive_moving_collections(folder):
    source_launch = "modvm --engine=./tally.so --gc=semispace --gc-stress=500 Hot.java 1000"
    assert follow(source_launch, folder).check().stdout == "13500\n"
