"""Measures the collectors against HotSpot's, at equal heap sizes.

  total     generational's total pause, over that of the better of Serial and Parallel
  latency   g1like's p99 pause over G1's, with 250 MB live, -Xmx900m and a goal of 10 ms
  smallest  the smallest heap that works, over the smaller of Serial's and G1's
  young     the median young pause with 500 MB live, over that with 50 MB

Pauses include the time to safepoint. The VMs take turns, and each figure is a median.
"""

import argparse
import dataclasses
import math
import re
import shlex
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from support import JAVA, MODVM, compile_java, run
from support.cases import Case, Outcome, difference, reference, run_case
from support.observation import observing
from support.suites import BENCH, Suite

TIMEOUT = 3600
PROGRAM_HEAP_MIB = 64
TOLERATED_SLOWDOWN = 10  # a heap in which a program is slower than this does not work

Vm = Sequence[object]


@dataclasses.dataclass
class Pause:
    millis: float
    is_explicit: bool


def checked(case: Case, outcome: Outcome) -> Outcome:
    if problem := difference(case, reference(case), outcome):
        sys.exit(f"{case.name}: {problem}")
    return outcome


def our_pauses(vm: Vm, case: Case) -> list[Pause]:
    with observing() as seen:
        checked(case, run_case([*vm, *seen.options], case, TIMEOUT))
    pauses = []
    for each in seen.collections():
        earlier = pauses.pop().millis if each["extends_pause"] else 0
        pauses.append(Pause(earlier + each["pause_ns"] / 1e6, each["cause"] == "System.gc()"))
    return pauses


def hotspot_pauses(vm: Vm, case: Case) -> list[Pause]:
    """The safepoints in which a collection was logged."""
    with tempfile.NamedTemporaryFile() as log:
        option = f"-Xlog:gc,safepoint:file={log.name}::filecount=0"
        checked(case, run_case([*vm, option], case, TIMEOUT))
        stops = re.findall(r"(.*?)Safepoint .*?Total: (\d+) ns", Path(log.name).read_text(), re.S)
    return [Pause(int(nanos) / 1e6, "System.gc()" in text)
            for text, nanos in stops if "Pause" in text]


def medians(vms: Sequence[Vm], case: Case, figure: Callable[[list[Pause]], float],
            repeat: int) -> list[float]:
    rounds = [[figure((our_pauses if vm[0] == MODVM else hotspot_pauses)(vm, case)) for vm in vms]
              for _ in range(repeat)]
    return [statistics.median(column) for column in zip(*rounds)]


def steady(percent: int) -> Callable[[list[Pause]], float]:
    """A percentile, by nearest rank, of the pauses after the program's System.gc()."""
    def figure(pauses: list[Pause]) -> float:
        start = [pause.is_explicit for pause in pauses].index(True) + 1
        times = sorted(pause.millis for pause in pauses[start:])
        return times[math.ceil(len(times) * percent / 100) - 1]
    return figure


def fixed_heap(mebibytes: int) -> list[str]:
    return [f"-Xms{mebibytes}m", f"-Xmx{mebibytes}m"]


def workloads(options: argparse.Namespace) -> list[tuple[Case, int]]:
    """Each case without its -Xmx, and that size in MiB."""
    found = []
    for suite, scale in (Suite("kernels"), 1), (Suite("programs"), options.scale):
        for name, entry in suite.entries.items():
            if suite.name == "kernels" and "alloc" not in entry["tags"]:
                continue
            if options.case and name not in options.case:
                continue
            case = suite.case(name, scale)
            limit = next((arg for arg in case.args if arg.startswith("-Xmx")), None)
            args = [arg for arg in case.args if arg != limit]
            found.append((dataclasses.replace(case, args=args),
                          int(limit[4:-1]) if limit else PROGRAM_HEAP_MIB))
    return found


def own_program(name: str, live: int) -> Case:
    classes = compile_java(BENCH / "Work.java", BENCH / "gc")
    return Case(name, [f"-Dlive={live}", "-cp", str(classes), name])


def ours(options: argparse.Namespace, gc: str, *more: str) -> Vm:
    return [MODVM, f"--gc={gc}", *options.modvm, *more]


def theirs(options: argparse.Namespace, gc: str, *more: str) -> Vm:
    return [JAVA, f"-XX:+Use{gc}GC", *options.java, *more]


def show(label: str, ratio: float, detail: str = "") -> float:
    print(f"  {label:<14} {ratio:5.2f}x  {detail}", flush=True)
    return ratio


def show_mean(ratios: list[float]) -> None:
    if ratios:
        show("geomean", statistics.geometric_mean(ratios))


def measure_total(options: argparse.Namespace) -> None:
    ratios = []
    for case, size in workloads(options):
        heap = fixed_heap(size)
        vms = [ours(options, "generational", *heap), theirs(options, "Serial", *heap),
               theirs(options, "Parallel", *heap)]
        own, serial, parallel = medians(
            vms, case, lambda pauses: sum(pause.millis for pause in pauses), options.repeat)
        detail = f"{own:.1f} ms; Serial {serial:.1f}, Parallel {parallel:.1f}; in {size} MiB"
        if own and serial and parallel:
            ratios.append(show(case.name, own / min(serial, parallel), detail))
        else:
            print(f"  {case.name:<14} left out, as one VM never collects: {detail}")
    show_mean(ratios)


def measure_latency(options: argparse.Namespace) -> None:
    heap = ["-Xmx900m", "-XX:MaxGCPauseMillis=10"]
    vms = [ours(options, "g1like", *heap), theirs(options, "G1", *heap)]
    own, g1 = medians(vms, own_program("SteadyMutation", 250), steady(99), options.repeat)
    show("p99", own / g1, f"{own:.1f} ms; G1 {g1:.1f}")


def smallest_heap(vm: Vm, case: Case, ample: int, ceiling: int) -> int:
    """In MiB, to within 2%; `ceiling` if nothing smaller works."""
    patience = TOLERATED_SLOWDOWN * checked(
        case, run_case([*vm, f"-Xmx{ample}m"], case, TIMEOUT)).seconds
    fails, works = 1, ceiling
    while works - fails > max(1, works // 50):
        size = (fails + works) // 2
        try:
            failed = difference(case, reference(case),
                                run_case([*vm, f"-Xmx{size}m"], case, patience))
        except TimeoutError:
            failed = True
        fails, works = (size, works) if failed else (fails, size)
    return works


def real_heap_size(mebibytes: int) -> int:
    """HotSpot rounds -Xmx up, where modvm takes it as it is."""
    flags = run(JAVA, "-XX:+UseSerialGC", f"-Xmx{mebibytes}m", "-XX:+PrintFlagsFinal", "-version")
    return int(re.search(r" MaxHeapSize += (\d+)", flags.check().stdout)[1]) >> 20


def measure_smallest(options: argparse.Namespace) -> None:
    ratios = []
    for case, size in workloads(options):
        own = smallest_heap(ours(options, "generational"), case, size, size)
        serial = smallest_heap(theirs(options, "Serial"), case, size, size)
        best = smallest_heap(theirs(options, "G1"), case, size, serial)
        real = real_heap_size(best)
        ratios.append(show(case.name, own / real, f"{own} MiB; HotSpot {real}, as -Xmx{best}m"))
    show_mean(ratios)


def measure_young(options: argparse.Namespace) -> None:
    for gc in "generational", "g1like":
        vm = ours(options, gc, *fixed_heap(2048), "-Xmn64m")
        rounds = [[steady(50)(our_pauses(vm, own_program("YoungPauses", live)))
                   for live in (50, 500)] for _ in range(options.repeat)]
        small, large = map(statistics.median, zip(*rounds))
        show(gc, large / small, f"{large:.2f} ms; with a tenth live {small:.2f}")


MEASURES = {"total": measure_total, "latency": measure_latency, "smallest": measure_smallest,
            "young": measure_young}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench BENCH=gc ARGS=", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("measures", nargs="*", metavar="MEASURE", help="only these; default all four")
    add("--case", action="append", help="for total and smallest; repeatable; default all")
    add("--scale", type=float, default=0.3, help="multiplies the real programs' work; default 0.3")
    add("--repeat", type=int, default=3, help="rounds; default 3")
    add("--modvm", type=shlex.split, default="", metavar="OPTIONS", help="more options for modvm")
    add("--java", type=shlex.split, default="-Xint", metavar="OPTIONS",
        help="default -Xint, so that both VMs allocate the same objects at a like rate")
    options = parser.parse_intermixed_args()
    if options.repeat < 1 or set(options.measures) - set(MEASURES):
        parser.error(f"--repeat is at least 1, and the measures are {', '.join(MEASURES)}")
    if options.case and len(workloads(options)) != len(set(options.case)):
        parser.error("--case names an alloc kernel or a real program")
    return options


def main() -> None:
    options = parse_options()
    for name in options.measures or MEASURES:
        print(name, flush=True)
        MEASURES[name](options)


if __name__ == "__main__":
    main()
