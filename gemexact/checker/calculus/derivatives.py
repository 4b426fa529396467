"""The derivative of regular terms in a real variable."""

from __future__ import annotations

from gemexact.checker.arithmetic import add, multiply
from gemexact.checker.calculus.analytic import require_analytic
from gemexact.checker.kinds import KINDS
from gemexact.checker.kinds.circular import COS, SIN
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.logarithm import LOG, LOGGAMMA
from gemexact.checker.kinds.polygamma import HURWITZ, POLYGAMMA
from gemexact.checker.kinds.power import EXP, PI, POWER, POWER_OF_SUM, STRETCHED
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import DUMMY, Factor, Term, Terms, inside, merged, require_regular

# The derivative of each kind in its last argument, from the factor itself and its arguments.
_SLOPES = {
    EXP: lambda f, z: f,
    POWER: lambda f, base, z: f.times(LOG(base)),
    GAMMA: lambda f, z: f.times(POLYGAMMA(z.field.zero, z)),
    LOGGAMMA: lambda f, z: POLYGAMMA(z.field.zero, z),
    POLYGAMMA: lambda f, m, z: POLYGAMMA(m + 1, z),
    HURWITZ: lambda f, s, a: HURWITZ(s + 1, a).scaled(-s),
    LOG: lambda f, z: Term(z.inverse()),
    SIN: lambda f, z: COS(z),
    COS: lambda f, z: SIN(z).scaled(-1),
    KINDS["atan"]: lambda f, z: Term((1 + z**2).inverse()),
    KINDS["erf"]: lambda f, z: EXP(-(z**2)).times(PI(z.field.one / -2)).scaled(2),
    KINDS["erfc"]: lambda f, z: EXP(-(z**2)).times(PI(z.field.one / -2)).scaled(-2),
    KINDS["lowergamma"]: lambda f, s, z: EXP(-z).times(POWER(z, s - 1)),
    KINDS["uppergamma"]: lambda f, s, z: EXP(-z).times(POWER(z, s - 1)).scaled(-1),
}


def _leibniz(factor: Factor, name: str, region: Region) -> Terms:
    """An integrand must be analytic at an end that moves."""
    inner = derivative(list(factor.body), name, region)
    found = [Term(region.field.one, ((factor._replace(body=tuple(inner)), 1),))] if inner else []
    for end, side in zip(factor.args, (-1, 1)):
        for term in factor.body if name in end.names else ():
            require_analytic(there := term.at_point(DUMMY, end), region)
            found.append(there.scaled(end.derivative(name) * side))
    return found


def _of_factor(factor: Factor, name: str, region: Region) -> Terms:
    (kind, args, body), one = factor, region.field.one
    itself = Term(one, ((factor, 1),))
    if kind.binds:
        return _leibniz(factor, name, region)
    if kind is POWER_OF_SUM:
        lower = Term(args[0], ((factor._replace(args=(args[0] - 1,)), 1),))
        require_regular(lower, region)
        return multiply([lower], derivative(list(body), name, region))
    if kind is STRETCHED:
        return multiply([itself], derivative([POWER(*args[:2]).scaled(args[2])], name, region))
    if body:
        raise Obstacle("the derivative of a product over the parts is known only under a logarithm")
    found = []
    for place, x in enumerate(args, 1):
        if name not in x.names:
            continue
        if kind is POWER and place == 1:
            found.append(itself.scaled(x.derivative(name) * args[1] / x))
        elif kind in _SLOPES and place == len(args):
            found.append(_SLOPES[kind](itself, *args).scaled(x.derivative(name)))  # type: ignore[operator]
        else:
            raise Obstacle(f"the derivative of a {kind.name} factor is not known")
    return found


def derivative(terms: Terms, name: str, region: Region) -> Terms:
    """Series and integrals converge locally uniformly, so they are taken term by term."""
    found = []
    for term in terms:
        found.append(term._replace(scale=term.scale.derivative(name)))
        for factor, e in term.factors:
            if name in factor.names:
                rest = Term(term.scale * e, merged([*term.factors, (factor, -1)]), term.spans)
                found += map(rest.times, _of_factor(factor, name, inside(region, term.spans)))
    return add(found)
