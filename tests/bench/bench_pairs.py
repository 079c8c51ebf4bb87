"""Chooses the interpreter's superinstructions from measured counts, and rewrites pairs.h."""

import argparse
import itertools
import re
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

from support import MODVM, ROOT
from support.cases import Case, run_case
from support.suites import Suite

HEADER = ROOT / "plugins/engine/interp/handlers/pairs.h"
KERNEL_WEIGHT = 0.4  # a real program's is 1
# These run the following op through its own handler, or never.
ENDS_ALONE = re.compile(r"LINK.*|CALL|GOTO|.*SWITCH|.*RETURN.*|THROW|LEAVE|UNWIND|.*_ANY|NATIVE"
                        r"|INTRINSIC|(STATIC|DIRECT|CACHED|VIRTUAL|INTERFACE|SELECTED|DYNAMIC"
                        r"|HANDLE)_(\d|MANY)")
# The `a` of the others is their result, so sharing it saves nothing.
READS_A = re.compile(r"IF_.*|PUT_.*|STORE_.*|CAST_.*|.*SWITCH|RETURN|.*LOCK|CONSTRUCT|THROW")


def shares(case: Case) -> Counter[tuple[str, ...]]:
    """Each pair's part of the ops that the case runs."""
    with tempfile.NamedTemporaryFile() as file:
        run_case([MODVM, "--engine=threaded", f"--count-pairs={file.name}"], case, 3600).check()
        rows = [line.split() for line in Path(file.name).read_text().splitlines()]
    total = sum(int(row[0]) for row in rows if len(row) == 2)
    found: Counter[tuple[str, ...]] = Counter()
    for count, first, second, via in (row for row in rows if len(row) == 4):
        if not ENDS_ALONE.fullmatch(first) and not second.startswith("LINK"):
            is_idle = via == "A" and not READS_A.fullmatch(second)
            found[first, second, "NONE" if is_idle else via] += int(count) / total
    return found


def rewrite(chosen: list[tuple[str, ...]]) -> None:
    lines = []
    for _, group in itertools.groupby(sorted(chosen), key=lambda pair: pair[0]):
        lines += textwrap.wrap(" ".join(f"X({','.join(pair)})" for pair in group), 84)
    rows = " \\\n".join("    " + line.replace(",", ", ") for line in lines)
    start, end = re.split(r"(?<=#define PAIRS\(X\) \\\n).*(?=\n// clang-format on)",
                          HEADER.read_text(), flags=re.DOTALL)
    HEADER.write_text(start + rows + end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=600, help="of pairs (default: 600)")
    count = parser.parse_args().count
    programs, kernels = Suite("programs"), Suite("kernels")
    cases = [(programs.case(name, 0.1), 1.0) for name in programs.entries]
    cases += [(kernels.case(name, 0.02), KERNEL_WEIGHT)
              for name, entry in kernels.entries.items() if "compute" in entry["tags"]]
    weights: Counter[tuple[str, ...]] = Counter()
    for case, weight in cases:
        weights.update({pair: share * weight for pair, share in shares(case).items()})
    chosen = dict(weights.most_common(count))
    rewrite(list(chosen))
    print(f"{len(chosen)} pairs cover {sum(chosen.values()) / weights.total():.0%} of the weight")


if __name__ == "__main__":
    main()
