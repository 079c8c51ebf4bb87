"""The VM's heap dumps, read by a reader of the tests' own and by VisualVM's."""

import os
import stat
import struct
import threading
from pathlib import Path

import pytest

from diagnose.hprof_reader import Dump
from diagnose.live_vm import COLLECTORS
from support import MODVM, TESTS, class_path, compile_java, run

VISUALVM = Path("/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")
LAYOUT = "jvmkit-layout header=8 array-header=16 reference=4 alignment=8"


@pytest.fixture
def hoard(modvm, programs):
    return lambda *options, does=(): modvm(*options, "-cp", programs, "Hoard", *does)


def read(path: Path) -> Dump:
    """Checks what holds of every dump of Hoard."""
    dump = Dump(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert next(iter(dump.texts.values())) == LAYOUT
    assert dump.reached() == set(dump.edges)
    assert (dump.counts()["Hoard$Node"], dump.counts()["Hoard$Garbage"]) == (5000, 0)
    return dump


@pytest.mark.parametrize("collector", COLLECTORS)
def test_each_occasion_under_each_collector(hoard, tmp_path, collector):
    result = hoard(f"--gc={collector}", "-Xmx24m", "--heap-dump=exit.hprof",
                   does=["live.hprof", "all.hprof"]).check()
    assert result.stdout + result.stderr == ""
    assert read(tmp_path / "live.hprof").counts()["Hoard$Weak"] == (collector == "epsilon")
    assert read(tmp_path / "all.hprof").counts()["Hoard$Weak"] == 1
    read(tmp_path / "exit.hprof")

    result = hoard(f"--gc={collector}", "-Xmx24m", "-XX:+HeapDumpOnOutOfMemoryError",
                   "-XX:HeapDumpPath=full.hprof", does=["fill", "fill"])
    assert result.stdout.startswith(
        "java.lang.OutOfMemoryError: Java heap space\nDumping heap to full.hprof ...\n"
        f"Heap dump file created [{(tmp_path / 'full.hprof').stat().st_size} bytes in ")
    assert result.stdout.count("Dumping") == 1
    dump = read(tmp_path / "full.hprof")
    assert dump.values[dump.statics("Hoard")["FILL"]]["size"] > 50
    assert "fill" in {method for trace in dump.traces.values() for method, _, _ in trace}


def test_values_and_roots(hoard, tmp_path, engine):
    hoard(f"--engine={engine}", does=["a.hprof"]).check()
    dump = read(tmp_path / "a.hprof")
    statics = dump.statics("Hoard")
    node = dump.values[statics["chain"]]
    assert node == {"next": node["next"], "number": 4999, "letter": 0x20ac, "real": 2.5,
                    "wide": 0x1122334455667788, "small": -2}
    assert dump.values[statics["SHORTS"]] == (1, -2, 300)
    assert dump.values[statics["LARGE"]] == (0,) * 299_999 + (42,)

    held = {kind: rest for kind, key, *rest in dump.roots if dump.types[key] == "Hoard$Local"}
    assert set(held) == {"frame", "monitor"}
    serial, depth = held["frame"]
    (thread, _, trace), = [root[1:] for root in dump.roots
                           if root[0] == "thread" and root[2] == serial]
    assert bytes(dump.values[dump.values[dump.values[thread]["name"]]["value"]]) == b"holder"
    method, source, line = dump.traces[trace][depth]
    assert (method, source) == ("hold", "Hoard.java")
    text = (TESTS / "diagnose/java/Hoard.java").read_text().splitlines()[line - 1]
    assert "countDown" in text or "await" in text
    assert ("class", *dump.classes("Hoard")) in dump.roots


def test_a_loader_is_kept_by_what_keeps_it_in_the_vm(hoard, tmp_path):
    hoard(does=["a.hprof"]).check()
    dump = read(tmp_path / "a.hprof")
    lost = dump.reached() - dump.reached(without=dump.statics("Hoard")["plugin"])
    assert "java/net/URLClassLoader" in {dump.types[key] for key in lost}
    assert set(dump.classes("Plugin")) <= lost


@pytest.mark.full
def test_visualvm_reads_it(hoard, java, tmp_path):
    hoard("--heap-dump=a.hprof").check()
    oracle = compile_java(TESTS / "diagnose" / "oracle", classpath=[VISUALVM])
    result = java("-cp", class_path(oracle, VISUALVM), "Roots", "a.hprof").check()
    assert result.stdout == ("5000 nodes, the first is 4999 and retains 5000\n"
                             "jvmkit\nlocal of hold\n")


@pytest.mark.parametrize("ending, status", [("exit", 7), ("halt", 0)])
def test_exit_replaces_an_older_dump(hoard, tmp_path, ending, status):
    (tmp_path / "a.hprof.gz").write_text("older")
    assert hoard("--heap-dump=a.hprof.gz", does=[ending]).returncode == status
    assert (tmp_path / "a.hprof.gz").read_bytes().startswith(b"\x1f\x8b")
    read(tmp_path / "a.hprof.gz")
    assert len(os.listdir(tmp_path)) == 1


def test_a_folder_gets_a_name_with_the_pid(hoard, tmp_path):
    hoard("-Xmx24m", "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={tmp_path}",
          "-XX:HeapDumpGzipLevel=1", does=["fill"]).check()
    read(*tmp_path.glob("java_pid[0-9]*.hprof.gz"))


def test_the_bean_overwrites_nothing(hoard, tmp_path):
    (tmp_path / "a.hprof").write_text("precious")
    (tmp_path / "link.hprof").symlink_to("elsewhere")
    assert hoard(does=["a.hprof", "link.hprof", "no/a.hprof"]).check().stdout.splitlines() == [
        f"java.io.IOException: cannot write the heap dump {cause}" for cause in
        ["a.hprof: File exists", "link.hprof: File exists",
         "no/a.hprof: No such file or directory"]]
    assert (tmp_path / "a.hprof").read_text() == "precious"


@pytest.mark.parametrize("path, cause", [
    ("no/a.hprof", "No such file or directory"), (".", "Is a directory"),
])
def test_a_hopeless_path_is_refused_before_the_program_runs(hoard, path, cause):
    result = hoard(f"--heap-dump={path}", does=["wait"])
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"modvm: cannot write the heap dump {path}: {cause}\n"


@pytest.mark.parametrize("ending", [[], ["halt"]])
def test_a_full_disk_is_an_error(hoard, ending):
    result = hoard("--heap-dump=/dev/full", does=ending)
    assert result.returncode == 1
    assert result.stderr == "modvm: cannot write the heap dump /dev/full: No space left on device\n"


def test_a_failed_dump_leaves_things_as_they_were(programs, tmp_path):
    (tmp_path / "old.hprof").write_text("precious")
    result = run("prlimit", "--fsize=100000", MODVM, "--heap-dump=old.hprof", "-cp", programs,
                 "Hoard", "new.hprof", cwd=tmp_path)
    assert "new.hprof: File too large" in result.stdout
    assert "old.hprof: File too large" in result.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"old.hprof": "precious"}


def test_flags_match_java(modvm, java, programs):
    arguments = ["-Xmx64m", "-XX:+DisableExplicitGC", "-cp", programs, "Flags"]
    assert modvm(*arguments).check().stdout == java(*arguments).check().stdout


@pytest.mark.full
def test_a_dump_over_4_gb_is_framed_and_an_array_that_long_is_cut(modvm, programs, tmp_path):
    records = []

    def skim():
        with open(tmp_path / "pipe", "rb") as pipe:
            pipe.read(31)
            while header := pipe.read(9):
                tag, _, size = struct.unpack(">BII", header)
                records.append((tag, size))
                while size:
                    size -= len(pipe.read(min(size, 1 << 20))) or size

    os.mkfifo(tmp_path / "pipe")
    reader = threading.Thread(target=skim, daemon=True)
    reader.start()
    result = modvm("--gc=epsilon", "-Xmx6g", "--heap-dump=pipe", "-cp", programs, "Hoard", "huge")
    reader.join(10)
    assert "cut to the 4 GiB that a record holds: 1" in result.check().stderr
    assert records[-1] == (0x2c, 0) and {tag for tag, _ in records} == {1, 2, 4, 5, 0x1c, 0x2c}
    assert sum(size for _, size in records) > 1 << 32
