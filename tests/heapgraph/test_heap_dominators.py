"""Dominators, retained sizes and paths, against their definitions and against VisualVM."""

import collections
import re

import pytest

from heapgraph.hprof import OBJECT, Hprof
from heapgraph.made_up import random_heap, retained_sets
from heapgraph.real import histogram, paused, visualvm_command
from support import JAVA, MODVM, run


def check_against_definition(seed, heapgraph, export, path):
    heap = random_heap(seed, 5 + seed * 37 % 200, id_size=4 + seed % 2 * 4)
    sets = retained_sets(heap.edges)
    nodes, edges = export(heap.dump.save(path), "--graph=dominators")
    parents = {edge["target"]: edge["source"] for edge in edges}
    assert {key for key in heap.sizes if hex(key) in nodes} == sets.keys() - {0}
    for key in sets.keys() - {0}:
        nearest = min((other for other in sets if other != key and key in sets[other]),
                      key=lambda other: len(sets[other]))
        assert parents[hex(key)] == (hex(nearest) if nearest else "roots"), seed
        assert nodes[hex(key)]["retained"] == sum(map(heap.sizes.get, sets[key])), seed
    expected = {}
    for name in set(heap.classes.values()):
        members = [key for key in heap.classes if heap.classes[key] == name]
        kept = set().union(*(sets.get(key, ()) for key in members))
        expected[name] = (len(members), sum(map(heap.sizes.get, members)),
                          sum(map(heap.sizes.get, kept)))
    assert histogram(heapgraph(path, "--histogram").check().stdout) == expected, seed


@pytest.mark.parametrize("seeds", [
    range(100), pytest.param(range(100, 2000), marks=pytest.mark.full)], ids=str)
def test_dominators_meet_their_definition(heapgraph, export, tmp_path, seeds):
    for seed in seeds:
        check_against_definition(seed, heapgraph, export, tmp_path / "random.hprof")


@pytest.mark.parametrize("seed", range(5))
def test_paths_are_strong_and_shortest(heapgraph, tmp_path, seed):
    heap = random_heap(seed, 60)
    depths, queue = {0: 0}, collections.deque([0])
    while queue:
        source = queue.popleft()
        fresh = set(heap.edges[source]) - depths.keys()
        depths.update(dict.fromkeys(fresh, depths[source] + 1))
        queue += fresh
    dump = heap.dump.save(tmp_path / "random.hprof")
    for key in heap.sizes:
        lines = heapgraph(dump, f"--paths-to={key:#x}").check().stdout.splitlines()[3:]
        previous, length = 0, 0
        for line in lines:
            if skipped := re.search(r"(\d+) more step", line):
                previous, length = None, length + int(skipped[1])
                continue
            step = int(re.search(r"0x\w+", line)[0], 16)
            assert previous is None or step in heap.edges[previous]
            previous, length = step, length + 1
        assert (previous, length) == ((key, depths[key]) if key in depths else (0, 0))


def test_instances_keep_their_class_and_its_loader_alive(heapgraph, tmp_path):
    dump = Hprof()
    loader = dump.instance(dump.add_class("Loader", {"data": OBJECT}), dump.byte_array(bytes(984)))
    plugin = dump.add_class("Plugin", loader=loader)
    dump.root(dump.array([dump.instance(plugin), dump.instance(plugin)]))
    path = dump.save(tmp_path / "loader.hprof")
    rows = histogram(heapgraph(path, "--histogram").check().stdout)
    assert rows["java.lang.Object[]"] == (1, 24, 24 + 2 * 16 + 16 + 1000)
    assert rows["Plugin"] == (2, 32, 32)
    steps = re.findall(r"(\S+) ->", heapgraph(path, "--paths-to=Loader").check().stdout)
    assert steps == ["[0]", "<class>", "<loader>"]


def test_long_list_of_shared_items(heapgraph, tmp_path):
    """Climbing to each item's dominator one step at a time would take minutes."""
    count, dump = 200_000, Hprof()
    link = dump.add_class("Link", {"next": OBJECT, "item": OBJECT})
    head, items = 0, [dump.instance(dump.object_class) for _ in range(count)]
    for item in items:
        head = dump.instance(link, head, item)
    dump.root(dump.array([head, dump.array(items)]))
    rows = histogram(heapgraph(dump.save(tmp_path / "list.hprof"), "--histogram").check().stdout)
    assert rows["Link"] == (count, 24 * count, 24 * count)


def test_chain_of_ten_million(heapgraph, export, tmp_path):
    with paused("-XX:+UseSerialGC", "-Xmn400m", "-Xmx1g", "Chain", 10_000_000) as vm:
        dump = vm.dump(tmp_path / "chain.hprof", "-all")
    report = heapgraph(dump).check().stdout
    assert re.search(r"10000000 +160000000 +160000000  Chain\$Node", report)
    assert re.search(r"Likely leak\nChain\$Node 0x\w+ retains 160,000,000 bytes", report)
    nodes, _ = export(dump)
    assert any(node["count"] == 10_000_000 for node in nodes.values())
    dump.unlink()


def visualvm_objects(dump):
    rows = map(str.split, run(*visualvm_command(dump, "objects")).check().stdout.splitlines())
    return {key: (int(shallow), int(retained)) for key, shallow, retained in rows}


@pytest.mark.full
@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_visualvm_on_random_heaps(export, tmp_path, seed):
    dump = random_heap(seed, 2000, id_size=4, plain=True).dump.save(tmp_path / "random.hprof")
    nodes, _ = export(dump)
    assert visualvm_objects(dump) == {key: (node["shallow"], node["retained"])
                                      for key, node in nodes.items() if node["kind"] == "object"}


@pytest.mark.full
@pytest.mark.parametrize("vm", [JAVA, MODVM], ids=lambda vm: vm.name)
def test_agrees_with_visualvm_on_real_dumps(heapgraph, export, tmp_path, vm):
    """VisualVM knows no layout but HotSpot's, and has other rules for a few objects of the JDK."""
    with paused("Leak", 5000, vm=vm) as running:
        dump = running.dump(tmp_path / "leak.hprof")
    theirs = histogram(run(*visualvm_command(dump, "classes")).check().stdout)
    layout = "--layout=hotspot"
    ours = histogram(heapgraph(dump, "--histogram", layout).check().stdout)
    assert {name: row[:2] for name, row in ours.items()} == {
        name: row[:2] for name, row in theirs.items()}
    for name in ("Leak$Session", "Leak$Profile", "java.util.TreeMap", "java.util.LinkedList"):
        assert ours[name] == theirs[name]
    nodes, _ = export(dump, layout)
    objects = visualvm_objects(dump)
    differing = [nodes[key]["type"] for key, sizes in objects.items()
                 if sizes != (nodes[key]["shallow"], nodes[key]["retained"])]
    assert len(differing) < len(objects) / 100
    assert not [name for name in differing if name.startswith("Leak")]
