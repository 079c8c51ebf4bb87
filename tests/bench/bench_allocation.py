"""Compares the heap bytes that escape analysis saves here with those that C2 saves.

Each VM runs a case with its analysis on and off. A share is the median of those pairs.
"""

import argparse
import re
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from support import JAVA, MODVM
from support.cases import Case, run_case
from support.observation import observing
from support.suites import Suite

TIMEOUT = 3600


def our_bytes(case: Case, flag: str) -> int:
    with observing() as seen:
        run_case([MODVM, *seen.options, flag], case, TIMEOUT).check()
    return seen.stats["allocated"]


def their_bytes(case: Case, flag: str) -> int:
    """What the eden held at each collection, and at exit."""
    with tempfile.NamedTemporaryFile() as log:
        logging = f"-Xlog:gc+heap,gc+heap+exit:file={log.name}::filecount=0"
        run_case([JAVA, "-XX:+UseSerialGC", "-Xmn64m", logging, flag], case, TIMEOUT).check()
        text = Path(log.name).read_text()
    [(size, percent)] = re.findall(r"eden space (\d+)K, +(\d+)% used", text)
    return 1024 * (sum(map(int, re.findall(r"Eden: (\d+)K", text)))
                   + int(size) * int(percent) // 100)


def saving(measure: Callable[[Case, str], int], case: Case, pairs: int) -> tuple[float, float]:
    """The share removed, and the megabytes left."""
    runs = [(measure(case, "-XX:+DoEscapeAnalysis"), measure(case, "-XX:-DoEscapeAnalysis"))
            for _ in range(pairs)]
    return (statistics.median(1 - on / off for on, off in runs),
            statistics.median(on for on, _ in runs) / 1e6)


def compare(cases: list[Case], pairs: int) -> None:
    shares = []
    for case in cases:
        (ours, our_rest), (theirs, their_rest) = (saving(measure, case, pairs)
                                                  for measure in (our_bytes, their_bytes))
        print(f"  {case.name:<14} modvm removes {ours:6.2%}, leaving {our_rest:5.0f} MB;"
              f"  C2 {theirs:7.2%}, leaving {their_rest:5.0f} MB", flush=True)
        shares.append((ours, theirs))
    ours, theirs = map(statistics.mean, zip(*shares))
    print(f"  {'mean':<14} modvm removes {ours:6.2%};{'':19}C2 {theirs:7.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=10, help="of the programs (default: 10)")
    parser.add_argument("--pairs", type=int, default=3, help="for each VM (default: 3)")
    options = parser.parse_args()
    kernels, programs = Suite("kernels"), Suite("programs")
    compare([kernels.case(name, 1) for name, entry in kernels.entries.items()
             if "escape" in entry["tags"]], options.pairs)
    compare([programs.case(name, options.scale) for name in programs.entries], options.pairs)


if __name__ == "__main__":
    main()
