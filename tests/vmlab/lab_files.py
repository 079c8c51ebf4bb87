"""Made-up results and events, in the formats that docs/vmlab.md and docs/observation.md give."""

import json
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

MILLI = 10**6
MIB = 2**20


def result(seconds: float, configuration: str = "a", program: str = "p", machine: str = "m",
           heap: int = 0, **members) -> dict:
    return {"format": "jvmkit-results", "version": 1, "id": str(uuid.uuid4()),
            "machine": {"name": machine, "id": machine},
            "program": {"name": program, "id": program, "args": program},
            "configuration": {"name": configuration, "id": configuration,
                              "command": configuration},
            "heap": f"{heap}m" if heap else "default", "heap_bytes": heap * MIB,
            "phase": "measure", "outcome": "ok", "output": "same",
            "time_ns": round(seconds * 1e9), **members}


def events(pauses: Iterable[tuple[int, int]], end: int, name: str = "Eden") -> Iterator[dict]:
    """A run with a collection from the start to the end of each of `pauses`."""
    yield {"format": "jvmkit-events", "version": 1, "collector": name, "engine": name}
    for number, (start, stop) in enumerate(pauses):
        yield {"time_ns": start, "topic": "heap", "event": "regions", "region_size": MIB,
               "map": "EESOOCHH."[number % 3:]}
        yield {"time_ns": stop, "topic": "gc", "event": "collection", "kind": name,
               "pause_ns": stop - start, "extends_pause": False,
               "spaces": [{"name": name, "used_before": (8 + number % 5) * MIB, "used_after": MIB,
                           "committed_before": 16 * MIB, "committed_after": 16 * MIB}]}
    yield {"time_ns": end, "topic": "heap", "event": "exit", "spaces": []}


def write_lines(path: Path, objects: Iterable[dict]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(each, separators=(",", ":")) + "\n" for each in objects)
    return path


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]
