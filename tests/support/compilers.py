"""Compiles the Java and C that tests need."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from .cache import cached_folder
from .paths import BUILD, JDK, ROOT, class_path
from .processes import run

JAVAC = [JDK / "bin" / "javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC",
         "-g", "-nowarn", "-proc:none", "-encoding", "UTF-8"]

PUBLIC_HEADERS = sorted(ROOT.glob("lib*/include"))
JNI_HEADERS = [JDK / "include", JDK / "include" / "linux"]
PROJECT_LIBRARIES = {name: BUILD / "lib" / f"libjvmkit-{name}.a"
                     for name in ("ir", "link", "verify", "classfile")}


def java_files(source: Path) -> list[Path]:
    return sorted(source.rglob("*.java")) if source.is_dir() else [source]


def compile_java(*sources: Path, classpath: Sequence[Path] = (),
                 options: Sequence[str] = ()) -> Path:
    """Compiles files and folders in one run of javac. The folder returned is shared: read only."""
    files = [file for source in sources for file in java_files(source)]
    command = [*JAVAC, *options, *(["-cp", class_path(*classpath)] if classpath else []), *files]
    return cached_folder(command, lambda out: run(*command, "-d", out, cwd=out).check())


def compile_c(*sources: Path, output: Path, flags: Sequence[object] = ()) -> Path:
    """Builds a program, or a shared object if `output` ends in .so, as make's MODE would.

    It sees the public headers, JNI and GLib. `flags` come last, so they may name libraries.
    """
    glib = run("pkg-config", "--cflags", "--libs", "gmodule-no-export-2.0").check().stdout
    run(*shlex.split(os.environ.get("JVMKIT_CC", "cc -O2 -g")),
        "-std=gnu17", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", "-fno-strict-aliasing",
        "-fPIC", "-pthread", "-Wl,--as-needed", *(["-shared"] if output.suffix == ".so" else []),
        *(f"-I{folder}" for folder in PUBLIC_HEADERS + JNI_HEADERS),
        "-o", output, *sources, *flags, *shlex.split(glib)).check()
    return output
