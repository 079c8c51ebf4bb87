"""The handlers of `threaded` jump to each other. One that called would fill the C stack."""

import re
from pathlib import Path

import pytest

from support import BUILD, ROOT, run

HANDLERS = Path("obj/plugins/engine/interp/handlers.o")
# The op that ends a call from C, and the two functions that are no handlers.
MAY_RETURN = {"op_LEAVE", "new_multi_array", "interp_pair"}


def assert_all_jump(build: Path) -> None:
    """A function without a `ret` can only be left by a jump."""
    listing = run("objdump", "--disassemble", "--no-show-raw-insn", build / HANDLERS).check().stdout
    functions = re.findall(r"^\w+ <(\w+)[^>]*>:\n((?:.+\n)+)", listing, re.MULTILINE)
    assert len(functions) > 500
    assert {name for name, code in functions if re.search(r"\sret", code)} == MAY_RETURN


def test_every_handler_ends_in_a_jump():
    assert_all_jump(BUILD)


@pytest.mark.parametrize("compiler, mode", [
    ("clang", "release"),
    *(pytest.param(*row, marks=pytest.mark.full) for row in [
        ("clang", "debug"), ("clang", "sanitize"),
        ("gcc", "release"), ("gcc", "debug"), ("gcc", "sanitize")])])
def test_under_each_compiler(compiler, mode, tmp_path):
    run("make", f"CC={compiler}", f"MODE={mode}", "CFLAGS=-g0", f"BUILD={tmp_path}",
        tmp_path / HANDLERS, cwd=ROOT, env={"MAKEFLAGS": ""}, timeout=300).check()
    assert_all_jump(tmp_path)
