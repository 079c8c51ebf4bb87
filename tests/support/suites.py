"""The suites in tests/bench/, which the tests check and the benchmarks time.

A suite is a folder with sources in src/, and a suite.toml:

    classpath = ["xalan2"]    # the Debian jars that the sources compile against
    [[case]]
    name = "hello"
    args = ["-cp", "{classes}", "Hello"]
    tags = ["compute"]

In args, {classes} is the compiled sources, {suite} the folder, {jdk} the JDK and {jar:NAME} a
Debian jar.
"""

import tomllib

from .cases import Case, expand
from .compilers import compile_java
from .paths import TESTS, jar

BENCH = TESTS / "bench"


def suite_names() -> list[str]:
    return sorted(file.parent.name for file in BENCH.glob("*/suite.toml"))


class Suite:
    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = BENCH / name
        settings = tomllib.loads((self.folder / "suite.toml").read_text())
        self.jars = [jar(stem) for stem in settings.get("classpath", [])]
        self.entries = {entry["name"]: entry for entry in settings["case"]}

    def case(self, name: str, scale: float) -> Case:
        """The case with its work multiplied by `scale`."""
        entry = self.entries[name]
        classes = compile_java(BENCH / "Work.java", self.folder / "src", classpath=self.jars)
        args = [expand(arg, classes=classes, suite=self.folder) for arg in entry["args"]]
        return Case(name, [f"-Dscale={scale}", *args], entry.get("tags", ()))
