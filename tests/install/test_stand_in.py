"""lib/jvmkit-jdk as JAVA_HOME."""

import os
import shutil

import pytest

from support import BUILD, JDK, MODE, MODVM, ROOT, TESTS, run, tool

HOME = BUILD / "lib" / "jvmkit-jdk"
ENV = {"JAVA_HOME": HOME, "PATH": f"{HOME}/bin:{os.environ['PATH']}"}

pytestmark = pytest.mark.skipif(MODE == "sanitize", reason="the JDK's launchers lack ASan")


def test_ant_and_what_it_forks_run_on_our_vm(tmp_path):
    shutil.copytree(TESTS / "install" / "project", tmp_path / "project")
    output = run("ant", cwd=tmp_path / "project", env=ENV).check().stdout
    assert "ant on jvmkit" in output and "forked on jit engine, g1like collector" in output


@pytest.mark.parametrize("name", sorted(path.name for path in (HOME / "bin").iterdir()))
def test_no_program_loads_hotspot(name):
    result = run(HOME / "bin" / name, "--help", env={"JAVA_TOOL_OPTIONS": "--log=image"})
    assert "Usage" in result.stdout if name == "java" else "[image] use" in result.stderr
    assert result.returncode == 0


def test_java_is_known_through_a_link_and_keeps_the_boot_layer(tmp_path):
    (tmp_path / "other").symlink_to(HOME / "bin" / "java")
    settings = run(tmp_path / "other", "-XshowSettings:properties", "-version").check().stderr
    assert f"java.home = {HOME.resolve()}\n" in settings

    def loads(launcher) -> int:
        return run(launcher, "-verbose:class", "-version").check().stdout.count("class,load")

    assert loads(HOME / "bin" / "java") == loads(MODVM) > 0


@pytest.mark.parametrize("env", [ENV, {**ENV, "JAVA_HOME": None}], ids=["JAVA_HOME", "PATH"])
def test_the_tools_take_it_for_a_jdk(env):
    hello = run(MODVM, "--log=image", ROOT / "examples" / "Hello.java", env=env).check()
    assert "Hello from jvmkit" in hello.stdout and "skip" not in hello.stderr
    assert (run(tool("cfdump"), "java.lang.Void", env=env).check().stdout ==
            run(tool("cfdump"), "java.lang.Void", env={"JAVA_HOME": JDK}).stdout)
