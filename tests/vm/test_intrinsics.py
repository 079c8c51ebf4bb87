"""The intrinsics on a processor without vector instructions; test_programs.py has the usual one."""

import pytest

from support import MODVM
from support.cases import assert_matches_java
from support.programs import all_programs

WITHOUT_AVX2 = ["env", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2"]


@pytest.mark.parametrize("program", [p for p in all_programs() if p.name.endswith("Intrinsics")],
                         ids=str)
def test_plain_processor(program):
    assert_matches_java([*WITHOUT_AVX2, MODVM], program.case())
