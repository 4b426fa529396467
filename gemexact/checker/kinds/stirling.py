"""Generalized Stirling numbers, with S(n + 1, k) = S(n, k - 1) + (n - k alpha) S(n, k)."""

from __future__ import annotations

from collections.abc import Hashable

from gemexact.algebra.ratio import Ratio
from gemexact.checker.collect import split_integer
from gemexact.checker.growth import line
from gemexact.checker.obstacles import Obstacle, Undefined
from gemexact.checker.region import Region
from gemexact.checker.terms import Args, Factor, Growth, Kind, Term, Terms


class Stirling(Kind):
    """stirling(n, k, alpha), or with two arguments the second kind, whose weight is k."""

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        if not (region.is_integer(args[0]) and region.is_integer(args[1])):
            raise Obstacle("a Stirling number needs integers n and k")
        region.require(args[0])
        super().require_regular(args, exponent, region)

    def vanishes(self, args: Args, exponent: int, region: Region) -> bool:
        n, k = args[:2]
        outside = region.holds(k - n, True) or region.holds(-k, True)
        return outside or (region.holds(-k) and region.holds(n, True))

    def level(self, factor: Factor) -> tuple[Hashable, int]:
        (base, row), column = split_integer(factor.args[0]), split_integer(factor.args[1])[0]
        return (base, column, factor.args[2:]), row if base else 0

    def weight(self, n: Ratio, k: Ratio, *alpha: Ratio) -> Ratio:
        """The coefficient of S(n, k) in S(n + 1, k)."""
        return n - k * alpha[0] if alpha else k

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        n, k, *alpha = factor.args
        if n == k:
            return [Term(n.field.one)]
        if split_integer(n)[1] <= lowest:
            return None
        same = self(n - 1, k, *alpha).scaled(self.weight(n - 1, k, *alpha))
        return [self(n - 1, k - 1, *alpha), same]

    def growth(self, args: Args, name: str, region: Region) -> Growth:
        """In a column, the second kind is at most k^n. The generating function of the others is
        below (1 - z)^(-k (1 + |alpha|)), coefficient by coefficient."""
        (n, k, *alpha), field = args, region.field
        slope, intercept = line(n, name)
        if slope != 1 or any(name in x.names for x in args[1:]):
            return super().growth(args, name, region)
        if not alpha:
            return Growth(0, k, field.zero, exact=False)
        region.sign(alpha[0].denominator)
        # It is a combination of the powers (1 - z)^(j alpha), and at alpha = 0 of logarithms. For
        # alpha >= 0, the coefficients of the first power are the largest.
        degree = -alpha[0] if region.holds(alpha[0]) else k * (alpha[0] ** 2 + 2)
        return Growth(1, field.one, intercept + degree, exact=False)

    def meaning(self, *args: Ratio, region: Region) -> Terms:
        """The function as terms."""
        if not all(map(region.always_integer, args[:2])) or region.holds(-args[0], True):
            raise Undefined
        region.require(args[0])
        return [self(*args)]


KINDS = STIRLING, STIRLING2 = Stirling("stirling", 3), Stirling("stirling2", 2)
FUNCTIONS = {kind.name: kind.meaning for kind in KINDS}
