"""`latex()`: one entry for values and expressions, and for objects with a `_typeset` hook."""

from __future__ import annotations

import sys
from collections.abc import Mapping

from gemexact.formula.convert import exact
from gemexact.formula.latex_notation import Rising, read_rising
from gemexact.output.latex_values import exact_latex


def latex(value: object, *, rising: Rising = True) -> str:
    r"""LaTeX to paste, which needs amsmath alone. Formulas are for math mode.

    Three or more factors that rise by 1 become a rising factorial. `rising` chooses its notation:
    "pochhammer", "overline", "arrow" or "superscript". `False` multiplies it out.

    >>> print(latex("(1 - α)(2 - α)(3 - α)(2α + θ)"))
    (1-\alpha)_{3}(\theta + 2\alpha)
    >>> print(latex("rf(1 - alpha, 3)", rising=False))
    (1 - \alpha)(2 - \alpha)(3 - \alpha)
    """
    rising = read_rising(rising)
    if hook := getattr(value, "_typeset", None):
        return str(hook(rising))
    if "sympy" in sys.modules:
        import sympy

        from gemexact.output.latex_sympy import legends, sympy_latex

        if isinstance(value, sympy.Basic | sympy.MatrixBase):
            return sympy_latex(value, rising) + legends(value)
    if isinstance(value, Mapping):
        from gemexact.output.mappings import Probabilities

        return Probabilities(value, "outcome")._typeset(rising)
    if isinstance(value, tuple | list):
        return f"\\left({', '.join(latex(item, rising=rising) for item in value)}\\right)"
    return exact_latex(exact(value), rising)
