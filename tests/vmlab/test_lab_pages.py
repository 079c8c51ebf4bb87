"""Reports for people: pages, figures, CSV and the terminal."""

import csv
import io
import json
import re
from collections import Counter
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from support import run, tool
from vmlab.lab_files import MIB, MILLI, events, read_lines, result, write_lines

NAMES = ["<script>alert(1)</script>", "'`touch bad`\"", "a_b^{c} \\n @x &#x41; ~0~", "=1+1",
         " @SUM(A1)", "é漢字,\"x\""]
PAUSES = {"count": 9, "histogram": [[MILLI, 9]], "mmu": [[MILLI, 0], [10 * MILLI, 0.5]]}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links = Counter(), [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data)


def figure_texts(folder) -> dict[str, list[str]]:
    """Parsing shows that each is well-formed XML."""
    return {path.stem: list(ElementTree.parse(path).getroot().itertext())
            for path in sorted(folder.iterdir())}


@pytest.fixture
def named(tmp_path):
    return write_lines(tmp_path / "r.jsonl", [
        result(seconds, name, NAMES[0], NAMES[1], heap, pauses=PAUSES, stats={"allocated": MIB})
        for name in NAMES for heap in (8, 16) for seconds in (1, 1.1)])


def test_names_stay_text_in_pages_and_figures(vmlab, named, tmp_path):
    assert not vmlab("report", named, "-o", "r.html", "--figures=f").check().stderr
    page, figures = Page(tmp_path / "r.html"), figure_texts(tmp_path / "f")
    assert page.tags["svg"] == len(figures) == 4 and not page.tags["script"]
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert all(page.texts.count(name) >= 6 for name in NAMES)
    assert all(set(NAMES) <= set(texts) for texts in figures.values())
    assert not (tmp_path / "bad").exists()


@pytest.mark.parametrize("name", NAMES[:3])
def test_names_in_events_stay_text(vmlab, tmp_path, name):
    write_lines(tmp_path / "e", events([(MILLI, 2 * MILLI)], 9 * MILLI, name))
    vmlab("report", "e", "-o", "e.html", "--figures=f").check()
    assert sum(name in texts for texts in figure_texts(tmp_path / "f").values()) == 2
    assert not Page(tmp_path / "e.html").tags["script"] and not (tmp_path / "bad").exists()


def test_names_stay_text_in_csv(vmlab, named):
    rows = list(csv.DictReader(io.StringIO(vmlab("report", named, "--csv").check().stdout)))
    assert [row["configuration"] for row in rows[:6]] == [
        *NAMES[:3], "'=1+1", "' @SUM(A1)", NAMES[5]]
    assert {float(row["time_s"]) for row in rows} == {1.05}


def test_terminal_gets_no_control_characters_and_colour_on_request(vmlab, tmp_path):
    write_lines(tmp_path / "vmlab.jsonl", [result(1, "\033[2Ja\nb", "\033]0;x\a")])
    assert not re.search("[\033\a]", vmlab("report").check().stdout)
    assert "\033[1m" in vmlab("report", "--color").stdout


@pytest.mark.parametrize("lines", [
    [result(1)],
    [result(0, heap=8), result(0, heap=16)],
    [result(1, outcome="crash", heap=heap) for heap in (8, 16)],
    [result(1, heap=8), result(1, heap=16), *(result(1, "b", heap=8, outcome="timeout"),)],
    [result(1, phase="warmup")],
    [result(1, pauses={"histogram": [[0, 1]], "mmu": [[MILLI, 1]]})],
    [result(1, f"{'long ' * 30}{n}", heap=heap, pauses=PAUSES, stats={"allocated": 0})
     for n in range(40) for heap in (8, 16)],
    list(events([], 0)),
    list(events([(5, 5)], 5)),
    list(events([(MILLI, 2 * MILLI)], 0))[:-1],
], ids=range(10))
def test_sparse_and_crowded_data_still_make_a_page(vmlab, tmp_path, lines):
    done = vmlab("report", write_lines(tmp_path / "r", lines), "-o", "r.html")
    assert done.returncode < 2 and not done.stderr
    assert Page(tmp_path / "r.html").tags["table"]


def test_report_of_a_run_agrees_with_the_vms_own_summary(vmlab, modvm, subject, tmp_path):
    modvm("--gc=g1like", "-Xmx32m", "--events=e", "--stats=s", "-Dlive=12", "-Dgarbage=200",
          "-Dpairs=20000000", *subject).check()
    report = json.loads(vmlab("report", "e", "--json", "--figures=f").check().stdout)
    [stats], [summary] = read_lines(tmp_path / "s"), report["run"]
    counts = {(row["of"], row["kind"]): row["count"] for row in report["events"]}
    assert summary["pauses"] == stats["pauses"]["count"]
    assert summary["paused_ms"] == pytest.approx(stats["pauses"]["total_ns"] / MILLI)
    assert summary["pause_p99_ms"] == pytest.approx(stats["pauses"]["p99_ns"] / MILLI, 0.005)
    assert all(counts["collection", x["kind"]] == x["count"] for x in stats["collections"])
    assert counts["class", "load"] > 100 and counts["compiler", "level 2"] > 0
    names = {name[3:] for name in figure_texts(tmp_path / "f")}
    assert {"space-Eden-Space", "space-Old-Space", "regions", "classes", "compilations",
            "collections", "run-pauses", "run-mmu"} <= names


def test_long_run_makes_a_page_of_bounded_size_that_keeps_its_extremes(vmlab, tmp_path):
    pauses = [(n * MILLI, n * MILLI + (900000 if n == 31234 else 1000 + n % 50))
              for n in range(60000)]
    write_lines(tmp_path / "e", events(pauses, 60000 * MILLI))
    vmlab("report", "e", "-o", "e.html", "--figures=f").check()
    assert (tmp_path / "e.html").stat().st_size < MIB
    assert " 1" in figure_texts(tmp_path / "f")["01-collections"], "the axis reaches the outlier"


def test_only_charts_need_gnuplot(named, tmp_path):
    def report(*options):
        return run(tool("vmlab"), "report", named, *options, cwd=tmp_path, env={"PATH": "/none"})
    report().check()
    done = report("-o", "r.html")
    assert done.returncode == 2 and "charts need gnuplot" in done.stderr
    assert not (tmp_path / "r.html").exists()


def test_failed_write_keeps_the_old_report(tmp_path):
    write_lines(tmp_path / "r.jsonl", [result(1.0)])
    (tmp_path / "r.csv").write_text("old")
    failure = run("sh", "-c", 'trap "" XFSZ; prlimit --fsize=20 "$0" report r.jsonl -o r.csv',
                  tool("vmlab"), cwd=tmp_path)
    assert failure.returncode == 2 and "cannot write" in failure.stderr
    assert (tmp_path / "r.csv").read_text() == "old" and len(list(tmp_path.iterdir())) == 2
