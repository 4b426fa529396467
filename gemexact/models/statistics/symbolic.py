"""Means and covariances of polynomials in sums over the blocks, at a symbolic or a large n."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain
from operator import sub
from typing import Any

import sympy

from gemexact import limits
from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import ONE, Exact, Factored, is_symbolic, variable
from gemexact.algebra.exact.symbols import Symbols
from gemexact.combinatorics.sizes import Size, require_fillable, require_own_symbols
from gemexact.errors import InputError, LimitError
from gemexact.formula.enclosure import enclose
from gemexact.formula.evaluate import Evaluator, Scope, evaluator
from gemexact.formula.nodes import RELATIONS
from gemexact.models.block_counts.marked import COUNT, SIZE, Marked, Means, Polynomial
from gemexact.models.block_counts.moments import require_enclosable
from gemexact.models.core.collected import as_exact
from gemexact.models.core.general_terms import is_block_size
from gemexact.models.core.kernel import Kernel, TwoParameterKernel, impossible
from gemexact.models.laws.statistics import FEATURES, Statistic, merged, read_function
from gemexact.models.statistics.features import tree_of
from gemexact.numerics.arithmetic import Number

_FEW_SIZES = 3  # A comparison that so few sizes pass, or fail, is written size by size.
_MOST_UNDECIDED = 3  # Each symbol that may be no block size doubles the cases.


def general_moment(model: Kernel, n: Size, k: Size | None, *statistics: Statistic | str) -> Exact:
    """The mean of one statistic, or the covariance of two, given k blocks if there is a k."""
    counts = (n,) if k is None else (n, k)
    require_own_symbols(counts, model.symbols)
    if k is not None:
        require_fillable(n, k)
    model.require_room(n)
    if isinstance(k, int) and not model.gibbs("a symbolic n, given k,").weight(n, k):
        raise impossible(n, k)

    def by_cases(possible: dict[Size, bool]) -> Expr:
        """A symbol in m == r may be no block size, and then no block counts."""
        reader = _Reader(model, n, k, possible)
        whole, *factors = reader.polynomials(statistics)
        if not reader.undecided:
            return Means(model, n, k, reader.names).combined(whole, factors)
        size, condition = reader.undecided[0]
        none, some = (by_cases(possible | {size: x}) for x in (False, True))
        return sympy.Piecewise(*_cases(none, sympy.to_nnf(~condition)), *_cases(some, sympy.true))

    return as_exact(by_cases({}))


def _cases(value: Expr, where: Expr) -> list[tuple[Expr, Expr]]:
    cases = value.args if isinstance(value, sympy.Piecewise) else [(value, sympy.true)]
    return [(x, where & condition) for x, condition in cases]


def closed_moment(
    model: TwoParameterKernel, n: int, digits: int | None, *statistics: Statistic | str
) -> Number | None:
    """The same at a number n, exactly or in digits. It is None if there is no closed form."""
    reader = _Reader(model, n, None, {})
    try:
        whole, *factors = reader.polynomials(statistics)
    except InputError:
        return None
    every = [*chain(whole, *factors)]
    if any(x.others or x.of_count != 1 or is_symbolic(*x.sizes) for x in every):
        return None
    if digits is not None:
        require_enclosable(n)
    elif any(x.sizes or 0 in x.powers for x in every):
        limits.MOMENT.require(n, symbolic=model.symbolic)
    means = Means(model, n, None, reader.names, unevaluated=digits is not None)
    value = means.combined(whole, factors)
    return as_exact(value) if digits is None else enclose(value, digits)


def _no_polynomial(cause: str) -> InputError:
    return InputError(
        f"{cause}. At a symbolic n or k, a statistic is a polynomial in sums over the blocks, with "
        'coefficients in n and k, such as "k*sum(m == 1)". Write it so, or use numbers.'
    )


def _degree(expr: Expr, symbols: Sequence[Expr]) -> int:
    """A bound on the degree of a polynomial, without multiplying it out."""
    if not expr.has(*symbols) or expr.is_Atom:
        return int(expr in symbols)
    if expr.is_Pow:
        return _degree(expr.base, symbols) * int(expr.exp)
    degrees = [_degree(x, symbols) for x in expr.args]
    return max(degrees) if expr.is_Add else sum(degrees)


def _require_size(degree: int, terms: int = 0) -> None:
    if degree > limits.GENERAL_DEGREE or terms > limits.GENERAL_TERMS:
        raise LimitError(
            f"at a symbolic n, a statistic may have the degree {limits.GENERAL_DEGREE}, and "
            f"{limits.GENERAL_TERMS:,} terms once it is multiplied out. Use lower powers."
        )


class _Reader:
    """Writes statistics as sums over lists of distinct blocks.

    `possible` says which symbolic values are block sizes. Others that a statistic compares m with
    are taken as such, and are listed in `undecided` with the condition for that.
    """

    def __init__(self, model: Kernel, n: Size, k: Size | None, possible: dict[Size, bool]) -> None:
        self._model, self._counts, self._possible = model, (n, k or 1), possible
        self.undecided: list[tuple[Size, Expr]] = []
        self._scope = model.scope | Symbols(model.symbols, n, k or 0).scope()
        self._known = {"n": ONE * n} | dict.fromkeys(("k", "len"), ONE * (k or variable(COUNT)))
        self.names = set(self._scope)
        self._sums: dict[Expr, Expr] = {}  # A symbol for the sum of each term.
        self._sizes: dict[Size, Expr] = {}  # A symbol for each comparison m == size.
        self._blocks = cache(lambda term: merged(self._split(term)))

    def polynomials(self, statistics: Sequence[Statistic | str]) -> list[Polynomial]:
        """The product of the statistics, and if there are several, each of them."""
        values = list(map(self._read, statistics))
        return [self._expanded(x) for x in (sympy.Mul(*values), *values * (len(values) > 1))]

    def _read(self, statistic: Statistic | str) -> Expr:
        """A statistic in COUNT and a symbol for each sum."""
        read_function(statistic, self._model.scope)  # It finds any mistake.
        tree = tree_of(statistic, self._model.scope)
        if tree is None:
            raise _no_polynomial("a Python function can only be called on listed outcomes")
        scope = self._scope.copy()
        for name in tree.names():
            if name.lower() in self._known:
                scope[name] = self._known[name.lower()]
            elif name.lower() in FEATURES:
                raise _no_polynomial(f"{name} is no such sum")
            else:
                self.names.add(name)
        forms: dict[str, Any] = {x: partial(partial, self._compared, x) for x in RELATIONS}
        forms |= {"sum": partial(partial, self._summed), "prod": self._refuse_product}
        value = to_sympy(evaluator(tree, forms)(scope))
        ranges = value.atoms(sympy.Sum, sympy.Product)
        ranges.update(*(term.atoms(sympy.Sum, sympy.Product) for term in self._sums))
        if any(x.has(*self._sums.values(), *self._sizes.values()) for x in ranges):
            raise _no_polynomial("a Sum or Product of symbolic length holds sum(...) or m == ...")
        return value

    @staticmethod
    def _refuse_product(arguments: list[Evaluator]) -> Evaluator:
        raise _no_polynomial("prod(...) is no such sum")

    def _summed(self, arguments: list[Evaluator], scope: Scope) -> Exact:
        term = to_sympy(arguments[0]({**scope, "m": variable(SIZE)}))
        factor, term = term.as_independent(SIZE, *self._sizes.values(), as_Add=False)
        if term.has(COUNT, *self._sums.values()):
            raise _no_polynomial("the term of a sum depends on other blocks")
        return from_sympy(factor * self._sums.setdefault(term, sympy.Dummy()))

    def _compared(self, relation: str, sides: list[Evaluator], scope: Scope) -> Exact:
        left, right = (side(scope) for side in sides)
        holds = RELATIONS[relation]
        if not isinstance(difference := left - right, Factored):
            return ONE * holds(difference, 0)
        gap = to_sympy(difference)
        slope = gap.diff(SIZE) if gap.is_polynomial(SIZE) else sympy.S.Zero
        if slope.is_Rational and slope and not gap.has(COUNT, *self._sizes.values()):
            root, later = -gap.subs(SIZE, 0) / slope, bool(holds(slope, 0))
            sizes = None
            if relation in ("==", "!=") and self._is_size(root):
                sizes = self._if_possible(root)
            elif root.is_Rational and root <= _FEW_SIZES + 1:
                sizes = [
                    j for j in range(1, _FEW_SIZES + 2) if holds(j * slope, root * slope) != later
                ]
            if sizes is not None:
                named = (self._sizes.setdefault(_size(j), sympy.Dummy()) for j in sizes)
                return from_sympy(int(later) + (-1) ** later * sympy.Add(*named))
        condition = sympy.Rel(to_sympy(left), to_sympy(right), relation)
        return from_sympy(sympy.Piecewise((1, condition), (0, True)))

    def _if_possible(self, value: Expr) -> list[Expr] | None:
        """The sizes that equal a value, or None if there would be too many cases."""
        condition = is_block_size(size := _size(value), *self._counts)
        if condition is not sympy.true and size not in self._possible:
            if len(self._possible) >= _MOST_UNDECIDED:
                return None
            self.undecided.append((size, condition))
        return [value] * self._possible.get(size, True)

    def _is_size(self, value: Expr) -> bool:
        """Whether it is a positive integer, if its symbols are, and these are no parameters."""
        if any(x.is_Dummy or x.name in self._model.scope for x in value.free_symbols):
            return False
        value = value.xreplace(
            {x: sympy.Dummy(integer=True, positive=True) for x in value.free_symbols}
        )
        return bool(value.is_integer and value.is_positive)

    def _split(self, term: Expr) -> Iterator[dict[Marked, Exact]]:
        """A formula in the size of one block, as multiples of marked blocks."""
        for size, symbol in self._sizes.items():
            if term.has(symbol):
                there = {x: sympy.KroneckerDelta(size, j) for j, x in self._sizes.items()}
                before, term = term, term.xreplace({symbol: sympy.S.Zero})
                change = (before - term).xreplace(there | {SIZE: to_sympy(size)})
                yield {Marked(sizes=(size,)): from_sympy(change)}
        if not term.is_polynomial(SIZE):
            from_sympy(term)  # It refuses a division by 0.
            yield {Marked(others=(term,)): ONE}
            return
        _require_size((degree := _degree(term, [SIZE])) // 2)
        values = [from_sympy(term.xreplace({SIZE: sympy.S(m)})) for m in range(degree + 1)]
        for d in range(degree + 1):  # Newton's series.
            yield {Marked(powers=(d,)): values[0]}
            values = [x / (d + 1) for x in map(sub, values[1:], values)]

    def _times(self, statistic: Polynomial, term: Expr) -> Polynomial:
        """Times a sum over the blocks. Its block is a further one, or one of the marked."""
        found = []
        for marked, coefficient in statistic.items():
            for rest, factor in chain([(marked, sympy.S.One)], self._each_block(marked)):
                for block, c in self._blocks(factor * term).items():
                    found.append({_joined(rest, block): coefficient * c} if c else {})
        _require_size(0, len(whole := merged(found)))
        return {marked: c for marked, c in whole.items() if c}

    def _each_block(self, marked: Marked) -> Iterator[tuple[Marked, Expr]]:
        """The other marked blocks, and the formula in SIZE by which this one counts."""
        formulas: tuple[Any, ...] = partial(sympy.ff, SIZE), self._sizes.__getitem__, sympy.S
        for name, blocks, formula in zip(marked._fields, marked, formulas):
            for i, block in enumerate(blocks):
                fewer: dict[str, Any] = {name: blocks[:i] + blocks[i + 1 :]}
                yield marked._replace(**fewer), formula(block)

    def _expanded(self, statistic: Expr) -> Polynomial:
        """A statistic from `_read`, as multiples of sums over lists of distinct blocks."""
        sums = {symbol: term for term, symbol in self._sums.items() if statistic.has(symbol)}
        if sums and not statistic.is_polynomial(*sums):
            raise _no_polynomial("the statistic is no polynomial in its sums")
        if statistic.is_polynomial(COUNT) or not sums:
            sums[COUNT if statistic.is_polynomial(COUNT) else sympy.Dummy()] = sympy.S.One
        _require_size(_degree(statistic, list(sums)))
        found = []
        for powers, coefficient in sympy.Poly(statistic, *sums, domain=sympy.EXRAW).terms():
            constant, of_count = to_sympy(from_sympy(coefficient)).as_independent(
                COUNT, as_Add=False
            )
            terms: Polynomial = {Marked(of_count=of_count): from_sympy(constant)}
            for term, power in zip(sums.values(), powers):
                for _ in range(power):
                    terms = self._times(terms, term)
            found.append(dict(terms))
        return {marked: c for marked, c in merged(found).items() if c}


def _size(value: Any) -> Size:
    return size if isinstance(size := from_sympy(sympy.S(value)), Factored) else int(size)


def _joined(a: Marked, b: Marked) -> Marked:
    powers, sizes, others = (tuple(sorted(x + y, key=str)) for x, y in zip(a[:3], b[:3]))
    return Marked(powers, sizes, others, a.of_count)
