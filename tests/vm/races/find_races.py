"""`make races`: programs with many threads, on a build with ThreadSanitizer.

They run on `switch`: the sanitizer cannot see what the other engines do to synchronise.
"""

from pathlib import Path

import pytest

from support import MODE, MODVM, run
from support.programs import Program

assert MODE == "thread"
SUPPRESSIONS = Path(__file__).with_name("suppressions.txt")
PROGRAMS = ["BlockingIo", "ConcurrentTools", "Contention", "ContentionTimes", "Finalizers",
            "GcUnloading", "HalfBuilt", "InitLocking", "InitRaces", "Interrupts", "LoaderParallel",
            "Monitors", "PlatformBeans", "ReferenceKinds", "StopAndSuspend"]
# Loading classes starts concurrent cycles.
CYCLING = ["--gc=g1like", "-XX:MetaspaceSize=100k", "-XX:ParallelGCThreads=2"]


def check(folder: Path, *arguments: object) -> None:
    result = run(MODVM, "--engine=switch", *arguments, cwd=folder,
                 env={"TSAN_OPTIONS": f"suppressions={SUPPRESSIONS}"})
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", PROGRAMS)
def test_runtime(name, tmp_path):
    check(tmp_path, *CYCLING, "--gc-stress=30000", *Program(name).case().args)


@pytest.mark.parametrize("gc", ["g1like", "generational", "marksweep", "semispace"])
def test_collector(gc, tmp_path):
    check(tmp_path, f"--gc={gc}", "-XX:ParallelGCThreads=2",
          *Program("GcStress").case(2, 15_000, 3, 3000).args)
