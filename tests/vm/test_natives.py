"""Each export of HotSpot and each native method of the JDK is implemented, or in docs/limits.md."""

import re
from fnmatch import fnmatchcase

import pytest

from support import BUILD, JDK, MODVM, ROOT, TESTS, class_path, compile_c, compile_java, jar, run
from support.observation import observing

SOURCES = TESTS / "vm" / "natives"
LIBJVM = BUILD / "lib" / "jvmkit" / "libjvm.so"
# Debian leaves dangling links for packages that are not installed.
LIBRARIES = [library for library in (JDK / "lib").glob("*.so") if library.exists()]
EXPORT = r"(?:JVM|JNI|jio)_\w+|Async\w+"

# No VM binds these. They are for other systems, or for desktop libraries that may not be installed.
NOT_FOR_THE_VM = ["sun.awt.*", "sun.font.*", "sun.java2d.*", "sun.print.*", "sun.swing.*",
                  "java.awt.*", "com.sun.java.*", "com.sun.media.*", "sun.jvm.hotspot.*",
                  "sun.security.krb5.*", "*.NTSystem.*", "sun.nio.ch.Net.discardOOB"]
# The VM links each call of these to other code.
POLYMORPHIC = ["*.VarHandle.*", "*.MethodHandle.invoke*", "*.MethodHandle.linkTo[VSI]*"]
# The other natives of the management libraries ask the VM through a table that is all refusals.
MANAGEMENT = ["sun.management.*Impl.*", "sun.management.Hotspot*", "com.sun.management.internal.*"]
WITHOUT_THE_TABLE = ["*.OperatingSystemImpl.*", "*.ThreadImpl.getThreads", "*.Flag.initialize",
                     "*.getVersion0", "*.getVmArguments0", "*.getAvailableProcessors",
                     "*.FileSystemImpl.*"]
BOUND_TO_THROW = {"jdk.internal.perf.Perf.attach"}


def symbols(pattern: str, kind: str, *libraries) -> set[str]:
    return set(re.findall(rf" ({pattern})\b", run("nm", "-D", kind, *libraries).check().stdout))


def matching(names: set[str], patterns: list[str]) -> set[str]:
    return {name for name in names if any(fnmatchcase(name, each) for each in patterns)}


def assert_listed(heading: str, lacking: set[str], everything: set[str]) -> None:
    """The first column of the table with that heading covers what is lacking, and no more."""
    table = (ROOT / "docs" / "limits.md").read_text().split(f"| {heading} |")[1].split("\n\n")[0]
    patterns = re.findall("`(.+?)`", "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE)))
    assert matching(everything, patterns) == lacking
    assert [each for each in patterns if not matching(lacking, [each])] == []


def test_every_import_of_the_jdk_is_exported():
    imported = symbols(EXPORT, "--undefined-only", *LIBRARIES)
    assert len(imported) > 100
    assert imported - symbols(EXPORT, "--defined-only", LIBJVM) == set()


def test_the_exports_that_are_lacking_are_listed():
    theirs = symbols(EXPORT, "--defined-only", JDK / "lib" / "server" / "libjvm.so")
    stubs = re.findall(r"^(?:THROWS|DIES)\((\w+)", (ROOT / "libvm/jdk/absent.c").read_text(), re.M)
    assert_listed("Exports", theirs - symbols(EXPORT, "--defined-only", LIBJVM) | {*stubs}, theirs)


def bound_by_the_vm(folder) -> set[str]:
    program = compile_c(SOURCES / "bindings.c", output=folder / "bindings", flags=[
        f"-I{ROOT}/libvm", "-Wl,--no-as-needed", LIBJVM, f"-Wl,-rpath,{LIBJVM.parent}"])
    tables = re.findall(r"VmClassBindings (\w+)\[", (ROOT / "libvm/jdk/bindings.h").read_text())
    return set(run(program, *tables).check().stdout.replace("/", ".").split())


def exported_by_the_jdk(methods: set[str]) -> set[str]:
    exports = {re.sub("__(?![0-3]).*", "", name)  # without the parameters of an overload
               for name in symbols(r"Java_\w+", "--defined-only", *LIBRARIES)}
    mangling = str.maketrans({"_": "_1", ".": "_", "$": "_00024"})
    return {name for name in methods if "Java_" + name.translate(mangling) in exports}


@pytest.fixture(scope="module")
def classes():
    return compile_java(SOURCES, classpath=[jar("asm")])


def test_the_native_methods_that_are_lacking_are_listed(classes, tmp_path):
    with observing() as seen:
        seen.result = run(MODVM, *seen.options, "-cp", class_path(classes, jar("asm")),
                          "ListNatives").check()
    methods = set(seen.lines)
    assert len(methods) > 1000
    registered = {re.search(r"(\S+)\(", event["method"])[1]
                  for event in seen.named("jni", "registered")}
    exported = exported_by_the_jdk(methods) - matching(methods, ["sun.instrument.*"])
    refused = matching(methods, MANAGEMENT) - matching(methods, WITHOUT_THE_TABLE)
    working = (bound_by_the_vm(tmp_path) - BOUND_TO_THROW) | registered | (exported - refused)
    lacking = methods - working - matching(methods, POLYMORPHIC + NOT_FOR_THE_VM)
    assert_listed("Methods", lacking, methods)


def test_a_program_meets_what_is_lacking_by_name(modvm, classes):
    result = modvm("--add-modules=jdk.incubator.foreign", "-cp", classes, "Lacking")
    assert (result.returncode, result.stdout) == (1, "recorder: false\n")
    assert re.search(r"UnsatisfiedLinkError: .*ProgrammableInvoker.registerNatives", result.stderr)
