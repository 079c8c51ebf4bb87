"""The defaults for the heap and the processors, under mock control groups."""

import os

import pytest

from support import TESTS, compile_c
from support.observation import workload

MIB = 1 << 20
CONTROLLERS = ["cpuset", "cpu", "cpuacct", "blkio", "memory", "pids"]
PROCESSORS = len(os.sched_getaffinity(0))


@pytest.fixture(scope="module")
def preload(tmp_path_factory):
    return compile_c(TESTS / "vm" / "collectors" / "mock_proc.c", flags=["-fno-sanitize=all"],
                     output=tmp_path_factory.mktemp("mock") / "mock_proc.so")


@pytest.fixture
def container(tmp_path, preload):
    """Gives the environment of a process in `group`, whose mounts show the groups below `root`."""
    def make(version: int, files: dict[str, object], group: str = "/pod/app", root: str = "/"):
        mounts = {"cpu,cpuacct": "cpu", "memory": "memory"} if version == 1 else {"": "unified"}
        kind = "cgroup cgroup rw," if version == 1 else "cgroup2 cgroup2 rw"
        place = str(tmp_path).replace(" ", r"\040")
        files = {
            "cgroup": "\n".join(f"{2 - version}:{names}:{group}" for names in mounts),
            "cgroups": "\n".join(f"{name}\t{2 - version}\t1\t1" for name in CONTROLLERS),
            "mountinfo": "\n".join(f"30 25 0:26 {root} {place}/{folder} rw shared:4 - {kind}{names}"
                                   for names, folder in mounts.items()),
            **files}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        return {"LD_PRELOAD": preload, "MOCK_PROC": tmp_path,
                "ASAN_OPTIONS": "verify_asan_link_order=0"}
    return make


def v1(folder: str, memory: object, quota: object) -> dict[str, object]:
    return {f"memory/{folder}/memory.limit_in_bytes": memory,
            f"cpu/{folder}/cpu.cfs_quota_us": quota, f"cpu/{folder}/cpu.cfs_period_us": 100000}


def v2(folder: str, memory: object, quota: object) -> dict[str, object]:
    return {f"unified/{folder}/memory.max": memory, f"unified/{folder}/cpu.max": f"{quota} 100000"}


VERSIONS = pytest.mark.parametrize("version, limits", [(1, v1), (2, v2)], ids=["v1", "v2"])


def sizes(options: str, env: dict | None = None) -> tuple[int, int, int]:
    seen = workload(options, "max processors", env=env)
    return int(seen.lines[0]), int(seen.lines[1]), seen.header["gc_threads"]


@VERSIONS
def test_the_vm_and_the_library_see_the_limits(container, version, limits):
    env = container(version, limits("pod/app", 800 * MIB, 50000))
    assert sizes("", env) == (200, 1, 1)
    assert workload("", "memory", env=env).lines == ["800"]
    assert sizes("-XX:MaxRAMPercentage=75 -XX:ActiveProcessorCount=3", env) == (600, 3, 3)
    heap, processors, _ = sizes("-XX:-UseContainerSupport", env)
    assert heap > 200 and processors == PROCESSORS


@VERSIONS
def test_a_parent_binds_too(container, version, limits):
    files = {**limits("pod", 600 * MIB, 100000), **limits("pod/app", 800 * MIB, 400000)}
    assert sizes("", container(version, files)) == (150, 1, 1)


@VERSIONS
def test_a_mount_of_the_group_itself(container, version, limits):
    env = container(version, limits(".", 100 * MIB, 100001), root="/pod/app")
    assert sizes("", env)[:2] == (50, min(2, PROCESSORS))


@pytest.mark.parametrize("version, files", [
    (1, v1("pod/app", 9223372036854771712, -1)), (2, v2("pod/app", "max", "max")),
    (2, v2("pod/app", "", "junk")), (2, {"mountinfo": "cut - cgroup2", "cgroup": "0"}),
], ids=["v1", "v2", "odd limits", "odd mounts"])
def test_no_limit_means_the_machine(container, version, files):
    assert sizes("", container(version, files)) == sizes("-XX:-UseContainerSupport")


@pytest.mark.parametrize("options, initial, limit", [
    ("-XX:MaxRAM=1g", 64, 256),
    ("-XX:MaxRAM=300m", 64, 128),
    ("-XX:MaxRAM=1g -XX:MaxRAMPercentage=12.5 -XX:InitialRAMPercentage=3.125", 32, 128),
    ("-XX:MaxRAM=1g -XX:InitialRAMPercentage=90", 256, 256),
    ("-XX:MaxRAM=1g -XX:MaxRAMPercentage=50 -Xmx40m", 40, 40),
    ("-XX:MaxRAM=1g -Xms300m", 300, 300),
])
def test_shares_of_memory(options, initial, limit):
    header = workload(options, "").header
    assert (header["heap_initial"], header["heap_limit"]) == (initial * MIB, limit * MIB)
