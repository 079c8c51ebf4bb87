"""What the jit engine offers: options, reports, limits, and views through inlined frames."""

import functools
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from diagnose.live_vm import running
from support import JAVA, MODVM, ROOT, TESTS, compile_java, run, tool
from support.observation import Observation, observing

FOLDER = TESTS / "vm" / "jit"
STEPS = re.findall(r'X\(\w+, +"(\w+)", +"',
                   (ROOT / "libvm" / "include" / "jvmkit" / "ir_host.h").read_text())
HOT = "calls=30000"
STEP = "Scenes.step(I)I"


def observe(*words: object) -> Observation:
    with observing() as seen:
        seen.result = run(MODVM, *seen.options, *words).check()
    return seen


@functools.cache
def expected(scenes: str) -> str:
    return run(JAVA, "-cp", compile_java(FOLDER), "Scenes", *scenes.split()).check().stdout


def play(options: str, scenes: str) -> Observation:
    """Runs scenes of Scenes.java, which must print what they do on the stock java."""
    seen = observe(*options.split(), "-cp", compile_java(FOLDER), "Scenes", *scenes.split())
    assert seen.result.stdout == expected(scenes)
    return seen


def about(seen: Observation, event: str, method: str) -> list[dict]:
    return [each for each in seen.named("jit", event) if each["method"].startswith(method)]


def levels(seen: Observation, method: str = "") -> list[int]:
    return [each["level"] for each in about(seen, "compile", method)]


def log(seen: Observation) -> str:
    return seen.result.stderr


@pytest.fixture(scope="module")
def story() -> Observation:
    return play("--jit-sync --log=jit", f"{HOT} surprise natives override spin")


def test_hot_method_goes_through_both_levels(story):
    quick, optimized = about(story, "compile", STEP)[:2]
    assert (quick["level"], optimized["level"]) == (1, 2) and quick["id"] < optimized["id"]
    assert f"#{optimized['id']} compiled {STEP} at level 2: {optimized['size']} bytes" in log(story)


def test_inlining_is_reported_with_reasons(story):
    inlined = [each for each in about(story, "inline", "Scenes.twice(I)I")
               if each["compiling"] == STEP][-1]
    assert (inlined["caller"], inlined["bci"], inlined["depth"]) == (STEP, 1, 1)
    assert f"@1 inline Scenes.twice(I)I: {inlined['reason']}\n" in log(story)
    called = story.named("jit", "call")
    assert called and all(each["reason"] for each in called + [inlined])
    assert f"call {called[0]['method']}: {called[0]['reason']}\n" in log(story)


def test_deoptimization_is_reported(story):
    (left,) = about(story, "deoptimize", STEP)
    assert (left["in"], left["bci"], left["reason"]) == (STEP, 5, "unreached")
    assert left["id"] == about(story, "compile", STEP)[1]["id"]
    assert f"deoptimised {STEP}: unreached in {STEP} @5\n" in log(story)


def test_new_class_invalidates_code(story):
    dropped = about(story, "invalidate", "Scenes.sidesOf")
    assert {each["reason"] for each in dropped} == {"a new class overrides a method"}
    assert f"#{dropped[0]['id']} invalidated Scenes.sidesOf" in log(story)
    assert about(story, "compile", "Scenes.sidesOf")[-1]["id"] > dropped[-1]["id"]


def test_long_loop_is_entered_on_the_stack(story):
    assert levels(story, "Scenes.spin()J@4") == [1, 2]


def test_stats_agree_with_events(story):
    compiled, stats = story.named("jit", "compile"), story.stats
    for level in (1, 2):
        durations = [each["duration_ns"] for each in compiled if each["level"] == level]
        assert stats[f"compiled_level_{level}"] == len(durations) > 0
        assert stats[f"compile_ns_level_{level}"] >= sum(durations) > 0
    assert stats["compiled_at_loops"] == sum("@" in each["method"] for each in compiled) > 0
    assert stats["deoptimizations"] == len(story.named("jit", "deoptimize")) > 0
    assert stats["invalidations"] == len(story.named("jit", "invalidate")) > 0
    assert stats["code_cache_used"] >= sum(each["size"] for each in compiled)
    assert stats["not_compilable"] == stats["code_cache_flushes"] == 0


def test_every_step_is_offered(modvm):
    choices = modvm("--jit-disable=?", "-version").stderr.partition("the choices are ")[2]
    assert len(STEPS) > 10 and choices.splitlines()[0].split(", ") == STEPS


@pytest.mark.parametrize("names", [*STEPS, pytest.param(",".join(STEPS), id="all")])
def test_results_do_not_depend_on_a_step(names):
    seen = play(f"--jit-sync --jit-check --jit-disable={names}", "passes override failures=1000")
    assert 2 in levels(seen, "Scenes.mix")


@pytest.mark.parametrize("name", ["hoist", "ranges", "select", "vectorize", "unroll", "divide"])
def test_disabled_pass_does_not_run(name):
    for options, runs in [("", True), (f"--jit-disable={name}", False)]:
        printed = play(f"--jit-sync --print-ir=Scenes.mix {options}", "passes").result.stderr
        assert (f", after {name}\n" in printed) == runs


def test_loops_round_one_that_is_entered_on_the_stack_are_counted_rightly(modvm):
    printed = modvm("--jit-sync", "--print-ir=Nested.sum", "-cp", compile_java(FOLDER),
                    "Nested").check().stderr
    graph = re.search(r"Nested.sum\(I\)I at level 2, after build\n(.*?)\n#", printed, re.S)[1]
    loops = [float(text) for text in re.findall(r"frequency (\S+) +# loop", graph)]
    assert loops == pytest.approx([21, 420, 8400], rel=0.3)


def test_nothing_is_inlined_when_that_is_off():
    seen = play("--jit-sync --jit-disable=inline", HOT)
    assert about(seen, "call", "Scenes.twice") and not about(seen, "inline", "Scenes")


@pytest.mark.parametrize("calls, reached", [(40, []), (60, [1]), (500, [1]), (1500, [1, 2])])
def test_thresholds(calls, reached):
    seen = play("--jit-sync --jit-thresholds=50,1000 --jit-disable=inline", f"calls={calls}")
    assert levels(seen, STEP) == reached


def test_synchronous_runs_repeat():
    def decisions():
        seen = play("--jit-sync", "passes override library")
        return [re.sub(r"_ns': \d+|/0x\w+", "", str(each))  # times, and hidden classes' addresses
                for each in seen.events if each["topic"] == "jit"]
    first = decisions()
    assert len(first) > 1000 and first == decisions()


@pytest.mark.parametrize("options, used", [
    ("-Xint", set()), ("--jit-levels=0", set()), ("-XX:TieredStopAtLevel=0", set()),
    ("-XX:TieredStopAtLevel=1", {1}), ("--jit-levels=1", {1}),
    ("-XX:TieredStopAtLevel=4", {1, 2}), ("-Xint -Xmixed", {1, 2}),
])
def test_levels(options, used):
    assert set(levels(play(f"-Xbatch {options}", HOT))) == used


@pytest.mark.parametrize("options, level", [("-Xcomp", 2), ("-Xcomp -XX:TieredStopAtLevel=1", 1)])
def test_xcomp_compiles_at_the_first_call(options, level):
    assert levels(play(options, "calls=1"), "Scenes.main")[0] == level


def test_print_asm():
    printed = play("--jit-sync --print-asm=Scenes.tw?ce --jit-disable=inline", HOT).result.stderr
    parts = re.split(r"^# (Scenes.*)\n", printed, flags=re.M)
    assert parts[0] == "" and parts[1::2] == [f"Scenes.twice(I)I at level {n}" for n in (1, 2)]
    assert re.search(r"\b(shl|add|lea) e\w\w", parts[4]) and re.search(r"\bret\b", parts[4])


def test_perf_map():
    seen = observe("--jit-sync", "--perf-map", "-cp", compile_java(FOLDER), "Scenes", HOT, "pid")
    file = Path(f"/tmp/perf-{seen.lines[-1]}.map")
    rows = [line.split(" ", 2) for line in file.read_text().splitlines()]
    file.unlink()
    compiled = seen.named("jit", "compile")
    assert [(int(size, 16), name) for _, size, name in rows] == [
        (each["size"], f"L{each['level']} {each['method']}") for each in compiled]
    spans = sorted((int(start, 16), int(start, 16) + int(size, 16)) for start, size, _ in rows)
    assert spans and all(one[1] <= other[0] for one, other in zip(spans, spans[1:]))


@pytest.mark.parametrize("option, cause", [
    ("--jit-levels=3", "expected 0, 1 or 2"),
    ("--jit-thresholds=200", "expected two numbers"),
    ("--jit-thresholds=1,-1", "expected two numbers"),
    ("--jit-thresholds=1,2,3", "expected two numbers"),
    ("--jit-disable=fold,warp", 'there is no pass "warp"'),
    ("--code-cache=1k", "expected a size from 64k"),
    ("--code-cache=9g", "expected a size from 64k"),
    ("--deopt-stress=often", "expected a number"),
    ("--print-ir=", "expected a pattern"),
    ("--print-asm=", "expected a pattern"),
    ("--print-ir-format=png", "expected text or dot"),
])
def test_bad_option(modvm, option, cause):
    result = modvm(option, "-version")
    assert result.returncode == 1 and f"{option}: {cause}" in result.stderr


def test_small_cache_is_bounded_and_reclaimed():
    limit = 128 << 10
    seen = play(f"--jit-sync --jit-thresholds=10,100 --code-cache={limit}", f"library {HOT}")
    assert sum(each["size"] for each in seen.named("jit", "compile")) > 2 * limit
    assert 0 < seen.stats["code_cache_used"] <= limit and seen.stats["code_cache_flushes"]
    assert 2 in levels(seen, STEP)
    assert max(Counter(each["method"] for each in seen.named("jit", "compile")).values()) < 100


def test_no_memory_is_writable_and_executable():
    seen = observe("--jit-sync", "-cp", compile_java(FOLDER), "Scenes", HOT, "maps")
    permissions = {line.split()[1] for line in seen.lines[1:] if line}
    assert levels(seen, STEP) and "r-xs" in permissions
    assert not [each for each in permissions if "wx" in each]


def test_method_past_the_limits_is_interpreted(tmp_path):
    variables = ", ".join(f"x{i} = x++" for i in range(2100))  # two slots each
    (tmp_path / "Huge.java").write_text(f"""public class Huge {{
        static long huge(long x) {{ long {variables}; return x0 + x2099; }}
        public static void main(String[] args) {{
            long sum = 0;
            for (int i = 0; i < 1000; i++) sum += huge(i);
            System.out.println(sum);
        }} }}""")
    seen = observe("--jit-sync", "-cp", compile_java(tmp_path / "Huge.java"), "Huge")
    (refusal,) = seen.named("jit", "refuse")
    assert seen.lines == [str(sum(2 * i + 2099 for i in range(1000)))]
    assert refusal["method"] == "Huge.huge(J)J" and "too large" in refusal["reason"]
    assert seen.stats["not_compilable"] == 1 and not levels(seen, "Huge.huge")


@pytest.mark.parametrize("options", ["--jit-sync", "--jit-sync --jit-levels=1", "-Xcomp"])
def test_failing_speculations_do_not_loop(options):
    seen = play(options, "failures=300000")
    failures = Counter(each["reason"] for each in seen.named("jit", "deoptimize")
                       if each["in"].startswith("Scenes.fragile"))
    assert {"null", "range", "cast", "division"} <= set(failures) and failures.total() < 40
    assert len(levels(seen, "Scenes.fragile")) < 20


@pytest.fixture
def vmdiag(tmp_path):
    """Asks a VM whose worker thread spends its time in inlined frames."""
    events = tmp_path / "events"
    with running("--jit-sync", f"--events={events}", "-cp", compile_java(FOLDER), "Inlined",
                 cwd=tmp_path) as vm:
        def ask(*words: object) -> list[dict]:
            output = run(tool("vmdiag"), vm.pid, *words, "--json").check().stdout
            return [json.loads(line) for line in output.splitlines()]
        yield ask
    inlined = {(each["method"], each["depth"]) for each in map(json.loads, events.open())
               if each.get("event") == "inline" and each["compiling"] == "Inlined.outer(J)J"}
    assert ("Inlined.inner(JI)J", 2) in inlined


def test_thread_dump_has_inlined_frames_and_their_locks(vmdiag):
    dumps = (vmdiag("thread", "worker", "--locks")[0]["frames"] for _ in range(50))
    frames = next(frames for frames in dumps if frames[0]["method"] == "inner")
    assert [(frame["method"], [lock["class"] for lock in frame["locked"]])
            for frame in frames[:4]] == [("inner", []), ("middle", ["Inlined$MiddleLock"]),
                                         ("outer", ["Inlined$OuterLock"]), ("work", [])]
    assert [frame["line"] for frame in frames[1:4]] == [7, 23, 29]


def test_profile_has_inlined_frames(vmdiag):
    rows = vmdiag("profile", "--seconds=0.5", "--interval=2")
    hottest = max(rows, key=lambda row: row["samples"])
    assert hottest["stack"].endswith(";Inlined.work;Inlined.outer;Inlined$MiddleLock.middle"
                                     ";Inlined.inner")


def test_watch_sees_each_call_of_an_inlined_method(vmdiag):
    calls = vmdiag("watch", "Inlined", "inner", "-n", 3)
    first = calls[0]["arguments"][0]
    assert [call["arguments"] for call in calls] == [[first + i, 1000] for i in range(3)]
    for _ in range(1000):
        first = (first + (first >> 3)) % 2**64
    assert calls[0]["result"] % 2**64 == first
