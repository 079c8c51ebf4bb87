"""Times heapgraph's default report on HotSpot's dumps, whole process, to show how it grows.

With --visualvm, VisualVM's heap library then works out each class's retained size, once, which
takes minutes for 10 million objects.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from heapgraph.real import paused, visualvm_command
from support import tool
from support.timing import sample

OBJECTS_PER_SESSION = 6.4


def show(name: str, dump: Path, figures: tuple[float, ...], note: str = "") -> None:
    size = dump.stat().st_size / 2**20
    seconds, cpu, peak = figures
    print(f"{name:16} {size:9.0f} {seconds:8.2f} {cpu:8.2f} {peak:9.0f} {peak / size:9.2f}{note}",
          flush=True)


def measure(name: str, arguments: list[object], runs: int, against_visualvm: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with paused("-Xmx8g", "-XX:+UseSerialGC", *arguments) as vm:
            dump = vm.dump(Path(folder) / "heap.hprof")
        samples = [sample([tool("heapgraph"), dump]) for _ in range(runs)]
        ours = tuple(map(statistics.median, zip(*samples)))
        show(name, dump, ours)
        if against_visualvm:
            theirs = sample(visualvm_command(dump, "classes"))
            show("  VisualVM", dump, theirs,
                 f"   {theirs[0] / ours[0]:.0f}x the time, {theirs[1] / ours[1]:.0f}x the CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("millions", type=float, nargs="*", default=[1, 5, 10, 20],
                        help="of objects (default: 1 5 10 20)")
    parser.add_argument("--runs", type=int, default=3, help="of heapgraph (default: 3)")
    parser.add_argument("--visualvm", action="store_true", help="time VisualVM on the caches too")
    options = parser.parse_args()
    print(f"{'':16} {'dump: MiB':>9} {'seconds':>8} {'CPU':>8} {'peak: MiB':>9} {'peak/dump':>9}")
    for millions in options.millions:
        sessions = round(millions * 1e6 / OBJECTS_PER_SESSION)
        measure(f"cache of {millions:g} M", ["Leak", sessions], options.runs, options.visualvm)
    measure("chain of 10 M", ["Chain", 10_000_000], options.runs, False)


if __name__ == "__main__":
    main()
