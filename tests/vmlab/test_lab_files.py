"""Study files, and what is refused."""

import json

import pytest

from vmlab.lab_files import read_lines, result, write_lines

STUDY = """\
[study]
gc = generational, g1like
heap = 16m, 2x
min-heap = 10m
launches = 2

[program café]
args = -cp classes Subject "é \\\\ ;"
"""
PROGRAM = "[program p]\nargs = Main\n"


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n"),
    lambda text: "\ufeff" + text.rstrip(),
    lambda text: text.replace(" =", "\xa0=").replace(", ", ",\xa0"),
    lambda text: text.replace("10m", '"10m" ; found by hand').replace("g1like", "g1like # new"),
    lambda text: "".join(f" \t{line} \t\n" for line in text.splitlines()),
    lambda text: text.replace(" = ", "=").replace(", ", " ,").replace("g1like", "g1like,"),
    lambda text: "; why\n# how\n" + text.replace("[study]", "[ Study ]").replace("16m", "16 M"),
])
def test_study_as_editors_save_it(vmlab, subject, tmp_path, save):
    path = tmp_path / "étude 1.ini"
    path.write_text(STUDY)
    clean = vmlab("jobs", path).check().stdout
    path.write_bytes(save(STUDY).encode())
    assert vmlab("jobs", path).check().stdout == clean and len(clean.splitlines()) == 12


def test_paths_start_at_the_study_and_options_win(vmlab, subject, tmp_path):
    (tmp_path / "étude.ini").write_text(STUDY)
    (tmp_path / "elsewhere").mkdir()
    vmlab("run", "../étude.ini", "--gc=marksweep", cwd=tmp_path / "elsewhere").check()
    lines = read_lines(tmp_path / "étude.jsonl")
    assert {(x["program"]["name"], x["stats"]["collector"], x["heap_bytes"] >> 20)
            for x in lines} == {("café", "marksweep", 16), ("café", "marksweep", 20)}


@pytest.mark.parametrize("text, line, words", [
    ("[study]\ncollector = g1like\n", 2, ["collector", "gc, engine, escape"]),
    ("[study]\n\ngc = g1\n" + PROGRAM, 3, ['"g1"', "g1like, generational"]),
    ("[study]\nescape = full\n" + PROGRAM, 2, ["full", "partial"]),
    ("[study]\ngc = g1like, g1like\n" + PROGRAM, 2, ["twice"]),
    ("[study]\ngc = ./mine.so\n" + PROGRAM, 2, ["mine.so"]),
    ("[study]\nheap = 64\n" + PROGRAM, 2, ['"64"', "1.5x"]),
    ("[study]\nheap = 1,5x\n" + PROGRAM, 2, ['"1"']),
    ("[study]\nheap = 1g, 1024m\n" + PROGRAM, 2, ["twice"]),
    ("[study]\nlaunches = 0\n" + PROGRAM, 2, ["from 1"]),
    ("[study]\nlaunches = 2\nlaunches = 3\n", 3, ["already set at s.ini:2"]),
    ("[study]\noptions = Main\n" + PROGRAM, 2, ["not an option"]),
    ("[study]\nheap = 2x\n[program p]\nargs = -Xmx1g Main\n", 4, ["-Xmx1g", "s.ini:2"]),
    ("[programme p]\n", 1, ["[program NAME]"]),
    ("gc = g1like\n", 1, ["before any section"]),
    ("[study]\ngc g1like\n", 2, ["KEY = VALUE"]),
    ("[program p]\n", 1, ["needs args"]),
    ("[program p]\nargs = 'Main\n", 2, ["quot"]),
    (PROGRAM + PROGRAM, 3, ["already at s.ini:1"]),
    (PROGRAM + "timeout = soon\n", 3, ["10m"]),
    (PROGRAM + "check-output = maybe\n", 3, ["true or false"]),
    (PROGRAM + "ignore = (\n", 3, ["regular expression"]),
    (PROGRAM + "time-pattern = took\n", 3, ["group"]),
    (PROGRAM + "directory = nowhere\n", 3, ["nowhere"]),
    (PROGRAM + "[baseline b]\ncommand = ./no-java\n", 4, ["no-java"]),
    ("[study]\n".encode("utf-16").decode("latin-1"), 1, ["UTF-8"]),
])
def test_mistake_names_its_line(vmlab, tmp_path, text, line, words):
    (tmp_path / "s.ini").write_bytes(text.encode("latin-1"))
    done = vmlab("run", "s.ini")
    assert done.returncode == 2 and done.stderr.startswith(f"vmlab: s.ini:{line}: ")
    assert all(word in done.stderr for word in words)
    assert not (tmp_path / "s.jsonl").exists()


@pytest.mark.parametrize("arguments, words", [
    ([], "run, minheap, jobs or report"),
    (["run"], "one study file"),
    (["run", "--gc=g2", "--", "Main"], "--gc: unknown gc"),
    (["run", "--job=1", "--", "Main"], "no job 1"),
    (["run", "--results=notes.txt", "--", "Main"], "notes.txt:1"),
    (["run", "-o", "no/page.html", "--", "Main"], "no/page.html"),
    (["jobs", "--heap=2x", "--", "Main"], "vmlab minheap"),
    (["jobs", "--", "Main", "two\nlines"], "line break"),
    (["report", "missing"], "missing"),
    (["report", "good.json", "-o", "good.json"], "would replace"),
    (["report", "good.json", "-o", "page.pdf"], "html"),
    (["report", "good.json", "--relative-to=z"], "the choices are a"),
    (["report", "good.json", "--heap=2x"], "the choices are default"),
    (["report", "good.json", "--gc=g1like"], "does not go with report"),
    (["report", "newer.jsonl"], "not version 1"),
    (["report", "timeless.jsonl"], "time_ns"),
])
def test_bad_usage_changes_nothing(vmlab, tmp_path, arguments, words):
    (tmp_path / "notes.txt").write_text("mine\n")
    write_lines(tmp_path / "good.json", [result(1)])
    write_lines(tmp_path / "newer.jsonl", [result(1, version=2)])
    write_lines(tmp_path / "timeless.jsonl", [result(1, time_ns=None)])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = vmlab(*arguments)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
    assert all(path.read_bytes() == content for path, content in before.items())


def test_results_survive_an_editor_and_a_careless_merge(vmlab, tmp_path):
    a, b, c, d = (json.dumps(result(seconds)) for seconds in (1, 2, 3, 6))
    (tmp_path / "r").write_bytes(f"\ufeff{a}\r\n\r\n{b[:50]}{c}\n{d[:70]}\0\0\0{b}\n{d}".encode())
    done = vmlab("report", "--json", "r").check()
    [cell] = json.loads(done.stdout)["cells"]
    assert (cell["good"], cell["time_s"]) == (4, 3) and "r:3: " in done.stderr
