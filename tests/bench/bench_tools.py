"""Times each mode of each tool, whole process, on an input and on one ten times as large.

Growth is the second time over the first, so about 10 at most is right. A mode also runs on inputs
of other shapes, and the worst growth among those is shown. The peer runs once on the large input,
and its column is our time over the peer's.
"""

import argparse
import re
import shlex
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from support import JDK, tool
from support.timing import sample
from tool_inputs import CLASSES, HEAPS, RESULTS, Input, Words, live, oracle, plan

SCALES = (1, 10)
LONG_RUN = 0.5  # seconds, past which one run is enough

# Each command, with its peer's if it has one. The inputs give the words for each {NAME}.
CLASS_MODES = {
    "cfdump {jar}": "javap -v -p {names}",
    "cfdump -c -p {jar}": "javap -c -p {names}",
    "cfdump -package {jar}": "javap {names}",
    "cfdump --hex {jar}": "",
    "cfdump --json {jar}": "",
    "cfdump --cfg {jar}": "",
    "cfdump --diff {jar} {edited}": "",
    "cpdump {jar}": "javap -v -p {names}",
    "cpdump --uses {jar}": "",
    "cpdump --uses --json {jar}": "",
    "cpdump --match=*a*b?c {jar}": "",
    "cpdump --unused {jar}": "",
    "cpdump --sizes {jar}": "",
    "cpdump --graph {jar}": "",
    "cfverify {libraries} {jar}": "{asm} 1",
    "cfverify --frames {libraries} {jar}": "",
    "cfverify --frames --json {libraries} {jar}": "",
    "cflink {libraries} {jar}": "jdeps -v {libraries} {jar}",
    "cflink --json --from {class} {libraries} {jar}": "",
    "cflink --layout --vtable --init-order {libraries} {jar} {class}": "",
    "cflink --hierarchy {libraries} {jar} {class}": "",
    "cfescape {libraries} {jar}": "",
    "cfescape --escape=intra --csv {libraries} {jar}": "",
    "cfescape --escape=connection --json {libraries} {jar}": "",
    "cfescape --closed-world --compare=intra {libraries} {jar}": "",
}
HEAP_MODES = dict.fromkeys([
    "heapgraph {dump}",
    "heapgraph heap.hprof.gz",
    "heapgraph --histogram --json {dump}",
    "heapgraph --paths-to=Crowd$Node {dump}",
    "heapgraph --diff {dump} {dump}",
    "heapgraph --format=svg {dump}",
    "heapgraph --format=dot --graph=dominators {dump}",
    "heapgraph --format=dot --graph=classes {dump}",
    "heapgraph --format=json --limit=0 {dump}",
    "heapgraph --format=graphml --limit=0 {dump}",
], "")
LIVE_MODES = {
    "vmdiag": "jps",
    "vmdiag {pid} dashboard --once --interval=1": "jcmd {hotspot} GC.heap_info",
    "vmdiag {pid} thread": "jstack {hotspot}",
    "vmdiag {pid} thread --deadlocks --locks --json": "jstack -l {hotspot}",
    "vmdiag {pid} classloader": "jcmd {hotspot} VM.classloader_stats",
    "vmdiag {pid} sc *": "jcmd {hotspot} VM.class_hierarchy",
    "vmdiag {pid} sc * --details": "",
    "vmdiag {pid} sm *": "",
    "vmdiag {pid} dump Crowd*": "",
    "vmdiag {pid} watch Crowd tick --count=1": "",
    "vmdiag {pid} heapdump --overwrite ours.hprof": "jcmd {hotspot} GC.heap_dump -overwrite dump",
    "vmdiag {pid} profile --wall --seconds=0.1": "",
    "vmdiag {pid} jad Crowd": "",
    "heapgraph --pid {pid}": "",
}
REPORT_MODES = {f"vmlab report --format={form} {{results}}": ""
                for form in ("text", "csv", "json", "html")}

GROUPS: list[tuple[dict[str, Input], dict[str, str]]] = [
    (CLASSES, CLASS_MODES),
    ({"oracle": oracle}, {"cfescape --oracle=run.oracle {jar}": "",
                          "cfescape --graph --method=main {jar}": ""}),
    (HEAPS, HEAP_MODES),
    ({"live": live}, LIVE_MODES),
    (RESULTS, REPORT_MODES),
    ({"plan": plan}, {"vmlab jobs long.ini": "", "vmlab run short.ini": "",
                      "vmlab minheap short.ini": ""}),
]


@dataclass
class Timing:
    small: float = 0
    large: float = 0
    peer: float = 0

    @property
    def growth(self) -> float:
        return self.large / self.small


def expand(command: str, words: Words) -> list[object]:
    return [word for part in shlex.split(command)
            for word in (words[part[1:-1]] if part.startswith("{") else [part])]


def seconds(command: list[object], folder: Path, runs: int, cpu: bool) -> float:
    """The least of the runs. A finding, such as a missing optional class, is no failure."""
    times: list[float] = []
    while len(times) < runs and min(times, default=0) < LONG_RUN:
        (folder / "short.jsonl").unlink(missing_ok=True)
        figures = sample(command, statuses=(0, 1, 3), cwd=folder)
        times.append(figures.cpu_seconds if cpu else figures.seconds)
    return min(times)


def measure(make: Input, modes: dict[str, str], with_peers: bool,
            options: argparse.Namespace) -> dict[str, Timing]:
    timings, peers = defaultdict(Timing), {"": 0.0}
    for scale, size in zip(SCALES, ("small", "large")):
        with tempfile.TemporaryDirectory() as scratch, make(Path(scratch), scale) as words:
            for mode, peer in modes.items():
                name, *arguments = expand(mode, words)
                setattr(timings[mode], size,
                        seconds([tool(name), *arguments], Path(scratch), options.runs, options.cpu))
                if size == "large" and with_peers:
                    if peer not in peers:
                        name, *arguments = expand(peer, words)
                        figures = sample([JDK / "bin" / name, *arguments], cwd=Path(scratch))
                        peers[peer] = figures.cpu_seconds if options.cpu else figures.seconds
                    timings[mode].peer = peers[peer]
    return timings


def show(mode: str, peer: str, timing: Timing, last: str) -> None:
    words = re.sub(r" \{\w+\}| \w+\.(hprof|ini)(?!\.)", "", mode)
    ratio = f"{timing.large / timing.peer:.2f} {peer.split()[0].strip('{}')}" if timing.peer else ""
    print(f"| `{words}` | {timing.small * 1000:.0f} | {timing.large * 1000:.0f} "
          f"| {timing.growth:.1f} | {ratio} | {last} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the commands that have one of these")
    parser.add_argument("--runs", type=int, default=2, help="of a short command (default: 2)")
    parser.add_argument("--all", action="store_true", help="a row, and peers, for every shape")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    print("| Command | Small, ms | Large, ms | Growth | Time over the peer's | "
          f"{'Shape' if options.all else 'Worst growth on other shapes'} |\n|{'---|' * 6}")
    for inputs, all_modes in GROUPS:
        modes = {mode: peer for mode, peer in all_modes.items()
                 if any(word in mode for word in options.words or [""])}
        by_shape = {shape: measure(make, modes, options.all or number == 0, options)
                    for number, (shape, make) in enumerate(inputs.items()) if modes}
        for mode, peer in modes.items():
            (_, first), *others = rows = [(shape, by_shape[shape][mode]) for shape in by_shape]
            if options.all:
                for shape, timing in rows:
                    show(mode, peer, timing, shape)
            else:
                worst = max(((timing.growth, shape) for shape, timing in others), default=None)
                show(mode, peer, first, "{:.1f} {}".format(*worst) if worst else "")


if __name__ == "__main__":
    main()
