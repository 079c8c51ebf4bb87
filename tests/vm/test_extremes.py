"""A large heap, and a standard output that takes nothing."""

import pytest

from support import JAVA, MODVM, TESTS, compile_java, run


def extremes(scene: str) -> list:
    return ["-cp", compile_java(TESTS / "vm" / "scale"), "Extremes", scene]


@pytest.mark.full
def test_heap_of_12_gib():
    expected = run(JAVA, "-Xmx12g", *extremes("heap"), timeout=600).check().stdout
    for gc in "generational", "g1like", "marksweep":
        result = run(MODVM, f"--gc={gc}", "-Xmx12g", *extremes("heap"), timeout=600)
        assert result.check().stdout == expected


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full", "| true"])
def test_lost_output_is_an_error_of_the_stream(redirection, tmp_path):
    events = tmp_path / "events"
    result = run("bash", "-o", "pipefail", "-c", f'"$@" {redirection}', "bash", MODVM,
                 f"--events={events}", *extremes("print"))
    assert result.check().stderr == "failed: true\n"
    assert all(line.startswith("{") for line in events.read_text().splitlines())
