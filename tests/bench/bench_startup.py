"""Times short runs of modvm against the stock java, both with their default options.

The method is that of bench_vm.py. Below 1, modvm is the faster or the smaller.
"""

import argparse
import shlex

from bench_vm import time_suite
from support import JAVA, MODVM
from support.suites import Suite


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench BENCH=startup ARGS=", description=__doc__)
    parser.add_argument("--repeat", type=int, default=21, help="timed pairs of runs; default 21")
    parser.add_argument("--modvm", type=shlex.split, default="", metavar="OPTIONS",
                        help="as --modvm=--gc=epsilon")
    parser.set_defaults(warm_up=2)
    options = parser.parse_args()
    if options.repeat < 1:
        parser.error("--repeat is at least 1")
    suite = Suite("startup")
    cases = [suite.case(name, 1) for name in suite.entries]
    for words in (options.modvm, [*options.modvm, "--boot-image=off"]):
        print(f"{shlex.join(['modvm', *words])} / java", flush=True)
        time_suite(cases, [MODVM, *words], [JAVA], options)


if __name__ == "__main__":
    main()
