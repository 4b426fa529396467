"""Fibonacci numbers, at every integer."""

from __future__ import annotations

from collections.abc import Hashable

from flint import fmpq
from gmpy2 import fib

from gemexact import limits
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import number
from gemexact.checker.collect import split_integer
from gemexact.checker.growth import line
from gemexact.checker.obstacles import Obstacle, Undefined
from gemexact.checker.region import Region
from gemexact.checker.terms import Args, Factor, Growth, Kind, Terms

_ABOVE_THE_GOLDEN_RATIO = fmpq(1619, 1000)


class Fibonacci(Kind):
    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if not region.is_integer(args[0]):
            raise Obstacle("a Fibonacci number needs an integer")
        super().require_regular(args, exponent, region)

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        base, shift = split_integer(factor.args[0])
        return base, shift if base else 0

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        (n,) = factor.args
        if n.whole is not None:
            if abs(n.whole) > limits.FORMULA.rational:
                raise Obstacle("a Fibonacci number is too large")
            sign = -1 if n.whole < 0 and n.whole % 2 == 0 else 1
            return number(n.field.number(fib(abs(n.whole)) * sign))
        return [self(n - 1), self(n - 2)] if split_integer(n)[1] - lowest > 1 else None

    def growth(self, args: Args, name: str, region: Region) -> Growth:
        base = region.field.number(_ABOVE_THE_GOLDEN_RATIO) ** abs(line(args[0], name)[0])
        return Growth(0, base, region.field.zero, exact=False)


FIBONACCI = Fibonacci("fibonacci", 1)


def _fibonacci(n: Ratio, region: Region) -> Terms:
    if not region.always_integer(n):
        raise Undefined
    return [FIBONACCI(n)]


KINDS = (FIBONACCI,)
FUNCTIONS = {"fibonacci": _fibonacci}
