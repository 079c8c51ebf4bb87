"""The intrinsics on processors with fewer instructions than the one that test_programs.py uses."""

import pytest

from support import MODVM
from support.cases import assert_matches_java
from support.programs import all_programs


@pytest.mark.parametrize("lacking", ["AVX512F", "AVX2"])
@pytest.mark.parametrize("program", [p for p in all_programs() if p.name.endswith("Intrinsics")],
                         ids=str)
def test_older_processor(program, lacking):
    vm = ["env", f"GLIBC_TUNABLES=glibc.cpu.hwcaps=-{lacking}", MODVM]
    assert_matches_java(vm, program.case())
