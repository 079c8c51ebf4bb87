"""The programs in tests/vm/programs/, with the settings that tests/README.md describes."""

import functools
import re
from pathlib import Path

from .cases import Case, expand
from .compilers import compile_java
from .paths import TESTS, class_path, jar

FOLDER = TESTS / "vm" / "programs"
TOPICS = {"core", "linking", "threads", "gc", "jit", "manage"}
FLAGS = {"stderr", "collects", "full"}


@functools.cache
def classes() -> Path:
    return compile_java(FOLDER, classpath=[jar("asm")])


class Program:
    def __init__(self, name: str) -> None:
        self.name = name
        self.options: list[str] = []
        self.tags: list[str] = []
        self.numbers: dict[str, int] = {}
        line = re.search(r"^// test:(.*)", (FOLDER / f"{name}.java").read_text(), re.MULTILINE)
        for word in line[1].split() if line else []:
            self.read_setting(word)

    def read_setting(self, word: str) -> None:
        if word.startswith("-"):
            self.options.append(word)
        elif word in TOPICS | FLAGS:
            self.tags.append(word)
        elif number := re.fullmatch(r"(status|stress)=(\d+)", word):
            self.numbers[number[1]] = int(number[2])
        else:
            raise ValueError(f"{self.name}.java: unknown setting {word}")

    def __str__(self) -> str:
        return "-".join([self.name, *(tag for tag in self.tags if tag in TOPICS)])

    def case(self, *arguments: object) -> Case:
        options = [expand(option, classes=classes()) for option in self.options]
        args = [*options, "-cp", class_path(classes(), jar("asm")), self.name, *map(str, arguments)]
        return Case(self.name, args, self.tags, self.numbers.get("status", 0),
                    "stderr" in self.tags)


def all_programs() -> list[Program]:
    return [Program(source.stem) for source in sorted(FOLDER.glob("*.java"))]
