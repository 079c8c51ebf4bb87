"""A large heap, names without end, and a standard output that takes nothing."""

import pytest

from support import MODVM, TESTS, compile_java, run
from support.programs import Program


def extremes(scene: str) -> list:
    return ["-cp", compile_java(TESTS / "vm" / "scale"), "Extremes", scene]


@pytest.mark.full
@pytest.mark.parametrize("gc", ["generational", "g1like", "marksweep"])
def test_heap_of_12_gib(gc):
    result = run(MODVM, f"--gc={gc}", "-Xmx12g", *extremes("heap"), timeout=900)
    assert result.check().stdout == "147456 links are intact\n"


def test_unloaded_classes_leave_no_names_behind(modvm):
    def peak_mib(rounds: int) -> int:
        result = modvm(*Program("ManyNames").case(rounds).args,
                       env={"ASAN_OPTIONS": "quarantine_size_mb=1"})
        return int(result.check().stderr.split()[1]) >> 10

    assert peak_mib(900) < peak_mib(300) + 25  # a round makes some 100 KiB of names


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full", "| true"])
def test_lost_output_is_an_error_of_the_stream(redirection, tmp_path):
    events = tmp_path / "events"
    result = run("bash", "-o", "pipefail", "-c", f'"$@" {redirection}', "bash", MODVM,
                 f"--events={events}", *extremes("print"))
    assert result.check().stderr == "failed: true\n"
    assert all(line.startswith("{") for line in events.read_text().splitlines())
