"""What docs/conventions.md promises of every tool that make builds."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from support import BUILD, JDK, MODVM, ROOT, compile_java, run, tool
from support.manual import follow

TOOLS = sorted(path.name for path in (BUILD / "bin").iterdir())
VERSION = re.search(r"^VERSION := (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1]

# The options that mean the same wherever they appear, and names that would be second spellings.
VOCABULARY = {"--class-path": "PATH", "--module": "NAME", "--module-path": "PATH",
              "--jdk": "FOLDER", "--color": "WHEN", "--json": "", "--version": ""}
SYNONYMS = {"--classpath", "--cp", "--colour", "--no-color", "--java-home", "--system", "--out"}

# Some work for each tool. One that is not here gets a class file.
WORK = {"heapgraph": ["hello.hprof"], "vmdiag": [], "cfverify": ["--frames", "Hello.class"],
        "cflink": ["--layout", ".", "Hello"], "vmlab": ["run", "-q", "--launches=1", "--", "Hello"]}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copy(compile_java(ROOT / "examples" / "Hello.java") / "Hello.class", folder)
    run(MODVM, "--heap-dump=hello.hprof", "Hello", cwd=folder).check()
    return folder


def work(name: str) -> list[str]:
    return WORK.get(name, ["Hello.class"])


def options_of(name: str) -> dict[str, str]:
    text = run(tool(name), "--help").check().stdout
    return dict(re.findall(r"^  (?:-\w, )?(--[\w-]+)=?(\S*)", text, re.MULTILINE))


@pytest.mark.parametrize("name", TOOLS)
class TestEveryTool:
    def test_help_has_examples_with_real_options(self, name):
        result = run(tool(name), "--help").check()
        assert result.stdout.startswith("Usage:") and result.stderr == ""
        assert result.stdout == run(tool(name), "-h").stdout and "\nExit status:" in result.stdout
        examples = re.search(r"^Examples:\n((?:  .*\n)+)", result.stdout, re.MULTILINE)
        assert examples and f"  {name} " in examples[1]
        own = re.sub(r" -- .*", "", examples[1])
        assert set(re.findall(r" (--[\w-]+)", own)) <= set(options_of(name))

    def test_version(self, name):
        text = run(tool(name), "--version").check().stdout
        assert (f"jvmkit 64-Bit VM (build {VERSION}," in text if name == "modvm"
                else text == f"{name} (jvmkit) {VERSION}\n")

    def test_option_names(self, name):
        options = options_of(name)
        assert not SYNONYMS & set(options)
        assert all(options.get(option, value) == value for option, value in VOCABULARY.items())

    def test_bad_usage_gets_one_line(self, name):
        result = run(tool(name), "--no-such-option", "-version")
        assert (result.returncode, result.stdout) == (1 if name == "modvm" else 2, "")
        assert re.fullmatch(f"{name}: .*--no-such-option.*\n", result.stderr)

    def test_man_page_has_every_option(self, name):
        page = run("man", "--warnings", "-l", BUILD / "share/man/man1" / f"{name}.1").check()
        assert page.stderr == "" and re.search(r"NAME\n +%s - \w" % name, page.stdout)
        assert all(option in page.stdout for option in [*options_of(name), "EXAMPLES"])

    def test_completion_has_every_option(self, name):
        assert set(options_of(name)) <= {word.rstrip("=") for word in complete(f"{name} --")}


@pytest.mark.parametrize("name", [name for name in TOOLS if name != "modvm"])
class TestEveryToolButTheVm:
    def test_json(self, name, inputs):
        text = run(tool(name), "--json", *work(name), cwd=inputs).check().stdout
        assert text or name == "vmdiag"
        assert all(isinstance(json.loads(line), dict) for line in text.splitlines())

    def test_colour_is_for_terminals_without_no_color(self, name, inputs):
        def is_coloured(*options: str, on_terminal=True, **env) -> bool:
            words = [str(tool(name)), *options, *work(name)]
            command = ["script", "-qec", shlex.join(words), "/dev/null"] if on_terminal else words
            result = run(*command, cwd=inputs, env={"TERM": "xterm", "NO_COLOR": None, **env})
            return "\033[" in result.check().stdout

        assert not is_coloured(NO_COLOR="1") and not is_coloured(on_terminal=False)
        if "--color" in options_of(name):
            assert is_coloured() and not is_coloured("--color=never")
            assert is_coloured("--color=always", on_terminal=False, NO_COLOR="1")
        else:
            assert not is_coloured()


def complete(line: str) -> list[str]:
    """What bash would offer for the piece of the line after its last space, = or colon."""
    name, piece = line.split()[0], re.split("[ =:]", line)[-1]
    script = (f". '{BUILD}/share/bash-completion/completions/{name}';"
              f"complete -p {name} >&2 || exit;"
              f"COMP_LINE='{line}' COMP_POINT={len(line)} _jvmkit {name} '{piece}';"
              'printf "%s\\n" "${COMPREPLY[@]}"')
    return follow(shlex.join(["bash", "-c", script]), JDK).check().stdout.split()


@pytest.mark.parametrize("line, offers", [
    ("modvm --gc=g", ["g1like", "generational"]), ("modvm --boot-image=", ["off", "on"]),
    ("modvm --eng", ["--engine="]), ("modvm -Xmx", ["-Xmx"]),
    ("modvm -XX:MaxG", ["MaxGCPauseMillis="]),
    ("cfdump --color=a", ["always", "auto"]), ("vmdiag 42 da", ["dashboard"]), ("cfdump Fo", [])])
def test_completion_of_values_and_commands(line, offers):
    assert complete(line) == offers
