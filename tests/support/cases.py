"""A Java program as a case: run on two VMs, it must do the same on both."""

import dataclasses
import difflib
import hashlib
import itertools
import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .cache import cached_folder
from .paths import JAVA, JDK, jar
from .processes import DEFAULT_TIMEOUT, Result, run

DIFF_LINES = 40


@dataclass(frozen=True)
class Case:
    name: str
    args: Sequence[str]
    tags: Sequence[str] = ()
    status: int = 0
    stderr: bool = False  # whether standard error is compared


@dataclass(frozen=True)
class Outcome(Result):
    files: dict[str, str]  # the digest of each file left in the working folder


def expand(arg: str, **places: Path) -> str:
    """Fills in {jdk}, {jar:NAME} and each of `places`."""
    for name, path in {"jdk": JDK, **places}.items():
        arg = arg.replace(f"{{{name}}}", str(path))
    return re.sub(r"\{jar:([^}]+)\}", lambda match: str(jar(match[1])), arg)


def run_case(vm: Sequence[object], case: Case, timeout: float = DEFAULT_TIMEOUT) -> Outcome:
    """Runs `case` in an empty folder."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        result = run(*vm, *case.args, cwd=folder, timeout=timeout)
        files = {str(file.relative_to(folder)): hashlib.sha256(file.read_bytes()).hexdigest()
                 for file in folder.rglob("*") if file.is_file()}
    return Outcome(**dataclasses.asdict(result), files=files)


def reference(case: Case) -> Outcome:
    """What the stock java does. It runs again only when an argument or a file named changes."""
    def record(folder: Path) -> None:
        outcome = run_case([JAVA], case)
        assert outcome.returncode == case.status, f"java fails:\n{outcome.stdout}{outcome.stderr}"
        (folder / "outcome.json").write_text(json.dumps(dataclasses.asdict(outcome)))

    named = [Path(part) for arg in case.args for part in arg.split(os.pathsep)]
    folder = cached_folder([*case.args, *filter(Path.is_absolute, named)], record)
    return Outcome(**json.loads((folder / "outcome.json").read_text()))


def diff(expected: str, actual: str) -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), "java", "modvm",
                                 n=0, lineterm="")
    return "\n".join(itertools.islice(lines, DIFF_LINES))


def difference(case: Case, expected: Outcome, actual: Outcome) -> str | None:
    """Says how `actual` departs from `expected`, if it does."""
    if actual.returncode != expected.returncode:
        return (f"status {actual.returncode}, not {expected.returncode}\n"
                f"{actual.stdout[-500:]}{actual.stderr[:4000]}")
    if actual.stdout != expected.stdout:
        return f"stdout differs\n{diff(expected.stdout, actual.stdout)}\n{actual.stderr[:2000]}"
    if case.stderr and actual.stderr != expected.stderr:
        return f"stderr differs\n{diff(expected.stderr, actual.stderr)}"
    if actual.files != expected.files:
        names = {name for name, _ in actual.files.items() ^ expected.files.items()}
        return f"files differ: {sorted(names)}"
    return None


def assert_matches_java(vm: Sequence[object], case: Case,
                        timeout: float = DEFAULT_TIMEOUT) -> Outcome:
    __tracebackhide__ = True
    expected, actual = reference(case), run_case(vm, case, timeout)
    problem = difference(case, expected, actual)
    assert not problem, f"{' '.join(map(str, [*vm, *case.args]))}\n{problem}"
    return actual
