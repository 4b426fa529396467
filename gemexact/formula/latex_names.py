"""Users' text and symbol names in LaTeX, where they must stay text."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from gemexact.formula.parser import GREEK

LETTERS = {
    *GREEK.values(),
    *re.findall(r"\w+", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"),
    *("ell", "varepsilon", "vartheta", "varrho", "varphi"),
}
# A letter before a bracket may be a factor or a function. These are nearly always the one or other.
SELDOM_FUNCTIONS = (*"ijkmn", "ell", "alpha", "theta", "rho")
USUAL_FUNCTIONS = (*"fghFG", "phi", "varphi", "Phi", "psi", "zeta")
PARTS = {"n": "size", "nu": "tail"}  # With a subscript, these belong to a composition.
ACCENTS = ("hat", "tilde", "bar", "check")
_ESCAPES = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"$\\{name}$" for c, name in GREEK.items()},
    **{c: f"${c}$" for c in "<>|"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "[": "{[}",
    '"': "''",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "–": "--",
    "—": "---",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
    "Ø": r"\O{}",
    "Ł": r"\L{}",
    **{c: f"$\\{name}$" for c, name in zip("≤≥≠∞×", ("le", "ge", "ne", "infty", "times"))},
}
_TEXT_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030b\u030c\u0327", "`'^~\"rHvc"))
_INDEX = r"[A-Za-z0-9]+"
_NAME = re.compile(rf"\\?([A-Za-z]+)(?:_?([0-9]+)|_({_INDEX})|_\{{({_INDEX})\}})?('*)")
_DECORATED = re.compile(rf"([A-Za-z]+)_({'|'.join(ACCENTS)}|prime|star|cal)?(_{_INDEX})?")
_ACCENTED = re.compile(r"\\(hat|tilde|bar)\{(\\?[A-Za-z]+)\}")


def _character(c: str) -> str:
    if c in _ESCAPES or " " <= c <= "~":
        return _ESCAPES.get(c, c)
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if letter.isascii() and len(marks) == 1 and marks[0] in _TEXT_ACCENTS:
        return f"\\{_TEXT_ACCENTS[marks[0]]}{{{letter}}}"
    return f"({unicodedata.name(c, '?').lower()})"


def escape(text: str) -> str:
    """Text for LaTeX's text mode. A character that it cannot set is given by name."""
    signed = re.sub("[<>!]=", lambda sign: "≤≥≠"["<>!".index(sign[0][0])], " ".join(text.split()))
    return "".join(map(_character, signed))


def _word(word: str) -> str:
    if word in LETTERS or word == "lamda":  # SymPy's spelling, since lambda is a keyword.
        return "\\" + word.replace("lamda", "lambda")
    return word if len(word) == 1 or word.isdigit() else f"\\mathit{{{word}}}"


@lru_cache(maxsize=1024)
def symbol_latex(name: str) -> str:
    r"""A symbol's name in math mode. No command but a letter or an accent gets through.

    >>> print(symbol_latex("alpha"), symbol_latex("n1"), symbol_latex("50%"))
    \alpha n_{1} \text{50\%}
    """
    if match := _DECORATED.fullmatch(name):  # As `tex/letters.py` names such a letter.
        letter, mark = symbol_latex(match[1] + (match[3] or "")), match[2]
        scripts = {"prime": "'", "star": "^{*}", None: ""}
        if mark in scripts:
            return f"{{{letter}{scripts[mark]}}}" if mark else letter
        accented = f"\\{mark.replace('cal', 'mathcal')}{{{symbol_latex(match[1])}}}"
        return accented + letter.removeprefix(symbol_latex(match[1]))
    if match := _ACCENTED.fullmatch(name):
        return f"\\{match[1]}{{{symbol_latex(match[2])}}}"
    if not (match := _NAME.fullmatch(GREEK.get(name[:1], name[:1]) + name[1:])):
        return f"\\text{{{escape(name)}}}"
    index = match[2] or match[3] or match[4]
    written = _word(match[1]) + (f"_{{{_word(index)}}}" if index else "")
    return f"{{{written}{match[5]}}}" if match[5] else written
