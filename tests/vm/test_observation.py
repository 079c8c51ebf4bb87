"""--log, --events and --stats: one stream, in the formats that docs/observation.md gives."""

import json
import math
import re
from collections import Counter

import pytest

from support import MODVM, ROOT, run
from support.observation import space, workload, workload_classes

MIB = 1 << 20


@pytest.fixture(scope="module")
def busy():
    return workload("--gc=g1like -Xmx32m --log=gc,thread,safepoint",
                    "hold:12 mutate:150 thread define:20 gc exhaust-heap")


def test_both_files_describe_themselves(busy):
    assert (busy.header["format"], busy.stats["format"]) == ("jvmkit-events", "jvmkit-stats")
    for head in busy.header, busy.stats:
        assert (head["version"], head["collector"], head["heap_limit"]) == (1, "g1like", 32 * MIB)


def keys(value) -> set[str]:
    if isinstance(value, dict):
        return set(value).union(*map(keys, value.values()))
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


def test_every_member_and_event_is_documented(busy):
    documented = set(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / "observation.md").read_text()))
    names = {event[key] for event in busy.events for key in ("topic", "event", "kind", "cause")
             if key in event}
    assert keys([busy.header, busy.stats, busy.events]) | names <= documented


def test_event_topics_narrow_the_file_but_not_the_log():
    seen = workload("--event-topics=gc,thread --log=safepoint", "gc thread")
    assert {event["topic"] for event in seen.events} == {"gc", "thread"}
    assert "[safepoint]" in seen.result.stderr


def test_each_region_map_agrees_with_its_collection(busy):
    maps = busy.named("heap", "regions")
    for regions, collection in zip(maps, busy.collections(), strict=True):
        for letters, name in [("E", "Eden"), ("S", "Survivor"), ("OC", "Old"), ("H", "Humongous")]:
            room = sum(map(regions["map"].count, letters)) * regions["region_size"]
            assert space(collection, f"{name} Space")["used_before"] <= room <= 32 * MIB
        assert "C" in regions["map"] or collection["kind"] != "mixed"
    [last] = busy.named("heap", "exit")
    assert 0 < space(last, "Metaspace")["used"] <= space(last, "Metaspace")["committed"]


def test_the_text_shows_the_same_events(busy):
    shown = Counter(re.findall(r"^\[[\d.]+s\]\[(\w+)\]", busy.result.stderr, re.MULTILINE))
    written = Counter(event["topic"] for event in busy.events)
    assert shown == {topic: written[topic] for topic in ("gc", "thread", "safepoint")}
    for each in busy.collections():
        line = rf"#{each['number']} {each['kind']} .*, {each['pause_ns'] / 1e6:.3f} ms"
        assert re.search(line, busy.result.stderr)


def test_the_summary_follows_from_the_events(busy):
    collections, pauses = busy.collections(), []
    for each in collections:
        pauses.append(each["pause_ns"] + (pauses.pop() if each["extends_pause"] else 0))
    pauses.sort()
    assert 20 < len(pauses) < len(collections)
    assert busy.stats["pauses"] == {
        "count": len(pauses), "total_ns": sum(pauses), "max_ns": pauses[-1],
        "p50_ns": pauses[math.ceil(len(pauses) / 2) - 1],
        "p99_ns": pauses[math.ceil(len(pauses) * 99 / 100) - 1],
        "time_to_safepoint_ns": sum(each["time_to_safepoint_ns"] for each in collections)}
    for total in "copied", "promoted":
        assert busy.stats[total] == sum(each[total] for each in collections) > 0
    assert ({kind["kind"]: kind["count"] for kind in busy.stats["collections"]}
            == Counter(each["kind"] for each in collections))
    assert busy.stats["classes_loaded"] == len(busy.named("class", "load"))
    assert busy.stats["classes_unloaded"] == len(busy.named("class", "unload")) >= 20


def test_a_pause_includes_the_time_to_its_safepoint(busy):
    stops = {stop["time_to_safepoint_ns"] for stop in busy.named("safepoint", "stop")}
    for each in busy.collections():
        if not each["extends_pause"]:
            assert each["time_to_safepoint_ns"] in stops
            assert each["pause_ns"] > each["time_to_safepoint_ns"] > 0


def test_names_stay_text(busy):
    name = '"odd"\n\x1b[2J\ud800\xe9'
    start, end = (event for event in busy.events if event.get("name") == name)
    assert (start["event"], end["event"], start["thread"]) == ("start", "end", end["thread"])
    assert r'start ""odd"\n\u001b[2J\ud800' + '\xe9"' in busy.result.stderr


def test_bytes_are_counted():
    idle, seen = (workload("-Xmn16m", steps) for steps in ("churn:0", "hold:1 churn:50"))
    assert 51 <= (seen.stats["allocated"] - idle.stats["allocated"]) / MIB < 51.5
    first = seen.collections()[0]
    eden = space(first, "Eden Space")
    assert eden["used_before"] == pytest.approx(eden["committed_before"], rel=0.01)
    assert eden["used_after"] == 0
    kept = space(first, "Survivor Space")["used_after"] + space(first, "Old Space")["used_after"]
    assert MIB < first["copied"] == pytest.approx(kept, rel=0.15)


@pytest.mark.parametrize("ending, status", [("", 0), ("exit:3", 3), ("halt:4", 4), ("throw", 1)])
def test_the_summary_is_written_however_the_program_ends(ending, status):
    assert workload("", f"gc {ending}", status).stats["pauses"]["count"] == 1


def test_a_run_without_collections():
    stats = workload("--gc=epsilon", "gc").stats
    assert stats["collections"] == [] and set(stats["pauses"].values()) == {0}


def run_workload(*words):
    options = [word for word in words if word.startswith("-")]
    return run(MODVM, *options, "-cp", workload_classes(), "Workload", *words[len(options):])


def test_one_file_takes_both(tmp_path):
    file = tmp_path / "both"
    file.write_text("stale")
    run_workload(f"--events={file}", f"--stats={file}", "gc").check()
    first, *_, last = map(json.loads, file.read_text().splitlines())
    assert (first["format"], last["format"]) == ("jvmkit-events", "jvmkit-stats")


@pytest.mark.parametrize("option", ["--events", "--stats"])
def test_an_unwritable_file_stops_the_start(option, tmp_path):
    result = run_workload(f"{option}={tmp_path}/absent/file", "max")
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(f"modvm: {option}=.*/file: cannot write: No such file.*\n", result.stderr)


@pytest.mark.parametrize("option", ["--events", "--stats"])
@pytest.mark.parametrize("ending, status", [("gc", 1), ("exit:0", 1), ("exit:3", 3)])
def test_a_full_disk_is_an_error_but_the_program_finishes(option, ending, status):
    result = run_workload(f"{option}=/dev/full", "-Xmx16m", "max", ending)
    assert (result.returncode, result.stdout) == (status, "16\n")
    assert result.stderr == f"modvm: {option}=/dev/full: cannot write: No space left on device\n"


@pytest.mark.parametrize("option", ["--log=gc", "-verbose:gc", "-Xlog:gc", "-Xlog:gc*"])
def test_the_ways_to_log_collections(option):
    assert re.fullmatch(r"\[[\d.]+s\]\[gc\] #0 full \(System.gc\(\)\): \d+K -> \d+K of \d+K, "
                        r"[\d.]+ ms\n", run_workload(option, "gc").check().stderr)


def test_the_bean_switches_the_text_alone():
    seen = workload("", "gc verbose:1 gc verbose:0 gc")
    assert re.findall(r"#\d", seen.result.stderr) == ["#1"] and len(seen.collections()) == 3
