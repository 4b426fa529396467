"""What the words around a display say against taking it for an identity."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gemexact.formula.nodes import Node
from gemexact.manuscript.document.meaning.heads import key, whole_head
from gemexact.manuscript.document.structure.displays import FORMULA, Display, Sentence
from gemexact.manuscript.document.structure.tokens import Tokens


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b({words})\b")


_NO_CLAIM = _any_of(
    r"contradict\w*|absurd|impossible|wrong\w*|false|incorrect\w*|mistake\w*|erroneous\w*|fallac\w*"
    r"|tempt\w+|not (true|hold|valid|the case)|formal(ly)? (power )?series|formally|umbral"
    r"|mod|modulo|congruen\w*|even(?! (so|if|though|when|more|for|in)\b)|odd|prime|divisible"
    r"|divides|multiple of|power of (2|two)|binary|boolean|xor|in (law|distribution)"
    r"|round(ed|ing)|integer part|fractional part|brackets (denote|mean|stand)"
)
# These count only before the display. After it, they are mostly about its result.
_INEXACT = _any_of(
    r"up to|(first|second|leading)[ -]order|approximat\w*|neglect\w*|ignoring|dropping|omitting"
    r"|never|cannot|symbolic\w*|for (large|small)"
)
_TO_SOLVE = re.compile(
    r"(?i)\b(solv\w+|solutions?|roots?|zeros? of|iff|only if|equat(e|es|ing)|fixed[ -]point"
    r"|to (be )?zero|set(ting)? .* equal|constraints?|determined by|chosen|match(es|ing)?)\b"
    r"|\b(if|when|whenever|unless|provided|suppos\w+|assum\w+|requir\w+|need|want|impos\w+)"
    r"( that)?\W*$|such that\W*$|方程"
)
_MAY_BE_TO_SOLVE = _any_of(
    r"equations?|satisf\w+|equivalent\w*|conditions?|must|suppos\w+|assum\w+|requir\w+|implies"
    r"|rearrang\w+|both sides|relation\w*|substitut\w+|plug\w*|comparing|becomes|reduces|let"
    r"|stationary|critical|characteristic|balance|intersect\w*|(?<!we )find|determine[sd]?"
    r"|cho(ose|ice)|curve|locus|so that"
)
_IDENTITY = _any_of(r"identit(y|ies)|for (all|any|every|each)|expand\w*|factor(ing|ize|ise)")
DEFINING = _any_of(r"defin(e[sd]?|ing)|let|denot\w+|put|set|write|introduc\w+|where")
_NEW_CASE = _any_of(r"consider|take|taking|now|instead|example|case|suppose|if|when|under|for")
_MATRICES = _any_of(r"matri(x|ces)|vectors?|operators?|transpose\w*|determinants?|commut\w+|sets")
# Words of a note on a convention, the words of the prose that confirm it, and its letter. With a
# letter, it needs confirming only if the prose speaks of that letter.
_CONVENTIONS = (
    ("harmonic number", "harmonic", "H"),
    ("beta function", "beta", "B"),
    ("digamma function", "gamma function|digamma|polygamma", r"\psi"),
    ("zeta function", "zeta|riemann", r"\zeta"),
    ("Kronecker", "kronecker", r"\delta"),
    ("Fibonacci", "fibonacci", ""),
    ("exponential integral", "exponential integral", ""),
    ("is the binomial", "binomial coefficient|combinations", ""),
    ("`stirling", "stirling", ""),
    ("incomplete gamma", "incomplete", ""),
    ("bracketed superscript", "rising|ascending", ""),
    ("hypergeometric", "hypergeometric", ""),
    ("Catalan", "catalan", ""),
)
_NAMED = {"harmonic": "harmonic number", "fibonacci": "fibonacci", "beta": "beta function"}

_BRACKETS = (
    (r"(?<![A-Za-z] )\( \\?[A-Za-z]+ \) \^ [a-z]", "a rising factorial"),
    (r"\( (\d ){2,}\) _ \d", "a numeral in another base"),
    (r"^\[ \\[td]?frac [^][]* \]$|(?<!\\exp )(?<!\\sqrt )\[ [^][+-]* \]", "an integer part"),
    (r"(?<!\\exp )\\\{ [^+-]*? \\\}", "a fractional part"),
)


def _around(display: Display) -> str:
    after = display.after.words
    return f"{after} . {display.lead.words}"


def denial(display: Display) -> str:
    """A word by which the display may be false on purpose, or true in another sense."""
    match = _NO_CLAIM.search(_around(display)) or _INEXACT.search(display.lead.words)
    return match[0] if match else ""


def to_solve(display: Display, *, elementary: bool) -> str:
    """A word by which the display is an equation to solve. Weak ones count if it is elementary."""
    match = _TO_SOLVE.search(_around(display))
    if not match and elementary and not says_identity(display):
        match = _MAY_BE_TO_SOLVE.search(display.lead.words)
    return match[0].strip(" ,:") if match else ""


def says_identity(display: Display) -> bool:
    """Whether the prose calls the display true for all values."""
    return bool(_IDENTITY.search(_around(display)))


def says_definition(sentence: Sentence) -> bool:
    """Whether the sentence introduces a name."""
    return bool(DEFINING.search(sentence.words))


def says_usual(display: Display, function: str) -> bool:
    """Whether the prose before the display shows its left side to be the usual function."""
    words = " ".join(x.words for x in display.prose[-3:]).lower()
    may_vary = function != "beta" and says_definition(display.lead)
    return function in _NAMED and _NAMED[function] in words and not may_vary


def says_new_case(display: Display) -> bool:
    """Whether a name may have another meaning in the display than before it."""
    words = re.sub(rf"(?i)for (all|any|every|each) [^{FORMULA}]*{FORMULA}", "", display.lead.words)
    return bool(_NEW_CASE.search(words) or DEFINING.search(words))


def odd_brackets(typed: str) -> str:
    """Why brackets that a product would not need may mean more, given a side's `key`."""
    for pattern, meaning in _BRACKETS:
        if match := re.search(pattern, typed):
            return f"{match[0].replace(' ', '')} may be {meaning}"
    return ""


class Vocabulary:
    """What the whole prose says of the manuscript's letters."""

    def __init__(self, words: str, formulas: Sequence[Tokens]) -> None:
        self._has_matrices = bool(_MATRICES.search(words))
        self.has_two_values = bool(
            re.search(r"(?i)\b(bernoulli|indicator|rademacher|spin)", words)
            or any(
                re.search(r"(\{|brace) (0 , 1|- 1 , (\+ )?1|\\pm 1) \\", key(x)) for x in formulas
            )
        )
        letters = {head.letter for head in map(whole_head, formulas) if head}
        rising = re.search(r"(?i)\b(rising|ascending) factorial", words)
        self.says_rising = bool(rising) and not re.search(r"(?i)\b(falling|descending)", words)
        unconfirmed = [x for x in _CONVENTIONS if not re.search(f"(?i){x[1]}", words)]
        self._spoken_of = [note for note, _, letter in unconfirmed if letter in letters]
        self._unconfirmed = self._spoken_of + [x[0] for x in unconfirmed if not x[2]]

    def guesses(self, notes: Sequence[str]) -> list[str]:
        """The notes on a letter that the prose speaks of, without confirming that meaning."""
        return [x.replace("`", "") for x in notes if any(words in x for words in self._spoken_of)]

    def doubt(self, tree: Node, notes: Sequence[str]) -> str:
        """Why a letter in a formula with these notes may not mean what it was read as."""
        for note in notes:
            if any(words in note for words in self._unconfirmed):
                return f"the text does not confirm that {note}"
        names = sorted(tree.names())
        capitals = [x for x in names if re.match(r"[A-IO-Z](?![a-z])|Sigma|Lambda|Omega|Phi", x)]
        if capitals and self._has_matrices:
            return f"{capitals[0]} may be a matrix or a set"
        return ""
