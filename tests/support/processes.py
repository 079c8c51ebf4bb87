"""Runs programs in a fixed environment, with a time limit."""

import os
import shlex
import signal
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .paths import BUILD, JDK, MODE

DEFAULT_TIMEOUT = 120
SLOWDOWN = {"release": 1, "debug": 4, "sanitize": 10, "thread": 20}[MODE]
USER_SETTINGS = {"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}


@dataclass(frozen=True)
class Result:
    """A finished run. Bytes that are not UTF-8 appear as surrogate escapes."""

    returncode: int
    stdout: str
    stderr: str
    seconds: float

    def check(self) -> "Result":
        """Fails unless the program succeeded."""
        assert self.returncode == 0, f"status {self.returncode}\n{self.stdout}{self.stderr}"
        return self


def environment(changes: Mapping[str, object] | None = None) -> dict[str, str]:
    """This process's variables, less those that change how Java runs. None removes a variable."""
    inherited = {name: value for name, value in os.environ.items() if name not in USER_SETTINGS}
    merged = {**inherited, "LC_ALL": "C.UTF-8", "JAVA_HOME": JDK,
              "XDG_CACHE_HOME": BUILD / "test-cache", **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def run(*command: object, cwd: Path | None = None, env: Mapping[str, object] | None = None,
        input: str = "", timeout: float = DEFAULT_TIMEOUT) -> Result:
    """Runs `command`. Past the time limit it kills it, with its children, and raises."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    with subprocess.Popen(words, cwd=cwd, env=environment(env), start_new_session=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as child:
        try:
            output = child.communicate(input.encode(), timeout * SLOWDOWN)
        except subprocess.TimeoutExpired as expired:
            raise TimeoutError(f"{shlex.join(words)}\nstdout: {expired.stdout!r}\n"
                               f"stderr: {expired.stderr!r}") from None
        finally:
            if child.returncode is None:
                os.killpg(child.pid, signal.SIGKILL)
    stdout, stderr = (stream.decode(errors="surrogateescape") for stream in output)
    return Result(child.returncode, stdout, stderr, time.perf_counter() - start)
