"""The benchmarks' programs (javac, H2, Clojure, Tomcat and more) match the stock java."""

import pytest

from support import COLLECTORS, MODVM
from support.cases import assert_matches_java
from support.suites import Suite, suite_names

CASES = [pytest.param(suite, name, id=f"{suite.name}-{name}")
         for suite in map(Suite, suite_names()) if suite.name != "breadth"
         for name in suite.entries]
BREADTH = Suite("breadth")
SMALL_SCALE = 0.01
BENCHMARK_SCALE = 0.1


@pytest.mark.parametrize("suite, name", CASES)
def test_small(suite, name):
    assert_matches_java([MODVM, "--jit-check"], suite.case(name, SMALL_SCALE))


@pytest.mark.full
@pytest.mark.parametrize("suite, name", CASES)
@pytest.mark.parametrize("gc", COLLECTORS)
def test_at_benchmark_scale(suite, name, engine, gc):
    assert_matches_java([MODVM, f"--engine={engine}", f"--gc={gc}"],
                        suite.case(name, BENCHMARK_SCALE), 600)


@pytest.mark.full
@pytest.mark.parametrize("suite, name", [c for c in CASES if c.values[0].name != "kernels"])
def test_under_stress(suite, name):
    assert_matches_java([MODVM, "--gc-stress=20000"], suite.case(name, SMALL_SCALE), 600)


@pytest.mark.full
@pytest.mark.parametrize("name", BREADTH.entries)
@pytest.mark.parametrize("options", [
    "--jit-check",
    "--gc=g1like --jit-check --jit-thresholds=20,200 --deopt-stress=5000 --gc-stress=200000"])
def test_unfamiliar_programs(name, options):
    assert_matches_java([MODVM, *options.split()], BREADTH.case(name, 1), 600)
