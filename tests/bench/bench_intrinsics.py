"""Times the library methods that have intrinsics, in nanoseconds a call, beside the stock java.

Each figure is the best sample of 0.4 s, and includes the Java code round the call.
"""

import argparse
import shlex

from support import JAVA, MODVM, compile_java, run
from support.suites import BENCH

SIZES = (16, 4096)


def timings(vm: list[object], program: str, size: int, pattern: str) -> dict[str, float]:
    classes = compile_java(BENCH / "calls")
    lines = run(*vm, "-cp", classes, program, size, pattern).check().stdout.splitlines()
    return {name: float(nanos) for name, nanos in map(str.split, lines)}


def main(program: str = "Intrinsics", description: str | None = __doc__) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--options", default="", help="for modvm, as in --options=--engine=switch")
    parser.add_argument("--only", default=".*", help="a regular expression for the names")
    arguments = parser.parse_args()
    vms = [[MODVM, *shlex.split(arguments.options)], [JAVA]]
    columns = [[timings(vm, program, size, arguments.only) for vm in vms] for size in SIZES]

    print(f"{'':24}" + "".join(f"{f'{size}: modvm':>16}{'java':>10}{'ratio':>7}" for size in SIZES))
    for name in columns[0][0]:
        print(f"{name:24}" + "".join(
            f"{ours[name]:16.1f}{java[name]:10.1f}{ours[name] / java[name]:7.2f}"
            for ours, java in columns))


if __name__ == "__main__":
    main()
