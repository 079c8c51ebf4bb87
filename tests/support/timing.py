"""Measures one run of a program, for the benchmarks."""

import resource
import subprocess
import tempfile
import time
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

from .processes import environment


class Sample(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sample(command: Sequence[object], statuses: Container[int] = (0,),
           cwd: Path | None = None) -> Sample:
    """The output is thrown away. The peak comes from time(1), as ours would include Python's."""
    with tempfile.NamedTemporaryFile() as peak:
        start, cpu_start = time.perf_counter(), children_cpu_seconds()
        result = subprocess.run(["time", "-q", "-f%M", "-o", peak.name, *map(str, command)],
                                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=cwd,
                                env=environment())
        seconds = time.perf_counter() - start
        assert result.returncode in statuses, (command[:8], result.returncode, result.stderr[-999:])
        return Sample(seconds, children_cpu_seconds() - cpu_start,
                      int(Path(peak.name).read_text()) / 1024)
