"""Reading LaTeX, by translating it into the plain formula language. Nothing is executed.

The reader is imported on first use, so that plain text does not wait for it.
"""

from __future__ import annotations

from collections.abc import Iterable

from gemexact.formula.tex.translation import AmbiguousLatex, Translation

__all__ = ["AmbiguousLatex", "Translation", "translate", "translate_conditions"]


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
    from gemexact.formula.tex.attempts import formula, one_reading

    return one_reading(latex, functions, symbols, pochhammer, formula)


def translate_conditions(
    latex: str,
    *,
    functions: Iterable[str] = (),
    symbols: Iterable[str] = (),
    pochhammer: str = "rising",
) -> Translation:
    r"""Conditions in LaTeX, as plain text for `given`. The options are those of `translate`.

    >>> translate_conditions(r"\alpha \in [0, 1), \quad k = 1, \dots, n").text
    'alpha >= 0, alpha < 1, integer(k), k >= 1, k <= n'
    """
    from gemexact.formula.tex.attempts import one_reading
    from gemexact.formula.tex.conditions import conditions

    return one_reading(latex, functions, symbols, pochhammer, conditions)
