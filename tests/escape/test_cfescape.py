"""cfescape's command line and formats."""

import csv
import io
import shutil
from functools import partial
from xml.etree import ElementTree

import pytest

from classfile.assembler import Assembler, save, u2
from escape import ask, classes
from support import compile_c

STATIC = 0x8
NEW_INT_ARRAY = b"\x04\xbc\x0a"
ARETURN = b"\xb0"


@pytest.fixture
def cfescape(run_tool):
    return partial(run_tool, "cfescape", "-cp", classes())


def odd_class(folder, method: str, instructions: bytes):
    cls = Assembler()
    cls.member(STATIC, method, "()Ljava/lang/Object;", cls.code(instructions))
    return save(folder / "Odd.class", cls)


def test_text(cfescape):
    lines = cfescape("--method=returned", "Cases").check().stdout.splitlines()
    place = lines[2].split()[-1]
    assert lines[:6] == [
        "Cases.returned()", f"  {place}: new Cases$Node: global escape",
        f"      returned at {place}", "",
        "Sites by partial: 0 no escape, 0 argument, 0 partial, 1 global;"
        " 0 more are kept once inlined.", "Assumptions:"]


def test_a_returned_object_is_judged_again_where_it_is_inlined():
    sites = ask("--escape=connection", "--all", "--method=main", "-cp", classes(), "Cases")["sites"]
    [own] = ask("--method=returned", "-cp", classes(), "Cases")["sites"]
    [inlined] = [site for site in sites if site["place"] == own["place"]]
    assert (inlined["escape"], len(inlined["inlined_at"])) == ("argument", 1)


@pytest.mark.parametrize("pattern, methods", [
    ("local", {"local()"}), ("Cases.l*d", {"linked()"}), ("r*ly(I)I", {"rarely(int)"}),
    ("l*l", {"local()"})])
def test_method_patterns(pattern, methods):
    sites = ask(f"--method={pattern}", classes())["sites"]
    assert {site["method"] for site in sites} == {f"Cases.{method}" for method in methods}


def test_csv_agrees_with_json(cfescape):
    rows = list(csv.DictReader(io.StringIO(cfescape("--csv", "Cases").check().stdout)))
    assert [(row["method"], row["place"], row["escape"], row["reasons"]) for row in rows] == [
        (site["method"], site["place"], site["escape"], "; ".join(site["reasons"]))
        for site in ask("-cp", classes(), "Cases")["sites"]]


def test_compare_shows_only_differences(cfescape):
    options = ["--escape=intra", "--compare=connection", "--method=passed", "Cases"]
    assert [(site["escape"], site["compared"]["escape"])
            for site in ask("-cp", classes(), *options)["sites"]] == [("global", "argument")] * 2
    assert "Sites where connection proves more: 2; less: 0." in cfescape(*options).check().stdout


def test_graph(cfescape):
    svg = cfescape("--escape=connection", "--method=linked", "--graph=svg", "Cases").check().stdout
    texts = [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]
    assert (texts.count("Cases$Node"), texts.count("next"), texts.count("other")) == (5, 2, 1)


def test_odd_names_stay_text(cfescape, tmp_path):
    name = '"\\N&amp,\x1b'
    odd = odd_class(tmp_path, name, NEW_INT_ARRAY + ARETURN)
    assert "\x1b" not in cfescape(odd).check().stdout
    assert ask(odd)["sites"][0]["method"] == f"Odd.{name}()"
    assert '"\\N&amp,' in "".join(
        ElementTree.fromstring(cfescape("--graph=svg", odd).check().stdout).itertext())

    formula = Assembler("=1+1")
    formula.member(STATIC, "m", "()Ljava/lang/Object;", formula.code(NEW_INT_ARRAY + ARETURN))
    table = cfescape("--csv", save(tmp_path / "Formula.class", formula)).check().stdout
    assert list(csv.reader(io.StringIO(table)))[1][0] == "'=1+1.m()"


def test_unverifiable_code_is_not_analysed(tmp_path):
    [site] = ask(odd_class(tmp_path, "m", NEW_INT_ARRAY + b"\x60" + ARETURN))["sites"]
    assert site["escape"] == "global" and "fails verification" in site["reasons"][0]
    assert ask(odd_class(tmp_path, "m", b"\xbb" + u2(999) + ARETURN))["sites"] == []


def test_a_class_that_cannot_be_loaded_is_a_finding(run_tool, tmp_path):
    shutil.copy(classes() / "Cases$Square.class", tmp_path)
    result = run_tool("cfescape", "Cases$Square.class")
    assert result.returncode == 1 and "NoClassDefFoundError: Cases$Shape" in result.stderr


@pytest.mark.parametrize("arguments, message", [
    ([], "no input"),
    (["Absent"], "class or file not found: Absent"),
    (["--method=absent", "Cases"], "no method with code matches absent"),
    (["--escape=absent", "Cases"], "no analysis absent; the choices are"),
    (["--compare=./absent.so", "Cases"], "no analysis ./absent.so"),
    (["--graph", "Cases"], "--graph draws one method"),
    (["--graph=gif", "--method=local", "Cases"], "dot, svg or png"),
    (["--graph", "--escape=intra", "--method=local", "Cases"], "intra draws no graph"),
    (["--json", "--csv", "Cases"], "choose one of"),
    (["--oracle=absent"], "absent: No such file"),
    (["--oracle=."], "Is a directory"),
])
def test_errors(cfescape, arguments, message):
    result = cfescape(*arguments)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize("source, message", [
    ("int other;", "does not export ir_escape_plugin"),
    ("unsigned ir_escape_plugin = 999;", "built for ABI version 999")])
def test_bad_plugins(cfescape, tmp_path, source, message):
    (tmp_path / "bad.c").write_text(source + "\n")
    plugin = compile_c(tmp_path / "bad.c", output=tmp_path / "bad.so")
    result = cfescape(f"--escape={plugin}", "Cases")
    assert result.returncode == 2 and message in result.stderr
