"""cfdump writes exactly what javap writes."""

import pytest

from assembler import save
from parity import EVERYTHING, HERE, assert_parity, jdk_classes, of_files, of_jar, of_module
from specimens import numbers, specimens
from support import compile_java, jar

# Beside each jar is what compiled it.
SAMPLED_JARS = [
    "clojure",  # Clojure
    "scala-library",  # scalac
    "eclipse-ecj",  # javac
    "guava",  # javac, with type annotations
    "junit",  # javac
]
FURTHER_JARS = [
    "kotlin-stdlib", "kotlin-reflect",  # kotlinc
    "groovy-all",  # groovyc, in part
    "jython",  # Jython, in part
    "ant", "aspectjweaver", "aspectjtools", "js", "bcel", "commons-lang3", "asm-all",  # javac
]


def test_specimens():
    assert_parity([of_files(*specimens())])


def test_coverage_attributes():
    classes = compile_java(HERE / "oracle" / "JavapBatch.java", options=["-Xjcov"])
    assert_parity([of_files(*sorted(classes.glob("*.class")))], [EVERYTHING])


@pytest.mark.parametrize("classes", [1, pytest.param(40, marks=pytest.mark.full)])
def test_floats_and_doubles(tmp_path, classes):
    files = [save(tmp_path / f"N{seed}.class", numbers(seed, 15000)) for seed in range(classes)]
    assert_parity([of_files(*files)], [EVERYTHING])


def test_sample_of_the_jdk():
    assert_parity([of_module("java.base", stride=60), of_module("java.sql")])


def test_sample_of_jars():
    assert_parity([of_jar(jar(name), stride=60) for name in SAMPLED_JARS] + [of_jar(jar("asm"))])


@pytest.mark.full
def test_whole_jdk():
    modules = [of_module(name) for name in jdk_classes()]
    assert sum(module.count for module in modules) > 26000
    assert_parity(modules)


@pytest.mark.full
@pytest.mark.parametrize("name", SAMPLED_JARS + FURTHER_JARS)
def test_whole_jar(name):
    assert_parity([of_jar(jar(name))])
