"""What cfdump shows beyond javap."""

import json
import os
import pty
import random
import re
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest

from assembler import (CLASS, FLOAT, METHOD, PUBLIC, RETURN, STATIC, STRING, Assembler, archive,
                       save, table, u2, u4)
from specimens import HOSTILE_TEXT, specimens
from support import JDK, ROOT, TESTS, class_path, compile_java, jar, tool

COLOUR_CODE = re.compile("\033\\[[0-9]*m")
UNSAFE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u202e]")


@pytest.fixture
def hostile(tmp_path):
    """Hostile text in every place where a name is shown."""
    c = Assembler(HOSTILE_TEXT)
    name = HOSTILE_TEXT.replace("[", "").replace(";", "")
    call = b"\xb8" + u2(c.ref(METHOD, HOSTILE_TEXT, HOSTILE_TEXT, f"(L{name};)V"))
    code = c.code(b"\x13" + u2(c.named(STRING, HOSTILE_TEXT)) + call + RETURN,
                  [u2(0, 3, 6, c.this)])
    c.member(STATIC, HOSTILE_TEXT, f"(L{name};)V", code, c.attribute(HOSTILE_TEXT, b"ab"))
    c.attributes += [c.attribute("SourceFile", u2(c.utf8(HOSTILE_TEXT))),
                     c.attribute("SourceDebugExtension", b"\033[31m\x9b")]
    return save(tmp_path / "evil\033[31m.class", c)


def on_terminal(*command, **variables) -> str:
    """Standard output and standard error, as a terminal receives them."""
    ours, theirs = pty.openpty()
    environment = {"TERM": "xterm", **variables}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        chunks = []
        with open(ours, "rb", buffering=0) as terminal:
            try:
                while chunk := terminal.read(4096):
                    chunks.append(chunk)
            except OSError:  # how Linux reports that the other side has closed
                pass
    return b"".join(chunks).decode().replace("\r\n", "\n")


def test_colour_on_a_terminal_adds_nothing_else(cfdump):
    arguments = [
        "-v", "-p", "--system", JDK, "java.util.Optional", "jrt:/java.sql/module-info.class"
    ]
    plain, coloured = cfdump(*arguments).stdout, on_terminal(tool("cfdump"), *arguments)
    assert coloured != plain == COLOUR_CODE.sub("", coloured)
    assert cfdump("--color=always", *arguments).stdout == coloured
    assert on_terminal(tool("cfdump"), *arguments, NO_COLOR="1") == plain


@pytest.mark.parametrize("command", ["cfdump", "cfdump --hex", "cfdump --json", "cfdump --cfg",
                                     "cpdump --uses", "cpdump --json", "cpdump --graph"])
def test_names_stay_text_on_a_terminal(hostile, tmp_path, command):
    name, *options = command.split()
    damaged = save(tmp_path / "cut\033[31m.class", hostile.read_bytes()[:-3])
    shown = on_terminal(tool(name), "--color=never", *options, hostile, damaged)
    assert "u001b[31m" in shown and not UNSAFE.search(shown)


def test_names_stay_text_in_a_diff(cfdump, hostile, sample):
    shown = cfdump("--diff", hostile, sample).stdout
    assert "u001b[31m" in shown and not UNSAFE.search(shown)


def svg_texts(svg: str) -> list[str]:
    return [
        node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    ]


@pytest.mark.parametrize("command", [("cfdump", "--cfg=svg"), ("cpdump", "--graph=svg")])
def test_names_stay_text_in_a_picture(run_tool, hostile, command):
    result = run_tool(*command, hostile).check()
    shown = 'a"b\\l\\u001b[31m\\u0007\\u202e\\u0085&amp;<b>{|}\\ud800\\u0000\'%s'
    assert any(shown in text for text in svg_texts(result.stdout)) and not result.stderr


def test_names_stay_text_in_json(cfdump, hostile):
    document = json.loads(cfdump("--json", hostile).check().stdout)
    assert document["this_class"] == document["methods"][0]["name"] == HOSTILE_TEXT
    assert document["location"] == str(hostile)


@pytest.mark.parametrize("pattern, names", [("run", ["run"]), ("*run*", ["run", "lambda$run$0"]),
                                            ("*(I*", ["branches"]), ("<?linit>", ["<clinit>"])])
def test_method_pattern(cfdump, sample, pattern, names):
    option = f"--method={pattern}"
    [document] = map(json.loads, cfdump(option, "--json", sample).check().stdout.splitlines())
    assert [method["name"] for method in document["methods"]] == names
    assert cfdump(option, sample).stdout.count("Code:") == len(names)
    assert re.findall(r"methods\[\d\] (.*)", cfdump(option, "--hex", sample).stdout) == names
    assert cfdump(option, "--cfg", sample).stdout.count("subgraph") == len(names)


def test_method_pattern_leaves_out_the_rest(cfdump, sample):
    listing = cfdump("--method=branches", sample.parent).check().stdout
    assert listing.count("Classfile") == 1
    assert "Constant pool" not in listing and "QUOTE" not in listing
    assert listing[listing.index("  synchronized <E"):-2] in cfdump(sample).stdout


@pytest.mark.parametrize("arguments, message", [
    (["--method=absent"], "no method matches"),
    (["--json", "--hex"], "choose one"),
    (["-public", "-p"], "choose one"),
    (["--json", "-c"], "do not apply"),
    (["--cfg=gif"], "dot, svg or png"),
    (["--diff"], "two inputs"),
    (["--diff", "."], "two classes"),
])
def test_bad_usage(cfdump, sample, arguments, message):
    result = cfdump(*arguments, sample, cwd=sample.parent)
    assert result.returncode == 2 and message in result.stderr


def test_json_agrees_with_the_listing(cfdump):
    documents = map(json.loads, cfdump("--json", *specimens()).check().stdout.splitlines())
    from_json = [(str(each["offset"]), each["opcode"] + "_w" * each.get("wide", False))
                 for document in documents for method in document["methods"]
                 for attribute in method["attributes"]
                 for each in attribute.get("instructions", [])]
    assert from_json == re.findall(r"^ +(\d+): ([a-z]\w+)",
                                   cfdump("-c", "-p", *specimens()).stdout, re.M)


def test_json_values(cfdump, sample):
    document = json.loads(cfdump("--json", sample).check().stdout)
    method = document["methods"][2]
    code = method["attributes"][0]
    assert (method["access_flags"], method["access"]) == (0xa0, ["ACC_SYNCHRONIZED", "ACC_VARARGS"])
    cases = [{"key": -1, "target": 64}, {"key": 2000, "target": 64}]
    assert dict(offset=39, opcode="lookupswitch", target=70, cases=cases) in code["instructions"]
    caught = [row["catch_type"] for row in code["exception_table"]]
    assert caught[2:4] == ["java/lang/Exception", None]
    frames = next(each["frames"] for each in code["attributes"] if each["name"] == "StackMapTable")
    assert [frame["offset"] for frame in frames[:3]] == [32, 38, 64]


def test_every_json_key_is_documented(cfdump):
    keys = set()
    for line in cfdump("--json", *specimens()).check().stdout.splitlines():
        json.loads(line, object_pairs_hook=lambda pairs: keys.update(check_distinct(pairs)))
    quoted = re.findall(r"`(\w+)`(†?)", (ROOT / "docs" / "cfdump.md").read_text())
    assert not keys - {key for key, _ in quoted} - {f"{key}_index" for key, mark in quoted if mark}


def check_distinct(pairs) -> set[str]:
    assert len(dict(pairs)) == len(pairs)
    return set(dict(pairs))


def test_hex_puts_bytes_beside_their_field(cfdump, sample):
    listing = cfdump("--hex", sample).check().stdout
    assert re.search(r"^000006  00 3d +major_version = 61$", listing, re.M)
    assert re.search(r" c4 84 00 09 03 e8 +109: wide iinc 9 1000$", listing, re.M)
    assert re.search(r" 00 a0 +access = 0x00a0 ACC_SYNCHRONIZED ACC_VARARGS$", listing, re.M)


def test_cfg_edges(cfdump, tmp_path):
    c = Assembler(version=49)
    code = b"\x1a\xab\0\0" + u4(19, 1, 7, 24) + b"\x1a\x99\xff\xeb" + b"\0\xb1" + b"\xbf"
    handlers = [u2(20, 24, 26, c.named(CLASS, "E")), u2(24, 25, 26, 0)]
    c.member(STATIC, "m", "(I)V", c.code(code, handlers))
    graph = cfdump("--cfg", save(tmp_path / "Odd.class", c)).check().stdout
    starts = dict(re.findall(r'(\w+) \[.*label="(\d+):', graph))
    edges = {(int(starts[tail]), int(starts[head]), label) for tail, head, label
             in re.findall(r'(\w+) -> (\w+)(?:.*label="(.*)")?', graph)}
    assert edges == {(0, 25, "7"), (0, 20, "default"), (20, 24, ""), (20, 0, ""), (20, 26, "E"),
                     (24, 25, ""), (24, 26, "any")}


def test_cfg_as_png(sample):
    command = [tool("cfdump"), "--cfg=png", "--method=run", sample]
    assert subprocess.run(command, capture_output=True, check=True).stdout.startswith(b"\x89PNG")
    assert "not for a terminal" in on_terminal(*command)


def test_picture_without_graphviz(cfdump, sample):
    result = cfdump("--cfg=svg", sample, env={"PATH": "/nonexistent"})
    assert result.returncode == 2 and "needs Graphviz" in result.stderr


def test_diff_ignores_pool_order(cfdump, java, sample, tmp_path):
    """ASM renumbers the pool, and with the padding every ldc becomes an ldc_w."""
    classes = compile_java(TESTS / "classfile" / "java" / "Renumber.java", classpath=[jar("asm")])
    java("-cp", class_path(classes, jar("asm")), "Renumber", sample.parent, tmp_path).check()
    assert "ldc_w" in cfdump("Sample.class").stdout and "ldc_w" not in cfdump(sample).stdout
    result = cfdump("--diff", sample.parent, tmp_path)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def variant(text="a", bits=0x7fc00000, target=6, access=STATIC, line=1, data=b"1") -> Assembler:
    c = Assembler()
    code = (b"\xa7" + u2(target) + b"\x13" + u2(c.named(STRING, text))
            + b"\x13" + u2(c.entry(FLOAT, u4(bits))) + RETURN)
    c.member(access, "m", "()V",
             c.code(code, attributes=[c.attribute("LineNumberTable", u2(1, 3, line))]))
    c.member(STATIC, "same", "()V", c.code())
    c.attributes.append(c.attribute("Custom", data))
    return c


@pytest.mark.parametrize("change, removed, added", [
    ({"text": "b\n"}, 'ldc String "a"', 'ldc String "b\\n"'),
    ({"bits": 0x7fc00001}, "ldc Float NaN 0x7fc00000", "ldc Float NaN 0x7fc00001"),
    ({"target": 9}, "L1:", "L1:"), ({"line": 2}, "line 1", "line 2"), ({"data": b"2"}, "31", "32"),
    ({"access": 9}, "access=0x0008 ACC_STATIC", "access=0x0009 ACC_PUBLIC ACC_STATIC"),
])
def test_diff_shows_one_change(cfdump, tmp_path, change, removed, added):
    result = cfdump("--diff", save(tmp_path / "a.class", variant()),
                    save(tmp_path / "b.class", variant(**change)))
    changes = re.findall(r"^([-+]) *(\w.*)", result.stdout, re.M)
    assert (result.returncode, sorted(changes)) == (1, [("+", added), ("-", removed)])


def test_diff_of_jars(cfdump, tmp_path):
    grown = variant()
    grown.member(PUBLIC, "f", "I")
    same = bytes(variant())
    save(tmp_path / "a.jar", archive({"Old.class": same, "Same.class": same, "Grown.class": same}))
    save(tmp_path / "b.jar",
         archive({"Grown.class": bytes(grown), "Same.class": same, "New.class": same}))
    listing = cfdump("--diff", "a.jar", "b.jar").stdout.replace(f"jar:file://{tmp_path}/", "")
    assert listing.splitlines() == [
        "--- a.jar!/Grown.class", "+++ b.jar!/Grown.class", "@@ added field f:I",
        "+access=0x0001 ACC_PUBLIC", "added New.class", "removed Old.class"]


def longest_common_length(left, right) -> int:
    row = [0] * (len(right) + 1)
    for item in left:
        above, row = row, [0]
        for at, other in enumerate(right):
            row.append(above[at] + 1 if item == other else max(above[at + 1], row[at]))
    return row[-1]


@pytest.mark.parametrize("seed, length", [(1, 30), (2, 300), (3, 9000)])
def test_diff_of_code_accounts_for_every_line(cfdump, tmp_path, seed, length):
    generator = random.Random(seed)
    bodies = [generator.choices(range(0x60, 0x68), k=length + extra) for extra in (0, 3)]
    for name, body in zip("ab", bodies):
        c = Assembler()
        c.member(STATIC, "m", "()V", c.code(bytes(body)))
        save(tmp_path / f"{name}.class", c)
    listing = cfdump("--diff", "a.class", "b.class").stdout
    removed, added = (Counter(re.findall(f"^[{sign}] +(\\w+)$", listing, re.M)) for sign in "-+")
    before, after = (Counter("ilfd"[opcode % 4] + ("add", "sub")[opcode // 4 % 2]
                             for opcode in body) for body in bodies)
    assert removed and added and before - removed == after - added
    if length < 1000:
        assert (before - removed).total() == longest_common_length(*bodies)


@pytest.mark.parametrize("order", [list, reversed])
def test_long_table_of_lines(run_tool, tmp_path, order):
    """One that is sorted is searched in another way."""
    for name, changed in ("old", -1), ("new", 150):
        c = Assembler()
        rows = [u2(bci, 9999 if bci == changed else 1000 + bci) for bci in range(3, 300, 3)]
        c.member(STATIC, "m", "()V", c.code(bytes(300) + b"\xb1", attributes=[
            c.attribute("LineNumberTable", table(list(order(rows))))]))
        save(tmp_path / name / "Odd.class", c)
    shown = json.loads(run_tool("cfverify", "--frames", "--json", "old").check().stdout)
    assert [frame.get("line") for frame in shown["methods"][0]["frames"]] == \
        [None] * 3 + [1000 + min(bci // 3 * 3, 297) for bci in range(3, 301)]
    changes = re.findall(r"^([-+]) +(.*)", run_tool("cfdump", "--diff", "old", "new").stdout, re.M)
    assert changes == [("-", "line 1150"), ("+", "line 9999")]
