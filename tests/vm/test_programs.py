"""Each program in programs/ does on modvm what it does on the stock java."""

import zlib

import pytest

from support import COLLECTORS, ENGINES, MODVM, compile_java
from support.cases import assert_matches_java
from support.programs import Program, all_programs

PROGRAMS = all_programs()
STRESS_INTERVAL = 101
SLOW_TIMEOUT = 1200
EAGER = ("--jit-check", "--jit-sync", "--jit-thresholds=10,100")
COMPILER_MODES = {
    "eager": EAGER,
    "first-call": ("--jit-check", "-Xcomp"),
    "deopt-stress": (*EAGER, "--deopt-stress=500"),
    "quick": ("-XX:TieredStopAtLevel=1", "--jit-thresholds=0,0", "--jit-sync"),
    "baseline": (*EAGER, "--jit-baseline"),
    "small-cache": ("--code-cache=256k", "--jit-thresholds=10,100"),
}


def row(program: Program, *choices: str, is_quick: bool = True):
    marks = [] if is_quick and "full" not in program.tags else [pytest.mark.full]
    return pytest.param(program, *choices, marks=marks, id="-".join([str(program), *choices]))


def turn_of(program: Program) -> str:
    """The quick tests share the programs out among the collectors."""
    return COLLECTORS[zlib.crc32(program.name.encode()) % len(COLLECTORS)]


def check(program: Program, engine: str, *options: str, **limits: float) -> None:
    assert_matches_java([MODVM, f"--engine={engine}", *options], program.case(), **limits)


def stress_interval(program: Program) -> int:
    return program.numbers.get("stress", STRESS_INTERVAL)


@pytest.mark.parametrize("program, engine, gc", [
    row(p, e, gc, is_quick=gc == turn_of(p) if e != "jit" else gc == "generational"
        or "gc" in p.tags)
    for p in PROGRAMS for e in ENGINES for gc in COLLECTORS])
def test_collector(program, engine, gc):
    check(program, engine, f"--gc={gc}")


@pytest.mark.parametrize("program, gc", [
    row(p, gc, is_quick=False) for p in PROGRAMS for gc in COLLECTORS])
def test_verified(program, gc):
    check(program, "jit", f"--gc={gc}", "--verify-heap", *EAGER,
          f"--gc-stress={stress_interval(program) * 20}", timeout=SLOW_TIMEOUT)


def mode_of(program: Program) -> str:
    return list(COMPILER_MODES)[zlib.crc32(program.name.encode()) // 7 % len(COMPILER_MODES)]


@pytest.mark.parametrize("program, mode, gc", [
    row(p, mode, gc, is_quick=gc == turn_of(p) and mode in ("eager", mode_of(p)))
    for p in PROGRAMS for mode in COMPILER_MODES for gc in COLLECTORS])
def test_compiled(program, mode, gc):
    check(program, "jit", f"--gc={gc}", *COMPILER_MODES[mode], timeout=SLOW_TIMEOUT)


@pytest.mark.parametrize("program, engine", [
    row(p, e, is_quick=e == "jit" and "core" in p.tags)
    for p in PROGRAMS if "collects" not in p.tags for e in ENGINES])
def test_epsilon(program, engine):
    check(program, engine, "--gc=epsilon")


@pytest.mark.parametrize("program, engine, gc", [
    row(p, e, gc, is_quick=gc == turn_of(p) if e == "jit" else gc == "semispace"
        and "core" in p.tags)
    for p in PROGRAMS for e in ENGINES for gc in COLLECTORS])
def test_stress(program, engine, gc):
    check(program, engine, f"--gc={gc}", f"--gc-stress={stress_interval(program)}",
          *(EAGER if engine == "jit" else ()))


@pytest.mark.parametrize("program, engine", [
    row(p, e, is_quick=False) for p in PROGRAMS if "core" in p.tags for e in ENGINES])
def test_dense_stress(program, engine):
    check(program, engine, "--gc=semispace",
          f"--gc-stress={stress_interval(program) // 20 + 1}", timeout=SLOW_TIMEOUT)


@pytest.mark.full
@pytest.mark.parametrize("seed", range(1, 21))
def test_more_random_bytecode(seed, engine):
    assert_matches_java([MODVM, f"--engine={engine}"], Program("RandomBytecode").case(seed))


@pytest.mark.parametrize("name", ["Shortcuts", "ShortcutSweep"])
def test_the_classes_that_the_vm_writes_verify(name):
    check(Program(name), "threaded", "-Xverify:all")


def test_usual_call_sites_leave_the_library_out(modvm, tmp_path):
    (tmp_path / "Usual.java").write_text("""
        public record Usual(int x) {
            public static void main(String[] args) {
                var order = java.util.Comparator.comparing(Usual::x);
                System.out.println(new Usual(1) + " " + order.compare(new Usual(1), new Usual(2)));
            }
        }""")
    output = modvm("-verbose:class", "-cp", compile_java(tmp_path / "Usual.java"), "Usual").stdout
    assert "Usual[x=1] -1" in output and "java.lang.invoke.MethodHandleNatives" not in output
