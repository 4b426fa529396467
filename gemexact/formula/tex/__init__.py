"""Reading LaTeX, by translating it into the plain formula language. Nothing is executed.

The reader is imported on first use, so that plain text does not wait for it.
"""

from __future__ import annotations

from collections.abc import Iterable

from gemexact.formula.tex.translation import AmbiguousLatex, Translation

__all__ = ["AmbiguousLatex", "Translation", "translate"]


def translate(
    latex: str,
    *,
    functions: Iterable[str] = (),
    symbols: Iterable[str] = (),
    pochhammer: str = "rising",
) -> Translation:
    r"""An expression, a relation or a chain in LaTeX, as plain formula text.

    `functions` and `symbols` are plain names that are known to be such, so that `f(x)` is a call
    and `a(b + c)` a product. `pochhammer` says whether `(x)_n` is "rising" or "falling". Raises
    `AmbiguousLatex` where two readings are usual, and `InputError` where there is none.

    >>> translate(r"\sum_{k=0}^n \binom nk = 2^n").text
    'Sum(binomial(n, k), (k, 0, n)) == 2**n'
    """
    from gemexact.formula.tex.attempts import formula

    return formula(latex, functions, symbols, pochhammer)
