"""make bench BENCH=diagnose: heap dumps against HotSpot's, and the cost of being listed."""

import re
import statistics
import tempfile
from pathlib import Path

from diagnose.live_vm import command, running, stock
from support import JAVA, MODVM, TESTS, compile_java, run

NODES = 10_000_000
DUMPS = 3
STARTS = 100


def dump_seconds(vm, folder: Path) -> float:
    """The time that the VM itself reports, without a collection first."""
    reply = command(vm, "GC.heap_dump -all a.hprof")[1]
    (folder / "a.hprof").unlink()
    return float(re.search(r"in ([\d.]+) secs", reply)[1])


def time_dumps(classes: Path, folder: Path):
    arguments = ["-Xmx2g", f"-Dnodes={NODES}", "-cp", classes, "Hoard", "wait"]
    with running(*arguments, cwd=folder) as ours, \
            running(*arguments, cwd=folder, program=JAVA) as theirs:
        for vm in ours, theirs:
            stock("jcmd", vm.pid, "GC.run").check()
        rounds = [[dump_seconds(vm, folder) for vm in (ours, theirs)] for _ in range(DUMPS)]
    modvm, java = map(statistics.median, zip(*rounds))
    print(f"dump of {NODES:,} objects: modvm {modvm:.2f} s, java {java:.2f} s, {java / modvm:.1f}x")


def time_starts():
    rounds = [[run(MODVM, f"-XX:{sign}UsePerfData", "-version").check().seconds for sign in "+-"]
              for _ in range(STARTS)]
    listed, unlisted = (1000 * statistics.median(times) for times in zip(*rounds))
    print(f"start-up: {listed:.1f} ms, and {unlisted:.1f} ms with -XX:-UsePerfData")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_dumps(compile_java(TESTS / "diagnose" / "java"), Path(scratch))
    time_starts()
