"""Both sides of the limits that docs/limits.md gives for the VM's options."""

import pytest

from support import MODE


@pytest.mark.parametrize("within, beyond", [
    ("-Xmx2m", "-Xmx2047k"), ("-Xmx1g" if MODE == "sanitize" else "-Xmx28g", "-Xmx28673m"),
    ("-Xss136k", "-Xss135k"), ("-Xss1g", "-Xss1025m"),
    ("-XX:MaxTenuringThreshold=15", "-XX:MaxTenuringThreshold=16")])
def test_option_limits(modvm, within, beyond):
    modvm(within, "-version").check()
    refusal = modvm(beyond, "-version")
    assert refusal.returncode == 1 and refusal.stderr.startswith("modvm: ")


@pytest.mark.parametrize("option", ["-agentlib:jdwp", "-agentpath:a.so", "-Xcheck:jni", "-Xlog:all",
                                    "-XX:StartFlightRecording"])
def test_missing_features_are_refused_by_name(modvm, option):
    refusal = modvm(option, "-version")
    assert refusal.returncode == 1 and refusal.stderr.startswith(f"modvm: {option}: this VM has")
