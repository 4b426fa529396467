"""Output files, replaced whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from gemexact.errors import InputError

_FORMAT_OF_SUFFIX = {".csv": "csv", ".json": "json", ".tex": "latex"}


def format_of(path: str | os.PathLike[str]) -> str:
    return _FORMAT_OF_SUFFIX.get(Path(path).suffix.lower(), "text")


def write_whole(path: str | os.PathLike[str], chunks: Iterable[str]) -> None:
    """Write beside the file and rename, so that a failure leaves the earlier file as it was."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe.
            with open(path, "a", encoding="utf-8", newline="") as stream:
                stream.writelines(chunks)
        else:
            _replace(Path(os.path.realpath(path)), chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"cannot write {os.fspath(path)}: {error.strerror}. "
            "Choose a file in a folder that exists, is writable and has room."
        ) from error


def _replace(target: Path, chunks: Iterable[str]) -> None:
    partial = target.with_name(f".gemexact-{os.urandom(6).hex()}.part")
    try:
        with open(partial, "x", encoding="utf-8", newline="") as stream:
            if target.exists():
                target.open("a").close()  # A read-only file is not ours to replace.
                shutil.copymode(target, partial)
            stream.writelines(chunks)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
