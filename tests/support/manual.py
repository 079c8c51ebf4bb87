"""Follows the manual's pages as a reader would."""

import os
import re
from pathlib import Path

from .paths import BUILD, JDK
from .processes import Result, run


def fenced(page: Path) -> list[tuple[str, str]]:
    """The language and the text of each block of code."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def blocks(page: Path, language: str) -> list[str]:
    return [text for tag, text in fenced(page) if tag == language]


def follow(commands: str, folder: Path, tree: Path = BUILD, **options) -> Result:
    """Runs shell commands with the tools of `tree`: a build folder, or an installed tree."""
    env = {"PATH": f"{tree}/bin:{JDK}/bin:{os.environ['PATH']}", "MAKEFLAGS": None,
           "MAKELEVEL": None, "PKG_CONFIG_PATH": tree / "lib" / "pkgconfig"}
    return run("sh", "-ec", commands, cwd=folder, env=env, **options)


def assert_shows(output: str, excerpt: str) -> None:
    """Each line of `excerpt` is a line of `output`, in order. An ellipsis stands for any text."""
    lines = (" ".join(line.split()) for line in output.splitlines())
    for wanted in excerpt.splitlines():
        pattern = ".*".join(map(re.escape, " ".join(wanted.split()).split("…")))
        if wanted.strip() not in ("", "…"):
            assert any(re.fullmatch(pattern, line) for line in lines), f"{wanted}\nin\n{output}"
