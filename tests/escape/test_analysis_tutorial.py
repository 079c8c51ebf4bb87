"""The analysis of docs/writing-an-analysis.md, built and run by that page's own commands."""

import re
import shutil

from support import ROOT
from support.manual import blocks, follow

PAGE = ROOT / "docs" / "writing-an-analysis.md"


def test_the_page(tmp_path, java):
    build, ask, score, damage = blocks(PAGE, "sh")
    verdicts, unsound = blocks(PAGE, "")
    shutil.copy(PAGE, tmp_path)
    (tmp_path / "Ledger.java").write_text(blocks(PAGE, "java")[0])
    assert follow(build, tmp_path).check().stderr == ""
    assert follow(ask, tmp_path).check().stdout == verdicts

    output, total = follow(score, tmp_path).check().stdout, java("Ledger").check().stdout
    assert output.startswith(total) and output.endswith(total)
    assert "Unsound verdicts: 0\n" in output
    assert int(re.search(r"found +\d+ +(\d+)", output)[1]) // 100_000 == 24

    broken = follow(damage, tmp_path)
    assert broken.returncode == 1
    assert re.search(r"Unsound verdicts: \d+\n" + re.escape(unsound), broken.stdout)
