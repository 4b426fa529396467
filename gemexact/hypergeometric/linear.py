"""Linear dependence over the rational functions, without fractions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from flint import fmpq_mpoly

from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Field, Ratio, times


def primitive(vector: Sequence[fmpq_mpoly]) -> list[fmpq_mpoly]:
    """The vector over the greatest common divisor of its entries."""
    common = vector[0] * 0
    for entry in sorted(filter(None, vector), key=len):
        tick()
        common = common.gcd(entry)
        if common.is_one():
            return list(vector)
    return [entry / common for entry in vector] if common else list(vector)


def common_denominator(values: Iterable[Ratio]) -> Ratio:
    first, *others = values
    multiple = first.denominator
    for value in others:
        multiple *= (value.denominator / multiple).numerator
    return multiple


def _null_vectors(vectors: Iterable[list[fmpq_mpoly]], field: Field) -> Iterator[list[Ratio]]:
    """For each vector that the earlier ones span, coefficients up to it that give zero."""
    vectors, zero = list(vectors), field.zero.top
    pivots: list[tuple[int, list[fmpq_mpoly]]] = []
    for place, vector in enumerate(vectors):
        height = len(vector)
        vector = vector + [field.unit if i == place else zero for i in range(len(vectors))]
        for row, pivot in pivots:
            if vector[row]:
                tick()
                common = vector[row].gcd(pivot[row])
                mine, theirs = pivot[row] / common, vector[row] / common
                vector = primitive(
                    [times(x, mine) - times(y, theirs) for x, y in zip(vector, pivot)]
                )
        if rows := [row for row in range(height) if vector[row]]:
            pivots.append((min(rows, key=lambda row: len(vector[row])), vector))
        else:
            yield [Ratio(field, entry) for entry in vector[height : height + place + 1]]


def null_vector(vectors: Sequence[list[fmpq_mpoly]], field: Field) -> list[Ratio] | None:
    """Coefficients for all the vectors of polynomials that give zero, with the last not zero."""
    return next((c for c in _null_vectors(vectors, field) if len(c) == len(vectors)), None)


def dependencies(polynomials: Sequence[Ratio], name: str) -> Iterator[list[Ratio]]:
    """For each polynomial that the earlier ones span, coefficients up to it that give zero.

    The coefficients are polynomials that are free of the variable `name`.
    """
    powers = range(max(p.degree(name) for p in polynomials) + 1)
    vectors = ([p.coefficient(name, i).top for i in powers] for p in polynomials)
    return _null_vectors(vectors, polynomials[0].field)


def dependency(values: Sequence[Ratio], name: str) -> list[Ratio] | None:
    """Coefficients for all the rational functions, with the last one not zero."""
    below = common_denominator(values)
    found = dependencies([value * below for value in values], name)
    return next((c for c in found if len(c) == len(values)), None)
