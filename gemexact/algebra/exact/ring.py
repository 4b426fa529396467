"""Expanded polynomials in FLINT. Factored values come here only to be added."""

from __future__ import annotations

from collections.abc import Iterable
from math import comb, prod
from typing import TypeAlias

from flint import fmpz_mpoly, fmpz_mpoly_ctx
from gmpy2 import gcd, lcm, mpq

from gemexact import limits
from gemexact.algebra.exact.bivariate import factors_of
from gemexact.algebra.exact.factors import Factor, Generator, Powers, merge, normalize
from gemexact.errors import LimitError

Polynomial: TypeAlias = fmpz_mpoly
_FAR, _MANY_TERMS = 1_000_003, 100


class Ring:
    """Integer polynomials in the generators of the given factors."""

    def __init__(self, factors: Iterable[Factor]) -> None:
        used = {g for factor in factors for g in factor.generators}
        self.generators: list[Generator] = sorted(used, key=lambda g: g.order)
        self.context = fmpz_mpoly_ctx.get(("x", len(used) or 1), "lex")
        self.one = self.context.constant(1)
        self._expanded: dict[Factor, Polynomial] = {}

    def _expand_factor(self, factor: Factor) -> Polynomial:
        if factor not in self._expanded:
            terms = ((dict(monomial), c) for monomial, c in factor.terms.items())
            self._expanded[factor] = self.context.from_dict(
                {tuple(m.get(g, 0) for g in self.generators): c for m, c in terms}
            )
        return self._expanded[factor]

    def expand(self, constant: mpq, powers: Powers) -> Polynomial:
        """Multiply out an integer constant times positive powers."""
        bases = [(self._expand_factor(factor), e) for factor, e in powers.items()]
        _require_room(bases, len(self.generators))
        result = self.one
        for base, exponent in bases:
            result = result * (base if exponent == 1 else base**exponent)
        return result * int(constant)

    def factor(self, polynomial: Polynomial) -> tuple[mpq, Powers]:
        """A polynomial as a constant and powers of irreducible factors."""
        content, irreducibles = factors_of(polynomial)
        constant, powers = mpq(int(content)), {}
        for irreducible, exponent in irreducibles:
            unit, factor = normalize(
                {
                    tuple((g, int(e)) for g, e in zip(self.generators, exponents) if e): int(c)
                    for exponents, c in irreducible.terms()
                }
            )
            constant *= unit ** int(exponent)
            powers[factor] = int(exponent)
        return constant, powers

    def add(self, terms: Iterable[tuple[mpq, Powers, Polynomial]]) -> tuple[mpq, Powers]:
        """The factored sum of the products constant * powers * polynomial.

        What the terms so far have in common stays factored. For nested products, such as rising
        factorials of growing length, this is Horner's rule, and it needs no polynomial gcd.
        """
        (constant, common, rest), *others = terms
        for scale, powers, polynomial in others:
            shared, old, new = {}, {}, {}
            for factor in common.keys() | powers.keys():
                a, b = common.get(factor, 0), powers.get(factor, 0)
                if a > b:
                    old[factor] = a - b
                elif b > a:
                    new[factor] = b - a
                if least := min(a, b):
                    shared[factor] = least
            unit = mpq(
                gcd(constant.numerator, scale.numerator),
                lcm(constant.denominator, scale.denominator),
            )
            rest = rest * self.expand(constant / unit, old)
            rest += polynomial * self.expand(scale / unit, new)
            constant, common = unit, shared
        common = dict(common)
        # Dividing out what cancels is far cheaper than finding it again by factoring.
        point = range(_FAR, _FAR + self.context.nvars())
        value = rest(*point) if len(rest) > _MANY_TERMS else 0
        for factor in common:
            while common[factor] < 0 and not rest.is_constant():
                if value and value % (self._expand_factor(factor)(*point) or 1):
                    break  # A divisor's value divides the value.
                quotient, remainder = divmod(rest, self._expand_factor(factor))
                if remainder:
                    break
                rest = quotient
                common[factor] += 1
        scale, powers = self.factor(rest)
        merge(common, powers)
        return constant * scale, {factor: e for factor, e in common.items() if e}


def _require_room(bases: list[tuple[Polynomial, int]], variables: int) -> None:
    degree = sum(int(base.total_degree()) * exponent for base, exponent in bases)
    if degree > limits.POLYNOMIAL_DEGREE or (
        comb(degree + variables, variables) > limits.POLYNOMIAL_TERMS
        and prod(comb(len(base) + e - 1, e) for base, e in bases) > limits.POLYNOMIAL_TERMS
        and prod(sum(int(base.degrees()[i]) * e for base, e in bases) + 1 for i in range(variables))
        > limits.POLYNOMIAL_TERMS
    ):
        raise LimitError(
            f"this needs a polynomial of degree over {limits.POLYNOMIAL_DEGREE:,} or with over "
            f"{limits.POLYNOMIAL_TERMS:,} terms. Use lower powers, or numbers for some symbols."
        )
