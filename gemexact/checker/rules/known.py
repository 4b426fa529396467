"""The rules that apply a known identity: a classical one, or a lemma of the certificate."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply, negate
from gemexact.checker.collect import collect
from gemexact.checker.context import Context
from gemexact.checker.conventions import read_statement
from gemexact.checker.goals import Goal, Zero
from gemexact.checker.growth import require_decay
from gemexact.checker.obstacles import Obstacle, Unsettled, derived
from gemexact.checker.rules.steps import read_formula, read_ratio, read_span, read_term, typed
from gemexact.checker.statement import is_rational
from gemexact.checker.terms import DUMMY, index_name, index_of, inside
from gemexact.checker.unfold import Unfolder
from gemexact.formula.nodes import gap

# The sum over j >= 0 of a convergent series that starts with 1: (parameters, term ratio, value).
SERIES = {
    "exponential": ("z", "z/(j + 1)", "exp(z)"),
    "cosh": ("z", "z^2/((2*j + 1)*(2*j + 2))", "(exp(z) + exp(-z))/2"),
    "sinh": ("z", "z^2/((2*j + 2)*(2*j + 3))", "(exp(z) - exp(-z))/(2*z)"),
    "binomial": ("za", "z*(j + a)/(j + 1)", "(1 - z)^(-a)"),
    "logarithmic": ("z", "z*(j + 1)/(j + 2)", "-log(1 - z)/z"),
    "Gauss": (
        "abc",
        "(j + a)*(j + b)/((j + 1)*(j + c))",
        "gamma(c)*gamma(c - a - b)/(gamma(c - a)*gamma(c - b))",
    ),
    "Kummer": (
        "ab",
        "-(j + a)*(j + b)/((j + 1)*(j + 1 + a - b))",
        "gamma(1 + a - b)*gamma(1 + a/2)/(gamma(1 + a)*gamma(1 + a/2 - b))",
    ),
    "second Gauss": (
        "ab",
        "(j + a)*(j + b)/((j + 1)*(2*j + 1 + a + b))",
        "sqrt(pi)*gamma((1 + a + b)/2)/(gamma((1 + a)/2)*gamma((1 + b)/2))",
    ),
    "Bailey": (
        "ac",
        "(j + a)*(j + 1 - a)/(2*(j + 1)*(j + c))",
        "gamma(c/2)*gamma((c + 1)/2)/(gamma((c + a)/2)*gamma((c - a + 1)/2))",
    ),
    "artanh": ("z", "z^2*(2*j + 1)/(2*j + 3)", "log((1 + z)/(1 - z))/(2*z)"),
    "arctan": ("z", "-z^2*(2*j + 1)/(2*j + 3)", "atan(z)/z"),
    "cosine": ("z", "-z^2/((2*j + 1)*(2*j + 2))", "cos(z)"),
    "sine": ("z", "-z^2/((2*j + 2)*(2*j + 3))", "sin(z)/z"),
    "digamma": (
        "ac",
        "(j + 1)*(j + a)/((j + 2)*(j + c))",
        "(c - 1)/(a - 1)*(digamma(c - 1) - digamma(c - a))",
    ),
    "Basel": ("", "(j + 1)^2/(j + 2)^2", "pi^2/6"),
}
# Classical equations, with their conditions. A proof may use them as it uses its own lemmas.
IDENTITIES = {
    "multiplication formula of digamma": (
        "Sum(digamma(x + j/q), (j, 0, q - 1)) == q*digamma(q*x) - q*log(q)",
        "q >= 1",
    ),
    "multiplication formula of polygamma": (
        "Sum(polygamma(m, x + j/q), (j, 0, q - 1)) == q^(m + 1)*polygamma(m, q*x)",
        "q >= 1, m >= 1",
    ),
    "reflection formula 0": ("digamma(1 - x) - digamma(x) == pi*cot(pi*x)", ""),
    "reflection formula 1": ("trigamma(1 - x) + trigamma(x) == pi^2/sin(pi*x)^2", ""),
    "reflection formula 2": (
        "polygamma(2, 1 - x) - polygamma(2, x) == 2*pi^3*cot(pi*x)/sin(pi*x)^2",
        "",
    ),
    "reflection formula 3": (
        "polygamma(3, 1 - x) + polygamma(3, x) == pi^4*(6/sin(pi*x)^4 - 4/sin(pi*x)^2)",
        "",
    ),
    "theorem of Pythagoras": ("sin(pi*x)^2 + cos(pi*x)^2 == 1", ""),
    "zeta series": ("Sum(1/(j + a)^s, (j, 0, oo)) == zeta(s, a)", "s > 1, a > 0"),
    "Euler sum": (
        "Sum(2*harmonic(j)/j^q, (j, 1, oo))"
        " == (q + 2)*zeta(q + 1) - Sum(zeta(i + 1)*zeta(q - i), (i, 1, q - 2))",
        "q >= 2",
    ),
    "formula of Dobinski": (
        "Sum(j^m*z^j/j!, (j, 0, oo)) == exp(z)*Sum(stirling2(m, i)*z^i, (i, 0, m))",
        "",
    ),
    "generating function of stirling": (
        "Sum(stirling(j, k, a)*z^j/j!, (j, k, oo)) == ((1 - (1 - z)^a)/a)^k/k!",
        "-1 < z < 1",
    ),
    "generating function of the first kind": (
        "Sum(stirling(j, k)*z^j/j!, (j, k, oo)) == (-log(1 - z))^k/k!",
        "-1 < z < 1",
    ),
    "generating function of the second kind": (
        "Sum(stirling2(j, k)*z^j/j!, (j, k, oo)) == (exp(z) - 1)^k/k!",
        "",
    ),
    "ordinary generating function of the second kind": (
        "Sum(stirling2(j, k)*z^j, (j, k, oo)) == z^k/Product(1 - i*z, (i, 1, k))",
        "-1 < k*z < 1",
    ),
}


def _instance(values: Mapping[str, Ratio], goal: Zero) -> Context:
    for value in values.values():
        if DUMMY in value.names:  # An integral in the formula would capture it.
            raise Obstacle("a known equation is not used inside an integrand")
        goal.region.require_nonzero(value.denominator)
    depth = sum(f"_{i}" in goal.free for i in range(len(goal.region.field.names)))
    return Context(values, goal.region, depth=depth)


def series(goal: Zero, name: Any, parameters: Any, term: Any, start: Any) -> list[Goal]:
    """Take away a classical series, which the ratio of its terms identifies, and add its value."""
    if typed(name, str) not in SERIES or len(typed(parameters, list)) != len(SERIES[name][0]):
        raise Obstacle("no such series is known")
    letters, ratio, value = SERIES[name]
    region, index, span = goal.region, index_of(goal.region.field), read_span(goal, start, None)
    values = {letter: read_ratio(x, goal) for letter, x in zip(letters, parameters)}
    first, within = read_term(term, goal, (span,)).over(), inside(region, (span,))
    context = Context(values | {"j": index - span[0]}, within)
    quotient = Unfolder().rational(read_formula(ratio, ""), context)
    if collect([first.at(index + 1), first.scaled(-quotient)], within):
        raise Obstacle("the terms are not those of the series")
    require_decay(first, index_name(region.field), region, summable=True)
    total = Unfolder().terms(read_formula(value, ""), _instance(values, goal))
    closed = multiply([first.at(span[0])], total)
    return [goal.holding([*goal.terms, first.over(span).scaled(-1), *closed])]


def lemma(goal: Zero, statement: Any, given: Any, values: Any, factor: Any) -> list[Goal]:
    """Take away a multiple of an equation, at values of its symbols that its conditions admit.

    The replay sees to it that the certificate proves the equation.
    """
    known, region = read_statement(typed(statement, str), typed(given, str)), goal.region
    if known.typed.text != "==" or known.has_parts or known.has_total:
        raise Obstacle("a lemma is an equation that is not about compositions")
    if set(typed(values, dict)) != set(known.symbols):
        raise Obstacle("the values are not those of the lemma's symbols")
    context = _instance({x: read_ratio(value, goal) for x, value in values.items()}, goal)
    if not all(region.is_integer(context.values[x]) for x in known.integers):
        raise Obstacle("the lemma is about integers")
    for name in known.natural:
        region.require(context.values[name])
    for relation in known.relations:
        if relation.text in ("==", "!=") or not is_rational(relation):
            raise Obstacle("the conditions of a lemma are inequalities between rational functions")
        form = Unfolder().rational(gap(relation), context)
        # The goal is also about the reals near each point.
        if not region.holds(form, "=" not in relation.text or not form.names <= region.integers):
            raise Unsettled(form)
    with derived():
        equation = Unfolder().terms(known.difference, context)
    return [goal.holding(goal.terms + negate(multiply([read_term(factor, goal)], equation)))]


def identity(goal: Zero, name: Any, values: Any, factor: Any) -> list[Goal]:
    """The same for a classical equation."""
    if typed(name, str) not in IDENTITIES:
        raise Obstacle("no such identity is known")
    return lemma(goal, *IDENTITIES[name], values, factor)
