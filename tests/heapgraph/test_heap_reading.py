"""The forms that a dump takes, the layouts of VMs, live VMs, and bad input."""

import gzip
import os
import pty
import random
import re
import struct
import subprocess
import sys
import time

import pytest

from heapgraph.hprof import BYTE, END, OBJECT, SEGMENT, Hprof, record
from heapgraph.made_up import zoo
from heapgraph.real import histogram, paused, programs
from support import JAVA, MODVM, tool

ZOO = {"zoo.Dog": (1, 56, 160), "java.lang.String": (2, 48, 96), "byte[]": (3, 72, 72),
       "java.lang.Object[]": (1, 32, 56), "zoo.Animal": (2, 48, 24),
       "java.lang.Thread": (1, 16, 64), "java.lang.ref.WeakReference": (1, 16, 16)}


def in_members(content):
    return b"".join(gzip.compress(content[at:at + 100]) for at in range(0, len(content), 100))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, in_members])
@pytest.mark.parametrize("per_segment", [None, 1, 1000])
@pytest.mark.parametrize("id_size", [4, 8])
def test_every_form_reads_alike(heapgraph, tmp_path, id_size, per_segment, pack):
    (tmp_path / "a dump").write_bytes(pack(zoo(id_size).content(per_segment)))
    assert histogram(heapgraph("a dump", "--histogram", "--layout=hotspot").check().stdout) == ZOO


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(pack):
    done = subprocess.run([tool("heapgraph"), "--histogram", "-"], input=pack(zoo().content()),
                          capture_output=True, check=True)
    assert histogram(done.stdout.decode()) == ZOO


def test_classes_may_follow_their_instances(heapgraph, tmp_path):
    dump = zoo()
    dump.heap.reverse()
    assert histogram(heapgraph(dump.save(tmp_path / "z"), "--histogram").check().stdout) == ZOO


def test_dump_over_4_gb(heapgraph, tmp_path):
    """The file is sparse."""
    dump, length = Hprof(), 2**31 - 8
    keys = [dump.new_id() for _ in range(3)]
    dump.root(dump.array([*keys, dump.string("far away")]))
    with (tmp_path / "big").open("wb") as file:
        file.write(dump.start())
        for key in keys:
            head = b"\x23" + dump.id(key) + struct.pack(">IIB", 0, length, BYTE)
            file.write(struct.pack(">BII", SEGMENT, 0, len(head) + length) + head)
            file.seek(length, os.SEEK_CUR)
        file.write(record(SEGMENT, b"".join(dump.heap)) + record(END, b""))
    rows = histogram(heapgraph("big", "--histogram").check().stdout)
    assert rows["java.lang.Object[]"] == (1, 32, 32 + 3 * (length + 16) + 48)
    assert '"far away"' in heapgraph("big", "--paths-to=String").check().stdout


@pytest.mark.parametrize("id_size, note, options, dog, array", [
    (8, "", [], 56, 32),
    (4, "", [], 48, 32),
    (8, "jvmkit-layout header=8 array-header=16 reference=4 alignment=8", [], 48, 32),
    (8, "jvmkit-layout header=8 array-header=16 reference=4 alignment=8",
     ["--layout=reference=8"], 56, 48),
    (8, "", ["--layout=hotspot-large,alignment=32"], 64, 64),
])
def test_layouts(heapgraph, tmp_path, id_size, note, options, dog, array):
    dump = zoo(id_size)
    dump.text(note)
    rows = histogram(heapgraph(dump.save(tmp_path / "z"), "--histogram", *options).check().stdout)
    assert (rows["zoo.Dog"][1], rows["java.lang.Object[]"][1]) == (dog, array)


@pytest.mark.parametrize("vm, options", [
    (JAVA, []), (MODVM, []),
    (JAVA, ["-XX:-UseCompressedOops", "-XX:-UseCompressedClassPointers", "-Xshare:off",
            "-XX:ObjectAlignmentInBytes=32"]),
    pytest.param(JAVA, ["-XX:-UseCompressedOops"], marks=pytest.mark.full),
    pytest.param(JAVA, ["-XX:+UseZGC"], marks=pytest.mark.full),
], ids=lambda value: getattr(value, "name", None) or "".join(value))
def test_sizes_of_a_live_vm_are_its_own(heapgraph, tmp_path, vm, options):
    with paused(*options, "Leak", 1000, vm=vm) as running:
        ours = heapgraph("--pid", running.pid, "--histogram", env={"TMPDIR": tmp_path})
        table = re.findall(r"\d+: +(\d+) +(\d+) +(\S+)", running.jcmd("GC.class_histogram"))
    rows = histogram(ours.check().stdout)
    theirs = {name: (int(count), int(size)) for count, size, name in table}
    for name in ("Leak$Session", "Leak$Profile", "Leak$Local", "java.util.TreeMap$Entry"):
        assert rows[name][:2] == theirs[name]
    assert rows["java.lang.Object[][]"][:2] == theirs["[[Ljava.lang.Object;"]
    assert not list(tmp_path.iterdir())


def test_gzipped_by_hotspot_and_compared_with_the_live_vm(heapgraph, tmp_path):
    with paused("Leak", 10000) as running:
        before = running.dump(tmp_path / "before.hprof.gz", "-gz=1")
        running.go_on()
        lines = heapgraph("--diff", before, "--pid", running.pid).check().stdout.splitlines()
    assert lines[1].split() == ["+10000", "+400000", "+1224000", "20000", "Leak$Session"]


def test_dump_that_modvm_writes_at_exit(heapgraph, modvm):
    modvm("--heap-dump=exit.hprof", "-cp", programs(), "Leak", 20000).check()
    report = heapgraph("exit.hprof").check().stdout
    assert "header=8 array-header=16 reference=4 alignment=8 (modvm)" in report
    assert re.search(r"Likely leak\njava.util.HashMap\$Node\[32768\]", report)


def test_process_that_is_not_a_jvm_gets_no_signal(heapgraph):
    script = ("import signal; signal.signal(signal.SIGQUIT, lambda *_: print('quit'));"
              "print('ready', flush=True); input()")
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        result = heapgraph("--pid", child.pid)
        assert child.communicate(b"\n")[0] == b""
    assert (result.returncode, result.stderr) == (
        2, f"heapgraph: process {child.pid} is not a JVM\n")


def test_jvm_that_would_die_of_sigquit_gets_none(heapgraph):
    with paused("-Xrs", "-XX:+DisableAttachMechanism", "Leak", 1) as running:
        result = heapgraph("--pid", running.pid)
        running.go_on()
    assert result.returncode == 2 and "does not catch SIGQUIT" in result.stderr


def test_truncation_anywhere_is_reported(heapgraph, tmp_path):
    content, objects = zoo().content(), 0
    for size in [*range(31, len(content), 11), len(content) - 9, len(content) - 1]:
        (tmp_path / "cut").write_bytes(content[:size])
        result = heapgraph("cut", "--histogram")
        assert result.returncode == 1 and f"truncated at byte {size}" in result.stderr
        found = sum(row[0] for row in histogram(result.stdout).values())
        assert found >= objects
        objects = found
    assert objects == sum(row[0] for row in ZOO.values())


@pytest.mark.parametrize("pack", [bytes, lambda content: gzip.compress(content, 1)])
def test_truncated_dump_still_shows_the_leak(heapgraph, leak, tmp_path, pack):
    content = pack(leak.read_bytes())
    (tmp_path / "cut").write_bytes(content[:len(content) * 8 // 10])
    result = heapgraph("cut")
    assert result.returncode == 1 and re.search("warning: cut: .* truncated", result.stderr)
    assert "Unreachable  0 objects" in result.stdout
    assert 0 < histogram(heapgraph("cut", "--histogram").stdout)["Leak$Session"][2]


def test_gzip_with_a_wrong_checksum(heapgraph, leak, tmp_path):
    (tmp_path / "bad").write_bytes(gzip.compress(leak.read_bytes(), 1)[:-8] + bytes(8))
    result = heapgraph("bad")
    assert result.returncode == 1 and "gzip stream is damaged" in result.stderr


@pytest.mark.parametrize("spoil, message", [
    (lambda dump: dump.heap.append(b"\x77"), "bad heap record, with tag 0x77"),
    (lambda dump: dump.add(0x21, None, dump.id(0x999), bytes(4)), "is missing or does not fit"),
    (lambda dump: dump.add(0x21, None, dump.id(dump.string_class), bytes(4)), "does not fit"),
    (lambda dump: dump.array([], dump.array([])), "which is taken"),
    (lambda dump: dump.add_class("Ring", {"f": OBJECT}, dump.new_id() + 16), "have no end"),
])
def test_damage_is_named_and_the_rest_is_read(heapgraph, tmp_path, spoil, message):
    dump = zoo()
    spoil(dump)
    result = heapgraph(dump.save(tmp_path / "z"), "--histogram")
    assert result.returncode == 1 and message in result.stderr
    assert histogram(result.stdout)["zoo.Dog"] == ZOO["zoo.Dog"]


def test_random_damage_never_crashes(heapgraph, tmp_path):
    rng, content = random.Random(1), zoo().content()
    views = [[], ["--format=dot"], ["--format=json"], ["--format=dot", "--limit=2"],
             ["--paths-to=String"], ["--format=graphml", "--graph=classes"]]
    for _ in range(200):
        damaged = bytearray(content)
        for _ in range(3):
            damaged[rng.randrange(len(damaged))] = rng.choice([0, 1, 2, 0x10, 0x20, 0xff])
        (tmp_path / "bad").write_bytes(damaged)
        result = heapgraph("bad", *rng.choice(views))
        assert result.returncode in (0, 1, 2)
        assert re.fullmatch(r"(heapgraph: .*\n)*", result.stderr)


@pytest.mark.parametrize("content, message", [
    (b"", "it is empty"),
    (b"PK\3\4" * 100, "not an HPROF heap dump"),
    (gzip.compress(bytes(10_000_000)), "not an HPROF heap dump"),
    (b"JAVA PROFILE 1.0.2\0", "truncated within its header"),
    (b"JAVA PROFILE 1.0.3\0" + bytes(12), "version 1.0.3"),
    (b"JAVA PROFILE 1.0.2\0\0\0\0\5" + bytes(8), "ids have 5 bytes"),
], ids=range(6))
def test_other_files_are_refused(heapgraph, tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    result = heapgraph("file")
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize("arguments, message", [
    ("", "give one dump"), ("z z", "give one dump"), ("--diff z", "two dumps"),
    ("missing", "No such file"), (".", "Is a directory"), ("/dev/zero", "not an HPROF"),
    ("z --histogram --paths-to=A", "only one of"), ("z --graph=classes", "need -o"),
    ("z -o g.pdf", 'not "pdf"'), ("z -o g.dot -g trees", 'not "trees"'),
    ("z -o z --format=dot", "replace the dump"), ("z -o no/g.dot", "cannot write no/g.dot"),
    ("z -o g.svg -n 0", "is for dot"), ("z -o g.svg -n 9999", "at most 2000"),
    ("z --limit=-1", "takes a number"), ("z --layout=alignment=12", "bad layout"),
    ("z --paths-to=Cat", "no class named Cat"), ("z --paths-to=0x1", "no object has the id"),
    ("--pid=0", "not a process id"), ("--pid=-1", "not a process id"),
    ("--pid=2147483647", "there is no process"),
])
def test_bad_usage(heapgraph, tmp_path, arguments, message):
    zoo().save(tmp_path / "z")
    result = heapgraph(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["z"]


def test_slow_work_shows_progress_on_a_terminal(leak):
    content = leak.read_bytes()
    screen, terminal = pty.openpty()
    with subprocess.Popen([tool("heapgraph"), "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=terminal, env={**os.environ, "TERM": "xterm"}) as child:
        child.stdin.write(content[:1_000_000])
        time.sleep(0.4)
        report = child.communicate(content[1_000_000:])[0]
    os.close(terminal)
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    assert re.match(rb"\rUnpacking: \d+ MB", shown) and shown.endswith(b"\r\033[K")
    assert report.startswith(b"Total")
