"""Times verification: cfverify against ASM's CheckClassAdapter, the costliest methods, and what
verifying adds to real programs in modvm. The two sides of a ratio take turns."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from classfile.assembler import save
from support import JAVA, MODVM, TESTS, Result, class_path, compile_java, jar, run, tool
from support.cases import run_case
from support.suites import Suite
from support.timing import children_cpu_seconds
from verify.extremes import EXTREMES

ASM = [jar(f"asm{part}") for part in ("", "-tree", "-analysis", "-util")]
WARM_ROUNDS = 8


def measure(action: Callable[..., Result], *arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    before = children_cpu_seconds()
    return action(*arguments).check().seconds, children_cpu_seconds() - before


def asm_command(path: Path, *libraries: Path) -> list[object]:
    """The number of rounds must follow."""
    driver = compile_java(TESTS / "bench" / "verify", classpath=ASM)
    return [JAVA, "-cp", class_path(driver, *ASM, path, *libraries), "AsmVerify", path]


def against_asm(options: argparse.Namespace) -> None:
    for path in jar("guava"), jar("clojure"):
        asm = asm_command(path)
        runs = [(measure(run, tool("cfverify"), path), measure(run, *asm, 1))
                for _ in range(options.pairs)]
        for column, name in enumerate(["clock", "CPU"]):
            pairs = [(ours[column], theirs[column]) for ours, theirs in runs]
            ours, theirs = map(statistics.median, zip(*pairs))
            print(f"{path.name:12} {name:5} cfverify {ours:.3f} s, ASM {theirs:.3f} s:"
                  f" {statistics.median(b / a for a, b in pairs):.1f}x")
        warm = min(map(float, run(*asm, WARM_ROUNDS).check().stdout.split()))
        print(f"{path.name:12} ASM's best of {WARM_ROUNDS} rounds in one JVM: {warm:.3f} s")


def extremes(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, (make, _passes) in EXTREMES.items():
            path = save(Path(folder) / "Extreme.class", make())
            result = run("time", "-q", "-f%M", tool("cfverify"), path)
            print(f"{name:26} {result.seconds:.2f} s {int(result.stderr) >> 10:4} MiB"
                  f" {'refused' if result.returncode else 'passed'}")


def overhead(options: argparse.Namespace) -> None:
    suite, ratios = Suite("programs"), []
    for name in suite.entries:
        case = suite.case(name, options.scale)
        ratios.append(statistics.median(
            measure(run_case, [MODVM], case, 600)[1]
            / measure(run_case, [MODVM, "-Xverify:none"], case, 600)[1]
            for _ in range(options.pairs)))
        print(f"{name:14} {ratios[-1]:.3f}x the CPU time of -Xverify:none", flush=True)
    print(f"{'geomean':14} {statistics.geometric_mean(ratios):.3f}x")


def main() -> None:
    parts = {"asm": against_asm, "extremes": extremes, "overhead": overhead}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=parts, help="repeatable; default all")
    parser.add_argument("--pairs", type=int, default=5, help="runs of each side (default: 5)")
    parser.add_argument("--scale", type=float, default=1, help="of the programs (default: 1)")
    options = parser.parse_args()
    for part in options.part or parts:
        parts[part](options)


if __name__ == "__main__":
    main()
