"""Factoring dense polynomials in two variables, such as the numerator of a law in alpha and theta.

FLINT lifts the factors that it finds at 0. Ours often split there into linear ones, whose subsets
it then tries, which takes seconds at degree 16. And nearly all of ours are some linear factors
times one irreducible polynomial, which two images in one variable can show.
"""

from __future__ import annotations

from math import prod
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpz_mpoly, fmpz_poly

Factors: TypeAlias = tuple[Any, list[tuple[fmpz_mpoly, int]]]
_POINT = 1009  # Any will do. At a large one, different linear factors seldom meet.
_FEW_TERMS, _SPARSE = 40, 8


def factors_of(polynomial: fmpz_mpoly) -> Factors:
    """A constant and the powers of irreducible polynomials, for any number of variables."""
    used = [i for i, degree in enumerate(polynomial.degrees()) if degree > 0]
    box = prod(int(polynomial.degrees()[i]) + 1 for i in used)
    if len(used) != 2 or not max(_FEW_TERMS, box / _SPARSE) < len(polynomial):
        return _by_flint(polynomial)
    (content, rest), found, shown = polynomial.primitive(), [], True
    for x, y in used, used[::-1]:
        rest, lines, irreducible = _without_lines(rest, x, y)
        found += lines
        shown &= irreducible
    # If both images are irreducible and of full degree, the only other way to split is f(x) g(y).
    if shown and not rest.is_constant() and not _is_separable(rest, *used):
        return content, [*found, (rest, 1)]
    unit, others = _by_flint(_moved(rest, _POINT))
    return content * unit, found + [(_moved(factor, -_POINT), power) for factor, power in others]


def _by_flint(polynomial: fmpz_mpoly) -> Factors:
    """Over the integers, python-flint 0.9 fails as it sorts factors with long coefficients."""
    try:
        return polynomial.factor()
    except OverflowError:
        whole = polynomial.context()
        content, factors = fmpq_mpoly(polynomial).factor()
        terms = (({key: c.p for key, c in f.terms()}, power) for f, power in factors)
        return content.p, [(whole.from_dict(x), power) for x, power in terms]


def _moved(polynomial: fmpz_mpoly, shift: int) -> fmpz_mpoly:
    return polynomial.compose(*(x + shift for x in polynomial.context().gens()))


def _image(polynomial: fmpz_mpoly, x: int, y: int, point: int = _POINT) -> fmpz_poly:
    """In variable x, with the point for variable y."""
    coefficients = [0] * (int(polynomial.degrees()[x]) + 1)
    for exponents, coefficient in polynomial.subs({y: point}).terms():
        coefficients[exponents[x]] = int(coefficient)
    return fmpz_poly(coefficients)


def _is_separable(polynomial: fmpz_mpoly, x: int, y: int) -> bool:
    """Whether two images are in proportion, as they are for f(x) g(y)."""
    one, other = (_image(polynomial, x, y, point) for point in (_POINT, -_POINT))
    return bool(one * other.leading_coefficient() == other * one.leading_coefficient())


def _without_lines(
    polynomial: fmpz_mpoly, x: int, y: int
) -> tuple[fmpz_mpoly, list[tuple[fmpz_mpoly, int]], bool]:
    """What is left, the linear factors that hold x, and whether its image in x is irreducible.

    A simple root of the image lies on one curve. If that is a line, it is its own tangent.
    """
    image, variables = _image(polynomial, x, y), polynomial.context().gens()
    if image.degree() != polynomial.degrees()[x]:
        return polynomial, [], False
    along, across = image.derivative(), _image(polynomial.derivative(y), x, y)
    lines, left = [], 0
    for factor, power in image.factor()[1]:
        if factor.degree() == 1:
            root = fmpq(-factor[0], factor[1])
            # A repeated line is tried as one that does not hold y.
            slope = across(root) / along(root) if power == 1 else fmpq(0)
            offset = root + slope * _POINT
            line = (variables[x] * slope.q + variables[y] * slope.p) * offset.q - offset.p * slope.q
            quotient, remainder = divmod(polynomial, (line := line.primitive()[1]) ** power)
            if not remainder:
                polynomial = quotient
                lines.append((line, power))
                continue
        left += power
    return polynomial, lines, left == 1
