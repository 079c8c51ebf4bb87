"""The text form reads back, bad text is refused with its line, and Graphviz takes the pictures."""

import json
import re
from xml.etree import ElementTree

import pytest

from support import ROOT, TESTS, compile_java, run
from support.programs import Program

FORMS = TESTS / "ir" / "forms" / "every_form.ir"
HEADER = (ROOT / "libvm" / "include" / "jvmkit" / "ir.h").read_text()


@pytest.fixture
def read(driver, tmp_path):
    def read(text: str | bytes, *steps):
        (tmp_path / "in.ir").write_bytes(text.encode() if isinstance(text, str) else text)
        return driver("in.ir", *steps, cwd=tmp_path)
    return read


def test_every_form_reads_back(driver):
    text = FORMS.read_text()
    assert driver(FORMS).check().stdout == text
    ops = set(re.findall(r'X\(\w+, +"(\w+)", +(?:0|IR_)', HEADER)) - {"constant"}
    assert len(ops) > 60 and ops <= set(re.findall(r"^ *(?:v\d+ = \w+ )?(\w+)", text, re.M))


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", "\r"),
    lambda text: "\ufeff" + text,
    lambda text: text.replace("    ", "\t").replace(" = ", "\t=\u00a0 "),
    lambda text: text.replace("\n", "  \n").replace("\nb", "\n\n  b"),
    lambda text: text.rstrip(),
    lambda text: text.encode().replace(b"\nb0\n", b"\nb0 # caf\xe9\n"),
], ids="crlf cr bom tabs spaces unended latin1-comment".split())
def test_files_as_editors_save_them(read, save):
    text = FORMS.read_text()
    assert read(save(text)).check().stdout == text


@pytest.mark.parametrize("options", ["--jit-thresholds=5,50",
                                     "--jit-thresholds=5,50 --deopt-stress=5000"])
@pytest.mark.parametrize("name", ["HotHandles", "HotOddBytecode"])
def test_what_the_vm_prints_reads_back(modvm, read, name, options):
    errors = modvm("--jit-sync", *options.split(), "--print-ir=Hot*",
                   *Program(name).case().args).check().stderr
    printed = re.sub(r"^modvm: .*\n", "", errors, flags=re.M)
    assert printed.count("\ngraph ") > 20
    assert read(printed).check().stdout.splitlines() == printed.splitlines()
    read(printed, "optimize").check()


START = "graph T.f(I)V static\nb0\nv0 = int parameter 0\n"
STATE = "|s0 = before @0"


# The lines after START, parted by bars, with a ! before the one that is blamed.
@pytest.mark.parametrize("lines, cause", [
    ("!v1 = int plus v0 1|return", 'expected an op, but found "plus"'),
    ("!v1 = integer add v0 1|return", "expected a type"),
    ("!v1 int add v0 1|return", "expected ="),
    ("!v0 = int add 1 1|return", "v0 is defined twice"),
    ("!return v7", "v7 has not been defined"),
    ("!return 2147483648", "a number from -2147483648 to 2147483647"),
    ("!return 1e39f", "expected a number"),
    ("!return NaN(0x1)", "the bits of a NaN"),
    ("!return v0 soon", 'expected the end of the line, but found "soon"'),
    ("!return \x1b[31m", 'found "?[31m"'),
    ("!return a\\b.class", "a backslash in a name"),
    ("!return int" + "[]" * 256 + ".class", "at most 255 dimensions"),
    ("!v1 = int get_field P.x:Q null|return", "expected a descriptor"),
    ("!call T.g()V s0|return" + STATE, "a kind that the op has"),
    ("!guard eq v0 0 s0|return" + STATE, "expected a cause"),
    ("return|!s1 = before @0 in s1", "s1 has not been defined"),
    ("return|class A extends B|!class B extends A", "a class is declared once"),
    ("!v1 = int add v0|return", "add takes 2 inputs, not 1"),
    ("!v1 = int add v0 1L|return", "input 2 of this add cannot be of type long"),
    ("!v1 = float and 1.0f 1.0f|return", "this and cannot give float"),
    ("!v1 = int narrow v0|return", "this narrow needs a kind"),
    ("!v1 = int test lt null null|return", "lt cannot compare ref with ref"),
    ("!v1 = long get_field P.x:I null|return", "this get_field cannot give long"),
    ("!v1 = ref thread exact|return", "an exact reference needs its class"),
    ("!v1 = ref new_array P 1 s0|return" + STATE, "the class of an array"),
    ("!poll|return", "poll needs a state"),
    ("!call.direct T.g(J)V v0 s0|return" + STATE, "does not fit its descriptor"),
    ("!v1 = int add v2 1|v2 = int add v0 1|return", "may not have been computed"),
    ("!poll s0|v1 = int neg v0|return|s0 = before @0 locals v1", "may not have been computed"),
    ("!poll s0|return|s0 = before @0 locals v1|v1 = ref virtual P 1", "an input for each field"),
    ("!keep v1|return|v1 = ref virtual P", "no value in a block"),
    ("!v1 = int neg v0", "just the last node ends a block"),
    ("!goto", "a goto has one successor"),
    ("goto -> b1|!b1", "the block is empty"),
    ("return|!b1|return", "cannot be reached"),
    ("goto -> b1|!b1 from b1|return", "b1 does not lead here"),
    ("goto -> b1|b1|!v1 = int phi 1 2|return", "an input for each predecessor"),
    ("if eq v0 0 -> b1 b2|b1|goto -> b2|!b2|return", "from a split to a join"),
    ("!switch v0 -> b1 b2 2:b2 1:b2|b1|return|b2|return", "keys of a switch ascend"),
    ("!switch v0 -> b1 b2 1:b0|b1|return|b2|return", "leads to a successor"),
    ("goto -> b1|!b1 from b1 b0|goto -> b1", "first way into a loop"),
    ("if eq v0 0 -> b1 b2|b1|goto -> b3|b2|goto -> b4|b3|goto -> b4|!b4|goto -> b3", "irreducible"),
], ids=lambda value: re.sub(r"\W+", "_", value)[:24])
def test_bad_text_is_refused(read, lines, cause):
    number = 4 + lines[:lines.index("!")].count("|")
    result = read(START + lines.replace("!", "").replace("|", "\n"))
    assert result.returncode == 1 and not result.stdout
    assert result.stderr.startswith(f"in.ir: line {number}: ") and cause in result.stderr


@pytest.mark.parametrize("text, cause", [
    ("", "line 1: expected a heading"),
    ("b0\nreturn\n", "line 1: expected a heading"),
    ("graph T.f()V\n", "line 1: the graph has no block"),
    ("graph T.f()V\nb0\ngoto -> b0\n", "line 2: nothing may jump to the first block"),
    (START.encode("utf-16"), "not text in UTF-8"),
    (b"graph Caf\xe9.f()V\nb0\nreturn\n", "line 1: a name has bytes that are not UTF-8"),
    (START + "poll s0\nreturn\ns0 = before @0 locals v1\nv50000 = ref virtual T[]\n"
     + "".join(f"v{i} = ref virtual T[] v{i + 1}\n" for i in range(1, 50000)), "nest too deeply"),
], ids=range(7))
def test_bad_file_is_refused(read, text, cause):
    result = read(text)
    assert result.returncode == 1 and cause in result.stderr


def test_names_stay_text_in_pictures(read):
    title = '"];\\N &lt; <b>x</b> \\'
    heading = "graph a\\u0022b.f()V\nb0\n"
    call = "call.direct a\\u0022b.<init>()V s0"
    dot = read(f"# {title}\n{heading}{call}\nreturn\ns0 = before @0", "dot").check().stdout
    picture = ElementTree.fromstring(run("dot", "-Tsvg", input=dot).check().stdout)
    texts = [each.text.strip() for each in picture.iterfind(".//{*}text")]
    assert texts == [title, "b0", call, "return"]


def test_large_switch_is_drawn(read):
    cases = " ".join(f"{key}:b2" for key in range(5000))
    dot = read(f"{START}switch v0 -> b1 b2 {cases}\nb1\nreturn\nb2\nreturn", "dot").check().stdout
    assert "4999" in run("dot", "-Tcanon", input=dot).check().stdout


def test_vm_prints_for_graphviz(modvm):
    words = ["--jit-sync", "--jit-thresholds=3,0", "--print-ir=Shapes.sum",
             "-cp", compile_java(TESTS / "ir" / "build"), "Shapes"]
    titles = re.findall(r"^# (.*)", modvm(*words).check().stderr, re.M)
    dot = modvm("--print-ir-format=dot", *words).check().stderr
    laid_out = run("dot", "-Tdot_json", input=dot).check()
    pictures = json.loads("[" + laid_out.stdout.replace("\n}\n{", "\n},{") + "]")
    assert not laid_out.stderr and [picture["label"] for picture in pictures] == titles
    assert [each["name"] for each in pictures[0]["objects"]] == "cluster_b1 b0 b1 b2 b3".split()
    labels = sorted(edge["label"].strip() for edge in pictures[0]["edges"])
    assert labels == ["", "", "false", "true"]
