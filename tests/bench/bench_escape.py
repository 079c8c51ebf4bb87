"""Scores each escape analysis against the oracle on the real programs and the kernels about
escapes, and draws the chart of docs/escape-study.md. It also times the oracle and cfescape."""

import argparse
import statistics
import tempfile
from pathlib import Path

from escape import ask, class_path_of
from support import BUILD, MODVM, run, tool
from support.cases import Case, run_case
from support.suites import Suite

ANALYSES = ["intra", "connection", "partial"]
CHART = """
set terminal svg size 860,400 font 'sans,13' background 'white'
set output '{output}'
set title 'Removable bytes that each analysis finds'
set style data histograms
set style histogram clustered gap 1.5
set style fill solid noborder
set border 1 lc '#888888'
set grid ytics lc '#dddddd' lt 1
set tics nomirror scale 0 textcolor 'black'
set format y '%g%%'
set yrange [0:*]
set key top left Left reverse samplen 1 opaque
set bmargin 3.5
$shares << END
{rows}
END
plot $shares using 2:xtic(1) title 'intra' lc '#999999', \\
     '' using 3 title 'connection' lc '#e69f00', \\
     '' using 4 title 'partial' lc '#0072b2', \\
     '' using 5 title 'partial, with its partial escapes' lc '#9ccbea'
"""


def record(case: Case, file: Path, pairs: int) -> float:
    """Returns the oracle's time as a multiple of the switch engine's."""
    return statistics.median(
        run_case([MODVM, f"--escape-oracle={file}"], case, 3600).check().seconds
        / run_case([MODVM, "--engine=switch"], case, 3600).check().seconds for _ in range(pairs))


def study(case: Case, pairs: int) -> list[float]:
    """Prints the program's row, and returns its bars."""
    with tempfile.NamedTemporaryFile() as file:
        cost = record(case, Path(file.name), pairs)
        given = [f"--oracle={file.name}", "-cp", class_path_of(case)]
        scores = [ask(f"--escape={analysis}", *given) for analysis in ANALYSES]
        closed = ask("--escape=partial", "--closed-world", *given)
    best = scores[-1]
    allocated, removable = best["allocated"]["bytes"], best["removable"]["bytes"]
    found = [score["found"]["bytes"] for score in scores]
    bars = [100 * size / removable for size in [*found, found[-1] + best["partial"]["bytes"]]]
    shares = [100 * removable / allocated, *bars, 100 * closed["found"]["bytes"] / removable]
    print(f"| {case.name} | {allocated / 1e6:.0f} |",
          *(f"{share:.1f}% |" for share in shares), f"{cost:.2f}x |", flush=True)
    return bars


def draw(rows: list[list], chart: Path) -> None:
    """A hyphen in a name becomes a line break, so that the labels do not overlap."""
    lines = (" ".join([name.replace("-", r"-\n"), *map(str, bars)]) for name, *bars in rows)
    run("gnuplot", input=CHART.format(output=str(chart).replace("'", "''"),
                                      rows="\n".join(lines))).check()


def time_on_java_base(analysis: str) -> float:
    result = run("time", "-f%U %S", tool("cfescape"), f"--escape={analysis}", "-m", "java.base")
    return sum(map(float, result.check().stderr.split()))


def main() -> None:
    suites = {name: suite for suite in map(Suite, ["programs", "kernels"])
              for name, entry in suite.entries.items()
              if suite.name == "programs" or "escape" in entry["tags"]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(suites), help="default: all")
    parser.add_argument("--scale", type=float, default=0.1, help="of the programs (default: 0.1)")
    parser.add_argument("--pairs", type=int, default=3, help="runs of each side (default: 3)")
    parser.add_argument("--chart", type=Path, default=BUILD / "escape-study.svg", metavar="SVG")
    options = parser.parse_args()

    print("| Program | MB | Removable | intra | connection | partial | with partial escapes |"
          " partial, closed world | Oracle's cost |\n|---|" + "--:|" * 8)
    rows = [[name, *study(suites[name].case(name, options.scale), options.pairs)]
            for name in options.names]
    draw(rows, options.chart)
    print(f"The chart is {options.chart}")
    for analysis in ANALYSES:
        seconds = statistics.median(time_on_java_base(analysis) for _ in range(options.pairs))
        print(f"cfescape --escape={analysis} -m java.base: {seconds:.1f} s of CPU")


if __name__ == "__main__":
    main()
