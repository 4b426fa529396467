"""The table of functions, which every reader, evaluator and printer of formulas uses.

A function that can be written in others needs only its entry here. A primitive also has a value at
numbers; the checker takes it as an opaque factor, until a file in `checker/kinds` says more.
"""

from __future__ import annotations

import copyreg
from collections.abc import Callable
from typing import Any

from gemexact.errors import InputError
from gemexact.formula.nodes import (
    BINDERS,
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Add,
    Applied,
    Call,
    Function,
    Index,
    Inverse,
    K,
    Listed,
    Mul,
    N,
    Name,
    Neg,
    Node,
    Power,
    Sum,
    less,
    natural,
)


class Member(Call):
    """A value of an author's own function. `checker/sequences.py` says what the `sequence` is."""

    def __init__(self, sequence: Any, *args: Node) -> None:
        super().__init__(Function(sequence.name, sequence.arity), *args)
        self.sequence = sequence


class _Beta(Mul):
    """Its reciprocal is not taken factor by factor."""


class Continued(Sum):
    """A series that stands for its analytic continuation, so its divergence refutes nothing."""


def call(name: str, *args: Node) -> Node:
    """A function of the table at these arguments, in primitives."""
    function = entry(name, len(args))
    return function.meaning(*args) if function.meaning else function(*args)


def reciprocal(x: Node) -> Node:
    """It goes down to each factor of a denominator, so that 1/(k! (n - k)!) is 0 at a pole."""
    if type(x) in (Mul, Neg):
        return x.over([reciprocal(factor) for factor in x.args])
    if isinstance(x, Power) and natural(x.args[1]):
        return Power(reciprocal(x.args[0]), x.args[1])
    return call("rgamma", *x.args) if x.function is GAMMA else Inverse(x)


def _moved(x: Node, n: Node, k: Node, tail: Callable[[Node], Node]) -> Node:
    """The formula at another composition, which is given by its total, length and tails."""
    if isinstance(x, Name):
        return n if x == N else k if x == K else x
    if x.function is TOTAL:
        raise InputError("total(...) cannot stand inside a move. Put the move inside the total.")
    args = [_moved(argument, n, k, tail) for argument in x.args]
    return tail(*args) if x.function is TAIL else x.over(args)


def _joined(x: Node, j: Node) -> Node:
    after = _moved(x, Add(N, ONE), K, lambda i: Add(TAIL(i), call("step", less(j, i))))
    return Add(Mul(ZERO, call("size", j)), after)  # It is defined where part j is.


def _opened(x: Node, j: Node) -> Node:
    def tail(i: Node) -> Node:
        before = call("step", less(j, i))
        return Add(TAIL(Add(i, before, Neg(ONE))), before)

    return Add(Mul(ZERO, TAIL(j)), _moved(x, Add(N, ONE), Add(K, ONE), tail))


def _bell(n: Node) -> Node:
    k = Index("k", "bell")
    return Add(Mul(ZERO, call("stirling2", n, ZERO)), Sum(call("stirling2", n, k), k, ZERO, n))


def _hyper(upper: Node, lower: Node, z: Node) -> Node:
    j = Index("j", "hyper")
    below = [*(call("rf", b, j) for b in lower.args), call("factorial", j)]
    term = Mul(*(call("rf", a, j) for a in upper.args), Power(z, j), *map(reciprocal, below))
    return Continued(term, j, ZERO, INFINITY)


def _half(x: Node) -> Node:
    return Mul(x, Inverse(TWO))


def _not_everywhere(x: Any) -> tuple[Any, ...]:
    return (x * 0,)


def _of(name: str) -> str:
    return name + r"\left({0}\right)"


def _positive(*args: Any) -> tuple[Any, ...]:
    return args


def _above_minus_one(x: Any, *others: Any) -> tuple[Any, ...]:
    return (x + 1,)


# fmt: off
TABLE = (
    Function("abs", 1, "Abs", r"\left|{0}\right|", lambda x: call("max", x, Neg(x))),
    Function("atan", 1, "atan", _of(r"\arctan"), value="atan", aliases=("arctan",)),
    Function("bell", 1, "bell", _of(r"\operatorname{{Bell}}"), _bell, finite=_above_minus_one,
             integers=(0,)),
    Function("beta", 2, "beta", r"\mathrm{{B}}\left({0}, {1}\right)",
             lambda a, b: _Beta(GAMMA(a), GAMMA(b), call("rgamma", Add(a, b))), finite=_positive),
    Function("binomial", 2, "binomial", r"\binom{{{0}}}{{{1}}}", value="binomial",
             finite=_above_minus_one, counts=(1,)),
    Function("Catalan", 0, "Catalan", r"\mathrm{{G}}", value="const_catalan"),
    Function("ceiling", 1, "ceiling", r"\left\lceil {0}\right\rceil",
             lambda x: Neg(FLOOR(Neg(x))), aliases=("ceil",)),
    Function("cos", 1, "cos", _of(r"\cos"), value="cos"),
    Function("cosh", 1, "cosh", _of(r"\cosh"), lambda x: _half(Add(EXP(x), EXP(Neg(x))))),
    Function("cot", 1, "cot", _of(r"\cot"), value="cot", finite=_not_everywhere),
    Function("digamma", 1, "digamma", _of(r"\psi"), lambda x: call("polygamma", ZERO, x),
             finite=_positive),
    Function("Ei", 1, "Ei", _of(r"\operatorname{{Ei}}"), value="ei", finite=_positive),
    Function("erf", 1, "erf", _of(r"\operatorname{{erf}}"), value="erf"),
    Function("erfc", 1, "erfc", _of(r"\operatorname{{erfc}}"), value="erfc"),
    Function("EulerGamma", 0, "EulerGamma", r"\gamma_{{\mathrm{{E}}}}", value="const_euler"),
    Function("exp", 1, "exp", _of(r"\exp"), value="exp"),
    Function("expint", 2, "expint", r"E_{{{0}}}\left({1}\right)", value="expint",
             finite=lambda s, x: (x,)),
    Function("factorial", 1, "factorial", "{tight[0]}!", lambda x: GAMMA(Add(x, ONE)),
             finite=_above_minus_one, counts=(0,)),
    Function("factorial2", 1, "factorial2", "{tight[0]}!!", value="factorial2",
             finite=lambda n: (n + 2,), integers=(0,)),
    Function("ff", 2, "FallingFactorial", r"\left({0}\right)^{{\underline{{{1}}}}}",
             lambda x, k: call("rf", Add(x, Neg(k), ONE), k), aliases=("fallingfactorial",),
             finite=_above_minus_one, counts=(1,)),
    Function("fibonacci", 1, "fibonacci", "F_{{{0}}}", value="fibonacci", integers=(0,)),
    Function("floor", 1, "floor", r"\left\lfloor {0}\right\rfloor", value="floor"),
    Function("gamma", 1, "gamma", _of(r"\Gamma"), value="gamma", finite=_positive),
    Function("GoldenRatio", 0, "GoldenRatio", r"\frac{{1 + \sqrt{{5}}}}{{2}}",
             lambda: _half(Add(ONE, call("sqrt", Add(TWO, TWO, ONE))))),
    Function("harmonic", 1, "harmonic", "H_{{{0}}}", lambda x: call("harmonic", x, ONE),
             finite=_above_minus_one),
    Function("harmonic", 2, "harmonic", "H_{{{0}}}^{{({1})}}", value="harmonic",
             finite=_above_minus_one),
    Function("hurwitz", 2, "zeta", r"\zeta\left({0}, {1}\right)", value="zeta", aliases=("zeta",),
             finite=lambda s, a: (s - 1, a)),
    Function("hyper", 3, "hyper", r"{{}}_{{{p}}}F_{{{q}}}\left({0}; {1}; {2}\right)", _hyper,
             value="hyper", lists=(0, 1)),
    Function("KroneckerDelta", 2, "KroneckerDelta", r"\delta_{{{0}, {1}}}", value="delta"),
    Function("log", 1, "log", _of(r"\log"), value="log",
             aliases=("ln",), finite=_positive),
    Function("loggamma", 1, "loggamma", _of(r"\log\Gamma"),
             value="loggamma", finite=_positive),
    Function("lowergamma", 2, "lowergamma", r"\gamma\left({0}, {1}\right)", value="lowergamma",
             finite=_positive),
    Function("max", 2, "Max", r"\max\left({0}, {1}\right)", value="maximum"),
    Function("min", 2, "Min", r"\min\left({0}, {1}\right)", lambda x, y: Neg(MAX(Neg(x), Neg(y)))),
    Function("pi", 0, "pi", r"\pi", value="pi"),
    Function("polygamma", 2, "polygamma", r"\psi^{{({0})}}\left({1}\right)",
             value="polygamma",
             finite=lambda m, x: (m + 1, x), integers=(0,)),
    Function("rational", 2, "Rational", r"\frac{{{0}}}{{{1}}}", lambda x, y: Mul(x, reciprocal(y)),
             finite=lambda x, y: (y * y,)),
    Function("rf", 2, "RisingFactorial", r"\left({0}\right)_{{{1}}}",
             value="rf", aliases=("risingfactorial",),
             finite=lambda x, k: (x + k,), counts=(1,)),
    Function("sin", 1, "sin", _of(r"\sin"), value="sin"),
    Function("sinh", 1, "sinh", _of(r"\sinh"), lambda x: _half(less(EXP(x), EXP(Neg(x))))),
    Function("sqrt", 1, "sqrt", r"\sqrt{{{0}}}", lambda x: Power(x, Inverse(TWO)),
             finite=_positive),
    Function("stirling", 2, "stirling", r"\begin{{bmatrix}} {0} \\ {1} \end{{bmatrix}}",
             lambda n, k: call("stirling", n, k, ZERO), finite=_above_minus_one, integers=(0, 1)),
    Function("stirling", 3, "stirling", r"S_{{{2}}}\left({0}, {1}\right)",
             value="stirling",
             finite=_above_minus_one, integers=(0, 1)),
    Function("stirling2", 2, "stirling2", r"\begin{{Bmatrix}} {0} \\ {1} \end{{Bmatrix}}",
             value="stirling2", finite=_above_minus_one, integers=(0, 1)),
    Function("tan", 1, "tan", _of(r"\tan"), value="tan", finite=_not_everywhere),
    Function("trigamma", 1, "trigamma", _of(r"\psi'"), lambda x: call("polygamma", ONE, x),
             finite=_positive),
    Function("uppergamma", 2, "uppergamma", r"\Gamma\left({0}, {1}\right)", value="uppergamma",
             finite=lambda s, x: (x,)),
    Function("zeta", 1, "zeta", _of(r"\zeta"), value="zeta",
             finite=lambda s: (s - 1,)),

    # A composition's. Each evaluator takes `tail` and `total` from the composition that it holds.
    Function("joined", 2, "joined", r"\left[{0}\right]_{{\text{{join }}{1}}}", _joined,
             integers=(1,), of_compositions=True),
    Function("opened", 2, "opened", r"\left[{0}\right]_{{\text{{open }}{1}}}", _opened,
             integers=(1,), of_compositions=True),
    Function("rest", 1, "rest", r"\left[{0}\right]_{{\text{{rest}}}}",
             lambda x: _moved(x, TAIL(TWO), less(K, ONE), lambda i: TAIL(Add(i, ONE))),
             of_compositions=True),
    Function("size", 1, "size", "n_{{{0}}}", lambda i: less(TAIL(i), TAIL(Add(i, ONE))),
             integers=(0,), of_compositions=True),
    Function("tail", 1, "tail", r"\nu_{{{0}}}", integers=(0,), of_compositions=True),
    Function("total", 1, "total", r"\left(\sum_{{c \models n}} {tight[0]}\right)",
             of_compositions=True),

    # 1/gamma; whether an integer is not negative; and 0 where an inequality holds, else 1.
    Function("rgamma", 1, value="rgamma"),
    Function("step", 1, value="step"),
    Function("unless >", 1, value="unless_positive"),
    Function("unless >=", 1, value="is_negative"),
    # The second argument where the first is positive, not negative or zero, and else the third.
    *(Function(f"if {relation}", 3) for relation in (">", ">=", "==")),
    # The value of a case of a Piecewise that is infinite or missing.
    Function("no number", 1, value="no_number"),
    # A formula that a proof puts in for another. Where it is undefined, that shows nothing.
    Function("stand-in", 1),
)
# fmt: on

_ENTRIES = {(function.name, function.arity): function for function in TABLE}
_TYPED = {
    (x.lower(), f.arity): f for f in TABLE if f.twin and f.arity for x in (f.name, *f.aliases)
}
# What other systems and papers call a function, and how it is written here.
_LIKELY = {
    **dict.fromkeys(("c", "choose", "comb", "ncr"), "binomial"),
    **dict.fromkeys(("pochhammer", "poch", "rising"), "rf"),
    **dict.fromkeys(("lgamma", "gammaln", "lngamma"), "loggamma"),
    **dict.fromkeys(("catalan", "catalannumber"), "binomial(2*n, n)/(n + 1)"),
    "falling": "ff",
    "psi": "digamma",
    "delta": "KroneckerDelta",
    "lucas": "fibonacci(n - 1) + fibonacci(n + 1)",
    "stirling1": "stirling",
    "log2": "log(x)/log(2)",
    "log10": "log(x)/log(10)",
    "tanh": "sinh(x)/cosh(x)",
}
FUNCTION_NAMES = tuple(dict.fromkeys(function.name for function in _TYPED.values()))
BINDER_NAMES = tuple(dict.fromkeys(binder.__name__ for binder in BINDERS.values()))
BUILT_IN = frozenset(
    [*BINDERS, *(name for name, _ in _TYPED), "forall", "piecewise"]
)  # In lower case.
CONSTANTS = {function.name: function for function in TABLE if not function.arity}


def entry(name: str, arity: int) -> Function:
    """The function of exactly this name."""
    return _ENTRIES[name, arity]


copyreg.pickle(Function, lambda function: (entry, (function.name, function.arity)))
EXP: Function = entry("exp", 1)
FLOOR: Function = entry("floor", 1)
GAMMA: Function = entry("gamma", 1)
MAX: Function = entry("max", 2)
SQRT: Function = entry("sqrt", 1)
TAIL: Function = entry("tail", 1)
TOTAL: Function = entry("total", 1)
STEP: Function = entry("step", 1)
CASES = {entry(f"if {relation}", 3): relation for relation in (">", ">=", "==")}
STAND_IN: Function = entry("stand-in", 1)


def lookup(typed: str, arity: int) -> Function | None:
    """The function that a user means by this name, in any letter case."""
    return _TYPED.get((typed.lower(), arity))


def unknown(x: Applied | Listed, more: tuple[str, ...] = ()) -> InputError:
    """The error for a list, or for a call that is no function of the table nor of the `more`."""
    from difflib import get_close_matches

    if isinstance(x, Listed):
        return InputError("a list is no number. Write decimals with a point, and round brackets.")
    name = x.text.lower()
    if name in BINDERS:
        kind = BINDERS[name].__name__
        place = {"Derivative": "x", "Integral": "(x, 0, 1)"}.get(kind, "(k, 0, n)")
        needs = "a name" if place == "x" else "a range"
        return InputError(f"{kind} needs a term and {needs}. Write {kind}(term, {place}).")
    if arities := [str(arity) for other, arity in _TYPED if other == name]:
        return InputError(f"{name} takes {' or '.join(arities)} argument(s), not {len(x.args)}.")
    known = [*BINDER_NAMES, *FUNCTION_NAMES, *more]
    spelled = {other.lower(): other for other in known}
    # A slip of the keys keeps the first letter. Without that, asin would be taken for sin.
    close = get_close_matches(name, [y for y in spelled if y[0] == name[0]], cutoff=0.75)
    close += [y for y in spelled if len(name) > 2 and y.startswith(name)]
    near = [_LIKELY[name]] if name in _LIKELY else [spelled[y] for y in close]
    mend = f"Did you mean {near[0]}?" if near else f"The functions are {', '.join(known)}."
    return InputError(f"unknown function {x.text}. {mend} For a product, write '*'.")
