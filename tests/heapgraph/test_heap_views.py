"""The reports and the exports."""

import json
import re
from xml.etree import ElementTree

import pytest

from heapgraph.hprof import OBJECT, Hprof
from heapgraph.made_up import zoo
from heapgraph.real import histogram

GRAPHS = ["objects", "dominators", "classes"]
GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"


def texts_of(svg):
    texts = ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")
    return [text.text.replace("\xa0", " ").strip() for text in texts]


def without_ids(text):
    return re.sub(r" 0x[0-9a-f]+", "", text)


def test_report_names_the_leak_and_its_path(heapgraph, leak):
    result = heapgraph(leak).check()
    report, rows = without_ids(result.stdout), histogram(heapgraph(leak, "--histogram").stdout)
    objects, size = (sum(row[column] for row in rows.values()) for column in (0, 1))
    assert report.startswith(f"Total        {objects:,} objects, {size:,} bytes\n")
    assert rows["Leak$Session"] == (20000, 20000 * 40, 20000 * (40 + 32 + 24) + 528000)
    assert re.search(r"Biggest dominators\n.*\n.*%  class Leak\n.*%    java.util.HashMap\n", report)
    assert re.search(r"Likely leak\njava.util.HashMap\$Node\[32768\] retains", report)
    assert report.endswith(".cache -> java.util.HashMap\n"
                           "    .table -> java.util.HashMap$Node[32768]\n")
    assert result.stderr == ""


@pytest.mark.parametrize("classes, verdict", [
    (1, "20 instances of C0, with no single owner, retain 320 bytes (100.0%)"),
    (20, "None: no object or class retains 10% of the heap."),
])
def test_leak_with_no_single_owner(heapgraph, tmp_path, classes, verdict):
    dump = Hprof()
    for cls in [dump.add_class(f"C{i}") for i in range(classes)] * (20 // classes):
        dump.root(dump.instance(cls))
    assert verdict in heapgraph(dump.save(tmp_path / "z")).check().stdout


@pytest.mark.parametrize("name", ["Leak$Watched", "Watched"])
def test_path_passes_by_a_weak_shortcut(heapgraph, leak, name):
    assert without_ids(heapgraph(leak, f"--paths-to={name}").check().stdout).endswith(
        "    .detour -> java.lang.Object[1][]\n    [0] -> java.lang.Object[2]\n"
        "    [1] -> Leak$Watched\n")


def test_path_names_the_frame_and_the_thread(heapgraph, leak):
    assert '(GC root: local in Leak.main, thread "main")' in heapgraph(
        leak, "--paths-to=Leak$Local").check().stdout


def test_many_paths_are_merged(heapgraph, leak):
    text = heapgraph(leak, "--paths-to=Leak$Profile").check().stdout
    counts = re.findall(r"^([\d,]+) objects, reached|^Leak\$Profile 0x", text, re.MULTILINE)
    assert len(counts) < 5 and sum(int(count.replace(",", "") or 1) for count in counts) == 1000


@pytest.mark.parametrize("classes", [1, 2])
def test_long_lists_stay_short(heapgraph, export, tmp_path, classes):
    dump = Hprof()
    links = [dump.add_class(f"Link{i}", {"next": OBJECT}) for i in range(classes)]
    node = dump.string("tail")
    for cls in links * (1000 // classes):
        node = dump.instance(cls, node)
    dump.root(node)
    path = dump.save(tmp_path / "z")
    text = heapgraph(path, "--paths-to=String").check().stdout
    skipped = int(re.search(r"(\d+) more steps", text)[1])
    assert skipped > 950 and text.count(".next ->") + skipped == 1000
    assert f"{node:#x} retains 16,048 bytes" in heapgraph(path).check().stdout
    assert len(export(path, "--limit=30")[0]) < 10


def test_diff(heapgraph, tmp_path):
    for name, counts in {"a": {"Same": 1, "Gone": 2, "F$$Lambda$1+0x0001": 1},
                         "b": {"Same": 1, "New": 3, "F$$Lambda$1+0x0002": 1}}.items():
        dump = Hprof()
        for class_name, count in counts.items():
            for cls in [dump.add_class(class_name)] * count:
                dump.root(dump.instance(cls))
        dump.save(tmp_path / name)
    lines = heapgraph("--diff", "a", "b").check().stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[1:]] == [
        "+3 +48 +48 3 New", "-2 -32 -32 0 Gone", "+1 +16 - 5 (total)"]

    def rows(*words):
        lines = heapgraph("--json", *words).check().stdout.splitlines()
        return [tuple(json.loads(line).items()) for line in lines]

    new = (("class", "New"), ("instances", 3), ("shallow", 48), ("retained", 48))
    gone = (("class", "Gone"), ("instances", -2), ("shallow", -32), ("retained", -32))
    assert rows("--diff", "a", "b") == [new, gone] and rows("-n", "1", "b") == [new]
    assert heapgraph("--json", "--paths-to=New", "b").returncode == 2


def test_whole_graph_has_every_field_and_reference(export, tmp_path):
    nodes, edges = export(zoo().save(tmp_path / "z"))
    dog, = (node for node in nodes.values() if node["type"] == "zoo.Dog")
    arrows = {edge["label"]: edge["target"] for edge in edges if edge["source"] == dog["id"]}
    assert {field["name"]: field["value"] for field in dog["fields"]} == {
        "legs": "4", "good": "true", "tag": "'é'", "weight": "1.5", "age": "1.0E10", "b": "-1",
        "s": "-2", "chip": str(-2**63), **arrows}
    assert nodes[arrows["name"]]["text"] == "Rex"
    assert [edge["label"] for edge in edges if edge["kind"] == "weak"] == ["referent"]
    assert 'local in zoo.Keeper.feed, thread "feeder"' in {n.get("root") for n in nodes.values()}


def test_small_program_is_drawn_as_in_a_textbook(heapgraph, textbook, tmp_path):
    heapgraph(textbook, "-o", "g.svg").check()
    texts = texts_of(tmp_path / "g.svg")
    assert texts.count("Textbook$Link") == 3 and "byte[3]" not in texts
    assert {'"Ada"', '"Ωmega"', "-5000000000", "[2..9]", "local in Textbook.main"} <= set(texts)
    person = texts.index("Textbook$Person")
    assert texts[person + 1:person + 11:2] == ["name", "height", "initial", "retired", "friend"]


def test_from_chooses_what_is_drawn(export, textbook):
    def types(*options):
        return sorted(node["type"] for node in export(textbook, *options)[0].values())
    assert types("--from=Textbook$Link", "--limit=9") == [*["Textbook$Link"] * 3]
    assert "java.lang.Module" in types("--from=roots", "--limit=40")
    assert types("--from=int[]", "--limit=1", "--graph=dominators")[-1] == "int[]"


@pytest.mark.parametrize("graph", GRAPHS)
def test_large_heap_is_folded(heapgraph, leak, tmp_path, graph):
    heapgraph(leak, "-o", "g.svg", "--graph", graph).check()
    texts = " | ".join(texts_of(tmp_path / "g.svg"))
    assert 5 < texts.count("retains") <= 30
    if graph == "classes":
        assert "Leak$Session | 20,000 objects, 800.0 kB" in texts
    else:
        assert "20,000 × HashMap$Node" in texts and '"user-' in texts and "GC root" in texts


@pytest.mark.parametrize("graph", GRAPHS)
def test_graphml_and_json_agree(heapgraph, export, tmp_path, graph):
    dump = zoo().save(tmp_path / "z")
    nodes, edges = export(dump, "--graph", graph)
    heapgraph(dump, "--graph", graph, "-o", "g.GraphML").check()
    tree = ElementTree.parse(tmp_path / "g.GraphML")
    assert edges and [(edge["source"], edge["target"]) for edge in edges] == [
        (edge.get("source"), edge.get("target")) for edge in tree.iter(f"{GRAPHML}edge")]
    assert {key: str(node["retained"]) for key, node in nodes.items()} == {
        node.get("id"): node.findtext("*[@key='retained']") for node in tree.iter(f"{GRAPHML}node")}


@pytest.mark.parametrize("text, shown", [
    ('"];x[label=<<b>&amp;</td>]]>', None), ("\\N\\G\\l\\", None), ("é Ω 😀", None),
    ("\x1b[2J\n\0\u202e\ud800\uffff", r"\u001b[2J\n\u0000\u202e\ud800\uffff"),
], ids=range(4))
def test_heap_text_stays_text(heapgraph, export, tmp_path, text, shown):
    dump, shown = Hprof(), shown or text
    name = text.replace("/", "")
    dump.local(dump.instance(dump.add_class(name, {name: OBJECT}), dump.string(text)), text,
               dump.object_class, text)
    path = dump.save(tmp_path / "z")
    assert text in [node.get("text") for node in export(path)[0].values()]
    assert f'"{shown}"' in heapgraph(path, "--paths-to=String").check().stdout
    assert all(line.isprintable() for line in heapgraph(path).check().stdout.split("\n"))
    heapgraph(path, "-o", "g.graphml").check()
    assert shown in ElementTree.parse(tmp_path / "g.graphml").getroot().itertext()
    for graph in GRAPHS:
        assert heapgraph(path, "-o", "g.svg", "--graph", graph).check().stderr == ""
        texts = texts_of(tmp_path / "g.svg")
        assert graph == "classes" or f'"{shown}"' in texts
        assert texts.count(shown.replace("/", "")) >= 2  # the class, and its field


def test_png_and_dot(heapgraph, textbook, tmp_path):
    heapgraph(textbook, "-o", "g.png").check()
    assert (tmp_path / "g.png").read_bytes().startswith(b"\x89PNG")
    assert heapgraph(textbook, "--format=dot").check().stdout.startswith("digraph {")


def test_failed_export_keeps_the_old_file(heapgraph, textbook, tmp_path):
    (tmp_path / "g.svg").write_text("old")
    result = heapgraph(textbook, "-o", "g.svg", env={"PATH": tmp_path})
    assert result.returncode == 2 and "needs Graphviz" in result.stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("g.svg", "old")]
