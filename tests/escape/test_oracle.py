"""What --escape-oracle records, and how cfescape scores an analysis by it."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from escape import ANALYSES, HERE, ask, class_path_of, classes, comments
from support import JDK, MODVM, compile_c, compile_java, run
from support.cases import assert_matches_java
from support.suites import Suite

FAR, SHARED = 7, 8
FATES = comments("Cases.java", r"// \w+ \w+ (\w+)$")
PROGRAMS = Suite("programs")


def record(folder: Path, main: str, *options: str, status: int = 0) -> Path:
    file = folder / f"{main}.oracle"
    result = run(MODVM, f"--escape-oracle={file}", *options, "-cp", classes(), main)
    assert (result.returncode, result.stderr) == (status, "")
    return file


@pytest.fixture(scope="module")
def recording(tmp_path_factory) -> Path:
    return record(tmp_path_factory.mktemp("oracle"), "Cases")


def lines_by_javap(main: str) -> dict[tuple[str, str], list[tuple[int, int]]]:
    """For each method's name and descriptor, the bci where each line starts."""
    text = run(JDK / "bin" / "javap", "-p", "-l", "-s", "-cp", classes(), main).check().stdout
    return {(name, descriptor): [(int(bci), int(line))
                                 for line, bci in re.findall(r"line (\d+): (\d+)", table)]
            for name, descriptor, table in re.findall(
                r"(\S+)\(.*\n +descriptor: (\S+)\n +LineNumberTable:\n((?: +line.*\n)+)", text)}


def fates_by_line(file: Path, main: str) -> dict[int, Counter]:
    """Reads the file as its documentation says, and counts the objects of each fate."""
    rows = [line.split() for line in file.read_text().splitlines()]
    methods = [row[1:4] for row in rows if row[0] == "method"]
    tables, fates = lines_by_javap(main), {}
    for row in (row for row in rows if row[0] == "site"):
        method, bci = map(int, row[2].split("@"))
        cls, name, descriptor = methods[method]
        if cls != main or (name, descriptor) not in tables:
            continue
        _, line = max(start for start in tables[name, descriptor] if start[0] <= bci)
        for fate, objects, _ in (map(int, word.split(":")) for word in row[3:] if ":" in word):
            fates.setdefault(line, Counter())[fate] += objects
    return fates


@pytest.mark.parametrize("options", [[], ["--gc-stress=500"], ["-XX:-UseTLAB"]], ids=str)
def test_counts_are_exact(tmp_path, options):
    fates = fates_by_line(record(tmp_path, "Fates", *options, status=3), "Fates")
    expected = {line: {int({"far": FAR, "shared": SHARED}.get(match[1], match[1])):
                       2000 if match[2] else 1000}
                for line, match in comments("Fates.java", r"// (\w+)( twice)?$").items()}
    assert len(expected) > 15
    assert {line: fates[line] for line in expected} == expected


def test_the_cases_do_what_their_comments_say(recording):
    fates = fates_by_line(recording, "Cases")
    names = {0: "stays", SHARED: "shared"}
    expected = {line: {match[1]} for line, match in FATES.items()}
    assert expected == {line: {names.get(fate, "climbs") for fate in fates[line]} for line in FATES}


@pytest.mark.parametrize("analysis", ANALYSES)
def test_the_score_adds_up(recording, analysis):
    score = ask(f"--escape={analysis}", f"--oracle={recording}", "--top=0", classes())
    size = {key: score[key]["bytes"] for key in
            ("allocated", "climbed_further", "shared", "removable", "found", "partial")}
    missed = [site["amount"]["bytes"] for site in score["missed"]]
    assert score["unsound"] == []
    assert size["removable"] == sum(amount["bytes"] for amount in score["climbed"])
    assert size["allocated"] == size["removable"] + size["climbed_further"] + size["shared"]
    assert size["removable"] == size["found"] + size["partial"] + sum(missed)
    assert missed == sorted(missed, reverse=True)
    assert all(site["reasons"] for site in score["missed"])
    assert (size["found"] > 0) == (analysis != "none")


def test_a_miss_has_its_bytes_and_reason(recording, run_tool):
    options = ["--escape=connection", f"--oracle={recording}", "--top=1", classes()]
    [site] = ask(*options)["missed"]
    assert site["method"] == "Cases.rarely(int)"
    assert site["amount"] == {"objects": 9999, "bytes": 9999 * 24}
    assert site["reasons"][0].startswith("stored in the static field Cases.sink")
    assert (f"239976 bytes: new Cases$Node at {site['place']}"
            in run_tool("cfescape", *options).stdout)
    assert ",global,9999,239976," in run_tool("cfescape", "--csv", *options).stdout


def test_a_wrong_analysis_is_caught(recording, run_tool, tmp_path):
    plugin = compile_c(HERE / "careless.c", output=tmp_path / "careless.so")
    result = run_tool("cfescape", "--json", f"--escape={plugin}", f"--oracle={recording}",
                      classes())
    caught = {site["place"] for site in json.loads(result.stdout)["unsound"]}
    assert result.returncode == 1
    for line, match in FATES.items():
        assert (f"Cases.java:{line}" in caught) == (match[1] != "stays"), line


def test_changed_classes_are_left_out(recording, run_tool, tmp_path):
    (tmp_path / "Cases.java").write_text("class Cases { static void passed() { new Object(); } }")
    result = run_tool("cfescape", f"--oracle={recording}", compile_java(tmp_path / "Cases.java"))
    assert "methods that differ from those that ran" in result.check().stderr


def test_line_ends_do_not_matter(recording, tmp_path):
    (tmp_path / "saved").write_bytes(recording.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert ask(f"--oracle={tmp_path}/saved") == ask(f"--oracle={recording}")


HEAD = "jvmkit-escape-oracle 1\nmethod A m ()V 9\n"


@pytest.mark.parametrize("text, message", [
    ("", "cut short"),
    ("\xca\xfe\0\0", ":1: this is no file from --escape-oracle"),
    ("jvmkit-escape-oracle 2\n", ":1: the file has a version"),
    (HEAD, "cut short"),
    (HEAD + "site A 0@1 0:1", ":3: the file is cut short"),
    (HEAD + "site A 0@1\nend 2\n", ":4: the end does not give"),
    (HEAD + "end 0\nend 0\n", "text after the end"),
    (HEAD + "other\n", "no known kind"),
    (HEAD + "method A m ( 9\n", "descriptor is malformed"),
    (HEAD + "method A%0 m ()V 9\n", "badly escaped"),
    (HEAD + "site A 1@1\n", "has not been listed"),
    (HEAD + "site A 0@9\n", "outside its method"),
    (HEAD + "site A 0:1:8\n", "needs a place"),
    (HEAD + "site A" + " 0@1" * 8 + "\n", "too many callers"),
    (HEAD + "site A 0@1 9:1:8\n", "a count is malformed"),
    (HEAD + f"site A 0@1 0:1:{2**62} 1:1:{2**62}\n", "too large"),
    pytest.param(HEAD + "x" * 2**21, "too long", id="long"),
])
def test_bad_files(run_tool, tmp_path, text, message):
    (tmp_path / "bad").write_text(text, encoding="latin-1")
    result = run_tool("cfescape", "--oracle=bad")
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize("option, message", [
    ("--engine=threaded", "need a set of hooks"), ("--gc=semispace", "moves no object"),
    ("--trace=Cases.main", "neither --trace"), ("--escape-oracle=absent/file", "cannot write")])
def test_refusals(modvm, option, message):
    result = modvm("--escape-oracle=file", option, "-cp", classes(), "Cases")
    assert (result.returncode, result.stdout) == (1, "") and message in result.stderr


def test_a_full_disk_is_reported(modvm):
    result = modvm("--escape-oracle=/dev/full", "-cp", classes(), "Cases")
    assert "cannot write: No space" in result.stderr


@pytest.mark.parametrize("name, scale", [
    ("h2", 0.01), *(pytest.param(name, 0.1, marks=pytest.mark.full) for name in PROGRAMS.entries)])
def test_no_verdict_on_a_real_program_is_unsound(name, scale, tmp_path):
    case, file = PROGRAMS.case(name, scale), tmp_path / "run.oracle"
    assert_matches_java([MODVM, f"--escape-oracle={file}"], case, 600)
    for analysis in ANALYSES:
        score = ask(f"--escape={analysis}", f"--oracle={file}", "-cp", class_path_of(case))
        assert score["unsound"] == [] and score["unseen"]["bytes"] < score["removable"]["bytes"] / 2
