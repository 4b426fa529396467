"""Cancelling what the factors of a quotient, or the terms of a difference, have in common.

No step adds a pole. `simplify` does not rely on these steps: it proves its result.
"""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from itertools import pairwise

import sympy

from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.errors import InputError
from gemexact.formula.twins import size, tail
from gemexact.models.core.collected import upright
from gemexact.models.core.moves import outermost

_FEW = 12  # So many factors or terms are written out.


def cancelled(expr: Expr) -> Expr:
    """An equal expression, which is often shorter."""
    if isinstance(folded := sympy.piecewise_fold(expr), sympy.Piecewise):
        cases = []
        for value, condition in folded.args:
            fixed = isinstance(condition, sympy.Eq) and condition.lhs.is_Symbol
            cases.append((cancelled(value.subs(*condition.args) if fixed else value), condition))
        return sympy.Piecewise(*cases)
    expr = _on_common_ranges(_on_common_ranges(expr, sympy.Product), sympy.Sum)
    forms = [expr := sympy.powsimp(expr, combine="exp") if expr.is_Mul else expr]
    with suppress(InputError):  # Some are too large to multiply out.
        forms.append(_compact(to_sympy(from_sympy(_at_least_lengths(_fewer_tails(expr))))))
    return min(forms[::-1], key=sympy.count_ops)


def _compact(expr: Expr) -> Expr:
    def collected(terms: Expr) -> Expr:
        symbols = (
            sorted(terms.free_symbols, key=str) if terms.is_polynomial() or terms.has(size) else []
        )
        return min([terms, *(terms.collect(x) for x in symbols)], key=sympy.count_ops)

    powers = (x.as_base_exp() for x in sympy.Mul.make_args(upright(expr)))
    return sympy.Mul(*((collected(x) if x.is_Add else x) ** e for x, e in powers))


def _fewer_tails(expr: Expr) -> Expr:
    """tail(p + 1) is tail(p) - size(p), and the ends are known."""
    named = {str(x): x for x in expr.free_symbols}
    n, k = (named.get(x, sympy.Symbol(x)) for x in "nk")
    known = {tail(1): n, tail(k): size(k), tail(k + 1): sympy.S.Zero}
    for x in sorted(tails := expr.atoms(tail), key=lambda x: x.args[0].as_coeff_Add()[0]):
        if (before := tail(x.args[0] - 1)) in tails and x not in known:
            known[x] = known.get(before, before) - size(*before.args)
    return expr.xreplace(known)


def _at_least_lengths(expr: Expr) -> Expr:
    """Of rising factorials that differ by a few factors, only the shortest stays."""
    alike = defaultdict(dict)  # type: ignore[var-annotated]
    for x in _outside_ranges(expr):
        if isinstance(x, sympy.rf | sympy.factorial | sympy.gamma):
            start, length = x.args if isinstance(x, sympy.rf) else (1, x.args[0])
            shift, rest = (length - isinstance(x, sympy.gamma) * 1).as_coeff_Add()
            alike[start, rest + shift % 1][shift] = x
    new = {}
    for (start, rest), members in alike.items():
        least = min(members)
        for shift, x in members.items():
            if shift - least <= _FEW:
                new[x] = members[least] * sympy.rf(start + rest + least // 1, shift - least)
    return _replaced_outside_ranges(expr, new)


def _outside_ranges(expr: Expr) -> list[Expr]:
    if not (expr.is_Add or expr.is_Mul or expr.is_Pow):
        return [expr]
    return [x for argument in expr.args for x in _outside_ranges(argument)]


def _replaced_outside_ranges(expr: Expr, new: dict[Expr, Expr]) -> Expr:
    if not (expr.is_Add or expr.is_Mul or expr.is_Pow):
        return new.get(expr, expr)
    return expr.func(*(_replaced_outside_ranges(x, new) for x in expr.args))


def _place(limit: Expr) -> Expr:
    """Where a limit usually lies. By Karr's convention, any order of the limits gives the value."""
    usual = {x: {"n": 10**6, "k": 10**4}.get(str(x), 100) for x in limit.free_symbols}
    return sympy.S(limit.xreplace(usual))


def _on_common_ranges(expr: Expr, kind: type) -> Expr:
    """Products above and below the bar, or sums of either sign, are cut at each other's limits."""
    whole = sympy.Mul if kind is sympy.Product else sympy.Add
    if expr.is_Add and whole is sympy.Mul:
        return sympy.Add(*(_on_common_ranges(x, kind) for x in expr.args))
    groups, found = defaultdict(list), []
    for x in whole.make_args(expr):
        binder, times = x.as_base_exp() if whole is sympy.Mul else x.as_coeff_Mul()[::-1]
        if isinstance(binder, kind) and times.is_Integer:
            term, index, low, high = outermost(binder)
            if high + 1 == low:
                continue
            if _place(low).is_Rational and _place(high).is_Rational and _place(low) <= _place(high):
                own = term**times if whole is sympy.Mul else term * times
                groups[term.has(size)].append((x, times > 0, own, index, low, high + 1))
                continue
        found.append(x)
    for members in groups.values():
        binders, signs, terms, indices, lows, stops = zip(*members)
        if len(set(signs)) < 2:
            found += binders
            continue
        i = sympy.Dummy("i") if expr.has_free(indices[0]) else indices[0]
        cuts = sorted({*lows, *stops}, key=lambda x: (_place(x), str(x)))
        starts = [cuts[cuts.index(a) : cuts.index(b)] for a, b in zip(lows, stops)]
        for low, stop in pairwise(cuts):
            term = whole(*(t.subs(j, i) for t, j, x in zip(terms, indices, starts) if low in x))
            if (length := stop - low).is_Integer and length <= _FEW:
                found += [term.subs(i, low + d) for d in range(length)]
            elif (term := cancelled(term)) != whole.identity:
                found.append(kind(term, (i, low, stop - 1)))
    return whole(*found)
