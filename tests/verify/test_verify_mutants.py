"""Seeded single-change mutants of real classes get HotSpot's verdict, in the VM and in cfverify."""

from collections import Counter
from pathlib import Path

import pytest

from support import JAVA, MODVM, jar, run
from verdicts import Verdict, helpers, tool_errors, vm_verdicts

JARS = [jar(name) for name in ("asm", "junit", "guava", "clojure", "scala-library", "ecj")]
LIBRARY = [*JARS, jar("spec.alpha"), jar("core.specs.alpha")]  # clojure.jar's Class-Path
FORMAT_ERRORS = {"ClassFormatError", "UnsupportedClassVersionError"}
NOT_REWRITTEN = "Illegal class file encountered"
BATCH, TOTAL, SAMPLE = 4000, 20_000, 800


def differs_by_order(hotspot: Verdict, ours: Verdict, found: list[str]) -> bool:
    """HotSpot takes methods in the order of their names' addresses. So where they fail in different
    ways, any of those ways may be its verdict. At version 50 an unreadable stack map is one of
    them, which we do not reach if an earlier method sends the class to type inference."""
    hides_map = ours.message.startswith("(class: ") and hotspot.message.startswith("StackMapTable")
    return ours.stage == hotspot.stage == "link" and (hotspot.error in found or hides_map)


def disagreement(hotspot: Verdict, ours: Verdict, found: list[str]) -> str | None:
    # HotSpot has verified such a class, and then given up on rewriting its subroutines.
    expected = "" if hotspot.message.startswith(NOT_REWRITTEN) else hotspot.error
    if (ours.stage, ours.error) != (hotspot.stage, expected) \
            and not differs_by_order(hotspot, ours, found):
        return f"modvm: {ours}"
    if not ours.error and not set(ours.requests) <= set(hotspot.requests):
        return f"modvm also loads {set(ours.requests) - set(hotspot.requests)}"
    # Whether a class may extend another is a matter for cflink.
    if (ours.stage == "link" or ours.error in FORMAT_ERRORS) and ours.error != [*found, ""][0]:
        return f"cfverify: {found}"
    return None


def compare(folder: Path, first: int, count: int) -> None:
    quick_java = [JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    run(*quick_java, "-cp", helpers(), "Mutate", folder, first, count, *JARS, timeout=600).check()
    hotspot, ours = (vm_verdicts(vm, folder, LIBRARY) for vm in (quick_java, [MODVM]))
    found = tool_errors(folder, LIBRARY)
    problems = [f"{name}: HotSpot: {verdict.error or 'passes'} {verdict.headline}; {problem}"
                for name, verdict in hotspot.items()
                if (problem := disagreement(verdict, ours[name], found[name]))]
    errors = Counter(verdict.error for verdict in hotspot.values())
    print("HotSpot's errors:", errors, "\nexcused:",
          [name for name, verdict in hotspot.items() if verdict.error != ours[name].error])
    assert not problems, "\n".join(problems)
    assert len(hotspot) == count
    assert all(errors[error] > count / 20 for error in ("", "VerifyError", "ClassFormatError"))


def test_sample_of_mutants(tmp_path):
    compare(tmp_path, 0, SAMPLE)


@pytest.mark.full
@pytest.mark.parametrize("first", range(0, TOTAL, BATCH))
def test_all_mutants(tmp_path, first):
    compare(tmp_path, first, BATCH)
