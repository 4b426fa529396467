"""Euler's beta and gamma integrals, with powers of logarithms.

A convergent integral is continuous in e and d when its integrand is multiplied by x^e (1 - x)^d,
or on (0, oo) by x^e. Near each end, its terms converge one by one for some e and d. So its value is
the limit of their analytic continuations, even where they diverge, as those of
(1 - exp(-x))/x^(3/2) do.
"""

from __future__ import annotations

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import add, multiply
from gemexact.checker.calculus.derivatives import derivative
from gemexact.checker.calculus.limits import limit
from gemexact.checker.collect import collect
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.logarithm import LOG
from gemexact.checker.kinds.power import EXP, POWER
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.terms import DUMMY, SMALL, Term, Terms, require_regular


def _continued(term: Term, name: str, bases: list[Ratio], region: Region) -> Terms | None:
    """The integral of a term in normal form, with e and d both `SMALL`."""
    field = region.field
    powers, logs = dict.fromkeys(bases, field.one), dict.fromkeys(bases, 0)
    order, rate, scale, rest = 1, field.zero, term.scale, Term(field.one)
    for prime, e in scale.factors()[1]:
        for base in (base for base in bases if prime in (base, -base)):
            scale, powers[base] = scale / base**e, powers[base] + e
    for factor, e in term.factors:
        kind, (z, *later), _ = factor
        if name not in factor.names:
            rest = rest.times(Term(field.one, ((factor, e),)))
        elif kind is POWER and z in bases and name not in later[0].names:
            powers[z] += later[0] * e
        elif kind is LOG and z in bases and e > 0:
            logs[z] += e
        elif kind is EXP and not (bases[1:] or rate or name in z.denominator.names):
            order = z.degree(name)
            rate = -z.leading(name) * e
            rest = rest.times(EXP(z * e + rate * bases[0] ** order))
            if name in rest.names or not region.holds(rate, True):
                return None
        else:
            return None
    if name in scale.denominator.names:
        return None
    found = []
    for i in range(scale.degree(name) + 1):
        a, c = powers[bases[0]] + i + field.variables[SMALL], scale.coefficient(name, i)
        if bases[1:]:
            b = powers[bases[1]] + field.variables[DUMMY]
            found.append(GAMMA(a).times(GAMMA(b)).times(GAMMA(a + b, exponent=-1)).scaled(c))
        elif rate:  # The continuations of a bare power from 0 and from infinity cancel.
            found.append(GAMMA(a / order).times(POWER(rate, -a / order)).scaled(c / order))
    for variable, count in zip((SMALL, DUMMY), logs.values()):
        for _ in range(count):
            found = derivative(found, variable, region)
    return multiply([rest], [x.substitute({DUMMY: field.variables[SMALL]}) for x in add(found)])


def euler(terms: Terms, name: str, high: Ratio | None, region: Region) -> Terms | None:
    """The convergent integral from 0 to 1 or to infinity, if each term is one of Euler's."""
    x = region.field.variables[name]
    bases = [x] if high is None else [x, 1 - x]
    within, values, singular = region.strictly_between(x, region.field.zero, high), [], []
    for term in terms:
        moving = tuple(item for item in term.factors if name in item[0].names)
        still = Term(region.field.one, tuple(item for item in term.factors if item not in moving))
        for _, total in collect([Term(term.scale, moving)], within):
            if (continued := _continued(total, name, bases, region)) is None:
                return None
            for part in continued:
                try:
                    require_regular(value := part.substitute({SMALL: region.field.zero}), region)
                    values.append(value.times(still))
                except Obstacle:
                    singular.append(part.times(still))
    return add(values + limit(singular, region))
