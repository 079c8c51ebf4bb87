#!/usr/bin/python3
"""Runs seeded random Java programs on VMs, and names those whose output is not the stock java's.

    tests/vm/random_programs.py --seeds 0:5000 --vm 'modvm --engine=switch' --keep failed
"""

import argparse
import functools
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from random_java import BASE, SOURCES, class_name, generate  # noqa: E402
from support import BUILD, JAVA, MODVM, Result, run  # noqa: E402
from support.cache import cached_folder  # noqa: E402
from support.cases import diff  # noqa: E402
from support.compilers import JAVAC  # noqa: E402
from support.processes import SLOWDOWN  # noqa: E402

BATCH = 250  # programs for each run of javac and of a VM
TIMEOUT = 180
REFERENCE = [JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
Vm = Sequence[object]


@dataclass(frozen=True)
class Difference:
    seed: int
    command: str  # shows it again
    detail: str

    def __str__(self) -> str:
        return f"seed {self.seed} differs: {self.command}\n{self.detail}"


def batches(seeds: range) -> list[range]:
    """Cut at multiples of BATCH, so that overlapping requests share the cache."""
    return [range(max(start, seeds.start), min(start + BATCH, seeds.stop))
            for start in range(seeds.start - seeds.start % BATCH, seeds.stop, BATCH)]


def write_source(seed: int, folder: Path) -> Path:
    source = folder / f"{class_name(seed)}.java"
    source.write_text(generate(seed))
    return source


def command_for(vm: Vm, classes: Path, seeds: Sequence[int]) -> list[str]:
    return [*map(str, vm), "-cp", str(classes), BASE.stem, *map(class_name, seeds)]


def launch(vm: Vm, classes: Path, seeds: Sequence[int], timeout: float) -> Result:
    """A VM that hangs is killed, and what it had printed is kept."""
    return run("timeout", "--verbose", "--signal=KILL", "--foreground", timeout * SLOWDOWN,
               *command_for(vm, classes, seeds), cwd=classes.parent, timeout=2 * timeout)


def outputs(stdout: str) -> list[str]:
    return re.split(r"^== \w+\n", stdout, flags=re.MULTILINE)[1:]


def prepare(seeds: range) -> Path:
    """A folder of the programs' classes, and of the stock java's output in expected.txt."""
    def fill(folder: Path) -> None:
        sources = [write_source(seed, folder) for seed in seeds]
        run(*JAVAC, "-d", folder, BASE, *sources, timeout=600).check()
        for source in sources:
            source.unlink()
        expected = launch(REFERENCE, folder, seeds, TIMEOUT).check()
        (folder / "expected.txt").write_text(expected.stdout)

    return cached_folder([seeds, *REFERENCE, *SOURCES], fill)


def differences_on(vm: Vm, seeds: range, timeout: float) -> Iterator[Difference]:
    classes = prepare(seeds)
    expected = dict(zip(seeds, outputs((classes / "expected.txt").read_text()), strict=True))

    def describe(seed: int, earlier: range, detail: str) -> Difference:
        alone = launch(vm, classes, [seed], timeout)
        if alone.returncode or outputs(alone.stdout) != [expected[seed]]:
            earlier = range(0)
        return Difference(seed, shlex.join(command_for(vm, classes, [*earlier, seed])), detail)

    while seeds:
        result = launch(vm, classes, seeds, timeout)
        printed = outputs(result.stdout)
        if not printed:
            raise RuntimeError(f"{shlex.join(map(str, vm))} does not start:\n{result.stderr}")
        for index, (seed, output) in enumerate(zip(seeds, printed)):
            if seed != seeds[-1] and index == len(printed) - 1 or (
                    seed == seeds[-1] and result.returncode):
                yield describe(seed, seeds[:index],
                               f"ended with status {result.returncode}\n{result.stderr[:2000]}")
            elif output != expected[seed]:
                yield describe(seed, seeds[:index], diff(expected[seed], output))
        seeds = seeds[len(printed):]


def compare(vms: Sequence[Vm], seeds: range, keep: Path, timeout: float = TIMEOUT,
            report=lambda difference: None) -> list[Difference]:
    """Runs one batch on each VM. The source of each program that differs goes into `keep`."""
    found = []
    for vm in vms:
        for difference in differences_on(vm, seeds, timeout):
            keep.mkdir(parents=True, exist_ok=True)
            shutil.copy(BASE, keep)
            write_source(difference.seed, keep)
            report(difference)
            found.append(difference)
    return found


def seed_range(text: str) -> range:
    first, end = map(int, text.split(":"))
    if not 0 <= first < end:
        raise ValueError(text)
    return range(first, end)


def vm_command(text: str) -> list[str]:
    program, *options = shlex.split(text)
    found = shutil.which(MODVM if program == "modvm" else program)
    if not found:
        raise argparse.ArgumentTypeError(f"no program {program}")
    return [os.path.abspath(found), *options]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=seed_range, default=range(BATCH), metavar="A:B",
                        help="from A up to, but not including, B")
    parser.add_argument("--vm", type=vm_command, action="append", required=True, metavar="COMMAND",
                        help="a VM and its options, where modvm is the one built; may be repeated")
    parser.add_argument("--keep", type=Path, default=BUILD / "random-programs", metavar="DIR",
                        help="where the sources of the programs that differ go")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="batches run at once")
    parser.add_argument("--timeout", type=float, default=TIMEOUT, metavar="SECONDS",
                        help="for each launch of a VM")
    options = parser.parse_args()

    check = functools.partial(compare, options.vm, keep=options.keep, timeout=options.timeout,
                              report=functools.partial(print, flush=True))
    with ProcessPoolExecutor(options.jobs) as pool:
        seeds = {difference.seed for found in pool.map(check, batches(options.seeds))
                 for difference in found}
    print(f"{len(seeds)} of {len(options.seeds)} programs differ"
          + (f": {' '.join(map(str, sorted(seeds)))}; see {options.keep}" if seeds else ""))
    return bool(seeds)


if __name__ == "__main__":
    sys.exit(main())
