"""For a symbolic n, the mean of a sum over all lists of some distinct blocks, the marked ones.

With f(z) = sum_m w(m) z^m/m!, a marked block of size j has the series w(j) z^j/j!, and one that
counts ff(m, d) times has z^d f^(d)(z) = w(d) z^d (1 - z)^(alpha - d). For d = 0 that is
f = (1 - (1 - z)^alpha)/alpha. Beside r marked blocks, the others of a two-parameter model have
(1 - z)^(-theta - r alpha). So each mean is a difference of rising factorials, or at alpha = 0 a
derivative of one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import comb
from typing import NamedTuple, TypeAlias

import sympy

from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import (
    ONE,
    ZERO,
    Exact,
    Factored,
    is_symbolic,
    product,
    total,
    variable,
)
from gemexact.algebra.exact.factors import unused_name
from gemexact.algebra.special.factorials import factorial, reciprocal_powers, rising
from gemexact.combinatorics.sizes import Size
from gemexact.models.core.collected import Collected, added, term, times, written
from gemexact.models.core.general_terms import chosen_rising, falling, has_poles, stirling_term
from gemexact.models.core.kernel import GibbsKernel, Kernel, TwoParameterKernel
from gemexact.numerics.long_gamma import LongPolygamma, LongRising

SIZE, COUNT = sympy.Dummy("m"), sympy.Dummy("k")
_WRITTEN_OUT = 20
_MOST_POWER_SUMS = 6  # A polynomial in more is longer than the sum over the number of blocks.


class Marked(NamedTuple):
    """Blocks that count ff(m, d) times for each d of `powers`, blocks of the given `sizes`, and
    blocks that count by other formulas in SIZE. The whole has a factor `of_count`, in COUNT."""

    powers: tuple[int, ...] = ()
    sizes: tuple[Size, ...] = ()
    others: tuple[Expr, ...] = ()
    of_count: Expr = sympy.S.One


Polynomial: TypeAlias = Mapping[Marked, Exact]  # A statistic, as such sums with coefficients.


class Means:
    """Means for n >= 1 points, given k blocks if there is a k. No index has a name in `taken`.

    With `unevaluated`, products and sums of n terms stay so even if n is a number.
    """

    def __init__(
        self,
        model: Kernel,
        n: Size,
        k: Size | None,
        taken: Iterable[str],
        *,
        unevaluated: bool = False,
    ) -> None:
        self._model, self._n, self._k, self._taken = model, n, k, set(taken)
        self._unevaluated = unevaluated
        self._known: Size = 1  # n is at least this.

    def combined(self, whole: Polynomial, factors: Sequence[Polynomial] = ()) -> Expr:
        """The mean of `whole`, less the product of the means of `factors` if there are any."""
        model, every = self._model, [marked for x in (whole, *factors) for marked in x]
        # If n points must hold blocks of given sizes for any term to count, one case says so.
        needs = [{sum(marked.sizes) for marked in x} for x in (whole, *factors)]
        if len(needs[0]) == 1 and (not factors or needs[0] in needs[1:]):
            (least,) = needs[0]
            self._known = least or 1

        def value(at_zero: bool) -> Expr:
            mean, *others = (self._mean(model, x, at_zero) for x in (whole, *factors))
            return written(added([mean, times(times(*others), term(-ONE))]) if others else mean)

        cases = [(sympy.S.Zero, to_sympy(self._n) < to_sympy(self._known))] * (self._known != 1)
        if self._may_divide_by_zero(model, every):
            cases.append((value(True), sympy.Eq(to_sympy(model.gibbs("").alpha), 0)))
        return sympy.Piecewise(*cases, (value(False), True))

    def _may_divide_by_zero(self, model: Kernel, every: Iterable[Marked]) -> bool:
        if self._k is not None or not isinstance(model, TwoParameterKernel):
            return False
        counted = any(0 in marked.powers for marked in every)
        return counted and bool(model.alpha) and model.alpha_may_vanish

    def _index(self, letter: str, *beside: Factored) -> Factored:
        return variable(unused_name(letter, self._taken | set(map(str, beside))))

    def _mean(self, model: Kernel, statistic: Polynomial, at_zero: bool) -> Collected:
        if model.components and self._k is None:
            means = ((w, Means(x, self._n, None, self._taken)) for w, x in model.components)
            return added(term(w, x.combined(statistic)) for w, x in means)
        # The terms, by the number of sizes over which they are summed.
        closed: dict[int, list[Collected]] = defaultdict(list)
        by_count: dict[tuple[int, tuple[Size, ...]], list[Exact]] = defaultdict(list)
        for marked, coefficient in statistic.items():
            if (found := self._closed(model, marked, at_zero)) is not None:
                closed[len(marked.others)].append(times(term(coefficient), found))
                continue
            summed = [*marked.others, *(sympy.ff(SIZE, d) for d in marked.powers if d)]
            later = variable(COUNT) - len(summed) - len(marked.sizes)
            weight = falling(later, marked.powers.count(0)) * from_sympy(marked.of_count)
            by_count[len(summed), marked.sizes].append(coefficient * weight * self._at(summed))
        for (depth, sizes), weights in by_count.items():
            gibbs = model.gibbs("this mean at a symbolic n")
            closed[depth].append(self._over_counts(gibbs, total(weights), sizes, depth))
        sums = [added(closed.pop(0, []))]
        for depth, terms in closed.items():
            if summand := added(terms):
                ranges = ((to_sympy(j), 1, to_sympy(self._n)) for j in self._indices(depth))
                sums.append(term(ONE, sympy.Sum(written(summand), *ranges)))
        return added(sums)

    def _indices(self, count: int) -> list[Factored]:
        return [self._index("j" if count == 1 else f"j{i + 1}") for i in range(count)]

    def _at(self, formulas: Sequence[Expr]) -> Exact:
        places = map(to_sympy, self._indices(len(formulas)))
        return product(from_sympy(x.xreplace({SIZE: j})) for x, j in zip(formulas, places))

    def _fits(self, points: Size) -> bool:
        """Whether blocks of this total size are known to fit."""
        if isinstance(spare := self._n - points, int):
            return spare >= 0
        return points in (0, 1, self._known, self._n, *self._indices(1))

    def _closed(self, model: Kernel, marked: Marked, at_zero: bool) -> Collected | None:
        """Without a sum over the number of blocks, if the model has such a form."""
        powers, sizes, others, of_count = marked
        if marked == Marked():
            return term(ONE)
        if self._k is not None or of_count != 1:
            return None
        if not (sizes or others or 0 in powers):  # The points that are chosen form these blocks.
            return term(falling(self._n, sum(powers)) * model.eppf(powers))
        if isinstance(model, TwoParameterKernel):
            alpha, in_symbols = ZERO if at_zero else model.alpha, is_symbolic(self._n, model.theta)
            if not alpha and powers.count(0) > _MOST_POWER_SUMS and (at_zero or in_symbols):
                return None
            given = (*sizes, *self._indices(len(others)))
            found = self._two_parameter(model, powers, given, alpha)
            return times(term(self._at(others)), found)
        if not (sizes or others or any(powers)):
            if (moment := model.closed_blocks_moment(self._n, len(powers))) is not None:
                return term(moment)
        return None

    def _over_counts(
        self, model: GibbsKernel, weight: Exact, sizes: tuple[Size, ...], depth: int
    ) -> Collected:
        """In any Gibbs model, the unmarked points give a Stirling number."""
        n, sizes = self._n, (*sizes, *self._indices(depth))
        k, points = self._index("k") if self._k is None else self._k, sum(sizes)
        weight = from_sympy(to_sympy(weight).xreplace({COUNT: to_sympy(k)}))
        ways = weight * stirling_term(model, n - points, k - len(sizes))
        if self._k is not None:
            rest = to_sympy(ways / stirling_term(model, n, k))
        else:
            rest = sympy.Sum(to_sympy(ways * model.weight(n, k)), (to_sympy(k), 1, to_sympy(n)))
        if not self._fits(points):
            rest = sympy.Piecewise((rest, to_sympy(n) >= to_sympy(points)), (0, True))
        return times(term(falling(n, points), rest), _blocks(model.alpha, sizes))

    def _two_parameter(
        self, model: TwoParameterKernel, powers: Sequence[int], sizes: Sequence[Size], alpha: Exact
    ) -> Collected:
        n, theta, points, chosen = self._n, model.theta, sum(sizes), sum(powers)
        plain = powers.count(0)
        if not (front := rising(theta + alpha, len(powers) + len(sizes) - 1, alpha)):
            return {}  # The model has fewer types.
        front *= falling(n - points, chosen)
        front *= product(rising(1 - alpha, d - 1) for d in powers if d)
        if alpha:
            starts = (theta + (len(sizes) + i) * alpha for i in range(plain + 1))
            rest = added(
                times(term((-1) ** (plain - i) * comb(plain, i) / alpha**plain), ratio)
                for i, start in enumerate(starts)
                for ratio in [self._ratio(theta, start, points, chosen)]
            )
        else:
            ratio = self._ratio(theta, theta, points, chosen)
            rest = times(ratio, self._derivative(theta, points, chosen, plain))
        return times(times(term(front), _blocks(alpha, sizes)), rest)

    def _ratio(self, theta: Exact, start: Exact, points: Size, chosen: int) -> Collected:
        """ff(n, points) (start)_{n - points}/((start)_chosen (theta + 1)_{n - 1})."""
        n, safe = self._n, self._fits(points) or not has_poles(start)
        if start == theta and safe:
            ratio = falling(n, points) / rising(theta + n - points, points)
            return _kept(ratio / rising(theta + 1, chosen - 1) if chosen else ratio * theta, points)
        scale = term(1 / rising(start, chosen))
        if self._unevaluated and self._fits(points):
            sides = (start, n - points), (theta + 1, n - 1)
            above, below = (LongRising(*map(to_sympy, side)) for side in sides)
            return times(scale, term(falling(n, points), above / below))
        ratio = chosen_rising(n, points, start, fits=safe) / rising(theta + 1, n - 1)
        return times(scale, _kept(ratio, n if isinstance(n, int) else points))

    def _derivative(self, theta: Exact, points: Size, chosen: int, order: int) -> Collected:
        """order! times an elementary symmetric function, from power sums by Newton's identities.

        It is that of the 1/(theta + i) with chosen <= i < n - points.
        """
        n, i, safe = self._n, self._index("i"), self._fits(points) or not has_poles(theta)

        def run(power: int, start: Size, length: Size, *, safe: bool = True) -> Collected:
            if isinstance(length, int) and safe:
                if self._unevaluated and length > _WRITTEN_OUT:
                    first, last = (
                        LongPolygamma(power - 1, to_sympy(theta + start + j)) for j in (0, length)
                    )
                    return term((-1) ** power / factorial(power - 1), first - last)
                if length <= _WRITTEN_OUT or not isinstance(theta, Factored):
                    return term(reciprocal_powers(theta + start, length, power))
                terms = ((theta + start + j) ** -power for j in range(length))
                return term(ONE, sympy.Add(*map(to_sympy, terms)))
            low = to_sympy(start) if safe else sympy.Max(to_sympy(start), 0)
            ends = to_sympy(i), low, to_sympy(start + length - 1)
            return term(ONE, sympy.Sum(to_sympy((theta + i) ** -power), ends))

        sums, elementary = list[Collected](), [term(ONE)]
        for s in range(1, order + 1):
            left_out = added([run(s, 0, chosen), run(s, n - points, points, safe=safe)])
            whole = added([run(s, 0, n), times(left_out, term(-ONE))])
            sums.append(times(whole, term((-ONE) ** (s - 1))))
            elementary.append(times(added(map(times, sums, elementary[::-1])), term(ONE / s)))
        return times(elementary[order], term(factorial(order)))


def _kept(value: Exact, length: Size) -> Collected:
    """A long product is never multiplied out."""
    long = isinstance(length, int) and length > _WRITTEN_OUT
    return term(ONE, to_sympy(value)) if long else term(value)


def _blocks(alpha: Exact, sizes: Iterable[Size]) -> Collected:
    """The product of the w(j)/j!."""
    found = term(ONE)
    for j in sizes:
        found = times(
            found, _kept(rising(1 - alpha, j - 1) / factorial(j) if alpha else ONE / j, j)
        )
    return found
