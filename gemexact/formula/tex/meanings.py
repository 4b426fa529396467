"""What only the whole formula shows: which subscripts are indices, and which letters constants."""

from __future__ import annotations

from collections.abc import Iterator

from gemexact.errors import InputError
from gemexact.formula.nodes import (
    ONE,
    Applied,
    Binder,
    Listed,
    Name,
    Node,
    Power,
    Relation,
    natural,
)
from gemexact.formula.tex.cursor import Attempt
from gemexact.formula.tex.trees import Indexed, table
from gemexact.formula.unparse import unparse

_SEQUENCES = {
    ("H", 1): ("harmonic", "H with a subscript is a harmonic number"),
    ("F", 1): ("fibonacci", "F with a subscript is a Fibonacci number"),
    ("delta", 2): ("KroneckerDelta", "δ with two subscripts is Kronecker's delta"),
}
_PARTS = {"n": "size", "nu": "tail"}
_EULER, _GAMMA = Name("e"), Name("gamma")


def _variables(x: Node) -> set[str]:
    """The names that the node binds."""
    if isinstance(x, Binder):
        return {x.index.text}
    if x.label in ("Integral", "Limit"):
        holder = x.args[1].args[0] if isinstance(x.args[1], Listed) else x.args[1]
        return holder.names()
    return set()


def _indexed(x: Node, bound: frozenset[str]) -> Iterator[tuple[Indexed, frozenset[str]]]:
    if isinstance(x, Indexed):
        yield x, bound
    for y in x.args:
        yield from _indexed(y, bound.union(_variables(x)))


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
        whole = "k" in tree.names() or any(x.label == "total" for x in tree.walk())
        self.composition = whole and bool(self.sequences & _PARTS.keys() - attempt.functions)

    def resolved(self, x: Node, bound: frozenset[str]) -> Node:
        inner = bound.union(_variables(x))
        x = x.over([self.resolved(y, inner) for y in x.args])
        return self.subscripted(x, bound) if isinstance(x, Indexed) else x

    def subscripted(self, x: Indexed, bound: frozenset[str]) -> Node:
        attempt, base = self.attempt, x.text
        letters = set().union(*(y.names() for y in x.args))
        if x.spelling in bound or (x.spelling in attempt.symbols and not letters & bound):
            return Name(x.spelling)
        if base in attempt.functions:
            return Applied(base, *x.args)
        if self.composition and base in _PARTS and len(x.args) == 1:
            attempt.note("n with a subscript is a part of a composition of `n` into `k` parts")
            if base == "nu":
                attempt.note("ν with a subscript is the total of the parts from there on")
            return table(_PARTS[base], *x.args)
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
    nodes = list(tree.walk())
    if (
        "e" in attempt.symbols
        or "e" not in tree.names()
        or any("e" in _variables(x) for x in nodes)
    ):
        return tree
    exponents = [x.args[1] for x in nodes if isinstance(x, Power) and x.args[0] == _EULER]
    if nodes.count(_EULER) > len(exponents) and tree.names() & {"d", "f"}:
        if attempt.doubt("Write \\exp(1) for Euler's number, or name e in given."):
            return tree
    attempt.note("`e` is Euler's number")
    return _with_exponentials(tree)


def _refuse_imaginary(attempt: Attempt, tree: Node) -> None:
    if "i" in tree.names() - attempt.symbols:
        for x in tree.walk():
            if (
                x.label == "exp"
                and "i" in x.names()
                and not any("i" in _variables(y) for y in tree.walk())
            ):
                raise InputError(
                    "i in an exponential may be the imaginary unit, and only real numbers are "
                    "read. If i is real, name it in given."
                )


def _with_euler_gamma(attempt: Attempt, tree: Node) -> Node:
    """γ is Euler's constant beside ψ or a harmonic number, and may be beside a limit."""
    if "gamma" in attempt.symbols or "gamma" not in tree.names():
        return tree
    nodes = list(tree.walk())
    if any(x.function and x.label != "exp" and "gamma" in x.names() for x in nodes):
        return tree
    labels = {x.label for x in nodes if x.args}
    sides = [side for x in nodes if isinstance(x, Relation) for side in x.args]
    on_one_side = not all("gamma" in side.names() for side in sides)
    if not (on_one_side and labels & {"digamma", "polygamma", "harmonic", "zeta"}):
        analytic = labels & {"Limit", "Integral", "Derivative"} or any(
            x == Name("oo") for x in nodes
        )
        if not (on_one_side and analytic):
            return tree
        if tree.names() - {"gamma", "oo", "pi"} and not attempt.doubt(
            "Write \\gamma_{\\mathrm{E}} for Euler's constant, or name γ in given."
        ):
            return tree
    attempt.note("γ is Euler's constant")
    return tree.replace({_GAMMA: Name("EulerGamma")})


def settled(attempt: Attempt, tree: Node) -> Node:
    """The formula with a meaning for each subscripted letter, and with its constants."""
    tree = _with_euler(attempt, _Meanings(attempt, tree).resolved(tree, frozenset()))
    _refuse_imaginary(attempt, tree)
    return _with_euler_gamma(attempt, tree)
