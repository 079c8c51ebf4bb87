"""What HotSpot, modvm and cfverify say of each class file in a folder."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote_plus

from support import class_path, compile_java, jar, run, tool

HERE = Path(__file__).parent
ASM = [jar("asm"), jar("asm-tree")]
UNDECIDED = "NoClassDefFoundError"


@dataclass(frozen=True)
class Verdict:
    """A VM's. The error is "" for a class that links."""

    stage: str
    error: str
    message: str
    requests: list[str]

    @property
    def headline(self) -> str:
        return self.message.partition("\n")[0]


def helpers() -> str:
    """The class path of the programs in java/."""
    return class_path(compile_java(HERE / "java", classpath=ASM), *ASM)


def vm_verdicts(vm: Sequence[object], folder: Path, library: Sequence[Path]) -> dict[str, Verdict]:
    output = run(*vm, "-cp", helpers(), "Linker", folder, *library, timeout=600).check().stdout
    rows = (line.split("\t") for line in output.splitlines())
    return {file.removesuffix(".class"):
            Verdict(stage, error, unquote_plus(message), unquote_plus(requests).splitlines())
            for file, stage, error, message, requests in rows}


def tool_errors(folder: Path, library: Sequence[Path]) -> dict[str, list[str]]:
    """For each file, the error that each of cfverify's findings stands for."""
    result = run(tool("cfverify"), "--json", "-cp", class_path(*library), folder)
    assert result.returncode in (0, 1, 3) and not result.stderr, result.stderr
    reports = map(json.loads, result.stdout.rstrip("\n").split("\n"))
    return {Path(report["location"]).stem:
            [finding["error"] or UNDECIDED for finding in report["findings"]] for report in reports}
