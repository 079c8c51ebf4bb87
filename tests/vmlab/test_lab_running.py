"""Studies, run for real."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import BUILD, JAVA, run, tool
from support.processes import SLOWDOWN, environment
from vmlab.lab_files import MIB, read_lines, result, write_lines

ONCE = ["--launches=1", "--warmup=0"]


def cells_of(done, status: int = 0) -> dict[str, dict]:
    assert done.returncode == status, done.stderr
    return {cell["configuration"]: cell for cell in json.loads(done.stdout)["cells"]}


def wait_until(condition) -> None:
    deadline = time.monotonic() + 60 * SLOWDOWN
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@contextmanager
def started(folder: Path, *command: object):
    with subprocess.Popen(list(map(str, command)), cwd=folder, env=environment(),
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def hanging_pids(folder: Path) -> list[int]:
    wait_until((folder / "pids").exists)
    return list(map(int, (folder / "pids").read_text().split()))


def test_study_without_a_file(vmlab, subject, tmp_path):
    done = vmlab("run", "--gc=generational,g1like", "--escape=none,partial", "--heap=16m",
                 "--launches=3", "--json", "--", "-Dgarbage=60", "-Dpairs=20000000", *subject)
    cells, lines = cells_of(done), read_lines(tmp_path / "vmlab.jsonl")
    assert list(cells) == ["generational/none", "generational/partial", "g1like/none",
                           "g1like/partial"]
    assert all(cell["good"] == 3 and cell["pauses"] > 2 for cell in cells.values())
    assert cells["g1like/none"]["bytes_removed"] == 0 < cells["g1like/partial"]["bytes_removed"]
    rounds = [[line["configuration"]["name"] for line in lines[at:at + 4]] for at in (0, 4, 8, 12)]
    assert all(set(names) == set(cells) for names in rounds) and len(set(map(tuple, rounds))) > 1
    assert [line["phase"] for line in lines] == ["warmup"] * 4 + ["measure"] * 12
    assert "[16/16, 0:00:" in done.stderr
    for line in lines:
        stats = line["stats"]
        assert (stats["collector"], stats["heap_limit"]) == (line["configuration"]["gc"], 16 * MIB)
        assert line["pauses"]["count"] == stats["pauses"]["count"]
        assert line["pauses"]["total_ns"] == stats["pauses"]["total_ns"]
        assert line["pauses"]["histogram"][-1][0] == pytest.approx(stats["pauses"]["max_ns"], 0.005)
        assert line["wall_ns"] > stats["uptime_ns"] and line["peak_rss"] > 8 * MIB


def test_analyses_multiply_only_the_jit(vmlab, subject):
    done = vmlab("run", "--engine=threaded,jit", "--escape=none,intra", *ONCE, "--json", "--",
                 *subject)
    assert list(cells_of(done)) == ["threaded", "jit/none", "jit/intra"]


def test_hotspot_as_the_baseline(vmlab, subject):
    serial, g1 = f"{JAVA} -XX:+UseSerialGC", f"{JAVA} -XX:+UseG1GC"
    cells = cells_of(vmlab("run", f"--baseline={serial}", f"--baseline={g1}", "--heap=16m", *ONCE,
                           "--json", "--", "-Dgarbage=60", *subject))
    assert list(cells) == [serial, g1, "modvm"] and cells["modvm"]["reference"] == serial
    for name in serial, g1:
        assert cells[name]["pauses"] > 2 and 0 < cells[name]["paused_s"] < cells[name]["time_s"]


@pytest.mark.parametrize("collector", ["Parallel", "Z", "Shenandoah"])
def test_pauses_of_hotspots_other_collectors(vmlab, subject, collector):
    command = f"{JAVA} -XX:+Use{collector}GC"
    done = vmlab("run", f"--baseline={command}", "--heap=64m", *ONCE, "--json", "--",
                 "-Dgarbage=200", *subject)
    assert cells_of(done)[command]["pauses"] > 2


def test_each_failure_is_marked(vmlab, subject, tmp_path):
    marks = {"": None, "fine": None, "crash": "1 crash", "memory": "1 out-of-memory",
             "thread": "1 out-of-memory", "throw": "1 error", "wrong": "1 wrong-output"}
    (tmp_path / "s.ini").write_text("[program p]\nargs = -cp classes Subject\n" + "".join(
        f"[variant v{fault}]\noptions = -Dfault={fault}\n" for fault in marks))
    dying = {"ASAN_OPTIONS": "handle_segv=0", "UBSAN_OPTIONS": "handle_segv=0"}  # by the signal
    cells = cells_of(vmlab("run", "s.ini", "--heap=16m", *ONCE, "--json", env=dying), status=1)
    assert {name[1:]: cell["failures"] for name, cell in cells.items()} == marks
    assert all((cell["time_s"] is None) == bool(cell["failures"]) for cell in cells.values())
    assert "IllegalStateException: asked for" in cells["vthrow"]["detail"]
    assert "1 crash" in vmlab("report", "s.jsonl").stdout


def test_timeout_ends_the_launch_with_its_children_and_nothing_else(vmlab, subject, tmp_path):
    with started(tmp_path, "sleep", "600") as bystander:
        done = vmlab("run", f"--timeout={4 * SLOWDOWN}", *ONCE, "--json", "--", "-Dfault=hang",
                     *subject)
        assert cells_of(done, status=1)["modvm"]["failures"] == "1 timeout"
        wait_until(lambda: not any(map(is_running, hanging_pids(tmp_path))))
        assert bystander.poll() is None


def test_interrupted_launch_ends_and_is_not_a_result(subject, tmp_path):
    with started(tmp_path, tool("vmlab"), "run", "--", "-Dfault=hang", *subject) as lab:
        pids = hanging_pids(tmp_path)
        lab.terminate()
        assert lab.wait() == -signal.SIGTERM
    wait_until(lambda: not any(map(is_running, pids)))
    assert not read_lines(tmp_path / "vmlab.jsonl")


def test_launch_is_repeated_after_a_suspension(subject, tmp_path):
    with started(tmp_path, tool("vmlab"), "run", *ONCE, "--", "-Dfault=hang", *subject) as lab:
        first = hanging_pids(tmp_path)
        lab.send_signal(signal.SIGSTOP)
        lab.send_signal(signal.SIGCONT)
        wait_until(lambda: hanging_pids(tmp_path) != first)
        (tmp_path / "go").touch()
        assert lab.wait() == 0
    assert len(read_lines(tmp_path / "vmlab.jsonl")) == 1


def test_killed_study_resumes_with_every_result_intact(vmlab, subject, tmp_path):
    study = ["run", "--gc=generational,g1like", "--launches=15", "--json", "--", *subject]
    results = tmp_path / "vmlab.jsonl"
    with started(tmp_path, tool("vmlab"), *study):
        wait_until(lambda: results.exists() and results.read_bytes().count(b"\n") >= 5)
    kept = results.read_bytes()
    assert kept.count(b"\n") < 32
    results.write_bytes(kept + kept[:100])
    done = vmlab(*study)
    assert [cell["good"] for cell in cells_of(done).values()] == [15, 15]
    assert "incomplete line" in done.stderr and "launches are already in" in done.stderr
    final = results.read_bytes()
    assert final.startswith(kept + kept[:100] + b"\n") and final.count(b"\n") == 33
    assert cells_of(vmlab(*study)) == cells_of(done) and results.read_bytes() == final


def test_changed_program_is_measured_afresh(vmlab, subject, tmp_path):
    shutil.copytree(tmp_path / "classes", tmp_path / "own")
    study = ["run", *ONCE, "--", "-cp", "own", "Subject"]
    for expected in 1, 1, 2:
        if expected == 2:
            (tmp_path / "own" / "New.class").write_text("changed")
        vmlab(*study).check()
        assert len(read_lines(tmp_path / "vmlab.jsonl")) == expected
    assert vmlab("report").stdout.count("Subject #") == 2


def test_smallest_heap_is_the_edge_and_heaps_are_its_multiples(vmlab, modvm, subject, tmp_path):
    program = ["-Dlive=20", *subject]
    done = vmlab("run", "--heap=1.5x,2x", *ONCE, "--json", "--", *program).check()
    report = json.loads(done.stdout)
    least = report["min_heaps"][0]["heap_bytes"] // MIB
    assert 20 < least < 32
    modvm(f"-Xms{least}m", f"-Xmx{least}m", *program).check()
    assert "OutOfMemoryError" in modvm(f"-Xms{least - 1}m", f"-Xmx{least - 1}m", *program).stderr
    assert [c["heap_bytes"] // MIB for c in report["cells"]] == [-(-3 * least // 2), 2 * least]

    results = tmp_path / "vmlab.jsonl"
    lines = results.read_text().splitlines(keepends=True)
    results.write_text("".join(lines[:4]))
    vmlab("run", "--heap=1.5x,2x", *ONCE, "--", *program).check()
    assert [line["job"] for line in read_lines(results)] == [json.loads(x)["job"] for x in lines]


def test_minheap_compares_collectors(vmlab, subject):
    done = vmlab("minheap", "--gc=generational,semispace", "--json", "--", "-Dlive=10", *subject)
    whole, halved = (found["heap_bytes"] for found in json.loads(done.check().stdout)["min_heaps"])
    assert 10 * MIB < whole < 20 * MIB < halved


def test_output_that_varies_is_explained_and_can_be_ignored(vmlab, subject):
    program = ["--launches=2", "--json", "--", "-Dfault=clock", *subject]
    done = vmlab("run", "--heap=2x", *program)
    assert done.returncode == 1 and "output varies" in done.stderr
    assert "see ignore" in cells_of(vmlab("run", *program), status=1)["modvm"]["detail"]
    for option in "--ignore=^now ", "--check-output=false":
        assert cells_of(vmlab("run", option, *program))["modvm"]["good"] == 2


def test_expected_output_and_the_programs_own_time(vmlab, subject, tmp_path):
    (tmp_path / "right").write_bytes(b"0 []\r\n")
    study = ["run", *ONCE, "--json", "--expect=right", r"--time-pattern=took (\S+) ms", "--"]
    assert cells_of(vmlab(*study, "-Dtook=12.5", *subject))["modvm"]["time_s"] == 0.0125
    for program in [*subject], ["-Dtook=1", *subject, "more"]:
        assert cells_of(vmlab(*study, *program), 1)["modvm"]["failures"] == "1 wrong-output"


def test_jobs_run_side_by_side_with_any_names(vmlab, subject, tmp_path):
    folder = tmp_path / "it's $(touch bad) é"
    folder.mkdir()
    (folder / "expected").write_text("0 [`touch bad`; x, jobs, ]\n")
    study = ["--gc=generational,g1like", "--launches=12", "--expect=expected", "--",
             "-cp", "../classes", "Subject", "`touch bad`; x", "jobs", ""]
    jobs = vmlab("jobs", *study, cwd=folder).check().stdout
    assert len(jobs.splitlines()) == 26
    run("parallel", "--will-cite", "-j8", input=jobs, cwd=tmp_path, env={"HOME": tmp_path}).check()
    run("sh", input=jobs).check()
    lines = read_lines(folder / "vmlab.jsonl")
    assert len({line["job"] for line in lines}) == len(lines) == 26
    assert Counter(line["outcome"] for line in lines) == {"ok": 26}
    assert not vmlab("jobs", *study, cwd=folder).check().stdout
    assert not list(tmp_path.rglob("bad"))


def test_each_machine_runs_the_whole_study(vmlab, subject):
    for machine in "north", "south":
        vmlab("run", f"--machine={machine}", *ONCE, "--", *subject).check()
    cells = json.loads(vmlab("report", "--json").stdout)["cells"]
    assert [(cell["machine"], cell["good"]) for cell in cells] == [("north", 1), ("south", 1)]


def test_peak_memory_is_never_that_of_vmlab(vmlab, subject, tmp_path):
    others = (result(1, detail=f"{number} {'x' * MIB}") for number in range(150))
    results = write_lines(tmp_path / "vmlab.jsonl", others)
    peak = cells_of(vmlab("run", *ONCE, "--json", "--", *subject))["modvm"]["peak_rss"]
    results.unlink()
    alone = cells_of(vmlab("run", *ONCE, "--json", "--", *subject))["modvm"]["peak_rss"]
    assert peak is None or peak < 1.5 * alone


def test_moved_tree_uses_its_own_modvm(subject, tmp_path):
    tree = tmp_path / "moved tree"
    for part in "bin", "lib/jvmkit":
        shutil.copytree(BUILD / part, tree / part, symlinks=True)
    os.symlink(tree / "bin" / "vmlab", tmp_path / "link")
    run(tmp_path / "link", "run", *ONCE, "--", *subject, cwd=tmp_path).check()
    [line] = read_lines(tmp_path / "vmlab.jsonl")
    assert line["command"].startswith(f"'{tree}/bin/modvm'")
