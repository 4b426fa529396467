"""The parameter of GEM at which the mean number of blocks has a given value."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, log2
from typing import Any

from flint import arb, ctx

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.exact.factored import ZERO, Factored
from gemexact.algebra.exact.symbols import symbols_of
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError, LimitError, quote
from gemexact.formula.convert import exact
from gemexact.models.core.kernel import GemKernel
from gemexact.models.posterior.balls import BallPosterior
from gemexact.models.posterior.base import Totals
from gemexact.models.posterior.exact import Posterior
from gemexact.numerics.digits import has_digits, read_digits
from gemexact.numerics.numbers import as_ball
from gemexact.output.summaries import readable

_ONE_DRAW = Totals(1, 1)


def parameter_for_mean(model: GemKernel, n: object, mean: object, digits: object) -> arb:
    """A ball for the model's one symbol, alpha or theta, at which E K_n is `mean`.

    The chance (theta + k alpha)/(theta + i) of a new block rises with theta, alpha and k. So for
    n > 1 the mean rises with either parameter, and a change of sign holds the only solution.
    """
    n, target, count = read_count(n), exact(mean), read_digits(30 if digits is None else digits)
    if count > limits.SOLVED_DIGITS or n > limits.FURTHER_DRAWS:
        raise LimitError(
            f"this takes n up to {limits.FURTHER_DRAWS:.0e}, and gives up to "
            f"{limits.SOLVED_DIGITS} digits. Ask for less."
        )
    free = [name for name, value in model.parameters.items() if symbols_of(value)]
    if free not in (["alpha"], ["theta"]) or not str(model.parameters[free[0]]).isidentifier():
        raise InputError(
            f"{model!r} has no single parameter to solve for. Give a number for one of alpha and "
            "theta, and leave the other out."
        )
    if isinstance(target, Factored) or not 1 < target < n:
        raise InputError(
            f"the mean number of blocks must be a rational above 1 and below n = {n:,}, "
            f"not {quote(mean)}."
        )
    (name,), known = free, model.theta if free == ["alpha"] else model.alpha

    def at(x: Any, other: Any) -> tuple[Any, Any]:
        return (x, other) if name == "alpha" else (other, x)

    def excess(x: arb) -> arb:
        posterior = BallPosterior(*at(x, as_ball(known)), _ONE_DRAW, bits)
        return posterior.expected_new(n - 1) + as_ball(1 - target)  # type: ignore[no-any-return]

    bits = ceil(count * log2(10)) + 64 + 2 * n.bit_length()
    while bits <= limits.WORKING_BITS:
        with precise(bits):
            # The mean tends to 1 as theta + alpha falls to 0, and to n at the other end.
            low, high = -as_ball(known), arb(1)
            if low < 0 and excess(arb(0)).contains(0):  # Balls cannot show a tie.
                tied = Posterior(GemKernel(*at(ZERO, known)), _ONE_DRAW).native()
                if tied.expected_new(n - 1) == target - 1:
                    return arb(0)
            if name == "theta":
                # The mean number of repeats is under n^2/(2 theta), since draw i + 1 is one with
                # a chance under i/theta.
                high = as_ball(n**2 / (n - target))
            if root := _bisected(excess, low.max(0) if name == "alpha" else low, high, count):
                return root
            if name == "alpha" and low < 0 and excess(arb(0)) > 0:
                raise InputError(
                    f"the mean is {readable(excess(arb(0)) + as_ball(target))} already at alpha = "
                    "0, and rises with alpha. Ask for more blocks, or use a smaller theta."
                )
        bits *= 2
    raise LimitError(f"no solution could be certified with {limits.WORKING_BITS:,} bits.")


def _bisected(rising: Callable[[arb], arb], low: arb, high: arb, digits: int) -> arb | None:
    """A ball for a root between the ends, if the precision suffices. The ends are not evaluated."""
    for _ in range(2 * ctx.prec):
        if has_digits(root := low.union(high), digits + 1):
            return root
        for parts in (2, 3):  # The first point may be the root.
            x = (low + (high - low) / parts).mid()
            if low < x < high and ((value := rising(x)) > 0 or value < 0):
                low, high = (low, x) if value > 0 else (x, high)
                break
        else:
            break
    return None
