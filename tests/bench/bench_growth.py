"""Times extreme shapes of program, at one size and at ten times that, beside the stock java.

Each figure is the least milliseconds of a case in a new VM, without the VM's start.
"""

import argparse
import re
import shlex

from support import JAVA, MODVM, class_path, compile_java, jar, run
from support.suites import BENCH

SCALES = (1, 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--options", default="", help="for modvm, as in --options=--gc=g1like")
    parser.add_argument("--only", default="", help="a regular expression for the names")
    parser.add_argument("--repeat", type=int, default=2, help="pairs of runs")
    arguments = parser.parse_args()
    classes = compile_java(BENCH / "growth", classpath=[jar("asm")])
    program = ["-cp", class_path(classes, jar("asm")), "Growth"]
    vms = [[MODVM, *shlex.split(arguments.options)], [JAVA]]

    print(f"{'':24}" + "".join(f"{f'x{s}: modvm':>14}{'java':>8}{'ratio':>7}" for s in SCALES)
          + f"{'growth':>8}")
    for name in run(JAVA, *program).check().stdout.splitlines():
        if not re.search(arguments.only, name):
            continue
        columns = []
        for scale in SCALES:
            rounds = [[float(run(*vm, *program, name, scale).check().stdout) for vm in vms]
                      for _ in range(arguments.repeat)]
            columns.append([min(times) for times in zip(*rounds)])
        print(f"{name:24}" + "".join(f"{a:14.1f}{b:8.1f}{a / b:7.2f}" for a, b in columns)
              + f"{columns[1][0] / columns[0][0]:8.1f}", flush=True)


if __name__ == "__main__":
    main()
