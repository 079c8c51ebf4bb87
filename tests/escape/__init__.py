"""What the tests of the escape analyses, cfescape and the oracle share."""

import json
import re
from pathlib import Path

from support import TESTS, compile_java, run, tool
from support.cases import Case
from support.paths import plugins

HERE = TESTS / "escape"
ANALYSES = [plugin.stem for plugin in plugins("escape")]


def classes() -> Path:
    return compile_java(HERE / "Cases.java", HERE / "Fates.java")


def comments(name: str, pattern: str) -> dict[int, re.Match]:
    """The lines of a Java file that match, by their numbers."""
    return {number: match for number, line in enumerate((HERE / name).read_text().splitlines(), 1)
            if (match := re.search(pattern, line))}


def ask(*arguments: object, **options) -> dict:
    """cfescape's answer, which must have no finding."""
    return json.loads(run(tool("cfescape"), "--json", *arguments, **options).check().stdout)


def class_path_of(case: Case) -> str:
    return case.args[case.args.index("-cp") + 1]
