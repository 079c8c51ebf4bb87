"""Times cfdump against javap, whole process, with -v -p and the output thrown away.

The two take turns. A case's figure is the median of its pairs' ratios; above 1, cfdump is faster.
"""

import argparse
import statistics

from classfile.parity import EVERYTHING, HERE, of_files, of_jar, of_module
from support import JDK, compile_java, jar, tool
from support.timing import sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3, help="runs of each tool (default: 3)")
    pairs = parser.parse_args().pairs
    one_class = compile_java(HERE / "java" / "Sample.java") / "Sample.class"
    cases = {"one class": of_files(one_class), "guava.jar": of_jar(jar("guava")),
             "java.base": of_module("java.base")}
    print(f"{'':10} {'classes':>7} {'ratio':>6}   {'cfdump: s':>9} {'CPU':>5} {'MiB':>4}"
          f"   {'javap: s':>9} {'CPU':>5} {'MiB':>4}")
    for name, subject in cases.items():
        runs = [(sample([tool("cfdump"), *EVERYTHING, *subject.for_cfdump]),
                 sample([JDK / "bin" / "javap", *EVERYTHING, *subject.for_javap]))
                for _ in range(pairs)]
        ratio = statistics.median(theirs[0] / ours[0] for ours, theirs in runs)
        sides = ("   {:9.3f} {:5.2f} {:4.0f}".format(*map(statistics.median, zip(*side)))
                 for side in zip(*runs))
        print(f"{name:10} {subject.count:7} {ratio:6.1f}{''.join(sides)}", flush=True)


if __name__ == "__main__":
    main()
