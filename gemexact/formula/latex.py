"""Formula text as LaTeX, term for term as it was typed."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gemexact.errors import InputError
from gemexact.formula.functions import CONSTANTS
from gemexact.formula.latex_names import escape, symbol_latex
from gemexact.formula.nodes import (
    TRUE,
    Add,
    Applied,
    Binder,
    Call,
    Derivative,
    Integral,
    Inverse,
    Limit,
    Listed,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Piecewise,
    Power,
    Relation,
)
from gemexact.formula.parser import parse_list
from gemexact.formula.unparse import binding

_RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge"}


def _grouped(x: Node, least: int) -> str:
    negative = isinstance(x, Mul) and isinstance(x.args[0], Neg)
    # What ends in a script or a factorial sign would swallow a further script.
    template = x.function.latex if x.function else ""
    scripted = template.endswith("!") or (template.endswith("}") and {"_", "^"} & set(template))
    loose = ((isinstance(x, Binder) or negative) and least > 1) or (scripted and least > 3)
    return rf"\left({tree_latex(x)}\right)" if loose or binding(x) < least else tree_latex(x)


def _factors(factors: Sequence[Node]) -> str:
    if len(factors) == 1:
        return tree_latex(factors[0])
    written = ""
    for place, factor in enumerate(factors, 1):
        last_sign = place == len(factors) and isinstance(factor, Binder)
        part = tree_latex(factor) if last_sign else _grouped(factor, 3)
        gap = r" \cdot " if part[0].isdigit() or part[0] == "." else r"\,"
        written += gap * bool(written) + part
    return written or "1"


def _operand(x: Node) -> str:
    return tree_latex(x) if isinstance(x, Binder) else _grouped(x, 2)


def _condition(x: Node, *, inner: bool = False) -> str:
    if not isinstance(x, Add | Mul):
        return r"\text{otherwise}" if x == TRUE else tree_latex(x)
    word = r" \text{ or } " if isinstance(x, Add) else r" \text{ and } "
    written = word.join(_condition(part, inner=True) for part in x.args)
    return rf"\left({written}\right)" if inner else written


def tree_latex(x: Node) -> str:
    """A typed formula for math mode."""
    args = x.args
    match x:
        case Number():
            return x.text if "e" not in x.text.lower() else rf"\mathrm{{{x.text}}}"
        case Name() if x.text in CONSTANTS:
            return CONSTANTS[x.text].latex
        case Name():
            return r"\infty" if x.text == "oo" else symbol_latex(x.text)
        case Integral():
            index, low, high = map(tree_latex, args[1:])
            return rf"\int_{{{low}}}^{{{high}}} {_operand(x.term)}\,\mathrm{{d}}{index}"
        case Limit():
            arrow = {1: r"\downarrow", -1: r"\uparrow"}.get(x.side or 0, r"\to")
            return (
                rf"\lim_{{{tree_latex(x.index)} {arrow} {tree_latex(args[2])}}} {_operand(x.term)}"
            )
        case Derivative():
            index, point = map(tree_latex, args[1:])
            plain = rf"\frac{{\partial}}{{\partial {index}}} \left({tree_latex(x.term)}\right)"
            return plain if point == index else rf"\left. {plain} \right|_{{{index}={point}}}"
        case Binder():
            index, low, high = map(tree_latex, args[1:])
            return f"{x.latex}_{{{index}={low}}}^{{{high}}} {_operand(x.term)}"
        case Call():
            tight = [_grouped(a, 4) for a in args] if "tight" in x.function.latex else []
            return x.function.latex.format(*map(tree_latex, () if tight else args), tight=tight)
        case Listed():
            return rf"\left({', '.join(map(tree_latex, args))}\right)"
        case Piecewise():
            rows = (f"{tree_latex(v)} & {_condition(c)}" for v, c in (a.args for a in args))
            return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
        case Applied():
            short = len(x.text) == 1
            name = symbol_latex(x.text) if short else rf"\operatorname{{{escape(x.text)}}}"
            return name + tree_latex(Listed(*args))
        case Relation():
            return f"{tree_latex(args[0])} {_RELATIONS.get(x.text, x.text)} {tree_latex(args[1])}"
        case Power():
            return f"{{{_grouped(args[0], 4)}}}^{{{tree_latex(args[1])}}}"
        case Neg():
            return f"-{_operand(args[0])}"
        case Add():
            first, *parts = [_grouped(a, 2) if isinstance(a, Add) else tree_latex(a) for a in args]
            return first + "".join(f" - {p[1:]}" if p[0] == "-" else f" + {p}" for p in parts)
    factors = args if isinstance(x, Mul) else (x,)
    if all(isinstance(factor, Relation) for factor in factors):
        return r",\ ".join(map(tree_latex, factors))
    if isinstance(factors[0], Neg):
        return "-" + tree_latex(Mul(*factors[0].args, *factors[1:]))
    above = [factor for factor in factors if not isinstance(factor, Inverse)]
    below = [factor.args[0] for factor in factors if isinstance(factor, Inverse)]
    return rf"\frac{{{_factors(above)}}}{{{_factors(below)}}}" if below else _factors(above)


def mixed(text: str, words: Callable[[str], str], formula: Callable[[Node], str]) -> str:
    """Text with formulas between backquotes. What does not parse stays text."""
    written = ""
    for place, part in enumerate(text.strip().split("`")):
        try:
            trees = parse_list(part) if place % 2 else []
        except InputError:
            trees = []
        if trees:
            written += ", ".join(map(formula, trees))
        else:
            written += (
                " " * part.startswith(" ") + words(part.strip()) + " " * part[1:].endswith(" ")
            )
    return written


def mixed_latex(text: str) -> str:
    r"""For text mode.

    >>> print(mixed_latex("if `x^2 <= 1/n`, 50%"))
    if $\displaystyle {x}^{2} \le \frac{1}{n}$, 50\%
    """
    return mixed(text, escape, lambda tree: rf"$\displaystyle {tree_latex(tree)}$")
