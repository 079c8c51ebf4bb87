"""VMs that keep running while a test looks inside them."""

import getpass
import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from support import BUILD, JDK, MODVM, Result, run, tool
from support.processes import DEFAULT_TIMEOUT, SLOWDOWN, environment

COLLECTORS = sorted(plugin.stem for plugin in (BUILD / "lib/jvmkit/plugins/gc").glob("*.so"))
PATIENCE = DEFAULT_TIMEOUT * SLOWDOWN


@contextmanager
def started(*command: object, cwd: Path, **options) -> Iterator[subprocess.Popen]:
    """A child with pipes, which is killed unless it has ended."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, **options}
    with subprocess.Popen([str(word) for word in command], cwd=cwd, env=environment(), text=True,
                          **pipes) as child:
        try:
            yield child
        finally:
            child.kill()


@contextmanager
def running(*arguments: object, cwd: Path, program: Path = MODVM) -> Iterator[subprocess.Popen]:
    """A VM that has printed its `greeting`, and must end well when its input does."""
    with started(program, *arguments, cwd=cwd) as vm:
        vm.greeting = vm.stdout.readline()
        assert vm.greeting
        yield vm
        if vm.returncode is None:
            vm.stdin.close()
            assert vm.wait(PATIENCE) == 0


def wait_until(condition: Callable[[], object]):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def client_count(pid: int) -> int:
    """The VM's threads that are serving a client."""
    return run("ps", "-L", "-p", pid, "-o", "comm").check().stdout.count("Attach Client")


def socket_of(pid: int) -> Path:
    return Path(f"/tmp/.java_pid{pid}")


def listing_of(pid: int) -> Path:
    return Path(f"/tmp/hsperfdata_{getpass.getuser()}/{pid}")


def connect(vm: subprocess.Popen) -> socket.socket:
    """A raw connection; vmdiag starts the listener."""
    if not socket_of(vm.pid).exists():
        run(tool("vmdiag"), vm.pid, "classloader").check()
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(PATIENCE)
    connection.connect(os.fspath(socket_of(vm.pid)))
    return connection


def exchange(vm: subprocess.Popen, request: bytes) -> tuple[int, str]:
    """The status and the text of the reply."""
    with connect(vm) as connection:
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        status, _, text = connection.makefile("rb").read().partition(b"\n")
    return int(status), text.decode()


def command(vm: subprocess.Popen, line: str) -> tuple[int, str]:
    """What jcmd would be told, without the time that it takes to start."""
    return exchange(vm, f"1\0jcmd\0{line}\0\0\0".encode())


def stock(name: str, *arguments: object, **options) -> Result:
    return run(JDK / "bin" / name, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", *arguments,
               **options)
