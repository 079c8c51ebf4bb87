"""Tomcat under a steady load loses no request, and in a long run (`make soak`) does not grow."""

import json
import os
from statistics import median

from support import MODVM, TESTS, class_path, compile_java, jar, run
from support.observation import Observation, observing

JARS = [jar("tomcat10-embed-core"), jar("jakarta-annotation-api")]
SAMPLE_SECONDS = 2
SHORTEST_TO_JUDGE = 600  # seconds; until then the compiler still adds code

# How each measure of a third of the run is summed up, and what the last third may have over the
# second. The first is for warming up. Garbage comes in waves, so its troughs are what counts.
FLATNESS = {"resident": (max, 1.03), "in use after collection": (min, 1.05),
            "classes": (min, 1.01), "threads": (median, 1), "files": (median, 1.1)}


def thirds(course: list[int]) -> list[list[int]]:
    return [course[len(course) * n // 3:len(course) * (n + 1) // 3] for n in range(3)]


def assert_flat(samples: list[dict], seen: Observation) -> None:
    courses = {name: [sample[name] for sample in samples] for name in samples[0]}
    courses["in use after collection"] = [sum(space["used_after"] for space in each["spaces"])
                                          for each in seen.collections()]
    levels = {name: [*map(summary, thirds(courses[name]))]
              for name, (summary, _) in FLATNESS.items()}
    print(levels)
    assert [name for name, (_, middle, last) in levels.items()
            if last > middle * FLATNESS[name][1]] == []


def test_soak(tmp_path):
    seconds = int(os.environ.get("JVMKIT_SOAK_SECONDS", 2 * SAMPLE_SECONDS))
    classes = compile_java(TESTS / "vm" / "soak", classpath=JARS)
    with observing() as seen:
        seen.result = run(MODVM, *seen.options, "--gc=g1like", "--engine=jit", "-Xmx64m",
                          "-cp", class_path(classes, *JARS), "Soak", seconds,
                          seconds // SAMPLE_SECONDS, cwd=tmp_path, timeout=seconds * 2 + 120)
        assert seen.result.returncode == 0, seen.result.stderr
    *samples, totals = map(json.loads, seen.lines)
    print(totals, seen.stats["collections"], seen.stats["classes_unloaded"], "classes unloaded")
    assert totals["served"] == totals["sent"] > 0
    assert totals["expired"] == totals["visits"] > 0
    if seconds >= SHORTEST_TO_JUDGE:
        assert_flat(samples, seen)
    assert seen.result.stderr == ""
