"""What only the whole formula shows: which subscripts are indices, and which letters constants."""

from __future__ import annotations

from collections.abc import Iterator

from gemexact.errors import InputError
from gemexact.formula.latex_names import PARTS
from gemexact.formula.nodes import (
    ONE,
    Add,
    Applied,
    Binder,
    Calculus,
    K,
    Mul,
    Name,
    Neg,
    Node,
    Power,
    Relation,
    Sum,
    natural,
)
from gemexact.formula.tex.constants import pi_is_taken
from gemexact.formula.tex.cursor import Attempt
from gemexact.formula.tex.trees import Dots, Indexed, fresh, shifted, sum_of, table
from gemexact.formula.unparse import unparse

_SEQUENCES = {
    ("H", 1): ("harmonic", "H with a subscript is a harmonic number"),
    ("F", 1): ("fibonacci", "F with a subscript is a Fibonacci number"),
    ("delta", 2): ("KroneckerDelta", "δ with two subscripts is Kronecker's delta"),
}
_BESIDE_EULER_GAMMA = ("digamma", "polygamma", "harmonic", "zeta")
_EULER, _GAMMA = Name("e"), Name("gamma")


def _indexed(x: Node, bound: frozenset[str]) -> Iterator[tuple[Indexed, frozenset[str]]]:
    if isinstance(x, Indexed):
        yield x, bound
    for y, inner in _below(x, bound):
        yield from _indexed(y, inner)


def _below(x: Node, bound: frozenset[str]) -> Iterator[tuple[Node, frozenset[str]]]:
    """Each argument, with the names that are bound in it."""
    for place, y in enumerate(x.args):
        yield y, bound | {x.index.text} if isinstance(x, Binder) and not place else bound


def _indices(tree: Node) -> set[str]:
    return {x.index.text for x in tree.walk() if isinstance(x, Binder)}


def _by_tails(x: Sum) -> Node:
    """n_i + ... + n_k is tail(i), and n_i - α + ... + n_k - α is tail(i) - (k - i + 1) α."""
    term, index, low, high = x.args
    terms = term.args if isinstance(term, Add) else (term,)
    others = [y for y in terms if y != table("size", index)]
    if len(others) != len(terms) - 1 or any(x.index.text in y.names() for y in others):
        return x
    parts = [table("tail", low), *[Neg(table("tail", shifted(high, 1)))] * (high != K)]
    count = high if low == ONE else Add(high, Neg(low), ONE)
    for y in others:
        parts.append(Neg(Mul(count, *y.args)) if isinstance(y, Neg) else Mul(count, y))
    return sum_of(parts)


def _plain_names(x: Node) -> set[str]:
    """The names that occur outside subscripts, bound or not."""
    if isinstance(x, Name):
        return {x.text}
    return set() if isinstance(x, Indexed) else set().union(*map(_plain_names, x.args))


class _Meanings:
    def __init__(self, attempt: Attempt, tree: Node) -> None:
        self.attempt, self.names = attempt, _plain_names(tree)
        found = list(_indexed(tree, frozenset()))
        # The letters that some subscript shows to be sequences.
        self.sequences = {
            x.text
            for x, bound in found
            if not x.spelling or (x.spelling not in bound and x.names() & bound)
        }
        self.lettered = {x.text for x, _ in found if natural(x.args[0]) is None}
        self.composition = (
            bool(attempt.survey.legends)
            or any(x.function and x.function.of_compositions for x in tree.walk())
            or ("k" in tree.names() and bool(self.sequences & PARTS.keys() - attempt.functions))
        )

    def resolved(self, x: Node, bound: frozenset[str]) -> Node:
        x = x.over([self.resolved(y, inner) for y, inner in _below(x, bound)])
        if isinstance(x, Binder) and x.args[-1] == Add(K, ONE):
            if any(y == table("size", x.index) for y in x.term.walk()):
                raise InputError("a composition has k parts here, and not k + 1. Rename k.")
        if isinstance(x, Sum):
            return _by_tails(x)
        return self.subscripted(x, bound) if isinstance(x, Indexed) else x

    def subscripted(self, x: Indexed, bound: frozenset[str]) -> Node:
        attempt, base = self.attempt, x.text
        letters = set().union(*(y.names() for y in x.args))
        if x.spelling in bound or (x.spelling in attempt.symbols and not letters & bound):
            return Name(x.spelling)
        if base in attempt.functions:
            return Applied(base, *x.args)
        if self.composition and base in PARTS and len(x.args) == 1:
            attempt.note("n with a subscript is a part of a composition of `n` into `k` parts")
            if base == "nu":
                attempt.note("ν with a subscript is the total of the parts from there on")
            return table(PARTS[base], *x.args)
        if base == "m" and base in attempt.survey.legends and len(x.args) == 1:
            i = Name(fresh(letters))
            return Sum(table("KroneckerDelta", table("size", i), *x.args), i, ONE, K)
        known = _SEQUENCES.get((base, len(x.args)))
        if known and base not in attempt.symbols | self.names:
            counting = all(name.islower() or name in ("M", "N", "K") for name in letters)
            mend = f"Write \\operatorname{{{known[0]}}}(...), or name {x.spelling} in given."
            if counting and (base in self.lettered or base == "delta" or not attempt.doubt(mend)):
                attempt.note(known[1])
                return table(known[0], *x.args)
        capital = base[0].isupper() and letters & self.names
        if not x.spelling or letters & bound or capital or (letters and base in self.sequences):
            index = ", ".join(map(unparse, x.args))
            raise InputError(
                f"{base} with the subscript {index} is an unknown sequence. Write out what it "
                f"stands for, or declare it with function({base})."
            )
        return Name(x.spelling)


def _with_exponentials(x: Node) -> Node:
    if isinstance(x, Power) and x.args[0] == _EULER:
        return table("exp", _with_exponentials(x.args[1]))
    return table("exp", ONE) if x == _EULER else x.over(list(map(_with_exponentials, x.args)))


def _with_euler(attempt: Attempt, tree: Node) -> Node:
    if "e" not in tree.names() - attempt.symbols - _indices(tree):
        return tree
    nodes = list(tree.walk())
    powers = [x for x in nodes if isinstance(x, Power) and x.args[0] == _EULER]
    if nodes.count(_EULER) > len(powers) and tree.names() & {"d", "f"}:
        if attempt.doubt("Write \\exp(1) for Euler's number, or name e in given."):
            return tree
    attempt.note("`e` is Euler's number")
    return _with_exponentials(tree)


def _refuse_imaginary(attempt: Attempt, tree: Node) -> None:
    if "i" in tree.names() - attempt.symbols - _indices(tree):
        if any(x.label == "exp" and "i" in x.names() for x in tree.walk()):
            raise InputError(
                "i in an exponential may be the imaginary unit, and only real numbers are read. "
                "If i is real, name it in given."
            )


def _with_euler_gamma(attempt: Attempt, tree: Node) -> Node:
    """γ on one side only is Euler's constant beside ψ, H or ζ, and may be beside a limit."""
    nodes = list(tree.walk())
    if "gamma" not in tree.names() - attempt.symbols or any(
        "gamma" in x.names() for x in nodes if x.function and x.label != "exp"
    ):
        return tree
    sides = [side for x in nodes if isinstance(x, Relation) for side in x.args]
    if sides and all("gamma" in side.names() for side in sides):
        return tree
    special = any(x.function and x.label in _BESIDE_EULER_GAMMA for x in nodes)
    analytic = any(isinstance(x, Calculus) or x == Name("oo") for x in nodes)
    is_parameter = any(isinstance(x, Binder) and "gamma" in x.names() for x in nodes)
    if not special and (is_parameter or not analytic):
        return tree
    if not (sides and (special or tree.names() <= {"gamma", "oo", "pi"})):
        mend = "Write \\gamma_{\\mathrm{E}} for Euler's constant, or name γ in given."
        if not (special or sides) or not attempt.doubt(mend):
            return tree
    attempt.note("γ is Euler's constant")
    return tree.replace({_GAMMA: Name("EulerGamma")})


def settled(attempt: Attempt, tree: Node) -> Node:
    """The formula with a meaning for each subscripted letter, and with its constants."""
    if Dots() in tree.walk():
        raise InputError("dots must stand between the terms of a sum or the factors of a product.")
    if "pi" in _plain_names(tree) & (attempt.symbols | _indices(tree)):
        raise pi_is_taken()
    tree = _with_euler(attempt, _Meanings(attempt, tree).resolved(tree, frozenset()))
    _refuse_imaginary(attempt, tree)
    return _with_euler_gamma(attempt, tree)
