"""Random programs print on each engine what they print on the stock java."""

import pytest

from random_java import class_name, generate
from random_programs import batches, compare
from support import MODVM
from support.paths import plugins

# Each engine runs once for each of its sets of options, or else once with none.
OPTION_SETS = {
    "jit": [
        "",
        "--jit-sync --jit-thresholds=20,100",
        "--jit-sync --jit-thresholds=20,100 --deopt-stress=7",
        "-Xcomp",
        "--jit-sync --jit-thresholds=20,100 --escape=connection --jit-disable=scalars --gc=g1like",
        "--jit-sync --jit-thresholds=20,100 --escape=intra --jit-baseline --deopt-stress=300",
    ],
}
SAMPLE = range(30)
ALL = range(5000)

VMS = [f"--engine={engine.stem} {options}".strip()
       for engine in plugins("engine") for options in OPTION_SETS.get(engine.stem, [""])]


@pytest.mark.parametrize("options", VMS)
@pytest.mark.parametrize("seeds", [
    pytest.param(seeds, id=f"{seeds.start}:{seeds.stop}",
                 marks=[] if seeds is SAMPLE else [pytest.mark.full])
    for seeds in [SAMPLE, *batches(ALL)]])
def test_matches_java(seeds, options, tmp_path):
    differences = compare([[MODVM, *options.split()]], seeds, keep=tmp_path)
    assert not differences, "\n".join([f"sources are in {tmp_path}", *map(str, differences)])


@pytest.mark.parametrize("fault, detail", [
    ("sed '/== P28/,/== P29/s/^m1 /m1 9/'", "+m1 9"),
    ("sed '/== P28/q3'", "status 3"),
])
def test_names_and_keeps_a_program_that_differs(fault, detail, tmp_path):
    faulty_vm = ["sh", "-c", f'"$@" | {fault}', "sh", MODVM, "--engine=threaded"]
    difference, = compare([faulty_vm], SAMPLE, keep=tmp_path)
    assert difference.seed == 28 and detail in difference.detail
    assert (tmp_path / f"{class_name(28)}.java").read_text() == generate(28)
