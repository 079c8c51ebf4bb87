"""Fixtures for every test. Each runner takes the arguments of support.run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pytest

import support
from support import Result

Runner = Callable[..., Result]


@pytest.fixture
def run_tool(tmp_path: Path) -> Runner:
    """Runs a built tool in the test's own folder: run_tool("cfdump", "Foo.class")."""
    def run(name: str, *arguments: object, **options) -> Result:
        return support.run(support.tool(name), *arguments, **{"cwd": tmp_path, **options})
    return run


@pytest.fixture
def modvm(run_tool: Runner) -> Runner:
    return partial(run_tool, "modvm")


@pytest.fixture
def java(tmp_path: Path) -> Runner:
    """Runs the stock java, the oracle, in the test's own folder."""
    return partial(support.run, support.JAVA, cwd=tmp_path)


@pytest.fixture(params=support.ENGINES)
def engine(request: pytest.FixtureRequest) -> str:
    """Repeats a test for each engine's name."""
    return request.param
