"""Fixtures for the class-file tools."""

from functools import partial
from pathlib import Path

import pytest

from parity import HERE
from specimens import compiled
from support import PROJECT_LIBRARIES, compile_c, run


@pytest.fixture
def cfdump(run_tool):
    return partial(run_tool, "cfdump")


@pytest.fixture
def cpdump(run_tool):
    return partial(run_tool, "cpdump")


@pytest.fixture(scope="session")
def sample() -> Path:
    return compiled() / "Sample.class"


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    """Runs driver.c."""
    program = tmp_path_factory.mktemp("driver") / "driver"
    return partial(run, compile_c(HERE / "driver.c", output=program,
                                  flags=[PROJECT_LIBRARIES["classfile"]]))
