"""What each escape analysis, and each optimisation, saves in compiled code."""

import functools

import pytest

from support import COLLECTORS, JAVA, MODE, MODVM, TESTS, compile_java, run
from support.cases import assert_matches_java
from support.observation import Observation, observing
from support.programs import Program

SOURCES = TESTS / "vm" / "escape"
ANALYSES = ("none", "intra", "connection", "partial")
TURNS = 1_000_000
LEAST_BYTES = 16 * TURNS  # of the temporaries of any kind
EAGER = ("--jit-check", "--jit-sync", "--jit-thresholds=20,1000")
STACK = "heap" if MODE == "sanitize" else "stack"  # its addresses are the sanitizers' there


@functools.cache
def expected(kind: str) -> str:
    return run(JAVA, "-cp", compile_java(SOURCES), "Temporaries", kind).check().stdout


def observe(kind: str, *options: str) -> Observation:
    with observing() as seen:
        seen.result = run(MODVM, *seen.options, *EAGER, *options, "-cp", compile_java(SOURCES),
                          "Temporaries", kind).check()
    assert seen.result.stdout == expected(kind)
    return seen


def fate(stats: dict) -> str:
    """Where most of the temporaries went."""
    places = {"heap": stats["allocated"], "removed": stats["bytes_removed"],
              "stack": stats["bytes_on_stack"]}
    [most] = [name for name, size in places.items() if size > 0.9 * LEAST_BYTES]
    return most


@pytest.mark.parametrize("kind, fates", [
    ("object", "heap removed removed removed"),
    ("array", "heap removed removed removed"),
    ("box", "heap removed removed removed"),
    ("iterator", "heap removed removed removed"),
    ("lambda", "heap removed removed removed"),
    ("lent", f"heap heap {STACK} {STACK}"),
    ("rare", "heap heap heap removed"),
    ("escaping", "heap heap heap heap"),
])
def test_what_each_analysis_removes(kind, fates):
    assert [fate(observe(kind, f"--escape={name}").stats) for name in ANALYSES] == fates.split()


@pytest.mark.parametrize("option, place, removes_locks", [
    ("--escape=partial", "removed", True),
    ("--jit-disable=scalars", STACK, True),
    ("--jit-disable=scalars,stack", "heap", True),
    ("--jit-disable=locks", STACK, False),
    ("-XX:-EliminateAllocations", "heap", True),
    ("-XX:-EliminateLocks", STACK, False),
    ("-XX:-DoEscapeAnalysis", "heap", False),
])
def test_each_optimisation_has_its_switch(option, place, removes_locks):
    stats = observe("lock", option).stats
    assert fate(stats) == place
    assert stats["locks_removed"] > 0.9 * TURNS if removes_locks else stats["locks_removed"] == 0


@pytest.mark.parametrize("kind", ["object", "box", "rare", "lent"])
def test_saved_bytes_are_those_that_the_heap_is_spared(kind):
    without, stats = observe(kind, "--escape=none").stats, observe(kind).stats
    spared = without["allocated"] - stats["allocated"]
    assert stats["bytes_removed"] + stats["bytes_on_stack"] == pytest.approx(spared, rel=0.01)


@pytest.mark.parametrize("kind, outcome, reason", [
    ("object", "removed", ""), ("rare", "delayed", "Temporaries.kept"),
    ("lent", "stack", "descend"), ("escaping", "heap", "Temporaries.kept")])
def test_each_site_is_reported(kind, outcome, reason):
    seen = observe(kind, "--log=escape")
    verdicts = [each for each in seen.named("escape", "verdict")
                if each["site"].startswith(f"Temporaries.{kind}:")]
    assert verdicts and {each["outcome"] for each in verdicts} == {outcome}
    assert reason in verdicts[0]["reason"]
    assert f"{outcome}: new Temporaries$Pair at {verdicts[0]['site']}" in seen.result.stderr


def test_unknown_analysis_names_the_choices(modvm):
    result = modvm("--escape=psychic", "-version")
    assert result.returncode != 0 and ", ".join(sorted(ANALYSES)) in result.stderr


@pytest.mark.parametrize("gc", COLLECTORS)
@pytest.mark.parametrize("options", [
    "--escape=partial", "--escape=connection --jit-disable=scalars",
    "--escape=partial --deopt-stress=3000 --gc-stress=9001 --verify-heap"])
def test_objects_are_whole_when_they_show(gc, options):
    assert_matches_java([MODVM, *EAGER, f"--gc={gc}", *options.split()],
                        Program("EscapeCorners").case())
