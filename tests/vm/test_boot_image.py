"""The boot image is only a cache: whatever happens to it, a run's result stays the same."""

import fcntl
import functools
import os
import re
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import BUILD, COLLECTORS, JAVA, JDK, MODVM, TESTS, compile_java, run
from support.cases import Case, assert_matches_java
from support.programs import all_programs

SOURCE = TESTS / "vm" / "boot_image" / "Surroundings.java"
NOBODY = 65534


def case(*words: str) -> Case:
    return Case(words[0], ["-cp", str(compile_java(SOURCE)), "Surroundings", *words], ())


@functools.cache
def expected(*args: str) -> str:
    """HotSpot's own archive has copies of enum constants, so that Set.contains misses them."""
    return run(JAVA, "-Xshare:off", *args).check().stdout


class Installation:
    """A copy of the VM, with a cache folder of its own."""

    def __init__(self, root: Path) -> None:
        self.modvm = root / "bin" / "modvm"
        self.library = root / "lib" / "jvmkit"
        self.image = self.library / "boot.image"
        self.cache = root / "cache" / "jvmkit"
        self.modvm.parent.mkdir()
        shutil.copy(MODVM, self.modvm)
        shutil.copytree(BUILD / "lib" / "jvmkit", self.library)

    def steps(self, *options: str, **env: object) -> list[str]:
        """Checks one run's result, and gives what the run did about images."""
        modules = case("modules")
        result = run(self.modvm, "--log=image", *options, *modules.args,
                     env={"XDG_CACHE_HOME": self.cache.parent, **env}).check()
        assert result.stdout == expected(*modules.args)
        return [f"{step} {'installed' if path == str(self.image) else 'cached'}{reason}"
                for step, path, reason in re.findall(r"\[image\] (\S+) ([^:\n]+)(.*)",
                                                     result.stderr)]

    def cached_image(self) -> Path:
        [image] = self.cache.iterdir()
        return image


@pytest.fixture
def vm(tmp_path):
    yield Installation(tmp_path)
    for image in tmp_path.rglob("*.image"):  # pytest keeps the folder, and they are large
        if not image.is_dir():
            image.unlink()


@pytest.fixture
def bare_vm(vm):
    vm.image.unlink()
    return vm


NONE_INSTALLED = "skip installed: No such file or directory"
NONE_CACHED = "skip cached: No such file or directory"
REMADE = ["make cached", "use cached"]
MISMATCH = "it was not made for this VM and JDK"


def test_the_built_image_serves_a_moved_tree(vm):
    assert vm.steps() == ["use installed"]
    assert not vm.cache.parent.exists()


@pytest.mark.parametrize("option", ["--boot-image=off", "-Xshare:off", "--gc-deterministic"])
def test_off(bare_vm, option):
    assert bare_vm.steps(option) == []
    assert not bare_vm.cache.parent.exists()


def test_a_missing_image_is_made_once_and_is_private(bare_vm):
    assert bare_vm.steps() == [NONE_INSTALLED, NONE_CACHED, *REMADE]
    assert bare_vm.steps() == [NONE_INSTALLED, "use cached"]
    assert stat.S_IMODE(bare_vm.cache.stat().st_mode) == 0o700
    assert stat.S_IMODE(bare_vm.cached_image().stat().st_mode) == 0o600


def test_a_remade_image_has_nothing_of_the_run_that_asked(bare_vm):
    assert bare_vm.steps(JAVA_TOOL_OPTIONS="--add-reads=java.sql=java.base")[2:] == REMADE
    assert bare_vm.steps() == [NONE_INSTALLED, "use cached"]


def test_stale_after_a_jdk_update(vm, tmp_path):
    jdk = tmp_path / "jdk"
    shutil.copytree(JDK, jdk, ignore_dangling_symlinks=True, copy_function=os.symlink,
                    ignore=shutil.ignore_patterns("jmods", "legal", "man", "docs"))
    for name in ("release", "lib/libjli.so", "lib/modules"):
        (jdk / name).unlink()
        shutil.copy(JDK / name, jdk / name)
    option = f"--jdk={jdk}"
    assert vm.steps(option) == [f"skip installed: {MISMATCH}", NONE_CACHED, *REMADE]
    os.utime(jdk / "lib" / "modules", (1, 1))
    assert vm.steps(option)[1:] == [f"skip cached: {MISMATCH}", *REMADE]
    with open(jdk / "release", "a") as release:
        release.write('PATCH="1"\n')
    assert vm.steps(option)[1:] == [f"skip cached: {MISMATCH}", *REMADE]
    assert vm.cached_image().is_file()
    shutil.rmtree(jdk)


def test_stale_after_a_vm_update(vm):
    library = vm.library / "libjvm.so"
    build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", run("readelf", "-n", library).stdout)[1])
    library.write_bytes(library.read_bytes().replace(build_id, build_id[::-1]))
    assert vm.steps() == [f"skip installed: {MISMATCH}", NONE_CACHED, *REMADE]


def overwrite(offset: int):
    def damage(image: Path) -> None:
        with open(image, "r+b") as file:
            file.seek(offset)
            file.write(b"\xff" * 4)
    return damage


def replace_with(make):
    def damage(image: Path) -> None:
        image.unlink()
        make(image)
    return damage


FAULTS = {
    "empty": (lambda image: os.truncate(image, 0), "it is incomplete"),
    "half a header": (lambda image: os.truncate(image, 50), "it is incomplete"),
    "a byte short": (lambda image: os.truncate(image, image.stat().st_size - 1),
                     "it is incomplete"),
    "damaged header": (overwrite(40), MISMATCH),
    "another kind of file": (lambda image: shutil.copyfile(MODVM, image), MISMATCH),
    "a pipe": (replace_with(os.mkfifo), "it is no regular file"),
    "writable by others": (lambda image: image.chmod(0o666), "other users can write to it"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_image_is_skipped_and_replaced(vm, fault):
    damage, reason = FAULTS[fault]
    damage(vm.image)
    assert vm.steps() == [f"skip installed: {reason}", NONE_CACHED, *REMADE]
    damage(vm.cached_image())
    assert vm.steps()[1:] == [f"skip cached: {reason}", *REMADE]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_another_users_files_are_left_alone(vm):
    os.chown(vm.image, NOBODY, NOBODY)
    vm.cache.parent.mkdir()
    os.chown(vm.cache.parent, NOBODY, NOBODY)
    assert vm.steps() == ["skip installed: it belongs to another user", NONE_CACHED,
                          "give-up cached: its folder is not private"]
    assert not vm.cache.exists()


def test_a_shared_cache_folder_gets_no_image(bare_vm):
    bare_vm.cache.mkdir(parents=True)
    bare_vm.cache.chmod(0o777)
    assert bare_vm.steps()[2:] == ["give-up cached: its folder is not private"]


def test_an_unwritable_cache_folder(bare_vm):
    bare_vm.cache.parent.write_text("a file is in the way, even of root")
    assert bare_vm.steps()[2:] == ["give-up cached: Not a directory"]


def test_an_unwritable_image(bare_vm):
    bare_vm.steps()
    replace_with(Path.mkdir)(bare_vm.cached_image())
    assert bare_vm.steps()[2:] == ["give-up cached: modvm --make-boot-image failed"]
    assert bare_vm.cached_image().is_dir()


def test_no_vm_waits_for_another_that_is_making_one(bare_vm):
    bare_vm.cache.mkdir(0o700, parents=True)
    folder = os.open(bare_vm.cache, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert bare_vm.steps()[2:] == ["give-up cached: another VM is making one"]
    os.close(folder)


def test_racing_vms_leave_one_good_image(bare_vm):
    with ThreadPoolExecutor(6) as pool:
        runs = list(pool.map(lambda _: bare_vm.steps(), range(6)))
    assert any("make cached" in steps for steps in runs)
    assert bare_vm.cached_image().is_file()
    assert bare_vm.steps() == [NONE_INSTALLED, "use cached"]


def test_the_maker_refuses_module_options(modvm, tmp_path):
    result = modvm("--make-boot-image=made", "--add-modules=java.se")
    assert result.returncode == 1 and "takes no option that changes modules" in result.stderr
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("gc", [*COLLECTORS, "epsilon"])
def test_the_layer_is_restored_under_every_plugin(engine, gc):
    stress = [] if gc == "epsilon" else ["--verify-heap", "--gc-stress=499"]
    settings = case("settings")
    result = run(MODVM, f"--engine={engine}", f"--gc={gc}", *stress, "-verbose:class",
                 *settings.args).check()
    assert " jdk.internal.module.ArchivedBootLayer " in result.stdout
    assert "SystemModules$default" not in result.stdout


def test_a_class_counts_as_loaded_only_when_it_is_used(modvm):
    def loaded(*options: str) -> set[str]:
        output = modvm("-verbose:class", *options, *case("seeds").args).check().stdout
        return set(re.findall(r"(\S+ source: jrt:\S+)", output))
    on, off = loaded(), loaded("--boot-image=off")
    assert "java.util.Random source: jrt:/java.base" in on and on < off


@pytest.mark.parametrize("options, env", [
    ([], {}),
    (["-Dcolour=red", "-Duser.language=de", "-Duser.country=DE", "-ea"], {"SHAPE": "round"}),
    (["-Djava.lang.Integer.IntegerCache.high=2000"], {"TZ": "Asia/Tokyo", "LC_ALL": "C"}),
])
def test_settings_come_from_the_run(modvm, java, options, env):
    words = [*options, *case("settings").args]
    assert modvm(*words, env=env).check().stdout == java(*words, env=env).check().stdout


def test_seeds_come_from_the_run(modvm):
    runs = [modvm(*case("seeds").args).check().stdout.splitlines() for _ in range(6)]
    assert [len(set(lines)) > 1 for lines in zip(*runs)] == [True] * 3


@pytest.mark.parametrize("option", [
    "-esa", "-Xverify:all", "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED", "--add-reads=java.sql=ALL-UNNAMED",
    "--add-modules=java.se", "--limit-modules=java.compiler", "-Xbootclasspath/a:{classes}",
    "--patch-module=java.sql={classes}/none",
])
def test_module_options_come_from_the_run(modvm, option):
    words = [option.format(classes=compile_java(SOURCE)), *case("modules").args]
    assert modvm(*words).check().stdout == expected(*words)


def test_a_patch_replaces_a_class_of_the_image(modvm, tmp_path):
    (tmp_path / "java" / "util").mkdir(parents=True)
    (tmp_path / "java" / "util" / "Random.class").write_bytes(b"no class")
    result = modvm(f"--patch-module=java.base={tmp_path}", *case("seeds").args)
    assert "ClassFormatError" in result.stderr


def test_threads_race_for_classes_of_the_image():
    listing = run(JAVA.with_name("jimage"), "list", "--include",
                  "regex:/jdk.compiler/com/sun/tools/javac/(tree|code)/.*class",
                  JDK / "lib" / "modules").check().stdout
    names = [name.replace("/", ".") for name in re.findall(r"(\S+)\.class", listing)]
    assert len(names) > 300
    assert_matches_java([MODVM], case(*names))


@pytest.mark.parametrize("program", [
    pytest.param(p, id=p.name, marks=[] if p.name in ("BootAndModules", "Shortcuts") else
                 [pytest.mark.full]) for p in all_programs()])
def test_programs_without_the_image(program):
    assert_matches_java([MODVM, "--boot-image=off"], program.case())
