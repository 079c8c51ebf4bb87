"""What cflink shows about one class is what the VM does with it."""

import json
import re
from xml.etree import ElementTree

import pytest


@pytest.fixture
def view(cflink, probes):
    return lambda *words: json.loads(cflink("--json", "-cp", probes, *words).check().stdout)


@pytest.mark.parametrize("name", ["Shapes$Derived", "Shapes$Loader", "java.lang.Thread"])
def test_layout_is_the_vms(name, view, modvm, probes):
    lines = modvm("-cp", probes, "Shapes", name).check().stdout.splitlines()
    layout = view("--layout", name)
    rows = layout["instance"] + layout["statics"]
    assert lines and set(lines) == {f"{row['name']} {row['offset']}" for row in rows
                                    if row["class"] == name}
    ends = [row["offset"] + row["size"] for row in layout["instance"]]
    assert [0, *ends] == [*(row["offset"] for row in layout["instance"]), layout["size"]]
    assert layout["padding"] == sum(row["size"] for row in layout["instance"]
                                    if row["name"] == "(padding)")


def test_order_of_initialization(view, java, modvm, probes):
    steps = view("--init-order", "Shapes.Derived")["initialization"]
    names = [step["class"] for step in steps if step["class"] != "java.lang.Object"]
    for vm in (java, modvm):
        assert names == vm("-cp", probes, "Shapes").check().stdout.split()


def test_tables_name_the_selected_method(view):
    tables = view("--vtable", "Shapes$Derived")
    virtual = {row["method"]: (row["selected"], row["overrides"]) for row in tables["vtable"]}
    assert virtual["void hole()"] == ("Shapes$Derived", "Shapes$Base")
    assert virtual["void kept()"] == ("Shapes$Base", None)
    assert {(row["interface"], row["selected"], row["note"]) for row in tables["itable"]} == {
        ("Shapes$Plain", "Shapes$Derived", None), ("Shapes$Upper", "Shapes$Lower", "default"),
        ("Shapes$Lower", "Shapes$Lower", "default"), ("Shapes$Side", "Shapes$Side", "default")}


def test_tables_show_what_fails(cflink, jars):
    text = cflink("--vtable", jars.app, jars.new, "app.Cases$Behind").check().stdout
    assert re.search(r"lib.Lib\$Grows +1 +void second\(\) +AbstractMethodError\n", text)
    broken = cflink("--layout", jars.app, jars.new, "app.Cases$Orphan")
    assert broken.returncode == 1 and "NoClassDefFoundError: lib/Lib$RemovedBase" in broken.stderr


def test_hierarchy(cflink, probes):
    dot = cflink("--hierarchy", "-cp", probes, "Shapes$Base").check().stdout
    names = dict(re.findall(r'(n\d+) \[label="(?:\w+\\n)?([\w.$]+)\\n\(', dot))
    assert {(names[a], names[b], bool(dashed))
            for a, b, dashed in re.findall(r"(n\d+) -> (n\d+)( \[style=dashed)?", dot)} == {
        ("Shapes$Derived", "Shapes$Base", False), ("Shapes$Base", "java.lang.Object", False),
        ("Shapes$Base", "Shapes$Side", True)}


def test_picture_shows_a_missing_supertype(cflink, jars):
    svg = cflink("--hierarchy=svg", jars.app, "app.Cases$Orphan").check().stdout
    texts = [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]
    assert texts == ["app.Cases$Orphan", "(app.jar)", "lib.Lib$RemovedBase", "(missing)"]
