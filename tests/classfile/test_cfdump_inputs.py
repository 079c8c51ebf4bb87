"""What cfdump and cpdump take as input, and how they fail."""

import os
import re
import shutil
import subprocess
import zipfile

import pytest

from assembler import STATIC, STRING, Assembler, archive, save, u2
from specimens import compiled
from support import JDK, run, tool

NO_JDK = {"JAVA_HOME": None, "PATH": "/nonexistent"}


def class_bytes(name: str) -> bytes:
    return bytes(Assembler(name))


def declared(result) -> list[str]:
    return re.findall(r"^public class (.+?)(?: {)?$", result.stdout, re.M)


def javap(*arguments, **options):
    return run(JDK / "bin" / "javap", "-J-XX:TieredStopAtLevel=1", *arguments, **options).check()


@pytest.fixture
def places(tmp_path):
    """A folder, jars and a module, under awkward names."""
    folder = tmp_path / "dé jà"
    save(folder / "p" / "A.class", class_bytes("p/A"))
    save(folder / "a 1.jar", archive({
        "META-INF/MANIFEST.MF": b"Multi-Release: true\r\nClass-Path: li\r\n b/b-2.0.jar\r\n",
        "q/Bé$In.class": class_bytes("q/Bé$In"), "q/V.class": class_bytes("q/V"),
        "META-INF/versions/11/q/V.class": bytes(Assembler("q/V", version=55)),
        "META-INF/versions/21/q/V.class": bytes(Assembler("q/V", version=65))}))
    save(folder / "lib" / "b-2.0.jar", archive({"r/C.class": class_bytes("r/C")}))
    return folder


@pytest.mark.parametrize("arguments", [
    ["./p/../p/A.class", "p.A", "java.util.Map.Entry", "java/lang/Void",
     "jar:file:a%201.jar!/q/V.class", "jrt:/java.base/java/lang/Void.class"],
    ["-cp", "missing:a 1.jar", "q.Bé.In", "q.V", "r.C"],
    ["--class-path=lib/*", "r.C"],
    ["--multi-release", "17", "-classpath", "a 1.jar", "q.V"],
    ["--module-path", "lib", "--module", "b", "r.C"],
    ["--system", "none", "--module-path", JDK / "jmods", "-m", "java.sql", "java.sql.Ref"],
    ["--system", JDK, "-m", "java.sql", "module-info"],
])
def test_finds_classes_as_javap_does(cfdump, places, arguments):
    expected = javap("-v", *arguments, cwd=places).stdout
    assert cfdump("-v", *arguments, cwd=places).check().stdout == expected


def test_file_url(cfdump, places):
    url = (places / "p" / "A.class").as_uri()
    assert cfdump("-v", url).check().stdout == javap("-v", url).stdout


def test_dates_are_local(cfdump, tmp_path):
    file = save(tmp_path / "A.class", class_bytes("A"))
    os.utime(file, (86400, 86400))
    assert "Jan 1, 1970" in cfdump(file, env={"TZ": "EST5"}).stdout
    assert "Jan 2, 1970" in cfdump(file, env={"TZ": "UTC0"}).stdout


def test_default_is_everything(cfdump, sample):
    assert cfdump(sample, env=NO_JDK).check().stdout == cfdump("-v", "-p", sample).stdout


def test_folder_gives_its_classes_and_jars_in_order(cfdump, places):
    save(places / "p" / "._A.class", b"macOS metadata")
    (places / "loop").symlink_to(places)
    assert declared(cfdump("-p", places).check()) == ["q.Bé$In", "q.V", "q.V", "q.V", "r.C", "p.A"]


def test_multi_release_jar_seen_as_one_release(cfdump, places):
    listing = cfdump("--multi-release=17", places / "a 1.jar").check().stdout
    assert re.findall(r"major version: (\d+)", listing) == ["61", "55"]


def test_jmod_and_jrt_folder_give_the_same_classes(cfdump):
    listings = [cfdump("-p", source).check().stdout.split("}\n")
                for source in (JDK / "jmods" / "java.sql.jmod", "jrt:/java.sql")]
    assert len(listings[0]) > 50 and sorted(listings[0]) == sorted(listings[1])


def test_compressed_jdk_image(cfdump, tmp_path):
    run(JDK / "bin" / "jlink", "-J-XX:TieredStopAtLevel=1", "--add-modules=java.base",
        "--compress=2", "--output", tmp_path / "jdk").check()
    arguments = ["-c", "java.lang.String"]
    assert cfdump("--system", "jdk", *arguments).check().stdout == cfdump(*arguments).stdout


def test_output_keeps_the_archives_order(cfdump, tmp_path):
    names = [f"C{number * 7919 % 1000}" for number in range(1000)]
    entries = {f"{name}.class": class_bytes(name) for name in names}
    big = Assembler(names[500], padding=30000)
    save(tmp_path / "many.jar", archive({**entries, f"{names[500]}.class": bytes(big)}))
    result = cfdump("many.jar").check()
    assert declared(result) == names
    assert result.stdout.count("padding") == 30000


def zip64(entries, tmp_path) -> bytes:
    filler = {f"f/{number}": b"" for number in range(66000)}
    data = archive({**filler, **entries}, zipfile.ZIP_STORED)
    assert b"PK\6\6" in data[-200:]
    return data


SCRIPT = b"#!/bin/sh\nexec java -jar \"$0\"\n"


def appended_to_script(entries, tmp_path) -> bytes:
    """Here the zip's offsets count from the start of the script."""
    with zipfile.ZipFile(save(tmp_path / "script", SCRIPT), "a") as writer:
        for name, data in entries.items():
            writer.writestr(name, data)
    return (tmp_path / "script").read_bytes()


@pytest.mark.parametrize("make", [
    lambda entries, _: archive(entries, zipfile.ZIP_STORED),
    lambda entries, _: SCRIPT + archive(entries),
    lambda entries, _: archive(entries)[:-2] + b"\7\0comment",
    lambda entries, _: archive({"BOOT-INF/lib/in ner.jar": archive(entries)}, zipfile.ZIP_STORED),
    lambda entries, tmp_path: SCRIPT + zip64(entries, tmp_path),
    zip64, appended_to_script,
], ids=["stored", "script", "comment", "nested", "script-zip64", "zip64", "adjusted-script"])
def test_odd_archives(cfdump, tmp_path, make):
    entries = {"A.class": class_bytes("A"), "B.class": class_bytes("B")}
    save(tmp_path / "app", make(entries, tmp_path))
    assert declared(cfdump("app", env=NO_JDK).check()) == ["A", "B"]


def test_location_in_a_nested_jar_can_be_given_back(cfdump, tmp_path):
    save(tmp_path / "app.jar", archive({"lib/in ner.jar": archive({"A.class": class_bytes("A")})}))
    location = cfdump("app.jar").stdout.splitlines()[0].removeprefix("Classfile ")
    assert location == f"jar:file://{tmp_path}/app.jar!/lib/in%20ner.jar!/A.class"
    assert declared(cfdump(location).check()) == ["A"]


@pytest.mark.parametrize("data", [class_bytes("A"), archive({"A.class": class_bytes("A")})],
                         ids=["class", "jar"])
@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
def test_standard_input(data, name):
    result = subprocess.run([tool("cfdump"), name], input=data, capture_output=True, check=True)
    assert b"public class A\n" in result.stdout


def test_path_that_is_not_utf8(cfdump, tmp_path):
    assert declared(cfdump(save(tmp_path / "caf\udce9.class", class_bytes("A"))).check()) == ["A"]


@pytest.mark.parametrize("prelude", ["", "trap '' PIPE;"])
def test_output_piped_into_head(prelude):
    result = run("sh", "-c", f'{prelude} "$0" jrt:/ | head -n 1', tool("cfdump")).check()
    assert (result.stdout.count("\n"), result.stderr) == (1, "")


def test_truncated_class_shows_what_was_read(cfdump, sample, tmp_path):
    data = sample.read_bytes()
    cut = data.index(b"\xc4\x84")  # inside the third method's code
    result = cfdump(save(tmp_path / "Cut.class", data[:cut]))
    assert result.returncode == 1
    assert "public void run();" in result.stdout and "Constant pool:" in result.stdout
    offset = re.search(
        r"Cut.class: truncated at byte offset (\d+), in the Code attribute, in method 2",
        result.stderr)
    assert cut - 200 < int(offset[1]) <= cut


def test_every_truncation_is_reported(cfdump, tmp_path):
    data = (compiled() / "Sample$Row.class").read_bytes()
    save(tmp_path / "cuts.jar",
         archive({f"{size}.class": data[:size] for size in range(len(data))}))
    result = cfdump("cuts.jar")
    reports = re.findall(r"/(\d+)\.class: truncated at byte offset (\d+), in ", result.stderr)
    assert [int(size) for size, _ in reports] == list(range(len(data)))
    assert result.returncode == 1 and all(int(offset) <= int(size) for size, offset in reports)


def test_wrong_index_is_located(cfdump, tmp_path):
    c = Assembler()
    c.member(STATIC, "m", "()V", c.code(b"\xb8\xab\xcd\xb1"))
    result = cfdump(save(tmp_path / "Odd.class", c))
    assert result.returncode == 1 and "3: return" in result.stdout
    offset = bytes(c).index(b"\xb8\xab\xcd")
    assert (f"#43981 is not in the pool at byte offset {offset}, in methods[0] m > "
            "attributes[0] Code > instructions") in result.stderr


@pytest.mark.parametrize("name", ["cfdump", "cpdump"])
def test_rest_of_a_jar_is_still_processed(run_tool, tmp_path, name):
    entries = {"A.class": class_bytes("A"), "B.class": b"text", "Z.class": class_bytes("Zed")}
    result = run_tool(name, save(tmp_path / "a.jar", archive(entries)))
    assert result.returncode == 1 and "Zed" in result.stdout
    assert "B.class: not a class file" in result.stderr


def test_corrupt_entry_is_an_io_error(cfdump, tmp_path):
    entries = {"A.class": class_bytes("Aaaa"), "B.class": class_bytes("B")}
    data = archive(entries, zipfile.ZIP_STORED)
    result = cfdump(save(tmp_path / "a.jar", data.replace(b"Aaaa", b"Abba")))
    assert (result.returncode, declared(result)) == (2, ["B"])
    assert "A.class: CRC error" in result.stderr


@pytest.mark.parametrize("name", ["cfdump", "cpdump"])
@pytest.mark.parametrize("arguments, message", [
    ([], "no input"), (["--nonsense"], "Unknown option"), (["Absent.class"], "No such file"),
    (["no.such.Class"], "not found"), (["-m", "no.such"], "module not found"),
    (["empty.jar"], "too short"), (["cut.jar"], "cut.jar: "), (["--color=pink", "x"], "--color"),
    (["other:/A.class"], "only file:"), (["jar:file:ok.jar!/B.class"], "not found"),
    (["--system=none", "java.lang.Object"], "no JDK"), (["-cp", "cut.jar", "A"], "cut.jar: "),
    (["--multi-release=-1", "x"], "no release"), (["jar:file:"], "No such file"),
])
def test_usage_and_io_errors(run_tool, tmp_path, name, arguments, message):
    data = archive({"A.class": class_bytes("A")})
    for file, size in [("empty.jar", 0), ("cut.jar", 60), ("ok.jar", len(data))]:
        save(tmp_path / file, data[:size])
    result = run_tool(name, *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith(f"{name}: ") and message in result.stderr


def test_full_disk(sample):
    result = run("sh", "-c", '"$0" "$1" >/dev/full', tool("cfdump"), sample)
    assert result.returncode == 2 and "No space left" in result.stderr


def test_size_limit(cfdump, tmp_path):
    data = bytearray(archive({"Big.class": b"x", "A.class": class_bytes("A")}))
    size_field = data.index(b"PK\1\2") + 24
    data[size_field:size_field + 4] = (1 << 30).to_bytes(4, "little")
    os.truncate(save(tmp_path / "Huge.class", b""), 1 << 40)
    result = cfdump(save(tmp_path / "a.jar", data), "Huge.class")
    assert (result.returncode, declared(result)) == (2, ["A"])
    assert result.stderr.count("larger than the limit of 256 MiB") == 2


def peak_kib(*arguments) -> int:
    """cfdump's own peak; one measured from this process would include Python's."""
    result = run("sh", "-c", '"$@" >/dev/null', "sh", shutil.which("time"), "-f%M", tool("cfdump"),
                 *arguments, env={"ASAN_OPTIONS": "quarantine_size_mb=0"})
    return int(result.check().stderr)


def test_memory_does_not_follow_the_jar_or_the_output(tmp_path):
    c = Assembler()
    name = c.named(STRING, "x" * 60000)
    c.member(STATIC, "m", "()V", c.code((b"\x13" + u2(name)) * 3000))  # 180 MB of text
    data = bytes(Assembler(padding=4000))
    save(tmp_path / "a.jar", archive({f"{n}.class": data for n in range(1500)}, zipfile.ZIP_STORED))
    assert peak_kib(tmp_path / "a.jar", save(tmp_path / "Odd.class", c)) < 60_000
