"""The files of a manuscript. Only those in the folder of the main file are read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gemexact import limits
from gemexact.errors import InputError, LimitError, located
from gemexact.manuscript.document.structure.markdown import markdown_tokens
from gemexact.manuscript.document.structure.tokens import Source, Token, printable, tokenize
from gemexact.manuscript.kinds import LATEX
from gemexact.readers.files import decoded

_CHUNK = re.compile(r"(?m)^<<.*>>=.*\n(?:(?!@|<<).*\n)*+@?")  # Code in Sweave and knitr.


class Folder:
    """Reads the main file and those that it names, within one limit on their size."""

    def __init__(self, main: str | os.PathLike[str]) -> None:
        self._main, self._room = Path(main), limits.MANUSCRIPT_BYTES
        self.read: list[Path] = []

    def main(self) -> Iterator[Token]:
        """The tokens of the main file."""
        source = self._source(self._main)
        latex = re.search(r"(?m)^\\(documentclass|begin\{document\})", source.text)
        suffix = self._main.suffix.lower()
        if suffix in LATEX or (suffix == ".txt" and latex):
            return tokenize(source)
        return markdown_tokens(source)

    def find(self, name: str, ending: str) -> Path:
        """The file that \\input names, or an `InputError` that says why it is not read."""
        folder = self._main.parent
        for path in (folder / (name + ending), folder / name):
            with suppress(OSError, ValueError, RuntimeError):
                if not path.resolve().is_relative_to(folder.resolve()):
                    break
                if path.is_file():
                    return path
        else:
            raise InputError(f"{printable(name)} is not read: there is no such file")
        raise InputError(f"{printable(name)} is not read: it is outside the manuscript's folder")

    def tokens(self, path: Path) -> Iterator[Token]:
        """The tokens of a file that `find` gave."""
        return tokenize(self._source(path))

    def _source(self, path: Path) -> Source:
        name = printable(os.path.normpath(path))
        with located(name):
            try:
                with open(path, "rb") as stream:
                    content = stream.read(self._room + 1)
            except OSError as error:
                raise InputError(f"cannot read it: {error.strerror}. Check its name.") from None
            self._room -= len(content)
            self.read.append(path)
            if self._room < 0 or len(self.read) > limits.MANUSCRIPT_FILES:
                raise LimitError(
                    f"a manuscript may have {limits.MANUSCRIPT_BYTES:,} bytes, in "
                    f"{limits.MANUSCRIPT_FILES:,} files. Verify it chapter by chapter."
                )
            with suppress(InputError):
                if "\0" not in (text := decoded(content)):
                    lines = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
                    lines = _CHUNK.sub(lambda match: "\n" * match[0].count("\n"), lines)
                    return Source(name, re.sub(r"(?m)^[ \t]+$", "", lines))
            raise InputError("it is not text in one encoding. Save it as UTF-8.")
