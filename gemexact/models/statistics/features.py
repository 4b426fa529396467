"""A statistic as a formula in features of the composition, such as k, max and sum(m^2)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from math import prod
from typing import Any

from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.exact.factored import Exact
from gemexact.formula.evaluate import Scope, evaluator
from gemexact.formula.nodes import ONE, RELATIONS, Add, Binder, Mul, Name, Neg, Node, Power, natural
from gemexact.formula.reading import read
from gemexact.models.laws.statistics import FEATURES, Statistic, is_over_parts

_BUILT_IN = ((max, "max"), (min, "min"), (len, "k"), (sum, "n"))
_RANKED = {"first": "max", "last": "min"}
_MOST_TERMS = 256
MOST_FACTORS = 8


@dataclass(frozen=True, eq=False)
class Feature:
    """Its `kind` is k, first, last, max, min, or else sum or prod, of `values` at the sizes."""

    kind: str
    values: dict[int, Exact] = field(default_factory=dict)


K = Feature("k")
_PLAIN = {kind: Feature(kind) for kind in ("first", "last", "max", "min")} | {"k": K, "len": K}


def possible_sizes(n: int, k: int | None) -> range:
    """The sizes that a block of n points can have, given k blocks if there is a k."""
    return range(n if k == 1 else 1, n - (k or 1) + 2)


def whole_if_possible(value: Any) -> Any:
    """An exact value that is an integer as Python's, which hashes faster and prints plainly."""
    return int(value) if getattr(value, "denominator", 0) == 1 else value


def tree_of(statistic: Statistic | str, scope: Scope) -> Node | None:
    """The formula of a statistic. A Python function has none, unless it is such as `max`."""
    if isinstance(statistic, str):
        return read(statistic, (*FEATURES, *scope))
    return next((Name(name) for function, name in _BUILT_IN if function is statistic), None)


def is_symmetric(tree: Node | None) -> bool:
    """Whether a statistic is known not to depend on the order of the blocks."""
    return tree is not None and not _RANKED.keys() & map(str.lower, tree.names())


def is_in_sums(statistic: Statistic | str, scope: Scope) -> bool:
    """Whether it is a formula that names no single block, as first and max do."""
    tree, single = tree_of(statistic, scope), _PLAIN.keys() - {"k", "len"}
    return tree is not None and not single & set(map(str.lower, tree.names()))


def compares_with_symbol(statistic: Statistic | str, scope: Scope) -> bool:
    """Whether it is a formula that compares with a symbol of its own, as sum(m == r) does."""
    nodes = list(tree.walk()) if (tree := tree_of(statistic, scope)) else []
    known = {"m", *scope, *(x.index.text for x in nodes if isinstance(x, Binder))}
    compared = (name for x in nodes if x.label in RELATIONS for name in x.names())
    return any(name not in known and name.lower() not in FEATURES for name in compared)


class Features:
    """Reads statistics of n points. `named` holds the features that their names stand for."""

    def __init__(self, scope: Scope, n: int, k: int | None, *, ranked: bool) -> None:
        self._scope, self._sizes, self._ranked = dict(scope), possible_sizes(n, k), ranked
        self._known = {"n": n} | ({} if k is None else {"k": k, "len": k})
        self._over_parts: dict[Node, Node] = {}
        self.named: dict[str, Feature] = {}

    def read(self, tree: Node) -> Node | None:
        """The formula with a name for each sum or product over the parts.

        It is None if the terms of one depend on more than the size m, as in sum(m == max).
        """
        for name in tree.names():
            if (kind := name.lower()) in self._known:
                self._scope[name] = mpq(self._known[kind])
            elif kind in FEATURES:
                self.named[name] = _PLAIN[_RANKED.get(kind, kind) if self._ranked else kind]
        varying = {x.index.text for x in tree.walk() if isinstance(x, Binder)} | self.named.keys()
        for node in filter(is_over_parts, tree.walk()):
            (term,) = node.args
            if term.names() & varying or any(map(is_over_parts, term.walk())):
                return None
            if node not in self._over_parts:
                if len(self._sizes) > limits.LONG_LAW.rational:
                    return None
                formula, scope = evaluator(term), self._scope
                values = {m: formula(scope | {"m": mpq(m)}) for m in self._sizes}
                self._over_parts[node] = self.added(Feature(str(node.label).lower(), values))
        return tree.replace(self._over_parts)

    def added(self, feature: Feature) -> Name:
        """A new name for a sum or product. No user's name has a space."""
        self.named[name := f"{feature.kind} {len(self.named)}"] = feature
        return Name(name)

    def of(self, trees: Iterable[Node]) -> tuple[Feature, ...]:
        """The features that some formulas depend on, always in the same order."""
        names = set().union(*(tree.names() for tree in trees))
        found = {self.named[name] for name in names & self.named.keys()}
        return tuple(x for x in dict.fromkeys(self.named.values()) if x in found)

    def values(
        self, tree: Node, features: Sequence[Feature], labels: Iterable[Sequence[Any]]
    ) -> list[Exact]:
        """A formula at each label, which holds a value for each of these features."""
        formula, scope = evaluator(tree), self._scope.copy()
        places = [(name, features.index(x)) for name, x in self.named.items() if x in features]
        found = []
        for label in labels:
            for name, place in places:
                scope[name] = mpq(value) if type(value := label[place]) is int else value
            found.append(formula(scope))
        return found

    def terms(self, tree: Node) -> list[list[Node]]:
        """The formula multiplied out, as the factors of each term."""
        if not self.of([tree]):
            return [[tree]]
        if isinstance(tree, Add):
            return [term for argument in tree.args for term in self.terms(argument)]
        factors: Sequence[Node] = ()
        if isinstance(tree, Neg):
            factors = [Neg(ONE), *tree.args]
        elif isinstance(tree, Mul):
            factors = tree.args
        elif isinstance(tree, Power) and (times := natural(tree.args[1]) or 0) <= MOST_FACTORS:
            factors = [tree.args[0]] * times
        choices = [*map({x: self.terms(x) for x in dict.fromkeys(factors)}.__getitem__, factors)]
        length = sum(max(map(len, terms)) for terms in choices)
        if not factors or prod(map(len, choices)) > _MOST_TERMS or length > _MOST_TERMS:
            return [[tree]]
        return [list(chain(*chosen)) for chosen in product(*choices)]
