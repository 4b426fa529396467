"""A naive evaluator of typed formulas on Fractions, and seeded random formulas to feed it."""

import json
import re
from fractions import Fraction
from functools import cache
from itertools import product
from math import factorial, floor, prod
from pathlib import Path

import mpmath as mp

from gemexact.formula.nodes import (
    Add,
    Applied,
    Binder,
    Inverse,
    Mul,
    Name,
    Neg,
    Number,
    Power,
    Relation,
    Sum,
)
from gemexact.formula.parser import parse


class Irrational(Exception):
    """The value is no Fraction, or the range has no end."""


def _integer(x):
    if x.denominator != 1 or abs(x) > 400:
        raise Irrational
    return int(x)


def _rf(x, k):
    k = _integer(k)
    return Fraction(prod(x + i for i in range(k))) / prod(x - i for i in range(1, 1 - k))


def _gamma(x):
    return Fraction(factorial(_integer(x) - 1)) if _integer(x) > 0 else 1 / Fraction(0)


@cache
def _stirling(n, k, alpha=0, slope=1):
    if _integer(n) <= 0:
        return Fraction(k == 0) / (n == 0)
    if not 0 <= k <= n:
        return Fraction(0)
    weight = slope * (n - 1) - k * alpha
    return _stirling(n - 1, k - 1, alpha, slope) + weight * _stirling(n - 1, k, alpha, slope)


def _harmonic(n, r=Fraction(1)):
    if _integer(n) < 0 and _integer(r) < 1:
        raise Irrational
    terms = (
        1 / Fraction(j) ** _integer(r) for j in range(min(_integer(n) + 1, 1), _integer(n) + 1)
    )
    return sum(terms, Fraction(0)) / (n >= 0)


@cache
def _fibonacci(n):
    if _integer(n) < 0:
        return _fibonacci(n + 2) - _fibonacci(n + 1)
    return n if n < 2 else _fibonacci(n - 1) + _fibonacci(n - 2)


FUNCTIONS = {
    "rf": _rf,
    "ff": lambda x, k: _rf(x - k + 1, k),
    "binomial": lambda x, k: _rf(x - k + 1, k) / _gamma(k + 1) if _integer(k) >= 0 else Fraction(0),
    "gamma": _gamma,
    "factorial": lambda x: _gamma(x + 1),
    "beta": lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b),
    "floor": lambda x: Fraction(floor(x)),
    "stirling": _stirling,
    "stirling2": lambda n, k: _stirling(n, k, -1, 0),
    "bell": lambda n: sum(_stirling(n, k, -1, 0) for k in range(max(_integer(n), 0) + 1)),
    "harmonic": _harmonic,
    "fibonacci": _fibonacci,
    "KroneckerDelta": lambda x, y: Fraction(x == y),
    "abs": abs,
    "max": max,
    "min": min,
}


def _reciprocal(x, point):
    if isinstance(x, Mul | Neg):
        return prod(_reciprocal(a, point) for a in x.args) * (-1 if isinstance(x, Neg) else 1)
    if isinstance(x, Power) and isinstance(x.args[1], Number) and x.args[1].text != "0":
        return _reciprocal(x.args[0], point) ** _integer(value(x.args[1], point))
    if x.function and x.label in ("gamma", "factorial"):
        if _integer(value(x.args[0], point)) + (x.label == "factorial") <= 0:
            return Fraction(0)
    return 1 / value(x, point)


def value(x, point):
    """It raises ZeroDivisionError where the formula is undefined."""
    if isinstance(x, Number):
        return Fraction(x.text)
    if isinstance(x, Name):
        if x.text not in point:
            raise Irrational
        return Fraction(point[x.text])
    if isinstance(x, Inverse):
        return _reciprocal(x.args[0], point)
    if isinstance(x, Binder):
        low, high = (_integer(value(end, point)) for end in x.args[2:])
        indices = range(low, high + 1) if high >= low else range(high + 1, low)
        terms = [value(x.args[0], point | {x.args[1].text: i}) for i in indices]
        if isinstance(x, Sum):
            return Fraction(sum(terms)) * (1 if high >= low else -1)
        return Fraction(prod(terms)) ** (1 if high >= low else -1)
    args = [value(argument, point) for argument in x.args]
    if x.function:
        if x.label not in FUNCTIONS:
            raise Irrational
        return FUNCTIONS[x.label](*args)
    if isinstance(x, Relation):
        a, b = args
        return {"==": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[
            x.text
        ]
    if isinstance(x, Power):
        return args[0] ** _integer(args[1])
    return -args[0] if isinstance(x, Neg) else sum(args) if isinstance(x, Add) else prod(args)


REALS = [Fraction(x) for x in ("0", "1", "-1", "2", "-2", "-3", "1/2", "7/3", "5")]


def failure(statement, natural, random, conditions=(), points=60):
    """An admitted point at which the sides are rational and differ, or None."""
    relations = [statement.given, *conditions]
    relations = [parse(x) for text in relations for x in re.split(r",(?![^(]*\))", text) if x]
    relations = [x for x in relations if not isinstance(x, Applied)]
    whole = [x for x in statement.symbols if x in statement.integers]
    grid = list(product(*(range(0 if x in natural else -4, 8) for x in whole)))
    grid = random.sample(grid, points) if len(grid) > points else grid * (points // len(grid))
    for integers in grid:
        point = {x: random.choice(REALS) for x in statement.symbols} | dict(zip(whole, integers))
        try:
            if all(value(x, point) for x in relations) and not value(statement.typed, point):
                return point
        except (ZeroDivisionError, Irrational):
            pass
    return None


def mutated(text, random):
    """The statement with one index shifted, or one sign, number or limit changed."""
    places = re.finditer(r"\b[a-z]\b(?!,[^,()]+,)|(?<![a-z])\d+|[-+]", text)
    place = random.choice(list(places))
    old = place[0]
    if old in "+-":
        new = "-" if old == "+" else "+"
    elif old.isdigit():
        new = str(abs(int(old) + random.choice((1, -1))))
    else:
        new = random.choice([f"({old}+1)", f"({old}-1)", f"(2*{old})"])
    return text[: place.start()] + new + text[place.end() :]


def _affine(random, names):
    terms = [
        f"{random.choice((1, 1, 1, 1, -1, -1, 2))}*{x}" for x in names if random.random() < 0.6
    ]
    return f"({'+'.join([*terms, str(random.choice((0, 0, 0, 1, -1, 2, -2)))])})"


def random_factor(random, names):
    a, b = (_affine(random, names) for _ in "ab")
    x = random.choice([a, a, f"(x+{a})"])
    shapes = [f"binomial({x},{b})"] * 3 + [f"rf({x},{b})", f"ff({x},{b})", f"factorial({a})", x]
    shapes += [f"1/{shape}" for shape in shapes[2:]] + [f"(-1)^{a}", f"2^{a}", f"x^{a}"]
    return random.choice(shapes)


def _sequence(random, names):
    a, b = (_affine(random, names) for _ in "ab")
    inner = f"Sum({random_factor(random, ('j', *names))},(j,{random.choice('01')},{a}))"
    numbers = [f"fibonacci({a})", f"stirling2({a},{b})", f"stirling({a},{b},x)", f"harmonic({a},2)"]
    return random.choice([*numbers, f"{a}^{b}", *[f"harmonic({a})", inner] * 3])


def random_sum(random, names=("n",), *, wide=False):
    """A `wide` one holds a sequence with a recurrence, or an inner sum."""
    count = random.choice((0, 1) if wide else (1, 2, 2))
    factors = [random_factor(random, ("k", *names)) for _ in range(count)]
    term = "*".join([*factors, _sequence(random, ("k", *names))] if wide else factors)
    low = random.choice(["0", "0", "0", "1", "-1", names[-1]])
    return f"Sum({term},(k,{low},{random.choice(['n', 'n', 'n-1', 'n+1', '2*n'])}))"


def corpus(*verdicts):
    """Statements with their right verdicts, which are model-labelled. `open` ones are beyond us."""
    entries = json.loads((Path(__file__).parent / "proof" / "statements.json").read_bytes())
    return [{"given": ""} | entry for entry in entries if entry["verdict"] in verdicts]


DECIMAL = {
    "harmonic": lambda x, r=1: mp.harmonic(x) if r == 1 else mp.zeta(r) - mp.zeta(r, x + 1),
    "polygamma": mp.psi,
    "trigamma": lambda x: mp.psi(1, x),
    "fibonacci": mp.fib,
    "bell": mp.bell,
    "stirling2": lambda n, k: mp.stirling2(int(n), int(k)),
    "stirling": lambda n, k, a=0: _stirling(int(n), int(k), a),
    "abs": abs,
    "max": max,
    "min": min,
}


def decimal(x, point):
    """The value by mpmath, which extrapolates a series."""
    if isinstance(x, Number):
        return mp.mpf(x.text)
    if isinstance(x, Name):
        constants = {"oo": mp.inf, "pi": mp.pi, "EulerGamma": mp.euler, "GoldenRatio": mp.phi}
        return +constants[x.text] if x.text in constants else mp.mpmathify(point[x.text])
    if isinstance(x, Binder):
        low, high = (decimal(end, point) for end in x.args[2:])

        def term(index):
            return decimal(x.term, point | {x.index.text: index})

        if high == mp.inf:
            return (mp.nsum if isinstance(x, Sum) else mp.nprod)(term, [low, high])
        if high < low - 1:
            raise Irrational
        return (mp.fsum if isinstance(x, Sum) else mp.fprod)(
            map(term, range(int(low), int(high) + 1))
        )
    args = [decimal(argument, point) for argument in x.args]
    if x.function:
        return mp.mpmathify((DECIMAL.get(x.label) or getattr(mp, x.label))(*args))
    if isinstance(x, Power | Inverse):
        return args[0] ** args[1] if isinstance(x, Power) else 1 / args[0]
    return -args[0] if isinstance(x, Neg) else sum(args) if isinstance(x, Add) else prod(args)
