"""The attach protocol, with the JDK's own tools and with clients that misbehave."""

import os
import re
import signal
import socket
import stat
from contextlib import ExitStack

import pytest

from diagnose.hprof_reader import Dump
from diagnose.live_vm import (client_count, command, connect, exchange, listing_of, running,
                              socket_of, started, stock, wait_until)
from support import MODVM, ROOT, TESTS, compile_c, run


@pytest.fixture
def start(programs, tmp_path):
    with ExitStack() as stack:
        yield lambda *options, does="wait": stack.enter_context(
            running(*options, "-cp", programs, "Hoard", does, cwd=tmp_path))


@pytest.fixture
def vm(start):
    return start("-Xmx64m", "-Dgreeting=hello")


def test_jps_and_jcmd_list_it(vm):
    assert f"{vm.pid} Hoard wait -Xmx64m -Dgreeting=hello\n" in stock("jps", "-lmv").check().stdout
    assert not socket_of(vm.pid).exists()
    assert f"{vm.pid} Hoard wait\n" in stock("jcmd", "-l").check().stdout


def test_jstack_and_sigquit_agree(vm):
    def steady(lines):
        return [re.sub(r"cpu=\S+", "", line) for line in lines[1:]]

    wait_until(lambda: "(parking)" in command(vm, "Thread.print")[1])
    wait_until(lambda: "readBytes" in command(vm, "Thread.print")[1])
    lines = stock("jstack", vm.pid).check().stdout.splitlines(keepends=True)
    assert re.search(r'"holder" #\d+ daemon prio=5 .* nid=0x\w+ waiting on condition\n(.+\n)+'
                     r"\tat Hoard.hold\(Hoard.java:\d+\)\n\t- locked <0x\w+> \(a Hoard\$Local\)",
                     "".join(lines))
    vm.send_signal(signal.SIGQUIT)
    assert steady([vm.stdout.readline() for _ in lines]) == steady(lines)


def test_jmap(vm, tmp_path):
    histogram = stock("jmap", "-histo:live", vm.pid).check().stdout
    assert re.search(r"^ +\d+: +5000 +200000  Hoard\$Node$", histogram, re.MULTILINE)
    result = stock("jmap", "-dump:live,gz=1,file=a b.gz", vm.pid, cwd=tmp_path).check()
    assert "Heap dump file created" in result.stdout
    dumped = Dump(tmp_path / "a b.gz").counts()
    counted = {name: int(count) for count, name in re.findall(r": +(\d+) +\d+  (\S+)", histogram)}
    assert all(counted[name] == dumped[name.replace(".", "/")]
               for name in ["java.lang.String", "java.lang.Class", "java.util.HashMap$Node", "[B"])


def test_jcmd_and_jinfo(vm, tmp_path):
    (tmp_path / "script").write_text("Thread.print -l\nGC.run\nGC.heap_dump a.hprof\n"
                                     "GC.class_histogram\nVM.flags\nhelp GC.heap_dump\n")
    output = stock("jcmd", vm.pid, "-f", tmp_path / "script").check().stdout
    for expected in ["Locked ownable synchronizers", "Heap dump file created", "Hoard$Node",
                     "-XX:MaxHeapSize=67108864 ", "-overwrite"]:
        assert expected in output
    assert Dump(tmp_path / "a.hprof").counts()["Hoard$Node"] == 5000
    output = stock("jinfo", vm.pid).check().stdout
    assert "\ngreeting=hello\n" in output and "java_command: Hoard wait\n" in output


def test_every_listed_command_works(vm):
    arguments = {"GC.heap_dump": "filename=a.hprof", "VM.set_flag": "HeapDumpPath 'a b'"}
    names = command(vm, "help")[1].splitlines()[1:]
    assert len(names) > 10
    for name in names:
        assert f"Syntax: {name}" in command(vm, f"help {name}")[1]
        assert command(vm, f"{name} {arguments.get(name, '')}")[0] == 0
    assert exchange(vm, b"1\0printflag\0HeapDumpPath\0\0\0") == (0, "-XX:HeapDumpPath=a b\n")


def test_gc_run_collects(start):
    vm = start("-XX:+DisableExplicitGC", "-Xmn32m")
    assert ", 0 collections" in command(vm, "GC.heap_info")[1]
    command(vm, "GC.run")
    assert ", 1 collections" in command(vm, "GC.heap_info")[1]


def test_bad_requests_are_refused(vm):
    for line, cause in {
        "Nothing": 'unknown command "Nothing"',
        "GC.run now": 'unknown argument "now"',
        "GC.heap_dump": "filename is missing",
        "GC.heap_dump -gz=10 a": "from 1 to 9",
        "GC.heap_dump 'a": "unmatched quote",
        "GC.heap_dump no/a": "No such file or directory",
        "VM.set_flag MaxHeapSize 1": "fixed",
        "VM.set_flag HeapDumpOnOutOfMemoryError perhaps": "true or false",
        "": "empty",
    }.items():
        status, text = command(vm, line)
        assert status == 1 and cause in text
    assert exchange(vm, b"2\0")[0] == 101
    assert "cut short" in exchange(vm, b"1\0jcmd\0help")[1]
    assert "longer than" in exchange(vm, b"1\0" + b"x" * 4094)[1]
    assert 'no attach operation "load"' in exchange(vm, b"1\0load\0a\0b\0c\0")[1]


def test_the_parser_takes_any_bytes(tmp_path):
    fuzzer = compile_c(TESTS / "diagnose/mutate_requests.c", TESTS / "diagnose/fuzz_request.c",
                       ROOT / "libvm/diagnose/request.c",
                       output=tmp_path / "fuzz",
                       flags=[f"-I{ROOT / 'libvm'}", "-fsanitize=address,undefined",
                              "-fno-sanitize-recover=all"])
    result = run(fuzzer, 30_000, env={"G_DEBUG": "fatal-criticals", "G_SLICE": "always-malloc"})
    assert all(int(count) > 100 for count in re.findall(r"\d+", result.check().stdout))


def test_clients_that_die_or_stall_harm_nobody(vm):
    with connect(vm) as silent:
        silent.sendall(b"1\0jc")
        wait_until(lambda: client_count(vm.pid) == 1)
        for line in ["Thread.print", "GC.class_histogram", "GC.heap_dump a", "VM.dynlibs"]:
            with connect(vm) as hasty:
                hasty.sendall(f"1\0jcmd\0{line}\0\0\0".encode())
        assert command(vm, "VM.version")[0] == 0
    wait_until(lambda: client_count(vm.pid) == 0)


def test_only_the_same_user_may_attach(vm):
    connect(vm).close()
    assert stat.S_IMODE(socket_of(vm.pid).stat().st_mode) == 0o600
    assert stat.S_IMODE(listing_of(vm.pid).stat().st_mode) == 0o600
    if os.geteuid() != 0:
        return
    socket_of(vm.pid).chmod(0o666)  # so that the VM's own check is all that is left
    with socket.socket(socket.AF_UNIX) as connection:
        os.seteuid(65534)
        try:
            connection.connect(os.fspath(socket_of(vm.pid)))
        finally:
            os.seteuid(0)
        assert connection.makefile().read() == "1\nonly the VM's own user may attach\n"


def test_a_full_heap_can_be_dumped(start, tmp_path):
    vm = start("-Xmx8m", does="full")
    assert command(vm, "GC.heap_dump -all a.hprof")[0] == 0
    assert Dump(tmp_path / "a.hprof").counts()["[Ljava/lang/Object;"] > 10_000
    assert "stayFull" in command(vm, "Thread.print")[1]


def test_a_removed_socket_comes_back(vm):
    connect(vm).close()
    socket_of(vm.pid).unlink()
    assert command(vm, "VM.uptime")[0] == 0


def test_it_listens_from_the_start_without_signals(start):
    vm = start("-Xrs")
    assert socket_of(vm.pid).exists() and command(vm, "VM.uptime")[0] == 0


def next_vm_sweeps(modvm, pid):
    """A HotSpot that starts first takes the listing, and leaves the socket."""
    listing_of(pid).touch()
    modvm("-version").check()
    return not socket_of(pid).exists()


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGABRT, signal.SIGKILL])
def test_no_files_are_left(programs, tmp_path, modvm, ending):
    with started("prlimit", "--core=0", MODVM, "-cp", programs, "Hoard", "wait",
                 cwd=tmp_path) as vm:
        vm.stdout.readline()
        connect(vm).close()
        assert listing_of(vm.pid).exists()
        if ending:
            vm.send_signal(ending)
        else:
            vm.stdin.close()
        vm.wait()
    if ending == signal.SIGKILL:
        wait_until(lambda: next_vm_sweeps(modvm, vm.pid))
    assert not listing_of(vm.pid).exists() and not socket_of(vm.pid).exists()


def test_it_can_go_unlisted(start, run_tool):
    vm = start("-XX:-UsePerfData")
    assert not listing_of(vm.pid).exists()
    assert not re.search(rf"^{vm.pid} ", run_tool("vmdiag").check().stdout, re.MULTILINE)
    assert command(vm, "VM.uptime")[0] == 0


def test_attaching_can_be_disabled(start, run_tool, tmp_path):
    vm = start("-XX:+DisableAttachMechanism")
    assert "does not support the attach mechanism" in stock("jstack", vm.pid).stderr
    assert "has attaching disabled" in run_tool("vmdiag", vm.pid, "thread").stderr
    (tmp_path / f".attach_pid{vm.pid}").touch()
    vm.send_signal(signal.SIGQUIT)
    vm.stdout.readline()
    assert vm.stdout.readline().startswith("Full thread dump")
    assert not socket_of(vm.pid).exists()
