"""Times modvm against the stock java, whole process, and checks that both do the same.

The two take turns. A case's figure is the median of its pairs' ratios; a suite's is the geometric
mean of its cases'. Below 1, modvm is the faster or the smaller.
"""

import argparse
import shlex
import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from support import JAVA, MODVM
from support.cases import Case, Outcome, difference, run_case
from support.suites import Suite, suite_names

TIMEOUT = 3600


@dataclass(frozen=True)
class Sample:
    outcome: Outcome
    peak_mib: float


@dataclass(frozen=True)
class Comparison:
    """Medians, of the ratios and of each side."""

    ratio: float
    ours: float
    theirs: float

    @staticmethod
    def of(pairs: Sequence[tuple[float, float]]) -> "Comparison":
        columns = zip(*((ours / theirs, ours, theirs) for ours, theirs in pairs))
        return Comparison(*map(statistics.median, columns))


def sample(vm: Sequence[object], case: Case) -> Sample:
    # GNU time reports the VM's own peak; a child of this script would inherit the script's.
    with tempfile.NamedTemporaryFile() as peak:
        outcome = run_case(["time", "-q", "-f%M", "-o", peak.name, *vm], case, TIMEOUT)
        return Sample(outcome, int(Path(peak.name).read_text()) / 1024)


def sample_pair(vm: list[object], java: list[object], case: Case) -> tuple[Sample, Sample]:
    ours, theirs = sample(vm, case), sample(java, case)
    theirs.outcome.check()
    if problem := difference(case, theirs.outcome, ours.outcome):
        sys.exit(f"{case.name}: {problem}")
    return ours, theirs


def time_suite(cases: list[Case], vm: list[object], java: list[object],
               options: argparse.Namespace) -> None:
    times, sizes = [], []
    for case in cases:
        pairs = [sample_pair(vm, java, case) for _ in range(options.warm_up + options.repeat)]
        counted = pairs[options.warm_up:]
        time = Comparison.of([(a.outcome.seconds, b.outcome.seconds) for a, b in counted])
        size = Comparison.of([(a.peak_mib, b.peak_mib) for a, b in counted])
        print(f"  {case.name:<14} time {time.ratio:5.2f}x ({time.ours:7.3f} / {time.theirs:7.3f} s)"
              f"   memory {size.ratio:5.2f}x ({size.ours:4.0f} / {size.theirs:4.0f} MiB)",
              flush=True)
        times.append(time.ratio)
        sizes.append(size.ratio)
    print(f"  {'geomean':<14} time {statistics.geometric_mean(times):5.2f}x{'':24}"
          f" memory {statistics.geometric_mean(sizes):5.2f}x")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", metavar="CASE", help="only the cases of these names or tags")
    add("--suite", action="append", choices=suite_names(), help="repeatable; default programs")
    add("--engine", action="append", help="repeatable; default jit")
    add("--scale", type=float, default=1, help="multiplies the work; default 1")
    add("--repeat", type=int, default=3, help="timed pairs of runs; default 3")
    add("--warm-up", type=int, default=1, help="untimed pairs before them; default 1")
    add("--modvm", type=shlex.split, default="", metavar="OPTIONS", help="as --modvm=--gc=epsilon")
    add("--java", type=shlex.split, default="", metavar="OPTIONS", help="as --java=-Xint")
    options = parser.parse_intermixed_args()
    if options.repeat < 1 or options.warm_up < 0:
        parser.error("--repeat is at least 1, and --warm-up at least 0")
    return options


def labels(entry: dict) -> set[str]:
    return {entry["name"], *entry.get("tags", ())}


def main() -> None:
    options = parse_options()
    suites = [Suite(name) for name in options.suite or ["programs"]]
    known = set().union(*(labels(entry) for suite in suites for entry in suite.entries.values()))
    wanted = set(options.cases) or known
    if wanted - known:
        sys.exit(f"no case {min(wanted - known)}; the choices are {', '.join(sorted(known))}")
    for suite in suites:
        cases = [suite.case(name, options.scale)
                 for name, entry in suite.entries.items() if labels(entry) & wanted]
        for engine in (options.engine or ["jit"]) if cases else []:
            ours = [f"--engine={engine}", *options.modvm]
            print(f"{suite.name} at -Dscale={options.scale}: {shlex.join(['modvm', *ours])}"
                  f" / {shlex.join(['java', *options.java])}", flush=True)
            time_suite(cases, [MODVM, *ours], [JAVA, *options.java], options)


if __name__ == "__main__":
    main()
