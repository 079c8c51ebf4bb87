"""Each pass makes of the graphs in golden/ and build/ what the .out files say.

After a change that is meant, run this with JVMKIT_ACCEPT=1 and read the difference.
"""

import os
import re

import pytest

from support import TESTS, compile_java

GOLDEN = sorted((TESTS / "ir" / "golden").glob("*.ir"))
BUILDER = TESTS / "ir" / "build"


def graphs_of(text: str) -> list[str]:
    return re.split(r"(?<=\n\n)(?=# )", text)


def compare(actual: str, expected_file):
    if os.environ.get("JVMKIT_ACCEPT"):
        expected_file.write_text(actual)
    assert actual == expected_file.read_text()


@pytest.mark.parametrize("file", GOLDEN, ids=lambda file: file.stem)
def test_pass(driver, file):
    """A graph whose title starts with "Stays" must not change, so the .out file leaves it out."""
    steps = file.read_text().partition("\n")[0].removeprefix("# steps:").split()
    before = graphs_of(driver(file).check().stdout)
    after = graphs_of(driver(file, *steps).check().stdout)
    changed = []
    for old, new in zip(before, after, strict=True):
        if old.startswith("# Stays"):
            assert new == old
        else:
            assert new != old
            changed.append(new)
    compare("".join(changed), file.with_suffix(".out"))


@pytest.mark.parametrize("name", ["fold", "number", "checks", "loads"])
def test_each_part_of_simplify_has_its_switch(driver, name):
    file = TESTS / "ir" / "golden" / f"{name}.ir"
    others = [f"no-{other}" for other in ("fold", "number", "checks", "loads") if other != name]
    assert (driver(file, *others, "simplify").check().stdout
            != driver(file, *others, f"no-{name}", "simplify").check().stdout)


def test_builder(modvm):
    """Nothing is inlined and no profile is taken, so the graphs depend on no heuristic but the
    guesses of frequencies, which are left out, as are the supertypes of the library's classes."""
    text = modvm("--jit-sync", "--jit-check", "--jit-thresholds=3,0", "--jit-disable=inline",
                 "-XX:-DoEscapeAnalysis", "--print-ir=Shapes.*",
                 "-cp", compile_java(BUILDER), "Shapes").check().stderr
    built = [graph for graph in graphs_of(text) if re.match(r"# Shapes\.\w.*, after build", graph)]
    compare(re.sub(r" frequency \S+|^(class|interface) java/.*\n", "", "".join(built), flags=re.M),
            BUILDER / "Shapes.out")
