"""Where things are. make passes its own settings in the JVMKIT_* variables."""

import os
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
ROOT = TESTS.parent
BUILD = ROOT / os.environ.get("JVMKIT_BUILD", "build")
MODE = os.environ.get("JVMKIT_MODE", "release")
JDK = Path(os.environ.get("JVMKIT_JDK", "/usr/lib/jvm/java-17-openjdk-amd64"))
JAVA = JDK / "bin" / "java"


def tool(name: str) -> Path:
    """A program that make built."""
    return BUILD / "bin" / name


MODVM = tool("modvm")


def plugins(kind: str) -> list[Path]:
    """The plugins that make built, of the kind "gc" or "engine"; "*" is both."""
    return sorted((BUILD / "lib" / "jvmkit" / "plugins").glob(f"{kind}/*.so"))


def jar(name: str) -> Path:
    """A jar that a Debian package installed."""
    return Path("/usr/share/java") / f"{name}.jar"


def class_path(*entries: str | Path) -> str:
    return os.pathsep.join(map(str, entries))
