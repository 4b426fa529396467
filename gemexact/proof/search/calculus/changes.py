"""Changes of variable that bring an integral closer to one of Euler's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from math import gcd
from typing import NamedTuple

from gemexact.algebra.ratio import Ratio
from gemexact.checker.calculus.binders import changed
from gemexact.checker.collect import collect
from gemexact.checker.context import Context
from gemexact.checker.kinds.logarithm import LOG
from gemexact.checker.kinds.power import EXP, POWER
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.rules.steps import read_formula
from gemexact.checker.terms import Span, Terms
from gemexact.checker.unfold import Unfolder
from gemexact.formula import functions
from gemexact.formula.nodes import INFINITY, Binder, Integral, Inverse, Node, Power, natural
from gemexact.formula.parser import parse
from gemexact.formula.substitution import substituted
from gemexact.formula.unparse import unparse
from gemexact.proof.wording.writing import ratio_text, terms_text

_DEPTH, _MOST = 4, 8


class _Map(NamedTuple):
    """The old variable as a `formula` in the new one, {u}, and in its `values`, {0} and so on."""

    formula: str
    ends: Span
    values: tuple[Ratio, ...] = ()


def _arguments(x: Node, index: Node) -> Iterator[tuple[Node, bool]]:
    """The parts that must be simple for the integrand to be a product, and whether each is an
    exponent."""
    for y in x.walk():
        if y.args and index in y.args[0].walk():
            root = isinstance(y, Power) and natural(y.args[1]) is None
            if root or isinstance(y, Inverse) or y.label in ("exp", "log"):
                yield y.args[0], y.function is functions.EXP


def _root(form: Ratio, name: str) -> Ratio | None:
    """The zero of a function that is linear in the variable."""
    slope = form.derivative(name)
    return form.field.variables[name] - form / slope if slope and name not in slope.names else None


def _step(form: Ratio, name: str) -> int:
    """The largest m for which the rational function is one in the mth power of the variable."""
    sides = form.sides()
    return gcd(*(i for p in sides for i in range(p.degree(name) + 1) if p.coefficient(name, i)))


def _kernels(terms: Terms, exponent: bool, name: str, ends: Span, region: Region) -> Iterator[_Map]:
    """Maps after which a sum, or an exponent, may be linear in the variable."""
    (low, high), field = ends, region.field
    unit, half_line = (field.zero, field.one), (field.zero, None)
    for term in terms:
        forms = [term.scale, *(x for x, _ in term.scale.factors()[1] if not exponent)]
        for form in (x for x in forms if name in x.names and ends in (unit, half_line)):
            if (m := _step(form, name)) > 1 and (exponent or len(form.top) > 1):
                yield _Map(f"{{u}}^(1/{m})", ends)
            elif exponent and ends == half_line and name in form.denominator.names:
                yield _Map("1/{u}", ends)
        for kind, args, _ in (f for f, _ in term.factors if name in f.names):
            if kind is LOG and ends in (unit, (field.one, None)):
                yield _Map("exp(-{u})" if high else "exp({u})", half_line)
            elif not (exponent or terms[1:]):
                continue
            elif kind is EXP and ends == half_line and _root(args[0], name) is not None:
                rate = args[0].derivative(name)
                yield _Map("-log({u})/{0}", unit, (rate * region.sign(rate),))
            elif kind is POWER and (root := _root(args[0], name)) is not None:
                order = args[1] * dict(term.factors)[kind(*args).factors[0][0]]
                if not root and ends in (unit, half_line):
                    yield _Map("{u}^(1/{0})", ends, (order * region.sign(order),))
                    yield _Map("{u}^(1/{0})", ends, (order,))
                elif high is None and root != low:
                    values = root, low - root, order * region.sign(order)
                    yield _Map("{0} + {1}*{u}^(1/{2})", (field.one, None), values)


def _moebius(roots: list[Ratio], ends: Span) -> Iterator[_Map]:
    """Maps onto Euler's ranges. A third singular point is sent to infinity."""
    low, high = ends
    unit, half_line = (low.field.zero, low.field.one), (low.field.zero, None)
    if ends not in (unit, half_line):
        if high is None:
            yield _Map("{0} + {u}", half_line, (low,))
        else:
            yield _Map("{0} + {1}*{u}", unit, (low, high - low))
            return
    for root in [x for x in dict.fromkeys(roots) if x not in ends][:2]:
        if high is None:
            yield _Map("{0} + {1}/(1 - {u})", unit, (root, low - root))
        else:
            yield _Map("{0} + 1/((1 - {u})/{1} + {u}/{2})", unit, (root, low - root, high - root))


class Changes:
    """The changes that are worth trying for one integral, as the texts of a certificate."""

    def __init__(
        self, node: Integral, context: Context, names: Mapping[str, str], inner: Unfolder
    ) -> None:
        self._node, self._context, self._names, self._inner = node, context, names, inner
        taken = {*context.values, *names.values()}
        self._u = next(x for i in count() if (x := f"u{i or ''}") not in taken)

    def _text(self, formula: str, ends: Span) -> str:
        low, high = ("oo" if end is None else ratio_text(end, self._names) for end in ends)
        return f"Integral({formula}, ({self._u}, {low}, {high}))"

    def _composed(self, formula: str, step: _Map) -> tuple[str, Span]:
        values = (f"({ratio_text(x, self._names)})" for x in step.values)
        inner = parse(
            re.sub(r"\(0\) \+ |\(1\)\*|/\(1\)", "", step.formula.format(*values, u=self._u))
        )
        return unparse(substituted(parse(formula), {self._u: inner})), step.ends

    def _maps(self, formula: str, ends: Span) -> Iterator[_Map]:
        name, change = self._context.real_variable, read_formula(self._text(formula, ends), "c")
        image, _, inner = changed(Unfolder().terms, change, self._context)
        inner, roots = inner._replace(images={**inner.images, self._node.index: image}), []
        for argument, exponent in dict.fromkeys(_arguments(self._node.term, self._node.index)):
            with suppress(Obstacle):
                likes = collect(self._inner.terms(argument, inner), inner.region)
                yield from _kernels([x.total for x in likes], exponent, name, ends, inner.region)
                for _, term in () if exponent else likes:
                    bases = [term.scale, *(f.args[0] for f, _ in term.factors if f.kind is POWER)]
                    roots += [_root(x, name) for base in bases for x, _ in base.factors()[1]]
        yield from _moebius([x for x in roots if x is not None], ends)

    def _first(self) -> tuple[str, Span]:
        """No change, unless an end is no rational function."""
        region, (first, last) = self._context.region, self._node.args[2:]
        try:
            low = Unfolder().rational(first, self._context)
            high = None if last is INFINITY else Unfolder().rational(last, self._context)
        except Obstacle:
            ends = (Unfolder().terms(x, self._context) for x in (first, last) if x is not INFINITY)
            a, *b = (f"({terms_text(terms, region, self._names)})" for terms in ends)
            if b:
                return f"{a} + ({b[0]} - {a})*{self._u}", (region.field.zero, region.field.one)
            return f"{a}*{self._u}", (region.field.one, None)
        backwards = high is not None and region.holds(low - high, True)
        return self._u, (high, low) if high is not None and backwards else (low, high)

    def __iter__(self) -> Iterator[str]:
        """The shorter chains of maps come first. The empty text is no change."""
        seen, level = set[tuple[str, Span]](), []
        with suppress(Obstacle):
            level = [self._first()]
        yield ""
        for _ in range(_DEPTH + 1):
            later: list[tuple[str, Span]] = []
            for formula, ends in level:
                if (formula, ends) in seen or len(seen) > _MOST:
                    continue
                seen.add((formula, ends))
                with suppress(Obstacle, ZeroDivisionError):
                    yield from [self._text(formula, ends)] * (formula != self._u)
                    later += (self._composed(formula, step) for step in self._maps(formula, ends))
            level = later

    def mirrored(self, text: str) -> str | None:
        """The same change from the other end, if its range is one of Euler's or lies below 1."""
        with suppress(Obstacle):
            if text and isinstance(tree := parse(text), Binder):
                ends = changed(Unfolder().terms, read_formula(text, "c"), self._context)[1]
                formula = unparse(tree.term)
            else:
                formula, ends = self._first()
            if not ends[0] and (ends[1] is None or ends[1] == 1):
                mirror = _Map("1 - {u}" if ends[1] else "1/{u}", ends)
                return self._text(*self._composed(formula, mirror))
            if ends[1] is not None and self._context.region.holds(1 - ends[1]):
                mirror = _Map("1 - {u}", (1 - ends[1], 1 - ends[0]))
                return self._text(*self._composed(formula, mirror))
        return None


def centre(node: Binder, context: Context, names: Mapping[str, str]) -> str | None:
    """For an integral over the whole line: a point about which a part of it is symmetric."""
    half, name = node.term.args[0], context.real_variable
    assert isinstance(half, Integral)
    x = context.region.field.variables[name]
    inner = context.bind(node.index, x * 0).bind(half.index, x)._replace(depth=context.depth + 1)
    parts = [part for part, _ in _arguments(half.term, half.index)]
    parts += [y.args[0] for y in half.term.walk() if y.function is functions.MAX]
    for quadratic in (True, False):
        slope = inner.region.field.zero
        for part in parts:
            with suppress(Obstacle):
                form = Unfolder().rational(part, inner)
                slope += form.derivative(name) if quadratic else form * (not slope)
        if (root := _root(slope, name)) is not None:
            return ratio_text(root, names)
    return None
