from functools import partial

import pytest

from support import PROJECT_LIBRARIES, TESTS, compile_c, run


@pytest.fixture(scope="session")
def driver(tmp_path_factory):
    """Runs driver.c: driver(file, *steps)."""
    libraries = [PROJECT_LIBRARIES[name] for name in ("ir", "link", "classfile")]
    output = tmp_path_factory.mktemp("ir") / "driver"
    return partial(run, compile_c(TESTS / "ir" / "driver.c", output=output,
                                  flags=[*libraries, "-lm"]))
