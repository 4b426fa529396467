"""Any SymPy expression in LaTeX. Sums and products go through the writer that tables use."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import Any

import sympy
from gmpy2 import mpq
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from gemexact.algebra.exact.expressions import factored_look, generator_to_sympy
from gemexact.algebra.exact.factors import Generator, Monomial, generator
from gemexact.errors import InputError
from gemexact.formula.functions import TABLE
from gemexact.formula.latex_names import symbol_latex
from gemexact.formula.latex_notation import LEGENDS, OPEN_ENDED, Rising, bracket, filled
from gemexact.formula.twins import multiplicity, tail
from gemexact.output.latex_products import (
    Piece,
    fraction,
    juxtapose,
    piece,
    product_latex,
    raised,
    rising_latex,
    rising_power,
    sum_latex,
)

_BIG_OPERATORS = (sympy.Product, sympy.Sum, sympy.Integral, sympy.Limit)
_TO = r"\to"
# These print as typed formulas do. For the others, SymPy's printer or a method below is apter.
_TWINS = {
    (function.twin, function.arity): function
    for function in TABLE
    if function.twin not in ("", "exp", "factorial", "Rational", "RisingFactorial", "size", "tail")
}


def _is_closed(expr: Any) -> bool:
    """Whether it is known to read the same with a factor or a sign on either side."""
    if isinstance(expr, sympy.Mod | sympy.subfactorial):
        return False
    kinds = (sympy.Atom, sympy.Function, sympy.Pow, sympy.Mul, sympy.Indexed, *_BIG_OPERATORS)
    return isinstance(expr, (*kinds, sympy.UnevaluatedExpr))


def _generator(expr: Any) -> Generator:
    return generator(expr.name if type(expr) is sympy.Symbol and expr.is_commutative else expr)


def _powers(expr: Any) -> tuple[mpq, list[tuple[Any, int]]]:
    """A product as a rational constant and integer powers, with nothing multiplied out."""
    constant, powers = mpq(1), []
    for factor in sympy.Mul.make_args(expr):
        base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
        if factor.is_Rational:
            constant *= mpq(factor.p, factor.q)
        elif factor.is_Mul:
            inner, more = _powers(factor)
            constant *= inner
            powers += more
        elif exponent.is_Integer and exponent:
            powers.append((base, int(exponent)))
        elif exponent.is_Rational and exponent < 0:
            powers.append((sympy.Pow(base, -exponent, evaluate=False), -1))
        else:
            powers.append((factor, 1))
    return constant, powers


def _terms(expr: Any) -> dict[Monomial, mpq]:
    terms: dict[Monomial, mpq] = {}
    for term in sympy.Add.make_args(expr):
        constant, powers = _powers(term)
        if any(exponent < 0 or isinstance(base, _BIG_OPERATORS) for base, exponent in powers):
            constant, powers = (mpq(-1), [(-term, 1)]) if constant < 0 else (mpq(1), [(term, 1)])
        exponents: Counter[Generator] = Counter()
        for base, exponent in powers:
            exponents[_generator(base)] += exponent
        monomial = tuple(sorted(exponents.items(), key=lambda power: power[0].order))
        terms[monomial] = terms.get(monomial, 0) + constant
    return terms


class _Printer(LatexPrinter):  # type: ignore[misc]
    sets_brackets = True  # Around any unknown expression in a product or a power.

    def __init__(self, rising: Rising, has_symbol_e: bool) -> None:
        super().__init__()
        self.rising, self.has_symbol_e = rising, has_symbol_e

    def _print_Symbol(self, expr: Any, style: str = "plain") -> str:
        return symbol_latex(expr.name)

    _print_Dummy = _print_Symbol

    def _print_Function(self, expr: Any, exp: str | None = None) -> str:
        if not isinstance(expr, AppliedUndef):
            return str(super()._print_Function(expr, exp))
        written = symbol_latex(expr.name) + bracket(", ".join(map(self._print, expr.args)))
        return f"{written}^{{{exp}}}" if exp else written

    def _print_Rational(self, expr: Any) -> str:
        return fraction(mpq(expr.p, expr.q), [], [])

    def _print(self, expr: Any, **options: Any) -> str:
        function = _TWINS.get((type(expr).__name__, len(getattr(expr, "args", ()))))
        if function is None or isinstance(expr, AppliedUndef):
            return str(super()._print(expr, **options))
        if function.name == "polygamma" and expr.args[0] == 0:
            return self._print(sympy.digamma(expr.args[1], evaluate=False), **options)
        lists = {size: len(expr.args[place]) for size, place in zip("pq", function.lists)}
        args = [", ".join(map(self._print, items)) or "-" for items in expr.args[: len(lists)]]
        args += map(self._print, expr.args[len(lists) :])
        written = filled(function.latex, args, tight=list(map(bracket, args)), **lists)
        if not (exponent := options.get("exp")):
            return written
        if (
            (name := OPEN_ENDED.match(written))
            and exponent.isdigit()
            and "Gamma" not in function.latex
        ):
            return f"{name[0]}^{{{exponent}}}{written[name.end() :]}"
        return f"{bracket(written) if name or '^' in function.latex else written}^{{{exponent}}}"

    def _print_RisingFactorial(self, expr: Any, exp: str | None = None) -> str:
        base, length = map(self._print, expr.args)
        written = rising_latex(base, length, self.rising)
        return rising_power(written, exp, self.rising) if exp else written

    def _print_ExpBase(self, expr: Any, exp: str | None = None) -> str:
        if not self.has_symbol_e:
            return str(super()._print_ExpBase(expr, exp))
        written = r"\exp" + bracket(self._print(expr.args[0]) if expr.args else "1")
        return f"{written}^{{{exp}}}" if exp else written

    def _print_Exp1(self, expr: Any, exp: str | None = None) -> str:
        return self._print_ExpBase(expr) if self.has_symbol_e else "e"

    def _print_UnevaluatedExpr(self, expr: Any) -> str:
        return bracket(self._print(expr.args[0]))

    def _print_factorial(self, expr: Any, exp: str | None = None) -> str:
        (argument,) = expr.args
        written = self._print(argument)
        is_name = argument.is_Symbol or hasattr(argument, "_latex")
        written = f"{written if is_name or written.isdigit() else bracket(written)}!"
        return f"({written})^{{{exp}}}" if exp else written

    def _print_Product(self, expr: Any) -> str:
        return self._big_operator(r"\prod", expr)

    def _print_Sum(self, expr: Any) -> str:
        return self._big_operator(r"\sum", expr)

    def _print_Limit(self, expr: Any) -> str:
        term, name, point, side = expr.args
        arrow = {"+": r"\downarrow", "-": r"\uparrow"}.get(str(side) * (not point.is_infinite))
        body = bracket(self._print(term)) if term.is_Add else self._print(term)
        return rf"\lim_{{{self._print(name)} {arrow or _TO} {self._print(point)}}} {body}"

    def _big_operator(self, sign: str, expr: Any) -> str:
        body = str(self._print(expr.function))
        # A factor without the index could be taken to stand after the product.
        factors = sympy.Mul.make_args(expr.function)
        is_open = sign == r"\prod" and any(
            x.free_symbols.isdisjoint(expr.variables) for x in factors
        )
        is_open = is_open and factors[1:] and not body.startswith(r"\frac")
        if expr.function.is_Add or body.startswith("-") or is_open:
            body = bracket(body)
        for limit in expr.limits:
            index, low, high = (self._print(part).replace(" - ", "-") for part in limit)
            body = f"{sign}_{{{index}={low}}}^{{{high}}} {body}"
        return body

    def _print_Add(self, expr: Any, order: Any = None) -> str:
        if not expr.is_commutative:
            return str(super()._print_Add(expr))
        return sum_latex(_terms(expr), self.power)

    def _print_Pow(self, expr: Any) -> str:
        # SymPy's own fails on long fractions.
        if (expr.base.is_Rational and not expr.base.is_Integer) or expr.base is sympy.GoldenRatio:
            return f"{bracket(self._print(expr.base))}^{{{self._print(expr.exp)}}}"
        if expr.exp.is_Integer and expr.exp and not expr.base.is_Number:
            return self._print_Mul(expr)
        return str(super()._print_Pow(expr))

    def _print_Mul(self, expr: Any) -> str:
        if not expr.is_commutative:
            return str(super()._print_Pow(expr) if expr.is_Pow else super()._print_Mul(expr))
        constant, powers = _powers(expr)
        # A product sign reaches to the right, so those stand last, outside the fraction.
        signs = [base for base, e in powers if e == 1 and isinstance(base, _BIG_OPERATORS)]
        pieces = [
            (_piece(base, self.rising, self.has_symbol_e), e)
            for base, e in powers
            if e != 1 or base not in signs
        ]
        front = product_latex(constant, pieces, self.rising, self.power)
        if not signs:
            return front
        if constant == 1 and len(pieces) == 1 and pieces[0][1] == 1 and not pieces[0][0].alone:
            front = bracket(front)
        signs.sort(key=lambda sign: (sign.count_ops(), _generator(sign).order))
        *inner, last = map(self._print, signs)
        front = front[:-1] if abs(constant) == 1 and not pieces else front
        return juxtapose([*filter(None, [front]), *(rf"\biggl({s}\biggr)" for s in inner), last])

    def power(self, generator: Generator, exponent: int) -> str:
        """A power of something that stands in a product."""
        if generator.name:
            return raised(symbol_latex(generator.name), exponent)
        base = generator_to_sympy(generator)
        written = str(self._print(base))
        if not _is_closed(base) or written.startswith("-"):
            return raised(bracket(written), exponent)
        if exponent == 1:
            return written
        if base.is_Function:
            return str(self._print(base, exp=str(exponent)))
        return raised(written if base.is_NumberSymbol else bracket(written), exponent)


@lru_cache(maxsize=4096)
def _piece(base: Any, rising: Rising, has_symbol_e: bool) -> Piece:
    power = _Printer(rising, has_symbol_e).power
    if base.is_Add:
        return piece(_terms(base), power)
    alone = piece({((_generator(base), 1),): 1}, power)
    if isinstance(base, _BIG_OPERATORS):
        return alone._replace(alone=None)
    # As in (4.3): symbols, then factorials and other functions, sums, and rising factorials.
    late = 2 if isinstance(base, sympy.rf) else 0.5 if base.is_Function else 0
    return alone._replace(place=(late, *alone.place[1:]))


def sympy_latex(expr: Any, rising: Rising) -> str:
    """A SymPy expression in LaTeX. With `rising`, runs of factors become rising factorials."""
    printed = Counter(symbol_latex(x.name) for x in expr.free_symbols if type(x) is sympy.Symbol)
    if alike := [written for written, count in printed.items() if count > 1]:
        raise InputError(f"two different symbols would both print as {alike[0]}. Rename one.")
    if not rising:
        expr = expr.replace(sympy.rf, sympy.rf)  # Evaluates those that a user left unevaluated.
    return str(_Printer(rising, "e" in printed).doprint(factored_look(expr)))


def legends(expr: Any) -> str:
    """What to print after a formula for a general composition, to define its letters."""
    used = (LEGENDS[letter] for letter, x in (("nu", tail), ("m", multiplicity)) if expr.has(x))
    return "".join(rf", \quad {legend}" for legend in used)
