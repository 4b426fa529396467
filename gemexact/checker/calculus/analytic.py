"""Where a term is analytic at every point, and not only for generic reals."""

from __future__ import annotations

from gemexact.algebra.ratio import Ratio
from gemexact.checker.kinds.circular import COS, SIN
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.logarithm import LOG, LOGGAMMA
from gemexact.checker.kinds.opaque import Opaque
from gemexact.checker.kinds.polygamma import HURWITZ, POLYGAMMA
from gemexact.checker.kinds.power import POWER, POWER_OF_SUM, Exponential
from gemexact.checker.kinds.stirling import STIRLING
from gemexact.checker.obstacles import NeedsConditions, Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import Factor, Term, require_regular

_POLES = 4  # So many poles of gamma are looked past.


def _require_no_pole(z: Ratio, region: Region) -> None:
    if z.constant is not None and z.whole is None:
        return
    if not (z.names <= region.integers or region.holds(z + _POLES - 1, True)):
        raise NeedsConditions([z])
    for pole in range(_POLES):
        if (side := region.sign(z + pole)) > 0:
            return
        if not side:
            break
    raise Obstacle("gamma may have a pole there")


def _require_factor(factor: Factor, exponent: int, region: Region) -> None:
    kind, args, body = factor
    require_regular(Term(region.field.one, ((factor, exponent),)), region)
    for argument in args:
        region.sign(argument.denominator)
    if kind is POWER:
        if not (region.is_integer(args[1]) and region.holds(args[1] * exponent)):
            region.sign(args[0])
    elif kind is POLYGAMMA or (kind is GAMMA and exponent > 0):
        _require_no_pole(args[-1], region)
    elif kind is LOG and exponent < 0:
        region.sign(args[0] - 1)
    elif kind is POWER_OF_SUM:
        for part in body:
            require_analytic(part.power(-1) if exponent < 0 else part, region)
    elif not isinstance(kind, Exponential | Opaque) and kind is not GAMMA:
        # For these, to be regular is to be analytic.
        known = kind in (LOG, LOGGAMMA, STIRLING, HURWITZ, SIN, COS)
        if not known or (exponent < 0 and factor.names):
            raise Obstacle(f"a {kind.name} factor is not known to be analytic")


def require_analytic(term: Term, region: Region, name: str | None = None) -> None:
    """The summand has no pole anywhere in the region. With a `name`, only the parts that hold
    this variable are looked at."""
    for below, _ in term.scale.denominator.factors()[1]:
        if name is None or name in below.names:
            region.sign(below)
    for factor, exponent in term.factors:
        if name is None or name in factor.names:
            _require_factor(factor, exponent, region)


def require_no_zero(term: Term, region: Region, name: str | None = None) -> None:
    """The same for 1 over the summand."""
    if not term.scale:
        raise Obstacle("a division by zero")
    require_analytic(term.power(-1), region, name)
