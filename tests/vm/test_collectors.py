"""What each collector and each of their options does, as the events show it."""

import pytest

from support import COLLECTORS, MODVM
from support.cases import assert_matches_java
from support.observation import observing, space, workload, workload_classes
from support.programs import Program
from support.suites import Suite

MIB = 1 << 20
each_collector = pytest.mark.parametrize("gc", COLLECTORS)
each_with_generations = pytest.mark.parametrize("gc", ["generational", "g1like"])


@pytest.mark.parametrize("options, collector, threads", [
    ("", "generational", 4),
    ("-XX:+UseSerialGC", "generational", 1),
    ("-XX:+UseParallelGC -XX:ParallelGCThreads=3", "generational", 3),
    ("-XX:+UseG1GC", "g1like", 4),
    ("-XX:+UseZGC", "g1like", 4),
    ("-XX:+UseShenandoahGC", "g1like", 4),
    ("-XX:+UseSerialGC -XX:+UseG1GC", "g1like", 4),
    ("--gc=marksweep -XX:+UseSerialGC", "marksweep", 4),
    ("--gc-deterministic", "generational", 1),
])
def test_the_choice(options, collector, threads):
    header = workload(f"-XX:ActiveProcessorCount=4 {options}", "").header
    assert (header["collector"], header["gc_threads"]) == (collector, threads)


# Sizes and ages.

def first_young(options: str, steps: str = "churn:40") -> dict:
    return workload(f"-Xms64m -Xmx64m {options}", steps).collections()[0]


@pytest.mark.parametrize("options, eden, survivor", [
    ("-Xmn10m", 8, 1),
    ("-Xmn10m -XX:SurvivorRatio=3", 6, 2),
    ("-XX:NewRatio=3 -XX:SurvivorRatio=2", 8, 4),
])
def test_the_young_generation_is_sized(options, eden, survivor):
    collection = first_young(options)
    assert space(collection, "Eden Space")["committed_before"] == eden * MIB
    assert space(collection, "Survivor Space")["committed_before"] == survivor * MIB


def test_eden_is_sized_in_regions_too():
    used = space(first_young("--gc=g1like -Xmn6m"), "Eden Space")["used_before"]
    assert used == pytest.approx(6 * MIB, rel=0.2)


@each_with_generations
@pytest.mark.parametrize("age", [0, 3])
def test_objects_are_promoted_at_the_threshold(gc, age):
    seen = workload(f"--gc={gc} -Xms99m -Xmn20m -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold={age}",
                    "hold:1 churn:110")
    assert [each["promoted"] > MIB for each in seen.collections()].index(True) == age


@each_with_generations
def test_survivors_that_overflow_are_promoted(gc):
    collection = first_young(f"--gc={gc} -Xmn10m", "hold:6 churn:10")
    assert 4 * MIB < collection["promoted"] < collection["copied"]


@pytest.mark.parametrize("options, kibibytes, is_old", [
    ("", 100, False), ("", 4000, True),
    ("-XX:PretenureSizeThreshold=64k", 100, True), ("-XX:PretenureSizeThreshold=5m", 4000, False),
])
def test_large_objects_start_old(options, kibibytes, is_old):
    collection = first_young(f"-Xmn10m {options}", f"array:{kibibytes} gc")
    assert (space(collection, "Old Space")["used_before"] >= kibibytes << 10) == is_old


def test_without_buffers_nothing_is_taken_ahead():
    def waste(option):
        collection = first_young(option, "gc")
        return space(collection, "Eden Space")["used_before"] - collection["allocated"]
    assert waste("-XX:+UseTLAB") > waste("-XX:-UseTLAB") == 0


@each_collector
def test_the_heap_grows_and_gives_memory_back(gc):
    seen = workload(f"--gc={gc} -Xms8m -Xmx400m", "total hold:80 total resident drop gc total "
                    "resident")
    start, grown, resident, shrunk, resident_after = map(int, seen.lines)
    assert start <= 8 and 80 < grown <= 400 and shrunk <= 16
    assert resident_after < resident - 60


@each_collector
def test_the_heap_stays_at_its_initial_size(gc):
    before, after = workload(f"--gc={gc} -Xms100m", "total churn:5 gc total").lines
    assert int(after) == pytest.approx(int(before), rel=0.05) and int(after) >= 50


# Limits.

@each_collector
@pytest.mark.parametrize("area, message", [
    ("heap", "Java heap space"), ("array", "Requested array size exceeds VM limit"),
    ("metaspace", "Metaspace"), ("direct", "bytes of direct buffer memory"),
])
def test_each_area_has_its_own_error(gc, area, message):
    seen = workload(f"--gc={gc} -Xmx24m -XX:MaxMetaspaceSize=16m -XX:MaxDirectMemorySize=4m",
                    f"exhaust-{area} hold:4 define:50 wander:300")
    assert message in seen.lines[0]


@pytest.mark.parametrize("area, status", [("heap", 3), ("metaspace", 3), ("direct", 0)])
def test_exit_on_out_of_memory(modvm, java, area, status):
    arguments = ["-XX:+ExitOnOutOfMemoryError", "-Xmx24m", "-XX:MaxMetaspaceSize=16m",
                 "-XX:MaxDirectMemorySize=4m", "-cp", workload_classes(), "Workload",
                 f"exhaust-{area}"]
    ours, stock = modvm(*arguments), java(*arguments)
    assert (ours.returncode, stock.returncode) == (status, status)
    assert not status or ours.stdout == stock.stdout


@each_collector
def test_metadata_starts_collections(gc):
    def run(size):
        return workload(f"--gc={gc} --gc-deterministic -XX:MetaspaceSize={size}", "define:1000")
    assert not run("100m").collections()
    seen = run("200k")
    assert {each["cause"] for each in seen.collections()} == {"metadata"}
    assert seen.stats["classes_unloaded"] > 500


# g1like.

def test_cycles_and_mixed_pauses_keep_up_without_compaction():
    seen = workload("--gc=g1like --gc-deterministic --verify-heap -Xmx48m -Xmn4m",
                    "hold:12 mutate:100")
    assert {phase["name"] for phase in seen.named("gc", "phase")} == {"mark", "rebuild"}
    assert len(seen.collections("concurrent start")) > 1 and not seen.collections("full")
    assert any(old["used_after"] < old["used_before"]
               for old in (space(each, "Old Space") for each in seen.collections("mixed")))


def test_code_that_is_entered_during_a_cycle_keeps_its_classes(modvm):
    with observing() as seen:
        result = modvm(*seen.options, "--gc=g1like", "-XX:MetaspaceSize=200k", "--jit-sync",
                       "--jit-thresholds=10,100", "-cp", workload_classes(), "LateFrames")
        assert result.check().stdout == "2260\n"
    assert seen.collections("remark")


def test_the_pause_goal_sizes_eden():
    def count(goal):
        options = f"--gc=g1like --gc-deterministic -Xms200m -Xmx200m -XX:MaxGCPauseMillis={goal}"
        return len(workload(options, "hold:10 mutate:100").collections())
    assert count(2) > 3 * count(200)


def test_humongous_objects_stay_in_place_and_are_freed_by_cycles():
    seen = workload("--gc=g1like --gc-deterministic --verify-heap -Xmx64m", "array:5000 arrays:200")
    spaces = [space(each, "Humongous Space") for each in seen.collections()]
    assert all(each["used_after"] > 5000 << 10 for each in spaces)
    assert any(each["used_after"] < each["used_before"] for each in spaces)
    assert seen.stats["copied"] < 5000 << 10 and not seen.collections("full")


def test_evacuation_failure_is_survived():
    seen = workload("--gc=g1like --gc-deterministic --verify-heap -Xms32m -Xmx32m",
                    "churn:100 hold:24 mutate:10")
    assert seen.collections("evacuation failure")


@each_with_generations
def test_equal_strings_come_to_share_their_bytes(gc):
    def live(sign):
        seen = workload(f"--gc={gc} -Xmn4m --verify-heap -XX:{sign}UseStringDeduplication",
                        "strings:10000 churn:80 gc")
        return space(seen.collections()[-1], "Old Space")["used_after"]
    assert live("-") > 10_000_000 > 5 * live("+")


# Determinism and beans.

@each_collector
def test_collections_fall_at_the_same_allocations(gc, engine):
    def history():
        seen = workload(f"--gc={gc} --engine={engine} --gc-deterministic -Xmx16m",
                        "hold:2 wander:30000 mutate:15 define:50 wander:10000")
        return [(each["kind"], each["allocated"], each["copied"], each["spaces"][:-1])
                for each in seen.collections()]
    first = history()
    assert len(first) > 4 and history() == first == history()


@pytest.mark.parametrize("gc, names", [
    ("generational", ["generational full", "generational young"]),
    ("g1like", ["g1like full", "g1like young"]),
    ("marksweep", ["marksweep"]), ("semispace", ["semispace"]),
])
def test_the_beans_agree_with_the_events(gc, names):
    seen = workload(f"--gc={gc} -Xmx32m", "churn:70 gc beans")
    full, pools = len(seen.collections("full")), seen.collections()[0]["spaces"][:-1]
    counts = [full, len(seen.collections()) - full]
    assert [line.split(",") for line in seen.lines] == [
        [name, str(count), str(count), *(pool["name"] for pool in pools)]
        for name, count in zip(names, counts)]


# Under the heap checker.

STRESS_SETTINGS = [
    "--gc=g1like -Xmn2m -XX:+DisableExplicitGC",
    "--gc=g1like -XX:MaxGCPauseMillis=1 -XX:+UseStringDeduplication -XX:MetaspaceSize=200k",
    "--gc=generational -Xms4m -XX:ParallelGCThreads=4 -XX:PretenureSizeThreshold=2k",
    "--gc=marksweep -Xms4m",
]


@pytest.mark.parametrize("options", STRESS_SETTINGS)
@pytest.mark.parametrize("seed", [2, *(pytest.param(n, marks=pytest.mark.full)
                                       for n in range(3, 20))])
def test_random_mutators(options, seed):
    assert_matches_java([MODVM, "--verify-heap", *options.split()],
                        Program("GcStress").case(seed, 100_000, 3, 3000))


# In MiB: little more than each keeps live.
SMALL_HEAPS = {"javac": 10, "rhino": 8, "h2": 8, "jackson": 10, "lucene": 10, "clojure": 16,
               "xalan": 8, "tomcat": 10}


@pytest.mark.parametrize("name", [
    pytest.param(name, marks=[] if name == "javac" else pytest.mark.full) for name in SMALL_HEAPS])
def test_real_programs_through_concurrent_cycles(name):
    with observing() as seen:
        vm = [MODVM, *seen.options, "--gc=g1like", "--verify-heap", f"-Xmx{SMALL_HEAPS[name]}m",
              "-Xmn1m", "-XX:MaxTenuringThreshold=0"]
        assert_matches_java(vm, Suite("programs").case(name, 0.3), 600)
    assert seen.collections("remark") and seen.collections("mixed")
