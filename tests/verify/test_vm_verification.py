"""Which classes the VM verifies, and what a failure looks like."""

import pytest

from classfile.assembler import Assembler, save
from listing import one_method
from support import class_path
from verdicts import helpers

MISTYPED = "fconst_0; ineg; return"


@pytest.fixture
def attempt(modvm, java, tmp_path):
    """Runs Attempts on both VMs, and gives the outcomes on which they must agree."""
    def both(options: list[str], *names: str) -> list[str]:
        words = [*options, "-cp", class_path(helpers(), "app"), "Attempts", *names]
        outcomes = modvm(*words).check().stdout.split()
        assert outcomes == java("-Xshare:off", *words).check().stdout.split()
        return outcomes
    save(tmp_path / "app" / "Bad.class", one_method("()V", MISTYPED, name="Bad"))
    return both


@pytest.mark.parametrize("options, boot, app", [
    ([], "passed", "VerifyError"),
    (["-Xverify:all"], "VerifyError", "VerifyError"),
    (["-Xverify:none"], "passed", "passed"),
    (["-noverify", "-Xverify:remote"], "passed", "VerifyError"),
    (["-noverify"], "passed", "passed"),
    (["-XX:+BytecodeVerificationLocal"], "VerifyError", "VerifyError"),
    (["-XX:-BytecodeVerificationRemote"], "passed", "passed"),
], ids=lambda value: " ".join(value) if isinstance(value, list) else value)
def test_options(attempt, tmp_path, options, boot, app):
    save(tmp_path / "boot" / "Boot.class", one_method("()V", MISTYPED, name="Boot"))
    common = ["-XX:+UnlockDiagnosticVMOptions", "-Xbootclasspath/a:boot"]
    assert attempt([*common, *options], "Boot", "Bad") == [boot, app]


def test_unknown_scope_is_refused(modvm):
    result = modvm("-Xverify:some", "-version")
    assert result.returncode == 1 and "expected all, remote or none" in result.stderr


def test_failure_repeats_and_reaches_subclasses(attempt, tmp_path):
    save(tmp_path / "app" / "Child.class", Assembler("Child", parent="Bad"))
    assert attempt([], "Child", "Bad", "Bad", "Child") == ["VerifyError"] * 4


def test_hidden_class_is_not_the_class_of_its_name(attempt, tmp_path):
    save(tmp_path / "app" / "T.class", Assembler("T"))
    save(tmp_path / "own.class", one_method("m()I", "aload_0; getfield T f I; ireturn"))
    save(tmp_path / "named.class", one_method("m()LT;", "aload_0; areturn"))
    assert attempt([], "own.class", "named.class") == ["passed", "VerifyError"]


def test_message_is_the_start_of_hotspots(modvm, java, tmp_path):
    save(tmp_path / "Bad.class", one_method("(JLjava/lang/String;)V", MISTYPED, name="Bad"))
    ours, theirs = (vm("-cp", class_path(helpers(), "."), "Attempts", "Bad").stderr
                    for vm in (modvm, java))
    assert "stack: { float }" in ours and theirs.startswith(ours.rstrip())
