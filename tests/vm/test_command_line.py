"""The options of modvm, its bad inputs, its signals and its crash report."""

import re
import resource
import shutil
import signal
import subprocess
import zipfile
from contextlib import contextmanager

import pytest

from support import BUILD, JAVA, JDK, MODE, MODVM, TESTS, compile_c, compile_java, run
from support.processes import environment

SOURCES = TESTS / "vm" / "command_line"
VM_FOLDER = BUILD / "lib" / "jvmkit"
MIB = 1 << 20
COLLECTOR_NAMES = "epsilon, g1like, generational, marksweep, semispace"


@pytest.fixture(scope="module")
def classes():
    return compile_java(*sorted(SOURCES.glob("*.java")))


@pytest.fixture
def probe(modvm, classes):
    """Runs Probe with options and questions, and gives its answers."""
    def ask(options, *questions, **settings):
        result = modvm(*options, "-cp", classes, "Probe", *questions, **settings)
        return result.check().stdout.splitlines()
    return ask


@pytest.fixture
def like_java(modvm, java):
    """Checks that a command line gives java's output and status, and returns the result."""
    def compare(*words, **settings):
        actual, expected = modvm(*words, **settings), java(*words, **settings)
        assert (actual.returncode, actual.stdout) == (expected.returncode, expected.stdout)
        assert actual.stderr == expected.stderr
        return actual
    return compare


def assert_refused(result, *parts):
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch("modvm: [^\n]*\n", result.stderr)
    for part in parts:
        assert str(part) in result.stderr


def write_jar(path, classes, main):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\nMain-Class: {main}\n")
        for file in classes.glob("*.class"):
            jar.write(file, file.name)
    return path


# What java does.

ASSERTS = ["asserts:Probe", "asserts:Signals", "asserts:java.util.BitSet"]
HOTSPOT_TUNING = ["-server", "-Xint", "-Xshare:off", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
                  "-XX:-UsePerfData", "-XX:MaxMetaspaceSize=256m", "-Xmn8m"]


@pytest.mark.parametrize("options, questions", [
    (["-Da=1", "-Da=b=c", "-Dempty", "-Dword=gr\u00fc\u00df \U0001f600"],
     ["property:a", "property:empty", "property:word", "property:unset", "echo:-h"]),
    ([], ["property:java.home", "property:java.library.path", "property:sun.java.command",
          "property:java.vm.specification.version", *ASSERTS]),
    (["-ea", "-da:Signals"], ASSERTS),
    (["-enableassertions:Signals", "-esa"], ASSERTS),
    (["-ea:...", "-ea:java.util...", "-dsa"], ASSERTS),
    (["--add-opens", "java.base/java.util=ALL-UNNAMED", "--add-reads=java.sql=ALL-UNNAMED",
      "--add-opens=java.base/java.io=ALL-UNNAMED",
      "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED"],
     ["open:java.util", "open:java.io", "open:java.net", "exported:sun.nio.ch", "reads"]),
    (["--limit-modules", "java.logging", "--add-modules", "jdk.net"],
     ["module:java.logging", "module:jdk.net", "module:java.xml"]),
    (["-XX:MaxDirectMemorySize=1m"], ["direct:1000", "direct:2000000"]),
    (["-XX:ActiveProcessorCount=37", "-XX:MaxJavaStackTraceDepth=7"], ["processors", "trace"]),
    (["-XX:-ShowCodeDetailsInExceptionMessages"], ["null"]),
    (["-Xss2m", "-Dx=y", "-ea"], ["arguments"]),
    (HOTSPOT_TUNING, ["echo:tuned"]),
    (["-XX:+Unheard", "-Xunheard", "-XX:+IgnoreUnrecognizedVMOptions"], ["echo:skipped"]),
    ([], ["exit:42"]),
], ids=lambda words: words[0] if words else "none")
def test_options_match_java(like_java, classes, options, questions):
    result = like_java(*options, "-cp", classes, "Probe", *questions)
    assert result.stderr == ""


def test_variables_are_picked_up(like_java, classes):
    variables = {"JAVA_TOOL_OPTIONS": "-Da=tool  '-Db=two words' -Dc=\"x y\"\\d -Dd=tool",
                 "JDK_JAVA_OPTIONS": "-De=launcher", "_JAVA_OPTIONS": "-Dd=last",
                 "CLASSPATH": classes}
    result = like_java("-Da=line", "-Dd=line", "Probe", *(f"property:{name}" for name in "abcde"),
                       env=variables)
    assert result.stdout.splitlines() == ["line", "two words", "x y\\d", "last", "launcher"]
    assert "Picked up JAVA_TOOL_OPTIONS: -Da=tool" in result.stderr


def test_argument_file(like_java, classes, tmp_path):
    (tmp_path / "args").write_bytes(f'# note\r\n"-Da=x y"\r\n-cp {classes}\r\nProbe\r\n'.encode())
    assert like_java("@args", "property:a", "echo:@args").stdout == "x y\n@args\n"


def test_jar_and_wildcard(like_java, classes, tmp_path):
    write_jar(tmp_path / "probe.jar", classes, "Probe")
    assert like_java("-jar", "probe.jar", "echo:jar").stdout == "jar\n"
    assert like_java("-cp", "*", "Probe", "property:java.class.path").stdout == "probe.jar\n"


def test_boot_class_path(like_java, classes, tmp_path):
    jar = write_jar(tmp_path / "boot.jar", classes, "Probe")
    result = like_java("-Xbootclasspath/a:absent", f"-Xbootclasspath/a:{jar}", "Probe",
                       "loader:Signals")
    assert result.stdout == "null\n"


def test_module_and_patch(like_java, tmp_path):
    module = compile_java(SOURCES / "module")
    (tmp_path / "patch" / "greeter").mkdir(parents=True)
    (tmp_path / "patch" / "greeter" / "patched.txt").touch()
    result = like_java("-p", module, "--patch-module", "greeter=patch", "-m",
                       "greeter/greeter.Main", "--help", "--jdk=mine")
    assert result.stdout == "module greeter --help --jdk=mine\ntrue\n"


def test_source_file_with_preview(modvm, tmp_path):
    (tmp_path / "Script.java").write_text("""class Script { public static void main(String[] a) {
        System.out.println(switch ((Object) a[0]) { case String s -> s; default -> 0; }); } }""")
    assert modvm("--enable-preview", "--source", "17", "Script.java", "hi").check().stdout == "hi\n"


def test_preview_classes_need_the_option(modvm, like_java, classes, tmp_path):
    file = bytearray((classes / "Probe.class").read_bytes())
    file[4:6] = b"\xff\xff"
    (tmp_path / "Probe.class").write_bytes(file)
    assert re.search("UnsupportedClassVersionError.*--enable-preview", modvm("Probe").stderr)
    assert like_java("--enable-preview", "Probe", "echo:new").stdout == "new\n"


@pytest.mark.parametrize("words, message", [
    (["Absent"], "Could not find or load main class Absent"),
    (["java.lang.String"], "Main method not found"),
    (["Truncated"], "ClassFormatError"),
    (["Renamed"], "NoClassDefFoundError"),
    (["-jar", "absent.jar"], "Unable to access jarfile"),
    (["-jar", "cut.jar"], "Invalid or corrupt jarfile"),
    (["-jar", "lost.jar"], "Could not find or load main class Lost"),
    (["-m", "absent/a.Main"], "Module absent not found"),
    (["@absent"], "could not open"),
], ids=lambda value: value[-1] if isinstance(value, list) else "")
def test_bad_programs_fail_as_on_java(modvm, java, classes, tmp_path, words, message):
    file = (classes / "Probe.class").read_bytes()
    (tmp_path / "Truncated.class").write_bytes(file[:200])
    (tmp_path / "Renamed.class").write_bytes(file)
    (tmp_path / "cut.jar").write_bytes(write_jar(tmp_path / "lost.jar", classes, "Lost")
                                       .read_bytes()[:500])
    for result in modvm(*words), java(*words):
        assert result.returncode == 1
        assert message in result.stdout + result.stderr


# What is ours.

def test_heap_and_stack_sizes(probe):
    limit, total, shallow = map(int, probe(["-Xms32m", "-Xmx64m", "-Xss256k"],
                                           "max", "total", "depth"))
    assert 16 * MIB <= total <= limit <= 64 * MIB
    larger, deep = map(int, probe(["-Xmx256M", "-Xss4m"], "max", "depth"))
    assert 64 * MIB < larger <= 256 * MIB
    assert deep > 8 * shallow


def test_version_names_the_plugins(modvm):
    result = modvm("--gc=epsilon", "--engine=switch", "-version").check()
    assert 'openjdk version "17' in result.stderr
    assert "switch engine, epsilon collector" in result.stderr


@pytest.mark.parametrize("option", ["-server", "-zero", f"-XXaltjvm={JDK}/lib/server"])
def test_hotspot_is_never_loaded(probe, option):
    assert probe([option], "property:java.vm.vendor") == ["jvmkit"]


def test_help_and_plugin_list(modvm):
    text = modvm("--help").check().stdout
    for part in ["--gc=", "--engine=", "--list-plugins", "--gc-stress=N", "--log=", "--jdk=",
                 "-jar", "-Xmx", "safepoint"]:
        assert part in text
    plugins = modvm("--list-plugins").check().stdout
    for name in ["gc=epsilon", "gc=semispace", "engine=switch", "engine=threaded",
                 "engine=jit"]:
        assert f"--{name} " in plugins
    assert re.findall(r"=(\w+) .*\(default\)", plugins) == ["generational", "jit", "partial"]


@pytest.mark.parametrize("option, line", [
    ("--log=class", "java.lang.Object"), ("-verbose:class", "java.lang.Object"),
    ("--log=thread,gc", "System.gc()"), ("-verbose:gc", "System.gc()"),
    ("-verbose:jni", "java.io.FileOutputStream.writeBytes"),
])
def test_log(modvm, classes, option, line):
    result = modvm(option, "-cp", classes, "Probe", "gc").check()
    assert line in result.stdout + result.stderr


def test_collections_follow_the_options(modvm, classes):
    def count(option):
        result = modvm("--log=gc", option, "-cp", classes, "Probe", "gc").check()
        return (result.stdout + result.stderr).count("K -> ")
    assert count("-XX:+DisableExplicitGC") < count("-XX:-DisableExplicitGC")
    assert count("--gc-stress=500") > 3 * count("--gc-stress=2000") > 0


@pytest.mark.parametrize("option, parts", [
    ("--frobnicate", ["unknown option --frobnicate", "--gc=", "--engine=", "-Xmx"]),
    ("-XX:+Unheard", ["unknown option -XX:+Unheard"]),
    ("--line\nbreak", ["unknown option --line?break"]),
    ("--gc=g2", ["--gc=g2", COLLECTOR_NAMES]),
    ("--gc=", [COLLECTOR_NAMES]),
    ("--engine=warp", ["--engine=warp", "jit, switch, threaded"]),
    ("--gc=./absent.so", ["no such file", "semispace"]),
    (f"--gc={VM_FOLDER}/plugins/engine/switch.so", ["is no collector", "semispace"]),
    (f"--gc={JDK}/release", ["release", "semispace"]),
    ("--log=gc,gossip", ["gossip", "safepoint"]),
    ("--gc-stress=0", ["--gc-stress=0", "from 1"]),
    ("--gc-stress=often", ["expected a number"]),
    ("-Xmx", ["expected a size"]),
    ("-Xmx1.5g", ["-Xmx1.5g", "expected a size"]),
    ("-Xmx99999999999t", ["expected a size"]),
    ("-Xmx64g", ["at most"]),
    ("-Xmx1k", ["at least"]),
    ("-Xss8k", ["136k"]),
    ("--patch-module=java.base", ["MODULE=PATH"]),
    ("-javaagent:agent.jar", ["-javaagent:agent.jar", "NoSuchFileException"]),
    ("-javaagent:", ["name of a jar"]),
    ("-agentlib:jdwp", ["no JVM TI agents"]),
    ("-Xlog:gc:file=gc.log", ["--log="]),
    ("--stats=", ["name of a file"]),
    ("-XX:MaxRAMPercentage=101", ["up to 100"]),
    ("-XX:MaxRAMPercentage=nan", ["up to 100"]),
    ("-XX:MaxTenuringThreshold=16", ["0 to 15"]),
    ("-XX:SurvivorRatio=0", ["from 1"]),
], ids=lambda value: value.split("/")[-1] if isinstance(value, str) else "")
def test_bad_option_gives_one_line(modvm, option, parts):
    assert_refused(modvm(option, "-version"), *parts)


def test_idle_tuning_flags_get_one_notice(modvm):
    acted_on = ["-Xbatch", "-XX:TieredStopAtLevel=1", "-XX:-DoEscapeAnalysis"]
    idle = ["-XX:+AlwaysPreTouch", "-XX:G1HeapRegionSize=4m"]

    def notice(*options: str) -> str:
        return modvm("-Xshare:auto", *options, "--version").check().stderr

    assert notice(*acted_on) == ""
    prefix = "modvm: ignoring what only tunes HotSpot: "
    assert notice(idle[0], *acted_on, idle[1]) == prefix + " ".join(idle) + "\n"
    assert notice("--engine=switch", *acted_on) == prefix + " ".join(acted_on) + "\n"
    assert_refused(modvm(*idle, "-XX:+Unheard", "-version"), "-XX:+Unheard")


def test_other_bad_starts(modvm):
    assert_refused(modvm(), "--help")
    assert_refused(modvm("-Xms128m", "-Xmx64m", "-version"), "-Xms")
    result = modvm("-version", env={"JAVA_TOOL_OPTIONS": "-Da='b"})
    assert result.returncode == 1
    assert "JAVA_TOOL_OPTIONS has an unmatched quote" in result.stderr


def test_plugin_from_a_file(modvm, tmp_path):
    compile_c(SOURCES / "own_collector.c", output=tmp_path / "own.so")
    result = modvm("--greetings=2", "--gc=./own.so", "-version").check()
    assert result.stderr.count("hello\n") == 2
    assert "own collector" in result.stderr
    assert "--greetings=N" in modvm("--gc=own.so", "--help").check().stdout
    assert_refused(modvm("--gc=./own.so", "--greetings=many", "-version"), "--greetings")
    assert_refused(modvm("--greetings=2", "-version"), "unknown option --greetings=2")


def test_plugin_of_another_abi(modvm, tmp_path):
    compile_c(SOURCES / "own_collector.c", output=tmp_path / "old.so", flags=["-DCLAIMED_ABI=999"])
    assert_refused(modvm("--gc=./old.so", "-version"), "ABI version 999", "semispace")


def test_jdk_discovery(modvm, probe, tmp_path):
    old = tmp_path / "old"
    (old / "bin").mkdir(parents=True)
    (old / "release").write_text('JAVA_VERSION="11.0.2"\n')
    (old / "bin" / "java").touch(0o755)
    (tmp_path / "java").symlink_to(JAVA)
    home = [str(JDK.resolve())]

    assert probe([f"--jdk={JDK}"], "property:java.home", env={"JAVA_HOME": old}) == home
    assert probe([], "property:java.home", env={"PATH": old / "bin"}) == home
    assert probe([], "property:java.home", env={"JAVA_HOME": None, "PATH": tmp_path}) == home
    assert_refused(modvm(f"--jdk={old}", "-version"), old, "--jdk", "is Java 11.0.2, not 17")
    assert_refused(modvm("-version", env={"JAVA_HOME": old}), "from JAVA_HOME", "not 17")
    assert_refused(modvm("-version", env={"JAVA_HOME": None, "PATH": old / "bin"}), "from PATH")
    assert_refused(modvm("-version", env={"JAVA_HOME": None, "PATH": old}), "no java on PATH")
    assert_refused(modvm(f"--jdk={tmp_path}", "-version"), "is no JDK")


def test_moved_tree(classes, tmp_path):
    moved = tmp_path / "moved tree"
    shutil.copytree(VM_FOLDER, moved / "lib" / "jvmkit")
    (moved / "lib" / "jvmkit" / "plugins" / "gc" / "epsilon.so").unlink()
    (moved / "bin").mkdir()
    (tmp_path / "link").symlink_to(shutil.copy(MODVM, moved / "bin"))
    assert run(tmp_path / "link", "-cp", classes, "Probe", "echo:here").check().stdout == "here\n"
    assert "epsilon" not in run(tmp_path / "link", "--list-plugins").check().stdout


def test_library_path_with_hotspot_on_it(probe):
    """The launcher starts itself again in this case."""
    variables = {"LD_LIBRARY_PATH": JDK / "lib" / "server"}
    assert probe([], "property:java.vm.vendor", env=variables) == ["jvmkit"]


@pytest.mark.skipif(MODE == "sanitize", reason="the sanitizers must be linked into the launcher")
def test_stock_launcher_hosts_the_vm(java, classes, tmp_path):
    host = [f"-XXaltjvm={VM_FOLDER}", "-cp", classes]
    result = java(*host, "--gc=epsilon", "Probe", "property:java.vm.info", "property:java.home",
                  env={"JAVA_HOME": tmp_path}).check()
    assert result.stdout == f"jit engine, epsilon collector\n{JDK.resolve()}\n"
    assert_refused(java(*host, "--gc=g2", "Probe"), COLLECTOR_NAMES)


# Signals and crashes.

@contextmanager
def waiting_program(classes, *options):
    """Signals.java, once it is ready. It ends when its input does."""
    def restore_signals():  # a background job inherits these as ignored
        for number in (signal.SIGHUP, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen([MODVM, *options, "-cp", classes, "Signals"], env=environment(),
                          text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          preexec_fn=restore_signals) as child:
        try:
            assert child.stdout.readline() == "ready\n"
            yield child
        finally:
            child.kill()


@pytest.mark.parametrize("options, number, status, output", [
    ([], signal.SIGTERM, 143, "hook\n"),
    ([], signal.SIGINT, 130, "hook\n"),
    ([], signal.SIGHUP, 129, "hook\n"),
    ([], signal.SIGUSR2, 3, "handled SIGUSR2\n"),
    (["-Xrs"], signal.SIGTERM, -signal.SIGTERM, ""),
])
def test_signal_ends_the_program(classes, options, number, status, output):
    with waiting_program(classes, *options) as child:
        child.send_signal(number)
        assert (child.wait(60), child.stdout.read()) == (status, output)


def test_program_survives_a_thread_dump_and_a_broken_pipe(classes):
    with waiting_program(classes) as child:
        child.send_signal(signal.SIGPIPE)
        child.send_signal(signal.SIGXFSZ)
        child.send_signal(signal.SIGQUIT)
        assert re.fullmatch(r"[\d-]+ [\d:]+\n", child.stdout.readline())
        assert child.stdout.readline().startswith("Full thread dump ")
        child.stdin.close()
        rest = child.stdout.read()
        assert child.wait(60) == 0
    assert re.search(r'"main".*\n(.+\n)*\tat Signals.main\(Signals.java:\d+\)\n\t- locked ', rest)
    assert re.search(r'"Reference Handler" #\d+ daemon', rest)
    assert "hook\n" in rest  # the VM may end while it prints the dump


@pytest.mark.parametrize("words, number", [
    (["unsafe"], signal.SIGSEGV),
    (["abort"], signal.SIGABRT),
    (["trap", "worker"], signal.SIGILL),
    (["overflow"], signal.SIGSEGV),
    (["overflow", "worker"], signal.SIGSEGV),
], ids=lambda value: "-".join(value) if isinstance(value, list) else value.name)
def test_crash_prints_the_java_stack(modvm, engine, classes, tmp_path, words, number):
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    compile_c(SOURCES / "crash.c", output=tmp_path / "libcrash.so", flags=["-fno-sanitize=all"])
    result = modvm(f"--engine={engine}", "-Djava.library.path=.", "-cp", classes, "Crash", *words,
                   env={"ASAN_OPTIONS": "handle_segv=0", "UBSAN_OPTIONS": "handle_segv=0"})
    assert result.returncode == -number
    assert result.stderr.startswith(f"modvm: crashed with {number.name}")
    assert f'"{(words + ["main"])[1]}"' in result.stderr
    assert re.search(r"\tat Crash.crash\(Crash.java:\d+\)", result.stderr)
