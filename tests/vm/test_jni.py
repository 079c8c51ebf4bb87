"""A user's own JNI library and an embedding program behave as on the stock VM."""

import re
import signal

import pytest

from support import BUILD, JAVA, JDK, TESTS, compile_c, compile_java, run

SOURCES = TESTS / "vm" / "jni"
LIBRARY_SOURCES = [SOURCES / f"{name}.c"
                   for name in ("natives", "members", "exhaustion", "exports")]
OUR_LIBJVM = BUILD / "lib" / "jvmkit" / "libjvm.so"
STOCK_LIBJVM = JDK / "lib" / "server" / "libjvm.so"
# The stock VM cannot run with the sanitizers.
PLAIN = ["-fno-sanitize=all"]


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jni")
    compile_c(*LIBRARY_SOURCES, output=folder / "libnatives.so", flags=PLAIN)
    return [f"-Djava.library.path={folder}", "-cp", compile_java(SOURCES)]


@pytest.fixture(scope="module")
def expected(paths):
    return run(JAVA, *paths, "Natives").check()


def test_the_sources_use_every_function_of_the_table():
    header = (JDK / "include" / "jni.h").read_text()
    functions = set(re.findall(r"\(JNICALL \* ?(\w+)\)", header))
    includes = [f"-I{JDK}/include", f"-I{JDK}/include/linux"]
    code = run("cc", "-E", *includes, *LIBRARY_SOURCES, SOURCES / "embed.c").check().stdout
    assert len(functions) > 230
    assert functions - set(re.findall(r"\)->(\w+)", code)) == set()


@pytest.mark.parametrize("options", [[], ["--gc-stress=50"]], ids=["plain", "stress"])
def test_library_matches_java(modvm, engine, options, paths, expected):
    actual = modvm(f"--engine={engine}", *options, *paths, "Natives").check()
    assert (actual.stdout, actual.stderr) == (expected.stdout, expected.stderr)


def test_stack_and_heap_run_out_in_native_frames(modvm, java, engine, paths):
    program = ["-Xmx16m", *paths, "Exhaustion"]
    assert modvm(f"--engine={engine}", *program).check().stdout == java(*program).check().stdout


def test_exports_that_only_c_reaches(modvm, java, paths):
    assert modvm(*paths, "Exports").check().stdout == java(*paths, "Exports").check().stdout


def test_a_library_goes_with_its_loader(modvm, java, paths):
    actual = modvm(*paths, "Isolated", "again").check().stdout
    assert actual.endswith("loaded again\n")
    assert actual == java(*paths, "Isolated", "again").check().stdout


def test_find_class_uses_the_loader_of_the_library(modvm, java, paths):
    actual = modvm(*paths, "Isolated").check().stdout
    assert "the system loader's class is the same: 0" in actual
    assert actual == java(*paths, "Isolated").check().stdout


def test_deleted_references_make_room(modvm, paths):
    rounds = 10_000_000  # more than a thread can hold at once
    assert modvm(*paths, "Natives", rounds).check().stdout.split()[-1] == str(rounds - 3)


def test_a_damaged_library_is_a_link_error(modvm, tmp_path):
    (tmp_path / "libnatives.so").write_text("no library")
    result = modvm(f"-Djava.library.path={tmp_path}", "-cp", compile_java(SOURCES), "Natives")
    assert result.returncode == 1
    assert f"java.lang.UnsatisfiedLinkError: {tmp_path}/libnatives.so" in result.stderr


@pytest.fixture(scope="module")
def embed(tmp_path_factory):
    """Runs embed.c on our VM, and on the stock one."""
    folder = tmp_path_factory.mktemp("embed")
    hosts = [(compile_c(SOURCES / "embed.c", output=folder / "ours"), OUR_LIBJVM),
             (compile_c(SOURCES / "embed.c", output=folder / "stock", flags=PLAIN), STOCK_LIBJVM)]
    class_path = f"-Djava.class.path={compile_java(SOURCES)}"
    settings = {"cwd": folder, "env": {"ASAN_OPTIONS": "detect_leaks=0"}}
    return lambda *words: [run(*host, *words, class_path, **settings) for host in hosts]


@pytest.mark.parametrize("words, status, line", [
    (["live", "-Dgreeting=hi"], 0, "shutdown hook\ndestroy: 0"),
    (["exit"], 7, "exit hook: 7"),
    (["live", "-Xunheard-of"], 0, "the cause went to the hook: 1"),
    (["lenient", "-Xunheard-of", "_private"], 0, "create: 0"),
    (["fatal"], -signal.SIGABRT, "abort hook"),
], ids=["life", "exit", "unknown-option", "ignored-option", "fatal-error"])
def test_embedding_matches_java(embed, words, status, line):
    ours, stock = embed(*words)
    assert (ours.returncode, stock.returncode) == (status, status)
    assert line in ours.stdout
    # HotSpot writes the text of a fatal error to the standard output.
    assert ours.stdout == re.sub("FATAL ERROR.*\n", "", stock.stdout)
