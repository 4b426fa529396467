"""Routes for the negative binomial Poisson-Kingman laws, with their r as a symbol."""

from __future__ import annotations

from collections.abc import Iterator
from operator import mul

from gemexact.algebra.factored import ZERO, product, total, variable
from gemexact.catalog import sticks
from gemexact.catalog.formula_routes import STICKS
from gemexact.catalog.laws import Laws, alpha, at
from gemexact.catalog.routes import Check
from gemexact.proof.cases import Case

r, x = variable("r"), variable("x")


def _counts(laws: Laws) -> Iterator[Case]:
    """For a whole r, G adds up r exponential variables, and each gives a geometric count."""
    law = geometric = [x**j / (1 + x) ** (j + 1) for j in range(laws.up_to + 1)]
    for shape in (1, 2, 3):
        for j, chance in enumerate(law):
            yield Case({"r": shape, "j": j}, {"a sum of geometric counts": chance})
        law = [total(map(mul, law, geometric[j::-1])) for j in range(len(law))]


def _stable(laws: Laws) -> Iterator[Case]:
    for c in laws.compositions:
        yield Case(c, {STICKS: at(sticks.eppf(c), theta=ZERO)})


def _generalized_gamma(laws: Laws) -> Iterator[Case]:
    for c in laws.compositions:
        yield Case(c, {STICKS: sticks.eppf(c)})


def _total_mass(laws: Laws) -> Iterator[Case]:
    """Given G, a moment is a sum over set partitions of products of the cumulants G kappa(m, 0)."""
    for n in laws.sizes:
        terms = (
            ways
            * product(
                (r + i) * alpha * product(j - alpha for j in range(1, m)) for i, m in enumerate(c)
            )
            for c, ways in laws.set_partitions.items()
            if sum(c) == n
        )
        yield Case({"n": n}, {"the cumulants of the Poisson sum": total(terms)})


LEVY_CHECKS = {
    "negative binomial": Check(_counts, "exactly in the mass x, for r <= 3 and j <= {}"),
    "stable": Check(_stable, "exactly in alpha and r, for every composition of n <= {}"),
    "generalized gamma": Check(_generalized_gamma),
    "total mass": Check(_total_mass, "exactly in alpha and r, for moments of order up to {}"),
}
