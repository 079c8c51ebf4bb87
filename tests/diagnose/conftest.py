from pathlib import Path

import pytest

from support import TESTS, compile_java


@pytest.fixture(scope="session")
def programs() -> Path:
    return compile_java(TESTS / "diagnose" / "java")
