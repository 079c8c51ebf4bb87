"""A program, and two versions of the library that it uses."""

import zipfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pytest

from support import compile_java, jar

HERE = Path(__file__).parent


def pack(folder: Path, target: Path, prefix: str) -> Path:
    with zipfile.ZipFile(target, "w") as archive:
        for file in sorted(folder.glob(f"{prefix}/*.class")):
            archive.write(file, file.relative_to(folder))
    return target


@dataclass(frozen=True)
class Jars:
    app: Path
    old: Path
    new: Path


@pytest.fixture(scope="session")
def jars(tmp_path_factory) -> Jars:
    folder = tmp_path_factory.mktemp("jars")
    together = compile_java(HERE / "app", HERE / "old",
                            options=["--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"])
    return Jars(pack(together, folder / "app.jar", "app"),
                pack(together, folder / "old.jar", "lib"),
                pack(compile_java(HERE / "new"), folder / "new.jar", "lib"))


@pytest.fixture(scope="session")
def probes() -> Path:
    return compile_java(HERE / "probes", classpath=[jar("asm")])


@pytest.fixture
def cflink(run_tool):
    return partial(run_tool, "cflink")
