"""Times the library methods that have intrinsics, in nanoseconds a call, beside the stock java.

Each figure is the best sample of 0.4 s, and includes the Java code round the call.
"""

import argparse
import shlex
import tempfile
from pathlib import Path

from support import JAVA, MODVM, compile_c, compile_java, run
from support.suites import BENCH

SIZES = (16, 4096)
SOURCES = BENCH / "calls"


def timings(vm: list[object], program: str, size: int, pattern: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        compile_c(SOURCES / "services.c", output=Path(folder, "libservices.so"))
        result = run(*vm, f"-Djava.library.path={folder}", "-cp", compile_java(SOURCES),
                     program, size, pattern, cwd=Path(folder))
    lines = result.check().stdout.splitlines()
    return {name: float(nanos) for name, nanos in map(str.split, lines)}


def best_timings(vms: list[list[object]], program: str, size: int,
                 arguments: argparse.Namespace) -> list[dict[str, float]]:
    """The VMs take turns."""
    rounds = [[timings(vm, program, size, arguments.only) for vm in vms]
              for _ in range(arguments.repeat)]
    return [{name: min(one[name] for one in runs) for name in runs[0]} for runs in zip(*rounds)]


def main(programs: tuple[str, ...] = ("Intrinsics",), description: str | None = __doc__) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--options", default="", help="for modvm, as in --options=--engine=switch")
    parser.add_argument("--java", default="", help="options for the stock java")
    parser.add_argument("--only", default=".*", help="a regular expression for the names")
    parser.add_argument("--repeat", type=int, default=1, help="pairs of runs; the best counts")
    arguments = parser.parse_args()
    vms = [[MODVM, *shlex.split(arguments.options)], [JAVA, *shlex.split(arguments.java)]]

    print(f"{'':24}" + "".join(f"{f'{size}: modvm':>16}{'java':>12}{'ratio':>7}" for size in SIZES))
    for program in programs:
        columns = [best_timings(vms, program, size, arguments) for size in SIZES]
        for name in columns[0][0]:
            print(f"{name:24}" + "".join(
                f"{ours[name]:16.1f}{java[name]:12.1f}{ours[name] / java[name]:7.2f}"
                for ours, java in columns))


if __name__ == "__main__":
    main()
