"""Each way to install gives a tree that works away from the checkout."""

import re
import shutil
from pathlib import Path

import pytest

from support import BUILD, JDK, MODE, ROOT, run
from support.manual import assert_shows, blocks, follow

BUILD_SECONDS = 1200
TUTORIAL = ROOT / "docs" / "writing-a-collector.md"


def make(*words: object, checkout: Path = ROOT) -> str:
    return run("make", "-C", checkout, *words, env={"MAKEFLAGS": None, "MAKELEVEL": None},
               timeout=BUILD_SECONDS).check().stdout


def make_here(*words: object) -> str:
    """Takes the build under test as it is."""
    return make("--old-file=all", f"BUILD={BUILD}", f"MODE={MODE}", *words)


def files_in(folder: Path) -> list[str]:
    return sorted(run("find", folder, "!", "-type", "d", "-printf", "%P\\n").stdout.splitlines())


def assert_works(tree: Path, folder: Path) -> None:
    def output(commands: str) -> str:
        return follow(f"exec 2>&1\n{commands}", folder, tree).check().stdout

    folder.mkdir()
    shutil.copy(tree / "share/doc/jvmkit/docs" / TUTORIAL.name, folder)
    shutil.copy(tree / "share/doc/jvmkit/examples/Hello.java", folder)
    (folder / "Shelf.java").write_text(blocks(TUTORIAL, "java")[0])
    jdk = JDK if MODE == "sanitize" else tree / "lib/jvmkit-jdk"  # its launchers lack ASan
    output(f"'{jdk}/bin/javac' Hello.java Shelf.java")
    assert "public class Hello" in output("cfdump Hello.class")
    assert_shows(output("modvm --gc=g1like --log=gc,image Shelf"),
                 f"… use {tree}/lib/jvmkit/boot.image\n…[gc] #0 full …\nhere")
    assert_shows(output("".join(blocks(TUTORIAL, "sh")[:2])), "… young (allocation)…\nhere")
    study = output("vmlab run --gc=generational,g1like --launches=2 --results=r.jsonl -- Shelf\n"
                   "vmlab report r.jsonl -o report.html")
    assert "g1like" in study and "<svg" in (folder / "report.html").read_text()
    assert "cfdump - shows class files" in output("man cfdump")


def test_install_move_and_uninstall(tmp_path):
    stage, moved = tmp_path / "the stage", tmp_path / "moved"
    make_here("install", f"DESTDIR={stage}", "PREFIX=/opt/kit")
    (stage / "opt/kit").rename(moved)
    assert_works(moved, tmp_path / "work")
    links = run("find", moved, "-type", "l", "-printf", "%l\\n").stdout
    assert str(ROOT) not in links

    (moved / "lib/jvmkit/plugins/gc/mine.so").touch()
    (moved / "bin/other").touch()
    make_here("uninstall", f"PREFIX={moved}")
    assert files_in(moved) == ["bin/other", "lib/jvmkit/plugins/gc/mine.so"]
    assert not (moved / "include/jvmkit").exists() and not (moved / "lib/jvmkit-jdk").exists()


@pytest.mark.skipif(MODE == "sanitize", reason="the libraries need the sanitizers' runtime")
@pytest.mark.parametrize("library", ["classfile", "verify", "link", "ir"])
def test_pkg_config_names_all_that_a_library_needs(tmp_path, library):
    (tmp_path / "use.c").write_text(f"#include <jvmkit/{library}.h>\nint main(void) {{}}\n")
    follow(f"cc use.c -Wl,--whole-archive '{BUILD}/lib/libjvmkit-{library}.a' "
           f"-Wl,--no-whole-archive $(pkg-config --cflags --libs jvmkit-{library})",
           tmp_path).check()


def install_and_remove(checkout: Path, tmp_path: Path) -> None:
    """Follows the README, and so also builds."""
    assert "Hello from jvmkit" in make("demo", checkout=checkout)
    make("install", f"PREFIX={tmp_path}/prefix", checkout=checkout)
    shutil.rmtree(checkout)
    assert_works(tmp_path / "prefix", tmp_path / "work")


def written_by(output: str) -> str:
    return re.search("^Wrote (.*)", output, re.MULTILINE)[1]


@pytest.mark.full
def test_a_fresh_clone(tmp_path):
    run("git", "clone", ROOT, tmp_path / "clone").check()
    install_and_remove(tmp_path / "clone", tmp_path)


@pytest.mark.full
def test_the_tarball(tmp_path):
    run("tar", "-xf", written_by(make_here("dist")), cwd=tmp_path).check()
    install_and_remove(next(tmp_path.glob("jvmkit-*")), tmp_path)


@pytest.mark.full
def test_the_debian_package(tmp_path):
    package = written_by(make_here("deb"))
    needs = run("dpkg-deb", "--field", package, "Depends").check().stdout.strip()
    assert all(name in needs for name in ["libc6 (>=", "libglib", "libzip", "libzydis", "openjdk"])
    run("dpkg-checkbuilddeps", "-I", "-d", needs, "/dev/null").check()
    run("dpkg-deb", "--extract", package, tmp_path / "root").check()
    assert_works(tmp_path / "root/usr", tmp_path / "work")
