"""Writes random Java programs from the grammars in this folder."""

from .generator import FOLDER, class_name, generate

BASE = FOLDER / "Base.java"  # what every program is compiled with
SOURCES = sorted(file for file in FOLDER.iterdir() if file.is_file())

__all__ = ["BASE", "SOURCES", "class_name", "generate"]
