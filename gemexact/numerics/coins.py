"""The number of heads among independent coins with the chances theta/(start + i), on balls."""

from operator import mul

from flint import arb


def reciprocals(start: arb, length: int) -> arb:
    """The sum of 1/(start + i) over 0 <= i < length."""
    return (start + length).digamma() - start.digamma() if length else arb(0)


def falling_moments(theta: arb, start: arb, coins: int, order: int) -> list[arb]:
    """Those from 0 to `order`, by Newton's identities from the power sums of the chances."""
    sums = [arb(s).zeta(start) - arb(s).zeta(start + coins) for s in range(2, order + 1)]
    sums = [-((-theta) ** s) * x for s, x in enumerate([reciprocals(start, coins), *sums], 1)]
    symmetric = [arb(1)]
    for r in range(1, order + 1):
        symmetric.append(sum(map(mul, sums, reversed(symmetric)), arb(0)) / r)
    return [x * arb.fac_ui(r) for r, x in enumerate(symmetric)]
