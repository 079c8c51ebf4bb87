"""cpdump's listing, searches, sizes and graph."""

import json
import re

import pytest

from assembler import (DYNAMIC, LONG, METHOD, RETURN, STATIC, STRING, Assembler, archive, save,
                       table, u2, u4)
from specimens import assembled, specimens
from support import jar


def documents(result) -> list[dict]:
    return [json.loads(line) for line in result.check().stdout.splitlines()]


def texts(result) -> list[str]:
    return [entry["text"] for document in documents(result) for entry in document["entries"]]


def caller(name: str, callee: str, text: str) -> bytes:
    c = Assembler(name)
    call = b"\xb8" + u2(c.ref(METHOD, "p/Log", callee, "(I)V"))
    code = b"\x13" + u2(c.named(STRING, text)) + call
    c.member(STATIC, "go", "()V", c.code(code + RETURN))
    return bytes(c)


@pytest.fixture
def callers(tmp_path):
    return save(tmp_path / "a.jar", archive({"A.class": caller("A", "warn", "a/b\tç"),
                                             "B.class": caller("B", "info", "a.b")}))


def test_who_calls_this_method(cpdump, callers):
    assert cpdump("--uses", "--match=p.Log.warn", callers).check().stdout == (
        f"A in jar:file://{callers}!/A.class\n"
        "    #10 Methodref          p/Log.warn:(I)V\n"
        "          used by go()V at 3: invokestatic\n")


@pytest.mark.parametrize("pattern, classes", [("a.b", ["B"]), ("b\tç", ["A"]), ("a?b", ["A", "B"]),
                                              ("a*ç", ["A"]), ("warn", [])])
def test_which_classes_hold_this_string(cpdump, callers, pattern, classes):
    found = documents(cpdump("--json", "--kind=string", "--match", pattern, callers))
    assert [document["class"] for document in found] == classes


def test_kinds(cpdump, callers):
    found = texts(cpdump("--json", "-k", "Methodref,String", callers))
    assert found[2:] == ["p/Log.info:(I)V", "a.b"]


def test_entries_are_those_of_the_listing(cpdump, cfdump):
    entries = [(str(entry["index"]), entry["tag"])
               for document in documents(cpdump("--json", *specimens()))
               for entry in document["entries"]]
    assert entries == re.findall(r"^ +#(\d+) = (\w+)", cfdump(*specimens()).stdout, re.M)


def test_uses_by_instructions_are_those_of_the_listing(cpdump, cfdump):
    uses = [(str(use["offset"]), use["role"], str(entry["index"]))
            for document in documents(cpdump("--json", "--uses", jar("asm")))
            for entry in document["entries"] for use in entry["uses"] if "offset" in use]
    listed = re.findall(r"^ +(\d+): (\w+) +#(\d+)", cfdump("-c", "-p", jar("asm")).stdout, re.M)
    assert len(uses) > 1000 and sorted(uses) == sorted(listed)


def test_uses_by_attributes(cpdump, sample):
    listing = cpdump("--uses", "--kind=Class", "--match=java/lang/Exception", sample).check().stdout
    assert re.findall(r"used by branches\S+, (.*)", listing) == [
        "Code: catch_type", "StackMapTable: class", "Exceptions: class"]


def test_unused_entries(cpdump, tmp_path):
    c = Assembler()
    c.member(STATIC, "m", "()V", c.code())
    assert cpdump("--unused", save(tmp_path / "Odd.class", c)).check().stdout == ""
    c.ref(METHOD, "Odd", "gone", "()V")
    c.entry(LONG, u4(0, 5))
    assert texts(cpdump("--unused", "--json", save(tmp_path / "Odd.class", c))) == [
        "gone", "gone:()V", "Odd.gone:()V", "5"]
    c.attributes.append(c.attribute("Custom", u2(c.utf8("gone"))))
    listing = cpdump("--unused", save(tmp_path / "Odd.class", c)).stdout
    assert "unknown attribute Custom may use" in listing


def test_dynamic_entries_are_resolved(cpdump, tmp_path):
    file = save(tmp_path / "D.class", assembled()["dynamic_constants"])
    made = "from REF_invokeStatic Dynamic.make:()V"
    assert texts(cpdump("--json", "--kind=InvokeDynamic", file)) == [
        f"go:()V {made} [Dynamic _:I {made} [], Class Dynamic, Double 4.9E-324, Integer -1]"]


def test_dynamic_entry_that_holds_itself(cpdump, tmp_path):
    c = Assembler()
    loop = c.entry(DYNAMIC, u2(0, c.name_and_type("x", "I")))
    handle = c.handle(6, c.ref(METHOD, "A", "m", "()V"))
    c.attributes.append(c.attribute("BootstrapMethods", table([u2(handle, 50, *[loop] * 50)])))
    file = save(tmp_path / "Odd.class", c)
    assert texts(cpdump("--json", "--kind=Dynamic", file))[0].endswith("...]")
    assert "bootstrap 0" in cpdump("--graph", file).check().stdout


def test_sizes(cpdump, tmp_path):
    c = Assembler()
    c.entry(LONG, u4(0, 5))
    file = save(tmp_path / "Odd.class", c)
    assert documents(cpdump("--sizes", "--json", file, file)) == [{
        "schema": 1, "classes": 2, "file_bytes": 2 * len(bytes(c)),
        "kinds": {"Utf8": {"entries": 4, "bytes": 50}, "Long": {"entries": 2, "bytes": 18},
                  "Class": {"entries": 4, "bytes": 12}}}]
    assert re.search(r"^total +5 +40 +62.5%$", cpdump("--sizes", file).stdout, re.M)


def test_graph_has_the_chosen_entries_and_what_they_lead_to(cpdump, callers):
    graph = cpdump("--graph", "--match=Log.warn", callers).check().stdout
    labels = dict(re.findall(r'(\w+) \[label="#\d+ \w+\\n(.*)"', graph))
    edges = {(labels[tail], labels[head]) for tail, head in re.findall(r"(\w+) -> (\w+)", graph)}
    assert edges == {
        ("p/Log.warn:(I)V", "p/Log"), ("p/Log.warn:(I)V", "warn:(I)V"), ("p/Log", "p/Log"),
        ("warn:(I)V", "warn"), ("warn:(I)V", "(I)V")}


@pytest.mark.parametrize("arguments, message", [(["--kind=Method"], "there are Utf8 Integer"),
                                                (["--graph", "--json"], "does not go with")])
def test_bad_usage(cpdump, sample, arguments, message):
    result = cpdump(*arguments, sample)
    assert result.returncode == 2 and message in result.stderr
