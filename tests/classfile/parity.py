"""The comparison of cfdump with javap, for any set of classes and options."""

import gzip
import itertools
import re
import subprocess
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from support import JAVA, JDK, TESTS, compile_java, run, tool
from support.cache import cached_folder
from support.processes import environment

HERE = TESTS / "classfile"
EVERYTHING = ("-v", "-p")
OPTION_SETS = [EVERYTHING, ("-v",), ("-p",), ("-c",), ("-l",), ("-s",), ("-constants",),
               ("-sysinfo",), ("-public",), ("-protected",), ("-package",),
               ("-c", "-l", "-s", "-constants", "-protected"), ("-v", "-constants", "-public")]


@dataclass(frozen=True)
class Subject:
    """The same classes, as each tool is asked for them."""

    for_javap: Sequence[object]
    for_cfdump: Sequence[object]
    count: int


def oracle(main: str, *arguments: object, **options):
    """Runs one of the Java programs in oracle/ on the stock java."""
    return run(JAVA, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp",
               compile_java(HERE / "oracle"), main, *arguments, **options).check()


def class_names(archive: Path, root: str = "") -> list[str]:
    with zipfile.ZipFile(archive) as entries:
        return [name[len(root):-len(".class")] for name in entries.namelist()
                if name.startswith(root) and name.endswith(".class")]


def of_files(*files: Path) -> Subject:
    return Subject(files, files, len(files))


def of_jar(jar: Path, stride: int = 1) -> Subject:
    """With a stride of 1, cfdump gets the jar itself."""
    names = class_names(jar)[::stride]
    by_name = ["-bootclasspath", jar, *names]
    return Subject(by_name, [jar] if stride == 1 else by_name, len(names))


def jdk_classes() -> dict[str, list[str]]:
    """Each module's classes, from the JDK's own listing of its image."""
    def fill(folder: Path) -> None:
        listing = run(JDK / "bin" / "jimage", "list", JDK / "lib" / "modules").check().stdout
        (folder / "listing").write_text(listing)

    sections = (cached_folder(["jimage list"], fill) / "listing").read_text().split("Module: ")
    return {words[0]: sorted(word for word in words if word.endswith(".class"))
            for words in map(str.split, sections[1:])}


def of_module(module: str, stride: int = 1) -> Subject:
    """With a stride of 1, cfdump gets the module itself."""
    names = [name[:-len(".class")] for name in jdk_classes()[module][::stride]]
    by_name = ["--module", module, *names]
    return Subject(by_name, by_name[:2] if stride == 1 else by_name, len(names))


def javap_outputs(runs: Sequence[Sequence[object]]) -> list[Path]:
    """javap's output for each list of arguments, compressed. One JVM makes them all, once."""
    def fill(folder: Path) -> None:
        lines = ["\t".join(map(str, [folder / f"{number}.gz", *arguments]))
                 for number, arguments in enumerate(runs)]
        (folder / "runs").write_text("\n".join(lines))
        oracle("JavapBatch", folder / "runs", timeout=1800)

    words = [word for arguments in runs for word in (*arguments, "\n")]
    files = {word for word in words if isinstance(word, Path)}
    stamps = sorted(f"{file} {file.stat().st_mtime}" for file in files)
    folder = cached_folder([*map(str, words), *stamps], fill)
    return [folder / f"{number}.gz" for number in range(len(runs))]


def first_difference(expected: bytes, actual: bytes) -> str:
    heading = b""
    for want, got in itertools.zip_longest(expected.split(b"\n"), actual.split(b"\n")):
        if want != got:
            return f"after {heading!r}\n javap:  {want!r}\n cfdump: {got!r}"
        if want.startswith((b"Classfile", b"Compiled from")):
            heading = want
    return ""


def assert_parity(subjects: Sequence[Subject], option_sets=OPTION_SETS) -> None:
    """cfdump must succeed, and write exactly javap's bytes."""
    cases = list(itertools.product(subjects, option_sets))
    outputs = javap_outputs([[*options, *subject.for_javap] for subject, options in cases])
    for (subject, options), output in zip(cases, outputs):
        result = subprocess.run([tool("cfdump"), *options, *subject.for_cfdump],
                                capture_output=True, env=environment())
        expected = gzip.decompress(output.read_bytes())
        # The javap command sends this warning to standard error; run as a tool, it does not.
        expected = re.sub(rb"(?m)^Warning: File .* does not contain class .*\n", b"", expected)
        assert expected, "javap printed nothing"
        if result.stdout != expected:
            raise AssertionError(f"{options}: {first_difference(expected, result.stdout)}")
        assert (result.returncode, result.stderr) == (0, b"")
