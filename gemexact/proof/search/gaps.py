"""Writing terms that are no sums as a formula whose sign is evident, by classical inequalities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from itertools import permutations, product
from math import prod

from flint import fmpq

from gemexact.algebra.clock import tick
from gemexact.checker.arithmetic import multiply, negate
from gemexact.checker.collect import split_integer
from gemexact.checker.context import Context
from gemexact.checker.goals import Zero
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.logarithm import LOG, logarithm
from gemexact.checker.kinds.polygamma import POLYGAMMA
from gemexact.checker.kinds.power import EXP, PI, POWER, STRETCHED, Exponential
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.rules.signs import is_positive, read_bound
from gemexact.checker.terms import Args, Factor, Term, Terms, merged
from gemexact.checker.unfold import Unfolder
from gemexact.proof.search.samples import seems_negative
from gemexact.proof.search.shapes import simplified
from gemexact.proof.wording.writing import ratio_text, terms_text

Names = Mapping[str, str]
Use = tuple[str, Args, Term]  # A classical gap, its arguments, and its multiple.

_MOST_GAPS = 4
# The gaps in which each factor stands with a plus sign, and those with a minus sign.
_GAPS = {
    (POLYGAMMA, 0): (("digamma_below", "digamma_crude"), ("digamma_above",)),
    (POLYGAMMA, 1): (("trigamma_below",), ("trigamma_above", "trigamma_crude")),
    (GAMMA, None): (("stirling_below",), ("stirling_above",)),
    (EXP, None): (("exp_gap", "exp_below"), ("exp_above",)),
}


def own_context(region: Region) -> tuple[Context, Names]:
    """A context in which the search's own variables have names that can be read."""
    names = {x: f"own{x}" for x in region.field.names}
    return Context({names[x]: value for x, value in region.field.variables.items()}, region), names


def _factor_text(factor: Factor, e: int, names: Names) -> str:
    kind, args = factor.kind, [ratio_text(x, names) for x in factor.args]
    if kind is POWER or kind is PI:
        text = f"({args[0] if kind is POWER else 'pi'})**({args[-1]})"
    elif kind is STRETCHED:
        text = f"exp(({args[2]})*({args[0]})**({args[1]}))"
    else:
        text = f"{kind.name}({', '.join(args)})"
    text = text if e > 0 else f"(1/{text})"
    return text if abs(e) == 1 else f"({text})**{abs(e)}"


def plain_text(term: Term, names: Names) -> str:
    """A term as text, factor by factor."""
    if term.spans or any(factor.body for factor, _ in term.factors):
        raise Obstacle("the sign of a term is not evident")
    scale = [f"({ratio_text(term.scale, names)})"] * (term.scale != 1 or not term.factors)
    return "*".join([*scale, *(_factor_text(*item, names) for item in term.factors)])


def evident_sign(term: Term, region: Region) -> int:
    """1 if it is evidently not negative, -1 if it is evidently not positive, and else 0."""
    context, names = own_context(region)
    sign = 1 if region.holds(term.scale) else -1
    with suppress(Obstacle):
        is_positive(read_bound(plain_text(term.scaled(sign), names)), context)
        return sign
    return 0


def _direct(goal: Zero, names: Names) -> Iterator[str]:
    totals, region = [like.total for like in goal.groups], goal.region
    if not any(term.names or term.spans for term in totals):
        yield f"({terms_text(totals, region)})"
    elif all(not term.spans and evident_sign(term, region) > 0 for term in totals):
        yield " + ".join(plain_text(term, names) for term in totals)


def _for_factors(terms: Terms, region: Region) -> Iterator[Use]:
    """To remove one special factor."""
    for term, (factor, e) in ((x, item) for x in terms for item in x.factors):
        (kind, args, _), rest = factor, Term(term.scale, merged([*term.factors, (factor, -1)]))
        gaps = _GAPS.get((kind, args[0].whole if kind is POLYGAMMA else None))
        usable = gaps and e == 1 and (kind is not GAMMA or not rest.factors)
        if gaps and usable and (sign := evident_sign(rest, region)):
            for name, by in product(gaps[sign < 0], (0,) if kind is EXP else (0, -1, 1)):
                times = args[-1] - 1 if kind is GAMMA and by else region.field.one
                yield name, (args[-1] + by,), rest.scaled(times * sign)
            if kind is POLYGAMMA:
                return


def _for_logarithms(terms: Terms, region: Region) -> Iterator[Use]:
    """To remove those whose multiples are whole multiples of one's."""
    found = [
        (factor.args[0], Term(term.scale, merged([*term.factors, (factor, -1)])))
        for term in terms
        for factor, e in term.factors
        if factor.kind is LOG and e == 1
    ]
    groups = []
    for _, unit in found:
        alike = ((x, rest.scale / unit.scale) for x, rest in found if rest.factors == unit.factors)
        groups.append((unit, [(x, ratio.whole) for x, ratio in alike]))
    # In n log(x) + (n + 1) log(y), they may also be taken power by power of n.
    plain = [(x, rest.scale) for x, rest in found if not rest.factors and rest.scale.is_polynomial]
    for monomial in dict.fromkeys(m for _, scale in plain for m in scale.monomials() if m):
        one, shares = (
            region.field.one,
            [(x, s.monomials().get(monomial, fmpq(0))) for x, s in plain],
        )
        size = reduce(fmpq.gcd, (share for _, share in shares))
        power = prod((region.field.variables[x] ** e for x, e in monomial), start=one * size)
        groups.append((Term(power), [(x, int((share / size).p)) for x, share in shares]))
    for unit, exponents in groups:
        powers = (x**e for x, e in exponents if e and abs(e) < 30)
        if sign := evident_sign(unit, region):
            whole = prod(powers, start=region.field.one) ** sign
            yield "log_gap", (whole.inverse(),), unit.scaled(sign)
            yield "log_below", (whole,), unit.scaled(sign)
            yield "log_above", (whole.inverse(),), unit.scaled(sign)


def _for_gamma_quotients(terms: Terms, region: Region) -> Iterator[Use]:
    for term in terms:
        gammas = [(f.args[0], e) for f, e in term.factors if f.kind is GAMMA]
        for (top, e), (x, below) in permutations(gammas, 2):
            if e > 0 > below and not region.is_integer(top - x):
                sign, gap = evident_sign(term, region), split_integer(top - x)[0]
                for a, by in product((gap, gap + 1), (0, -1, 1)) if sign else ():
                    rest = term.times(GAMMA(x + by)).times(GAMMA(x + by + a, exponent=-1))
                    name = "wendel_below" if sign > 0 else "wendel_above"
                    yield name, (x + by, a), simplified(rest, region).scaled(sign)


def _for_powers(terms: Terms, region: Region) -> Iterator[Use]:
    """To make a term like another one, from which it differs by a power."""
    for term, other in permutations(terms, 2):
        powers = simplified(term.times(other.power(-1)), region).factors
        if powers and all(f.kind is POWER for f, _ in powers):
            exponents = [f.args[1] * e for f, e in powers]
            name = (
                "bernoulli_below" if (sign := evident_sign(term, region)) > 0 else "bernoulli_above"
            )
            for z in (exponents[0], -exponents[0]) if sign else ():
                ways = [1 if (y - z).whole is not None else -1 for y in exponents]
                if z * 2 in (1, -1):  # A root is like its inverse.
                    ways = [-1 if (f, 1) not in term.factors else 1 for f, _ in powers]
                if all((y - z * way).whole is not None for y, way in zip(exponents, ways)):
                    bases = (f.args[0] ** way for (f, _), way in zip(powers, ways))
                    x = prod(bases, start=region.field.one)
                    for a in (z, z + 1, z - 1):
                        yield (
                            name,
                            (x, a),
                            simplified(term.times(POWER(x, -a)), region).scaled(sign),
                        )


def _by_logarithms(goal: Zero, names: Names, room: int) -> Iterator[str]:
    """Of two terms, the positive one is the other times exp of something that is not negative."""
    region, terms = goal.region, [like.total for like in goal.groups]
    for large, small in permutations(terms, 2) if len(terms) == 2 else ():
        small = small.scaled(-1)
        if not (large.spans or small.spans) and evident_sign(small, region) > 0:
            ratio = simplified(large.times(small.power(-1)), region)
            if all(isinstance(f.kind, Exponential) for f, _ in ratio.factors):
                with suppress(Obstacle):
                    for text in by_gaps(goal.holding(logarithm([ratio], region)), names, room):
                        yield f"{plain_text(small, names)}*expm1({text})"


def by_gaps(goal: Zero, names: Names, room: int = _MOST_GAPS) -> Iterator[str]:
    """Formulas for the goal's value, in which `names` stand for some of its variables.

    Each is a sum of terms that are not negative, and of at most `room` classical gaps.
    """
    yield from _direct(goal, names)
    if not room or seems_negative(goal):
        return
    yield from _by_logarithms(goal, names, room - 1)
    region, terms = goal.region, [like.total for like in goal.groups if not like.total.spans]
    finders = _for_factors, _for_logarithms, _for_gamma_quotients, _for_powers
    for name, args, multiple in dict.fromkeys(x for find in finders for x in find(terms, region)):
        tick()
        context = Context(dict(zip("xa", args)), region)
        with suppress(Obstacle, ZeroDivisionError):
            is_positive(gap := read_bound(f"{name}({', '.join(context.values)})"), context)
            taken = multiply([multiple], Unfolder().terms(gap, context))
            call = f"{name}({', '.join(ratio_text(x, names) for x in args)})"
            for rest in by_gaps(goal.holding(goal.terms + negate(taken)), names, room - 1):
                yield f"{plain_text(multiple, names)}*{call} + {rest}"
