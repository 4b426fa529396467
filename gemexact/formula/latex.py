"""Formula text as LaTeX, term for term as it was typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from gemexact.errors import InputError
from gemexact.formula.functions import CONSTANTS, entry
from gemexact.formula.latex_names import LETTERS, escape, symbol_latex
from gemexact.formula.latex_notation import (
    OPEN_ENDED,
    Rising,
    before_bracket,
    bracket,
    filled,
    rising_script,
)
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
    Product,
    Relation,
)
from gemexact.formula.parser import parse_list
from gemexact.formula.unparse import binding

_RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
_RF = entry("rf", 2)
# In prose: a comparison of letters and numbers, or a letter alone.
_GREEK = "|".join(sorted(LETTERS - {"beta", "gamma", "delta", "zeta"}))
_OPERAND = rf"-?(?:(?:[A-Za-z]|{'|'.join(LETTERS)})(?:_?[0-9]+)?|[0-9]+(?:[./][0-9]+)?)"
_IN_PROSE = re.compile(
    rf"(?<![\w/^*.,'\\-])({_OPERAND}(?: (?:[<>=!]=|[<>=]) {_OPERAND})+"
    rf"|(?:{_GREEK}|[b-z])(?:_?[0-9]+)?|a(?=[,;]|$))(?![\w(/^*-]|[.,]\w)"
)
_LONG = 120  # In characters of LaTeX: a formula that may not fit on a line.


def _grouped(x: Node, least: int) -> str:
    negative = isinstance(x, Mul) and isinstance(x.args[0], Neg)
    written = tree_latex(x)
    # What ends in a script or a factorial sign would swallow a further script.
    template = x.function.latex if x.function else ""
    scripted = template.endswith("!") or (template.endswith("}") and {"(", "^"} & set(template))
    scripted = scripted or written.startswith(r"\frac") or bool(OPEN_ENDED.match(written))
    loose = ((isinstance(x, Binder) or negative) and least > 1) or (scripted and least > 3)
    is_fraction = isinstance(x, Mul) and any(isinstance(y, Inverse) for y in x.args)
    return bracket(written) if loose or (binding(x) < least and not is_fraction) else written


def _factors(factors: Sequence[Node]) -> str:
    if len(factors) == 1:
        return tree_latex(factors[0])
    written = previous = ""
    for place, factor in enumerate(factors, 1):
        last_sign = place == len(factors) and isinstance(factor, Binder)
        part = tree_latex(factor) if last_sign else _grouped(factor, 3)
        gap = before_bracket(previous) if re.match(r"\{?(\(|\\left[(\[])", part) else ""
        gap = r" \cdot " if re.match(r"\{?[0-9.]", part) else gap or r"\,"
        written, previous = written + gap * bool(written) + part, part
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
            digits, _, power = x.text.lower().partition("e")
            digits = digits.rstrip(".")
            return rf"({digits} \cdot 10^{{{power.lstrip('+')}}})" if power else digits
        case Name() if x.text in CONSTANTS:
            return CONSTANTS[x.text].latex.format()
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
            # A last factor without the index could be taken to stand after the product.
            last = x.term.args[-1] if isinstance(x.term, Mul) else x.index
            is_open = isinstance(x, Product) and x.index.text not in last.names()
            is_open = is_open and not any(isinstance(y, Inverse) for y in x.term.args)
            term = bracket(tree_latex(x.term)) if is_open else _operand(x.term)
            return f"{x.latex}_{{{index}={low}}}^{{{high}}} {term}"
        case Call():
            lists = {size: len(args[place].args) for size, place in zip("pq", x.function.lists)}
            tight = [_grouped(a, 4) for a in args] if "tight" in x.function.latex else []
            written = (", ".join(map(tree_latex, a.args)) or "-" for a in args[: len(lists)])
            others = map(tree_latex, () if tight else args[len(lists) :])
            return filled(x.function.latex, [*written, *others], tight=tight, **lists)
        case Listed():
            return bracket(", ".join(map(tree_latex, args)))
        case Piecewise():
            rows = (f"{tree_latex(v)} & {_condition(c)}" for v, c in (a.args for a in args))
            return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"
        case Applied():
            short = len(x.text) == 1 or x.text in LETTERS or "_" in x.text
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


def in_notation(x: Node, rising: Rising) -> Node:
    """The formula with its rising factorials marked to print in the chosen notation."""
    args = [in_notation(y, rising) for y in x.args]
    if x.function is not _RF:
        return x.over(args)
    script = rising_script(rising).replace("{0}", "{1}")
    return _RF._replace(latex=r"\left({0}\right)" + script)(*args)


def mixed(text: str, words: Callable[[str], str], formula: Callable[[Node], str]) -> str:
    """Text with formulas between backquotes, or as simple as n >= 0. The rest stays text."""
    written, parts = "", list[str]()
    for place, part in enumerate(text.strip().split("`")):
        parts += [part] if place % 2 else _IN_PROSE.split(part)
    for place, part in enumerate(parts):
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


def _breakable(written: str) -> str:
    r"""With \* between the outer factors. TeX may break a line there, with a times sign."""
    depth, parts = 0, []
    for part in re.split(r"([{}]|\\,(?!\\mathrm\{d\}))", written):
        depth += (part == "{") - (part == "}")
        parts.append(part + r"\*" * (part == r"\," and not depth))
    return "".join(parts)


def mixed_latex(text: str, rising: Rising = True) -> str:
    r"""For text mode.

    >>> print(mixed_latex("if `x^2 <= 1/n`, 50%"))
    if $\displaystyle {x}^{2} \le \frac{1}{n}$, 50\%
    """

    def formula(x: Node) -> str:
        written = tree_latex(in_notation(x, rising))
        return rf"$\displaystyle {_breakable(written) if len(written) > _LONG else written}$"

    return mixed(text, escape, formula)
