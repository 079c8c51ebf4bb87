"""Dumps of real VMs, and what heapgraph and VisualVM say of a dump."""

import contextlib
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support import JAVA, JDK, class_path, compile_java, run
from support.processes import environment

HERE = Path(__file__).parent
VISUALVM = Path("/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar")

Histogram = dict[str, tuple[int, ...]]


def programs() -> Path:
    return compile_java(HERE / "java")


class Paused:
    """One of the programs, waiting in Waiting.pause."""

    def __init__(self, process: subprocess.Popen) -> None:
        self.process, self.pid = process, process.pid
        self.await_pause()

    def await_pause(self) -> None:
        assert self.process.stdout.readline() == b"ready\n"

    def go_on(self) -> None:
        self.process.stdin.write(b"\n")
        self.await_pause()

    def jcmd(self, *words: object) -> str:
        return run(JDK / "bin" / "jcmd", "-J-XX:TieredStopAtLevel=1", self.pid,
                   *words).check().stdout

    def dump(self, path: Path, *options: str) -> Path:
        self.jcmd("GC.heap_dump", *options, path)
        return path


@contextlib.contextmanager
def paused(*arguments: object, vm: Path = JAVA) -> Iterator[Paused]:
    """The program ends when its input is closed."""
    with subprocess.Popen([vm, "-cp", programs(), *map(str, arguments)], env=environment(),
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        yield Paused(process)


def histogram(text: str) -> Histogram:
    """Instances, shallow size and retained size, by class."""
    rows = [line.split(maxsplit=3) for line in text.splitlines()]
    return {row[3]: tuple(map(int, row[:3])) for row in rows if row[0].isdigit()}


def visualvm_command(dump: Path, subject: str) -> list[object]:
    """It also removes what VisualVM has cached of the dump."""
    shutil.rmtree(f"{dump}.hwcache", ignore_errors=True)
    driver = compile_java(HERE / "oracle", classpath=[VISUALVM])
    return [JAVA, "-cp", class_path(driver, VISUALVM), "VisualVm", dump, subject]
