"""Keeps what is slow to make in the build folder, under a digest of its inputs."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from .paths import BUILD, JDK

CACHE = BUILD / "test-cache"


def digest(inputs: Iterable[object]) -> str:
    """Covers the JDK's version, each input's text and, for a file, its contents."""
    state = hashlib.sha256()
    for item in (JDK / "release", *inputs):
        state.update(f"{item}\0".encode())
        if isinstance(item, Path) and item.is_file():
            state.update(item.read_bytes())
    return state.hexdigest()[:20]


def cached_folder(inputs: Iterable[object], fill: Callable[[Path], object]) -> Path:
    """The folder for `inputs`. Of the processes that ask for it, only the first calls `fill`."""
    folder = CACHE / digest(inputs)
    CACHE.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            staging = folder.with_suffix(".part")
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            fill(staging)
            staging.rename(folder)
    return folder
