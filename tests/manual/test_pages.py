"""The commands of the README and the tour."""

import re
import shutil

import pytest

from support import MODE, ROOT
from support.manual import assert_shows, fenced, follow


def rehearsed(commands: str) -> str:
    """This run comes from make, which may only list its work here. test_install.py has it work."""
    return re.sub(r"^make\b", f"make -C '{ROOT}' -n >/dev/null", commands, flags=re.MULTILINE)


NEEDS_STACK_OBJECTS = pytest.mark.skipif(MODE == "sanitize",
                                         reason="their addresses are the sanitizers' there")


@pytest.mark.parametrize("page, start", [
    ("README.md", "."), pytest.param("docs/tour.md", "examples/tour", marks=NEEDS_STACK_OBJECTS)])
def test_each_command_prints_what_the_page_shows(tmp_path, page, start):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    output = None
    for language, text in fenced(ROOT / page):
        if language == "sh":
            output = follow("exec 2>&1\n" + rehearsed(text), tmp_path / start).check().stdout
        elif not language:
            assert_shows(output, text)
    assert output is not None
