"""Times vmlab report, whole process, on made-up results and events of growing size."""

import argparse
import random
import statistics
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from support import tool
from support.timing import sample
from vmlab.lab_files import MIB, MILLI, events, result, write_lines


def study(programs: int, configurations: int, heaps: int, launches: int) -> Iterator[dict]:
    chance = random.Random(1)
    for number in range(programs * configurations * heaps * launches):
        rest, configuration = divmod(number, configurations)
        rest, heap = divmod(rest, heaps)
        pauses = {"histogram": [[chance.randrange(100, 999) * 10**4, 1] for _ in range(50)],
                  "mmu": [[MILLI << window, window / 30] for window in range(25)]}
        yield result(chance.uniform(1, 2), f"c{configuration}", f"p{rest % programs}",
                     heap=16 << heap, pauses=pauses, stats={"allocated": MIB})


def collections(count: int) -> Iterator[dict]:
    chance = random.Random(1)
    pauses = ((n * MILLI, n * MILLI + chance.randrange(MILLI // 2)) for n in range(count))
    return events(pauses, count * MILLI)


def measure(name: str, lines: Iterable[dict], runs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = write_lines(Path(folder) / "input.jsonl", lines)
        print(f"{name:22} {path.stat().st_size / MIB:6.1f}", end="")
        for form in "text", "html":
            samples = [sample([tool("vmlab"), "report", f"--format={form}", path])
                       for _ in range(runs)]
            seconds, _, peak = map(statistics.median, zip(*samples))
            print(f" {seconds:8.3f} {peak:5.0f}", end="")
        print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="of each report (default: 3)")
    runs = parser.parse_args().runs
    print(f"{'':22} {'MiB':>6} {'text: s':>8} {'MiB':>5} {'html: s':>8} {'MiB':>5}")
    measure("40 launches", study(1, 4, 1, 10), runs)
    measure("48,000 launches", study(20, 10, 8, 30), runs)
    measure("1,000 collections", collections(1000), runs)
    measure("1,000,000 collections", collections(1_000_000), runs)


if __name__ == "__main__":
    main()
