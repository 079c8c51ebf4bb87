import json
from functools import partial
from pathlib import Path

import pytest

from heapgraph.real import paused, programs
from support.cache import cached_folder


@pytest.fixture
def heapgraph(run_tool):
    return partial(run_tool, "heapgraph")


@pytest.fixture
def export(heapgraph):
    """Gives the JSON of a graph as its nodes by id, and its edges."""
    def run(*arguments: object) -> tuple[dict[str, dict], list[dict]]:
        graph = json.loads(heapgraph("--format=json", *arguments).check().stdout)
        nodes = {node["id"]: node for node in graph["nodes"]}
        assert len(nodes) == len(graph["nodes"])
        assert all(edge[end] in nodes for edge in graph["edges"] for end in ("source", "target"))
        return nodes, graph["edges"]
    return run


def hotspot_dump(*arguments: object) -> Path:
    def fill(folder: Path) -> None:
        with paused(*arguments) as vm:
            vm.dump(folder / "heap.hprof")
    return cached_folder([programs(), *arguments], fill) / "heap.hprof"


@pytest.fixture(scope="session")
def leak() -> Path:
    return hotspot_dump("Leak", 20000)


@pytest.fixture(scope="session")
def textbook() -> Path:
    return hotspot_dump("Textbook")
