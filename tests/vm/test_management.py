"""The platform MXBeans."""

import re

import pytest

from support import JAVA, TESTS, compile_java, run


@pytest.fixture(scope="module")
def classes():
    return compile_java(TESTS / "vm" / "management")


@pytest.fixture(scope="module")
def expected(classes):
    return run(JAVA, "-Xmx64m", "-cp", classes, "Beans").check().stdout


@pytest.mark.parametrize("options", [["--engine=switch"], ["--engine=threaded"],
                                     ["--gc-stress=200"], ["--gc=g1like"], ["--gc=marksweep"],
                                     ["--gc=semispace"]], ids=lambda options: options[0])
def test_beans_match_java(modvm, classes, expected, options):
    assert modvm(*options, "-Xmx64m", "-cp", classes, "Beans").check().stdout == expected


@pytest.mark.parametrize("option, line", [
    ("--gc=epsilon", "epsilon false"),
    ("--limit-modules=java.management", "generational full true\ngenerational young false"),
])
def test_the_collector_has_a_bean(modvm, classes, option, line):
    assert modvm(option, "-cp", classes, "Collectors").check().stdout == line + "\n"


def test_an_unimplemented_native_names_itself(modvm, classes):
    result = modvm("--add-exports=java.management/sun.management=ALL-UNNAMED",
                   "-cp", classes, "Unimplemented")
    assert result.returncode == 1
    assert re.search(r"InternalError: .*getMethodDataSize.*not implemented", result.stderr)
