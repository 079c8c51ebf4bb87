"""The VM's options and logs for class loading. Its behaviour is in vm/programs/."""

import re

import pytest

from support import MODVM, class_path, jar
from support.cases import assert_matches_java
from support.programs import Program


def test_log_follows_a_class(modvm, probes, engine):
    log = modvm(f"--engine={engine}", "--log=class", "-cp", probes, "Shapes").check().stderr
    steps = re.findall(r"\[class\] (\w+) Shapes\$Derived \('app'\) ?(.*)", log)
    names = [name for name, _ in steps]
    assert sorted(set(names), key=names.index) == [
        "load", "verify", "prepare", "initialise", "resolve"]
    assert ("load", f"from file:{probes}/") in steps
    assert ("initialise", "for new at Shapes.main:27") in steps
    assert "initialise Shapes$Base ('app') for its subtype Shapes$Derived\n" in log
    assert re.search(r"resolve Shapes \('app'\) #\d+ java.lang.System.out:\S+ -> "
                     r"java.lang.System \('bootstrap'\)\n", log)


def test_log_shows_failures(modvm, jars):
    log = modvm("--log=class", "-cp", class_path(jars.app, jars.new), "app.Cases").check().stderr
    assert "lib.Lib.removedField:I fails: java.lang.NoSuchFieldError: removedField\n" in log
    assert "initialise app.Cases$Initialized ('app') fails: java.lang.NoSuchMethodError" in log


@pytest.mark.parametrize("option", ["-verbose:class", "-XX:+TraceClassLoading"])
def test_loading_is_shown_as_java_shows_it(option, java, modvm, probes):
    def loads(result):
        return re.findall(r"^\[[\d.]+s\]\[info\]\[class,load\] ((?:Shapes\S*|java.lang.Object) .*)",
                          result.check().stdout, re.MULTILINE)
    expected = loads(java("-Xshare:off", "-verbose:class", "-cp", probes, "Shapes"))
    assert len(expected) > 5 and loads(modvm(option, "-cp", probes, "Shapes")) == expected


@pytest.mark.parametrize("name", ["java.ext.dirs", "java.endorsed.dirs"])
def test_extension_folders_are_refused(name, java, modvm):
    for vm in (java, modvm):
        refused = vm(f"-D{name}=lib", "-version")
        assert refused.returncode == 1
        assert re.search(f"-D{name}=lib.* is not supported", refused.stdout + refused.stderr)
        vm(f"-D{name}=", "-version").check()


def test_endless_hierarchy_overflows_the_stack(modvm, probes):
    result = modvm("-Xss256k", "-cp", class_path(probes, jar("asm")), "Tower").check()
    assert result.stdout == "overflow\nclass C10\n"


@pytest.mark.full
@pytest.mark.parametrize("seed", range(2, 7))
def test_more_random_hierarchies(seed, engine):
    assert_matches_java([MODVM, f"--engine={engine}"], Program("LinkHierarchies").case(seed, 1000))
