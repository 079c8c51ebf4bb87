"""vm_watch_method, driven by a JNI library. The expectations are in watching/Watching.java."""

import pytest

from support import ROOT, TESTS, compile_c, compile_java

SOURCES = TESTS / "vm" / "watching"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return compile_c(SOURCES / "watching.c", flags=[f"-I{ROOT / 'libvm'}"],
                     output=tmp_path_factory.mktemp("watching") / "libwatching.so")


@pytest.mark.parametrize("scene, options", [
    ("everyKindOfCall", []),
    ("everyKindOfCall", ["--gc=semispace", "--gc-stress=101"]),
    ("programCannotTell", []),
    ("watchersComeAndGo", ["--gc=semispace"]),
    ("whileOthersRun", []),
    ("unloadingWaits", []),
    ("refusals", []),
])
def test_watching(modvm, library, engine, scene, options):
    result = modvm(f"--engine={engine}", *options, "-cp", compile_java(SOURCES), "Watching",
                   library, scene)
    assert (result.stdout, result.stderr) == ("done\n", "")
