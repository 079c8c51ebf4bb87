import json
from functools import partial
from pathlib import Path

import pytest

from support import compile_java
from vmlab.lab_files import write_lines


@pytest.fixture
def vmlab(run_tool):
    return partial(run_tool, "vmlab")


@pytest.fixture
def subject(tmp_path: Path) -> list[str]:
    """The arguments of java that run java/Subject.java, in the test's folder."""
    (tmp_path / "classes").symlink_to(compile_java(Path(__file__).parent / "java"))
    return ["-cp", "classes", "Subject"]


@pytest.fixture
def report_of(vmlab, tmp_path: Path):
    """The JSON report of made-up lines."""
    def report(lines, *options: str, status: int = 0) -> dict:
        done = vmlab("report", "--json", *options, write_lines(tmp_path / "made.jsonl", lines))
        assert (done.returncode, done.stderr) == (status, "")
        return json.loads(done.stdout)
    return report
