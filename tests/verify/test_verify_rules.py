"""Each rule gives the verdict that is written beside it: in HotSpot, in the VM and in cfverify."""

from itertools import product
from pathlib import Path

from classfile.assembler import save
from rules import ERRORS, RULES, VERSIONS, subject, write_library, write_rules
from support import JAVA, MODVM
from verdicts import Verdict, tool_errors, vm_verdicts

TYPES = ["Ljava/lang/Object;", "Lp/Root;", "LSibling;", "LT;", "LFace;", "Ljava/lang/Cloneable;",
         "Ljava/lang/String;", "LGone;", "[I", "[B", "[Z", "[[I", "[Ljava/lang/Object;",
         "[Lp/Root;", "[LSibling;", "[LT;", "[LFace;", "[Ljava/io/Serializable;", "[[LSibling;",
         "[LGone;"]


def is_subsequence(part: list[str], whole: list[str]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)


def differences(expected: dict[str, str], actual: dict[str, str]) -> list[str]:
    return [f"{name}: {actual.get(name)!r} for {error!r}"
            for name, error in expected.items() if actual.get(name) != error]


def compare(cases: Path, library: Path) -> tuple[dict[str, Verdict], dict[str, Verdict]]:
    hotspot, ours = (vm_verdicts([vm], cases, [library]) for vm in (JAVA, MODVM))
    errors = {name: verdict.error for name, verdict in hotspot.items()}
    assert {verdict.stage for verdict in hotspot.values()} == {"link"}
    assert not differences(errors, {name: verdict.error for name, verdict in ours.items()})
    found = tool_errors(cases, [library])
    assert not differences(errors, {name: "".join(found[name]) for name in found})
    # HotSpot's type inference also asks for classes whose place in the hierarchy it knows.
    assert not [f"{name}: {verdict.requests} for {hotspot[name].requests}"
                for name, verdict in ours.items()
                if not (verdict.requests == hotspot[name].requests if name.endswith("61")
                        else is_subsequence(verdict.requests, hotspot[name].requests))]
    return hotspot, ours


def test_rules(tmp_path):
    hotspot, ours = compare(write_rules(tmp_path / "cases"), write_library(tmp_path / "library"))
    written = {f"{name} {version}": ERRORS[letter] for name, (letters, *_) in RULES.items()
               for version, letter in zip(VERSIONS, letters, strict=True)}
    assert not differences(written, {name: verdict.error for name, verdict in hotspot.items()})
    for name in ("underflow", "float for int", "unset local", "wrong value", "frame too narrow",
                 "protected field read", "no super constructor", "wrong kind of constant"):
        for case in (f"{name} 61", f"{name} 49"):
            assert ours[case].headline == hotspot[case].headline


def test_every_assignment(tmp_path):
    for (n, (value, target)), version in product(enumerate(product(TYPES, TYPES)), (61, 49)):
        save(tmp_path / "cases" / f"{n} {version}.class",
             subject(version, f"({value}){target}", "aload_0; areturn"))
    hotspot, _ = compare(tmp_path / "cases", write_library(tmp_path / "library"))
    assert {verdict.error for verdict in hotspot.values()} == {"", *map(ERRORS.get, "VN")}


def test_every_merge(tmp_path):
    uses = ["Lp/Root;", "[Lp/Root;", "[Ljava/lang/Object;", "Ljava/lang/Cloneable;", "LFace;"]
    for n, (first, second, use) in enumerate(product(TYPES, TYPES, uses)):
        save(tmp_path / "cases" / f"{n} 49.class",
             subject(49, f"({first}{second}I){use}",
                     "iload_2; ifeq x; aload_1; astore_0; x: aload_0; areturn"))
    hotspot, _ = compare(tmp_path / "cases", write_library(tmp_path / "library"))
    assert {verdict.error for verdict in hotspot.values()} == {"", *map(ERRORS.get, "VN")}
