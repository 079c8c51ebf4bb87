"""cfverify as its users see it."""

import json
from functools import partial

import pytest

from classfile.assembler import Assembler, archive, save
from extremes import EXTREMES
from listing import add_method, one_method
from support import JDK, MODE, class_path, compile_java, jar, run, tool

GOOD = one_method("(I)I", "iload_0; ireturn", name="Good")
BAD = one_method("()V", "fconst_0; ineg; return", name="Bad")
NEEDY = one_method("(LGood;)LGone;", "aload_0; areturn", name="Needy")
SOURCE = """\
class Lines {
    static int sign(int n) {
        int result = 1;
        if (n < 0)
            result = -1;
        return result;
    }
}
"""


@pytest.fixture
def cfverify(run_tool):
    return partial(run_tool, "cfverify")


@pytest.fixture
def classes(tmp_path):
    for name, c in {"Good": GOOD, "Bad": BAD, "Needy": NEEDY}.items():
        save(tmp_path / f"{name}.class", c)


def reports(result) -> list[dict]:
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("inputs, status, summary", [
    (["Good.class"], 0, "1 passed, 0 rejected, 0 undecided"),
    (["Good", "java.util.HashMap"], 0, "2 passed, 0 rejected, 0 undecided"),
    (["Good.class", "Bad.class"], 1, "1 passed, 1 rejected, 0 undecided"),
    (["Good.class", "Needy.class"], 3, "1 passed, 0 rejected, 1 undecided"),
    (["."], 1, "1 passed, 1 rejected, 1 undecided"),
    (["Bad.class", "Absent.class"], 2, "0 passed, 1 rejected, 0 undecided"),
])
def test_status_and_summary(cfverify, classes, inputs, status, summary):
    result = cfverify(*inputs)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (status, summary)


def test_shows_the_line_the_instruction_and_both_frames(cfverify, tmp_path):
    compiled = compile_java(save(tmp_path / "Lines.java", SOURCE.encode())) / "Lines.class"
    int_one, float_one = b"\x04\x3c", b"\x0c\x44"
    path = save(tmp_path / "Lines.class", compiled.read_bytes().replace(int_one, float_one))
    assert cfverify(path).stdout == f"""\
{path}: Lines.sign(I)I: VerifyError: Inconsistent stackmap frames at branch target 8
  at Lines.java:4, 3: ifge 8
  Type float (current frame, locals[1]) is not assignable to integer
                  found           expected at 8
    locals[0]     integer         integer
    locals[1]     float           integer
0 passed, 1 rejected, 0 undecided
"""
    [finding] = reports(cfverify("--json", path))[0]["findings"]
    frame = {"stack": [], "this_uninitialized": False}
    assert finding == {
        "error": "VerifyError", "rule": "Inconsistent stackmap frames at branch target 8",
        "reason": "Type float (current frame, locals[1]) is not assignable to integer",
        "method": "sign", "descriptor": "(I)I", "offset": 3, "instruction": "ifge 8", "line": 4,
        "found": {"offset": 3, "locals": ["integer", "float"], **frame},
        "expected": {"offset": 8, "locals": ["integer", "integer"], **frame}}


@pytest.mark.parametrize("version", [61, 50, 49])
def test_reports_every_failing_method(cfverify, tmp_path, version):
    c = Assembler("T", version)
    for name, listing in {"a": "pop", "b": "return", "c": "iload_0; return"}.items():
        add_method(c, f"{name}()V", listing)
    [report] = reports(cfverify("--json", save(tmp_path / "T.class", c)))
    assert [finding["method"] for finding in report["findings"]] == ["a", "c"]


@pytest.mark.parametrize("version, frame, merged", [
    (61, "frame I java/lang/Object", "'java/lang/Object'"),
    (50, "frame I java/lang/Object", "'java/lang/Object'"),
    (50, "", "'java/lang/Number'"),
    (49, "", "'java/lang/Number'"),
])
def test_frames(cfverify, tmp_path, version, frame, merged):
    path = save(tmp_path / "T.class", one_method(
        "(ILjava/lang/Long;Ljava/lang/Byte;)V",
        f"iload_0; ifeq x; aload_2; astore_1; x: {frame}; return", version))
    [method] = reports(cfverify("--json", "--frames", path).check())[0]["methods"]
    assert [(each["offset"], each["stack"]) for each in method["frames"]] == [
        (0, []), (1, ["integer"]), (4, []), (5, ["'java/lang/Byte'"]), (6, [])]
    assert method["frames"][-1]["locals"][1] == merged
    assert "  stack [integer]\n      1: ifeq 6\n" in cfverify("--frames", path).stdout


def test_class_path_decides_what_was_undecided(cfverify, classes, tmp_path):
    assert "undecided: Gone is not on the class path" in cfverify("Needy.class").stdout
    assert reports(cfverify("--json", "Needy.class"))[0]["findings"][0]["needs"] == "Gone"
    save(tmp_path / "class.jar", archive({"Gone.class": bytes(Assembler("Gone"))}))
    save(tmp_path / "interface" / "Gone.class", Assembler("Gone", access=0x601))
    assert cfverify("-cp", class_path("class.jar", "."), "Needy.class").returncode == 1
    assert cfverify("-cp", "interface", "Needy.class").returncode == 0


@pytest.mark.parametrize("parent, cause", [
    (Assembler("Parent", parent="Gone"), "Gone is not on the class path"),
    (Assembler("Parent", parent="Child"), "Child is its own supertype"),
    (b"junk", "Parent cannot be loaded: "),
], ids=["missing", "circular", "damaged"])
def test_unusable_supertype_is_undecided(cfverify, tmp_path, parent, cause):
    save(tmp_path / "Parent.class", parent)
    result = cfverify(save(tmp_path / "Child.class", Assembler("Child", parent="Parent")))
    assert result.returncode == 3 and cause in result.stdout


@pytest.mark.parametrize("data, error", [
    (b"", "ClassFormatError"),
    (bytes(GOOD)[:-3], "ClassFormatError"),
    (Assembler("T", 62), "UnsupportedClassVersionError"),
    (Assembler("T", access=0x8000), "NoClassDefFoundError"),
], ids=["empty", "cut", "new", "module"])
def test_file_that_is_no_class_is_rejected(cfverify, tmp_path, data, error):
    result = cfverify(save(tmp_path / "T.class", data))
    assert result.returncode == 1 and f"T.class: {error}: " in result.stdout


def test_multi_release_jar_is_seen_as_java_17_sees_it(cfverify, tmp_path):
    save(tmp_path / "app.jar", archive({
        "META-INF/MANIFEST.MF": b"Multi-Release: true\n", "Good.class": b"junk",
        "META-INF/versions/11/Good.class": bytes(GOOD),
        "META-INF/versions/21/Good.class": bytes(Assembler("Good", 65))}))
    assert cfverify("app.jar").stdout == "1 passed, 0 rejected, 0 undecided\n"


def test_names_cannot_drive_the_terminal(cfverify, tmp_path):
    c = add_method(Assembler("T\x1b"), "m\x1b(LA\x1b;)I", 'ldc "\x1b"; aload_1; ireturn')
    output = cfverify("--frames", save(tmp_path / "T.class", c)).stdout
    assert "\x1b" not in output and "'A\\u001b'" in output


def test_ret_leaves_two_subroutines_that_store_their_addresses_late(cfverify, tmp_path):
    """Pairing the ret with the inner call would return to the iadd, which has no operands."""
    path = save(tmp_path / "T.class", one_method(
        "()V", "jsr s; return; s: nop; astore_0; jsr t; iadd; return; t: nop; astore_1; ret 0", 49))
    assert cfverify(path).returncode == 0


@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_method_takes_bounded_memory(tmp_path, name):
    make, passes = EXTREMES[name]
    result = run("time", "-q", "-f%M", tool("cfverify"), save(tmp_path / "Extreme.class", make()))
    assert (result.returncode, "too complex" in result.stdout) == (int(not passes), not passes)
    assert MODE == "sanitize" or int(result.stderr) < 200 << 10


def test_accepts_the_whole_jdk(cfverify):
    modules = [line.split("@")[0] for line in
               run(JDK / "bin" / "java", "--list-modules").check().stdout.split()]
    jmods = [JDK / "jmods" / f"{module}.jmod" for module in modules]
    passed, _, rest = cfverify(*jmods).check().stdout.partition(" ")
    assert int(passed) > 20_000 and rest == "passed, 0 rejected, 0 undecided\n"


@pytest.mark.parametrize("name", ["asm", "clojure", "ecj", "guava", "h2", "jackson-databind", "js",
                                  "junit", "scala-library", "xalan2"])
def test_rejects_nothing_in_a_real_jar(cfverify, name):
    verdicts = [report["verdict"] for report in reports(cfverify("--json", jar(name)))]
    assert "rejected" not in verdicts and verdicts.count("passed") > 0.95 * len(verdicts)
