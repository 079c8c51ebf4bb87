"""--trace and --step."""

import os
import pty
import re
import subprocess

import pytest

from support import MODVM, ROOT, TESTS, compile_java
from support.programs import Program

SOURCES = TESTS / "vm" / "tracing"
INSTRUCTION = re.compile(r"^ *(\d+): (\w+).*?  \[(.*?)\](?:  +(.*))?$", re.MULTILINE)


@pytest.fixture(scope="module")
def classes():
    return compile_java(SOURCES)


@pytest.fixture
def lesson(modvm, classes):
    def run(part: str, *options: str, **settings):
        return modvm(*options, "-cp", classes, "Lesson", part, **settings).check()
    return run


def events(text: str) -> list[str]:
    """The lines about frames and threads, with their indentation."""
    return re.findall(r"^ *(?:->|<-|!!|==) .*", text, re.MULTILINE)


def mnemonics(text: str) -> list[str]:
    return [match[1] for match in INSTRUCTION.findall(text)]


def test_shows_why_an_increment_is_lost(modvm, classes):
    result = modvm("--trace=Increment.main", "-cp", classes, "Increment", cwd=SOURCES).check()
    assert result.stdout == "5\n"
    assert INSTRUCTION.findall(result.stderr)[2:5] == [
        ("2", "iload_1", "", "0:args=String[0]#1, 1:i=5"),
        ("3", "iinc", "5", "0:args=String[0]#1, 1:i=5"),
        ("6", "istore_1", "5", "0:args=String[0]#1, 1:i=6")]
    assert "   Increment.java:4  i = i++;\n" in result.stderr
    assert result.stderr in (ROOT / "docs" / "tracing.md").read_text()


def test_without_names_or_source_there_are_numbers(modvm):
    trace = modvm("--trace=*.main", SOURCES / "Increment.java").check().stderr  # has no -g
    assert "   Increment.java:4\n" in trace
    assert ("6", "istore_1", "5", "0=String[0]#1, 1=6") in INSTRUCTION.findall(trace)


def test_values(lesson):
    trace = lesson("values", "--trace=Lesson.take,Lesson.show").stderr
    assert re.findall(r"-> Lesson\.\w+\((?:0:value=)?(.*)\)", trace) == [
        "0:z=true, 1:c='a', 2:j=1099511627776L, 4:f=1.5f, 5:d=1.0E-7, "
        '7:rest=Object[2]#1{"text", null}',
        "Lesson$Point#2{x=1, y=2}",
        "int[10]#3{0, 0, 0, 0, 0, 0, ...}",
        "long[2][]#4{long[1]#5, long[1]#6}",
        'Lesson$Suit#7{name="HEARTS"}',
        "Integer#8{value=7}",
        "String[].class",
        f'"{"x" * 32}"...',
        r'"\u001b[2J\n\"\u202e\ud800 é😀"']


def test_constants_and_source_stay_text(lesson, tmp_path):
    (tmp_path / "Lesson.java").write_bytes(b"\x1b[2J\xff\r\n" * 100)
    trace = lesson("values", "--trace=Lesson.values").stderr
    assert r"ldc #" in trace and r"Lesson.java:24  \u001b[2J" in trace
    assert all(line.isprintable() for line in trace.split("\n"))


def test_types_follow_wide_shuffles(lesson):
    trace = lesson("shuffle", "--trace=Lesson.shuffle").stderr
    assert ("17", "ladd", "7L, long[1]#1, 0, 7L, 1L",
            "0:cells=long[1]#1{7L}, 1:isDone=true") in INSTRUCTION.findall(trace)


def test_frames_nest(lesson):
    assert events(lesson("factorial", "--trace=Les?on.fact*").stderr) == [
        "-> Lesson.factorial(0:n=3)",
        "  -> Lesson.factorial(0:n=2)",
        "    -> Lesson.factorial(0:n=1)",
        "    <- Lesson.factorial returns 1",
        "  <- Lesson.factorial returns 2",
        "<- Lesson.factorial returns 6"]


def test_exceptions(lesson):
    trace = lesson("recover", "--trace=Lesson.recover", "--trace=Lesson.divide").stderr
    thrown = 'ArithmeticException#1{detailMessage="/ by zero"}'
    assert events(trace)[2:] == [f"  <- Lesson.divide throws {thrown}",
                                 f"!! Lesson.recover catches {thrown}",
                                 "<- Lesson.recover returns -1"]
    assert ("6", "astore_0", "ArithmeticException#1", "") in INSTRUCTION.findall(trace)


def test_threads_are_named(lesson):
    assert events(lesson("threads", "--trace=Lesson.factorial").stderr)[2:4] == [
        '== thread "worker"', "-> Lesson.factorial(0:n=1)"]


@pytest.mark.parametrize("gc", ["semispace", "generational", "g1like"])
def test_objects_keep_their_numbers_and_can_die(lesson, gc):
    result = lesson("forget", "--trace=Lesson.forget", f"--gc={gc}")
    assert result.stdout == "true\n"
    assert "0:kept=Lesson$Point#1{x=1, y=2}, 1:dropped=(collected)" in result.stderr


def test_a_leading_wildcard_spares_the_jdk(lesson):
    owners = set(re.findall(r"-> (\S+)\.", lesson("twice", "--trace=*.*").stderr))
    assert owners == {"Lesson"}


def test_the_jdk_is_traced_from_its_first_instruction(lesson):
    patterns = "--trace=java.lang.Thread*.*,java.lang.String.<*,Class.forName,HashMap.put"
    result = lesson("factorial", patterns, "--gc=semispace", "--gc-stress=101")
    assert result.stdout == "6\n" and "modvm:" not in result.stderr


@pytest.mark.parametrize("name", ["RareBytecode", "ModernTypes"])
def test_a_traced_program_does_the_same(modvm, name):
    arguments = Program(name).case().args
    traced = modvm("--trace=*.*", "--gc=semispace", "--gc-stress=1001", *arguments)
    assert traced.stdout == modvm(*arguments).check().stdout and mnemonics(traced.stderr)


def test_a_pattern_that_never_matched_is_reported(lesson):
    assert lesson("factorial", "--trace=Lesson.factorail").stderr == (
        "modvm: --trace=Lesson.factorail: no method of that name ran any bytecode\n")


@pytest.mark.parametrize("options, cause", [
    (["--trace=Lesson"], "expected Class.method"),
    (["--trace="], "expected Class.method"),
    (["--step=Lesson.main,"], "expected Class.method"),
    (["--step-input=absent"], "No such file"),
    (["--step", "--engine=threaded"], "which this engine lacks; switch has one"),
    (["--engine=threaded", "--trace=A.b"], "which this engine lacks; switch has one"),
])
def test_refusals(modvm, options, cause):
    result = modvm(*options, "-version")
    assert result.returncode == 1 and cause in result.stderr


def session(lesson, part: str, option: str, commands: str) -> list[str]:
    """What was shown before the first command, and then after each."""
    shown = lesson(part, option, input=commands.replace(" ", "\n") + "\n").stderr
    return re.split(r"\(step\) .*\n", shown)


def test_step_enters_a_call_and_finish_leaves_it(lesson):
    shown = session(lesson, "recover", "--step=Lesson.recover", "step s  locals bt finish quit")
    assert [mnemonics(part) for part in shown] == [
        ["iconst_1"], ["iconst_0"], ["invokestatic"], ["iload_0"], [], [], ["astore_0"], []]
    assert shown[4] == "local 0:a=1\nlocal 1:b=0\n"
    assert re.findall(r"#\d (\S+) at Lesson.java:\d+, pc \d+", shown[5]) == [
        "Lesson.divide", "Lesson.recover", "Lesson.main"]


def test_next_passes_over_a_recursive_call(lesson):
    shown = session(lesson, "factorial", "--step=Lesson.factorial", "next" + " " * 8 + " q")
    assert mnemonics(shown[7]) == ["invokestatic"]
    assert INSTRUCTION.findall(shown[8]) == [("16", "imul", "3, 2", "0:n=3")]
    assert events(shown[9]) == [] and mnemonics(shown[9]) == ["ireturn"]


def test_continue_stops_at_the_next_call(lesson):
    shown = session(lesson, "twice", "--step=Lesson.divide", "continue c")
    assert [line.strip() for part in shown[:2] for line in events(part) if "->" in line] == [
        "-> Lesson.divide(0:a=4, 1:b=1)", "-> Lesson.divide(0:a=4, 1:b=2)"]


def test_finish_in_main_stops_no_more(lesson):
    assert mnemonics(session(lesson, "factorial", "--step=Lesson.*", "finish")[1]) == []


def test_help_mistakes_and_the_end_of_commands(lesson):
    result = lesson("factorial", "--step", input="help\njump\n")
    assert "backtrace" in result.stderr and 'no command "jump"' in result.stderr
    assert result.stdout == "6\n"


def test_a_pipe_leaves_the_rest_to_the_program(lesson):
    assert lesson("echo", "--step", input="next\ncontinue\nhello\n").stdout == "read hello\n"


def test_commands_from_a_file(lesson, tmp_path):
    (tmp_path / "commands").write_bytes(b"step\r\ncontinue")
    result = lesson("echo", "--step-input=commands", input="hello\n")
    assert result.stdout == "read hello\n" and len(mnemonics(result.stderr)) == 2


def test_a_terminal_leaves_the_program_its_input(classes):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"step\ncontinue\n")
    result = subprocess.run(
        [MODVM, "--step", "-cp", classes, "Lesson", "echo"], input=b"hello\n", timeout=60,
        stdout=subprocess.PIPE, stderr=terminal, start_new_session=True,
        preexec_fn=lambda: os.close(os.open(os.ttyname(2), os.O_RDWR)))  # makes it /dev/tty
    screen = os.read(keyboard, 1 << 16).decode()
    os.close(terminal)
    os.close(keyboard)
    assert result.stdout == b"read hello\n" and screen.count("(step) ") == 2
