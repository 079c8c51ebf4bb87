"""Runs modvm with --events and --stats, and reads the two files."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .compilers import compile_java
from .paths import MODVM, TESTS
from .processes import Result, run


@dataclass
class Observation:
    options: list[str]
    events: list[dict] = field(default_factory=list)
    header: dict = field(default_factory=dict)
    stats: dict = field(default_factory=dict)
    result: Result | None = None

    def named(self, topic: str, event: str) -> list[dict]:
        return [each for each in self.events if (each["topic"], each["event"]) == (topic, event)]

    def collections(self, kind: str | None = None) -> list[dict]:
        return [each for each in self.named("gc", "collection") if kind in (None, each["kind"])]

    @property
    def lines(self) -> list[str]:
        return self.result.stdout.splitlines()


@contextmanager
def observing() -> Iterator[Observation]:
    """Give its options to one run of modvm. The rest is filled in at the end of the block."""
    with tempfile.TemporaryDirectory() as folder:
        events, stats = Path(folder) / "events", Path(folder) / "stats"
        seen = Observation([f"--events={events}", f"--stats={stats}"])
        yield seen
        seen.header, *seen.events = map(json.loads, events.read_text().splitlines())
        seen.stats = json.loads(stats.read_text())


def space(collection: dict, name: str) -> dict:
    return next(each for each in collection["spaces"] if each["name"] == name)


def workload_classes() -> Path:
    return compile_java(TESTS / "vm" / "collectors")


def workload(options: str, steps: str, status: int = 0, **settings) -> Observation:
    """Runs tests/vm/collectors/Workload.java."""
    with observing() as seen:
        seen.result = run(MODVM, *seen.options, *options.split(), "-cp", workload_classes(),
                          "Workload", *steps.split(), **settings)
        assert seen.result.returncode == status, seen.result.stderr
    return seen
