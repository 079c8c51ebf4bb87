"""The verdicts of each analysis, on the cases of Cases.java and on whole libraries."""

import re

import pytest

from escape import ANALYSES, ask, classes, comments
from support import compile_java, jar

EXPECTED = comments("Cases.java", r"// (\w+) (\w+) \S+$")


def own_sites(*options: object) -> dict[int, dict]:
    return {site["line"]: site for site in ask(*options, "-cp", classes(), "Cases")["sites"]
            if not site["inlined_at"]}


def verdict(site: dict) -> str:
    return "lent" if site["escape"] == "argument" and site["only_lent"] else site["escape"]


def line_of(text: str) -> int:
    [number] = comments("Cases.java", re.escape(text))
    return number


@pytest.mark.parametrize("column, analysis", [(1, "intra"), (2, "connection")])
def test_verdicts(column, analysis):
    sites = own_sites(f"--escape={analysis}")
    assert len(EXPECTED) > 40
    assert ({line: verdict(sites[line]) for line in EXPECTED}
            == {line: row[column] for line, row in EXPECTED.items()})


def test_none_lets_everything_escape():
    sites = own_sites("--escape=none")
    assert {sites[line]["escape"] for line in EXPECTED} == {"global"}


def test_partial_proves_at_least_as_much_as_connection():
    order = ["global", "partial", "argument", "none"]
    sites = own_sites("--escape=connection", "--compare=partial", "--all")
    assert all(order.index(site["compared"]["escape"]) >= order.index(site["escape"])
               for site in sites.values())
    rare = sites[line_of("static int rarely") + 1]["compared"]
    assert rare["escape"] == "partial"
    assert rare["reasons"] == [
        f"stored in the static field Cases.sink at Cases.java:{line_of('if (i == 7)') + 1}"]


def test_reasons_follow_calls_and_holders():
    sites = own_sites("--escape=connection")
    call, holder = line_of("leak(new Node())"), line_of("Node holder =")
    assert sites[call]["reasons"] == [
        f"passed to Cases.leak at Cases.java:{call}",
        f"stored in the static field Cases.sink at Cases.java:{line_of('static void leak(')}"]
    assert sites[holder + 1]["reasons"] == [
        f"stored in the field Cases$Node.next at Cases.java:{holder + 1}",
        f"held by the Cases$Node made at Cases.java:{holder}",
        f"stored in the static field Cases.sink at Cases.java:{holder + 2}"]


def test_reasons_spell_array_types_as_source_does(tmp_path):
    source = tmp_path / "Rows.java"
    source.write_text("class Rows { static Object make() { return new char[][] {{}}; } }")
    _, inner = ask("--escape=connection", compile_java(source))["sites"]
    assert inner["reasons"][1] == "held by the char[][] made at Rows.java:1"


def test_a_closed_world_settles_virtual_calls():
    sites = own_sites("--escape=connection", "--closed-world")
    assert verdict(sites[line_of("shape.measure(")]) == "lent"
    assert verdict(sites[line_of("unknown.visit(")]) == "global"


def test_a_lambda_keeps_its_interface_open(tmp_path):
    source = tmp_path / "Open.java"
    source.write_text("""class Open {
        interface Sink { void take(Object o); }
        interface Drain extends Sink { }
        static class Quiet implements Sink { public void take(Object o) { } }
        static Object kept;
        static Drain loud = o -> kept = o;
        static void give(Sink sink) { sink.take(new int[1]); } }""")
    [site] = ask("--closed-world", "--method=give", compile_java(source))["sites"]
    assert site["escape"] == "global"


def test_a_pointer_with_too_many_objects_is_safe(tmp_path):
    stores = "".join(f"all[{i}] = new int[1];\n" for i in range(100))
    source = tmp_path / "Many.java"
    source.write_text("class Many { static Object kept; static void fill(int i) {"
                      f"Object[] all = new Object[100]; {stores} kept = all[i]; }} }}")
    sites = ask("--escape=connection", compile_java(source))["sites"]
    assert [site["escape"] for site in sites if site["type"] == "int[]"] == ["global"] * 100


def test_what_a_missing_class_gets_escapes(tmp_path):
    source = tmp_path / "Uses.java"
    source.write_text("""class Uses {
        static Object kept;
        static void call() { Gone.take(new int[1]); }
        static int after() { Gone.take(null); return new int[2].length; }
        static Object make() { return new Gone(); }
        static void handle() { int[] a = {}; try { call(); } catch (Lost e) { kept = a; } } }
        class Gone { static void take(Object o) { } }
        class Lost extends RuntimeException { }""")
    answer = ask("--escape=connection", compile_java(source) / "Uses.class", cwd=tmp_path)
    assert [(site["line"], site["escape"]) for site in answer["sites"]] == [
        (3, "global"), (4, "none"), (5, "global"), (6, "global")]
    assert "cannot be loaded (2, such as Gone)" in answer["assumptions"][-1]


@pytest.mark.parametrize("analysis", ANALYSES)
@pytest.mark.parametrize("library", [
    [jar("junit")], [jar("asm")], ["java.util.zip.ZipFile", "java.util.ResourceBundle"],
    pytest.param(["-m", "java.base"], marks=pytest.mark.full)], ids=str)
def test_graphs_of_real_code_are_well_formed(analysis, library):
    assert len(ask(f"--escape={analysis}", "--check-ir", *library)["sites"]) > 30
