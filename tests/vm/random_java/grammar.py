"""Reads the *.grammar files, whose rules are weighted choices of Java text with holes.

    leaf<int long>:         a rule, here for two arguments; leaf<*> is for any
      3 | $var<'T>          a choice and its weight (default 1); deeper lines continue it

    $rule  $rule<a,b>       a hole, filled by a rule or by a method of Generator; $int is $expr<int>
    'rule  'rule2           filled once for each use of the choice, so it can be repeated
    'T                      the rule's argument
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

HEADING = re.compile(r"(\w+)(?:<(.+)>)?:")
CHOICE = re.compile(r"  ([\d.]*) *\|(.*)")


@dataclass
class Choice:
    weight: float
    text: str


class Grammar:
    def __init__(self, folder: Path) -> None:
        self.rules: dict[tuple[str, str], list[Choice]] = defaultdict(list)
        for file in sorted(folder.glob("*.grammar")):
            self.read(file)

    def read(self, file: Path) -> None:
        keys, choice = [], None
        for line in file.read_text().splitlines():
            if heading := HEADING.fullmatch(line):
                keys = [(heading[1], argument) for argument in (heading[2] or "*").split()]
            elif start := CHOICE.fullmatch(line):
                choice = Choice(float(start[1] or 1), start[2].strip())
                for key in keys:
                    self.rules[key].append(choice)
            elif line.startswith("    "):
                choice.text += " " + line.strip()
            elif line and not line.startswith("#"):
                raise ValueError(f"{file.name}: neither a rule nor a choice: {line}")

    def choices(self, name: str, argument: str) -> list[Choice]:
        found = self.rules.get((name, argument), []) + self.rules.get((name, "*"), [])
        if not found:
            raise ValueError(f"no rule {name}<{argument}>")
        return found
