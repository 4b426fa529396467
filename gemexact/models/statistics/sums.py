"""The mean or the law of a statistic, by the quickest method that suits it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from math import comb, factorial, inf
from operator import mul
from typing import TYPE_CHECKING, Any, TypeVar

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, Exact, product, total
from gemexact.combinatorics.pseudo_sizes import Affine, PseudoSize, simplest
from gemexact.combinatorics.sizes import read_count, require_fillable
from gemexact.errors import LimitError, located
from gemexact.formula.convert import exact
from gemexact.formula.nodes import Mul, Name, Node
from gemexact.models.block_counts.moments import blocks_moment
from gemexact.models.core.kernel import GibbsKernel, Kernel, impossible
from gemexact.models.core.results import computed
from gemexact.models.laws.base import OrderedLaw
from gemexact.models.laws.ranked import RankedLaw
from gemexact.models.laws.statistics import Statistic, in_order, merged, read_function
from gemexact.models.statistics import one_feature
from gemexact.models.statistics.additive import additive_law, read_values
from gemexact.models.statistics.features import (
    MOST_FACTORS,
    Feature,
    Features,
    K,
    is_symmetric,
    possible_sizes,
    tree_of,
    whole_if_possible,
)
from gemexact.models.statistics.gibbs import Budget, Partitions
from gemexact.models.statistics.joint import Label, joint_law
from gemexact.numerics.arithmetic import Arithmetic, Number, is_zero

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
_STEPS_A_ROW, _STEPS_UNNOTICED = 40, 10**6


def _is_mixed_gibbs(model: Kernel) -> bool:
    parts = [part for _, part in model.components]
    return all(map(_is_mixed_gibbs, parts)) if parts else isinstance(model, GibbsKernel)


class Statistics:
    """The statistics of n points under a law, given k blocks if there is a k.

    Text and the functions max, min and len are summed by recursions. Other functions, and models
    that are not made of Gibbs models, need the outcomes listed.
    """

    def __init__(
        self, law: OrderedLaw, n: object, k: object = None, executor: Executor | None = None
    ) -> None:
        self._law, self._executor, self._n = law, executor, read_count(n)
        self._k = None if k is None else read_count(k, "k")
        law.model.require_room(self._n)
        if self._k is not None:
            require_fillable(self._n, self._k)
            if not _can_have(law.model, self._n, self._k):
                raise impossible(self._n, self._k)
        ranked = isinstance(law, RankedLaw)
        self._features = Features(law.model.scope, self._n, self._k, ranked=ranked)

    def mean(self, statistic: Statistic | str, digits: object = None) -> Number:
        """The mean, as an exact value or as a ball with so many digits."""
        return computed(self._mean_of(statistic), digits, self._cancelling())

    def covariance(self, x: Statistic | str, y: Statistic | str, digits: object = None) -> Number:
        """The covariance, as an exact value or as a ball with so many digits."""
        both, first, second = self._mean_of(x, y), self._mean_of(x), self._mean_of(y)

        def compute(numbers: Arithmetic) -> Number:
            mean = first(numbers)
            return both(numbers) - mean * (mean if x is y else second(numbers))

        return computed(compute, digits, self._cancelling())

    def distribution(self, statistic: Statistic | str, digits: object = None) -> dict[Any, Number]:
        """The law, without its impossible values."""
        tree, symmetric = self._read([statistic])
        return self._distribution(tree, statistic, digits, symmetric=symmetric)

    def additive(self, g: Callable[[int], object] | str, digits: object) -> dict[Any, Number]:
        """The law of the sum of g over the block sizes."""
        limits.ADDITIVE.require(self._n)
        values = read_values(g, self._law.model, self._n, possible_sizes(self._n, self._k))
        name = self._features.added(Feature("sum", values))
        tree = name if self._n and _is_mixed_gibbs(self._law.model) else None
        return self._distribution(tree, lambda c: total(map(values.get, c)), digits, symmetric=True)

    def listed(self, *statistics: Statistic | str) -> OrderedLaw | None:
        """The law whose outcomes have to be listed for these statistics, if no recursion serves."""
        tree, symmetric = self._read(statistics)
        return None if tree else self._listing(symmetric).given(self._n, self._k)

    def _read(self, statistics: Iterable[Statistic | str]) -> tuple[Node | None, bool]:
        """Their product as a formula in features, if it is one, and whether it is symmetric."""
        trees = []
        for statistic in statistics:
            read_function(statistic, self._law.model.scope)  # It finds any mistake.
            trees.append(tree_of(statistic, self._law.model.scope))
        symmetric = all(map(is_symmetric, trees))
        if not self._n or None in trees:
            return None, symmetric
        tree = self._features.read(Mul(*filter(None, trees)))
        summable = _is_mixed_gibbs(self._law.model) or (tree and self._features.of([tree]) == (K,))
        return tree if summable else None, symmetric

    def _listing(self, symmetric: bool) -> OrderedLaw:
        return RankedLaw(self._law.model, "ranked") if symmetric else self._law

    def _cancelling(self) -> int:
        """Inclusion and exclusion loses a few bits for each point."""
        return 4 * self._n * any(x.kind == "max" for x in self._features.named.values())

    def _either(
        self,
        by_recursion: Callable[[_Recursions], T] | None,
        by_listing: Callable[[OrderedLaw], T],
        symmetric: bool,
    ) -> Callable[[Arithmetic], T]:
        """A recursion gives way to a listing that takes less work, as one with k = 2 may."""
        law, n, listed = self._listing(symmetric), self._n, list[Any]()

        def compute(numbers: Arithmetic) -> T:
            if by_recursion and not listed:
                steps = law.listing_cost(n, self._k, self._executor) * _STEPS_A_ROW
                budget = Budget(min(steps + _STEPS_UNNOTICED, limits.RECURSION_STEPS))
                try:
                    return by_recursion(_Recursions(self, numbers, budget))
                except LimitError:
                    if steps == inf:
                        raise
            if not listed:
                listed.append(by_listing(law.given(n, self._k)))
            if isinstance(result := listed[0], dict):
                return {x: numbers.number(p) for x, p in result.items()}  # type: ignore[return-value]
            return numbers.number(result)  # type: ignore[no-any-return]

        return compute

    def _mean_of(self, *factors: Statistic | str) -> Callable[[Arithmetic], Number]:
        (tree, symmetric), law, k = self._read(factors), self._law, self._k
        statistic = factors[0] if len(factors) == 1 else _Product(factors, law.model)
        return self._either(
            (lambda sums: sums.mean(tree, law.model, k)) if tree else None,
            lambda listing: listing.expect(statistic, self._n, self._executor),
            symmetric,
        )

    def _distribution(
        self, tree: Node | None, statistic: Statistic | str, digits: object, *, symmetric: bool
    ) -> dict[Any, Number]:
        compute = self._either(
            (lambda sums: sums.distribution(tree, self._law.model, self._k)) if tree else None,
            lambda listing: listing.distribution(statistic, self._n, self._executor),
            symmetric,
        )
        return computed(compute, digits, self._cancelling())

    @cached_property
    def _order(self) -> PseudoSize:
        return simplest(self._law.pseudo_size, self._n)


class _Product:
    """The product of some statistics, as one that can go to another process."""

    def __init__(self, factors: Sequence[Statistic | str], model: Kernel) -> None:
        self._factors, self._scope = factors, model.scope

    @cached_property
    def _functions(self) -> list[Statistic]:
        return [read_function(factor, self._scope) for factor in self._factors]

    def __call__(self, sizes: tuple[int, ...]) -> Exact:
        values: list[Any] = [function(sizes) for function in self._functions]
        if type(values[0]) is type(values[1]) is int:
            return values[0] * values[1]
        with located("a value of the statistic"):
            return product(map(exact, values))


def _can_have(model: Kernel, n: int, k: int) -> bool:
    if model.components:
        return any(_can_have(part, n, k) for _, part in model.components)
    return bool(model.weight(n, k) if isinstance(model, GibbsKernel) else model.block_count(n, k))


class _Recursions:
    """One computation, on one kind of numbers and within one budget."""

    def __init__(self, asked: Statistics, numbers: Arithmetic, budget: Budget) -> None:
        self._asked, self._numbers, self._budget = asked, numbers, budget
        self._n, self._features = asked._n, asked._features

    def _mixed(self, model: Kernel, k: int | None) -> list[tuple[Number, Kernel]]:
        """The models of a mixture, each with its chance given k."""
        numbers, n = self._numbers, self._n
        parts = [(w, x) for w, x in model.components if k is None or _can_have(x, n, k)]
        shares = [numbers.number(w) * (x.block_count(n, k, numbers) if k else 1) for w, x in parts]
        return [(share / numbers.total(shares), x) for share, (_, x) in zip(shares, parts)]

    def distribution(self, tree: Node, model: Kernel, k: int | None) -> dict[Any, Number]:
        features = self._features.of([tree])
        law = self._law(features, model, k)
        values = map(whole_if_possible, self._features.values(tree, features, law))
        found = merged(({x: p} for x, p in zip(values, law.values())), self._numbers)
        return in_order(found, self._numbers)

    def _law(self, features: Sequence[Feature], model: Kernel, k: int | None) -> dict[Label, Any]:
        numbers = self._numbers
        if not features:
            return {(): numbers.number(1)}
        if features == (K,):
            return {(j,): p for j, p in model.blocks(self._n, numbers).items()}
        if model.components:
            laws = ((w, self._law(features, x, k)) for w, x in self._mixed(model, k))
            return merged(({x: w * p for x, p in law.items()} for w, law in laws), numbers)
        parts = self._partitions(model, k)
        ordered = any(x.kind in ("first", "last") for x in features)
        order = self._asked._order if ordered else None
        feature, *others = (x for x in features if x is not K)
        if not others and K not in features:
            if (law := _one_law(feature, parts, order)) is not None:
                return {(x,): p for x, p in law.items()}
        elif not others and feature.kind in ("first", "max", "min", "sum"):
            if order is None or isinstance(order, Affine):
                return self._by_count(features, feature, model)
        return joint_law(parts, features, order)

    def _by_count(
        self, features: Sequence[Feature], other: Feature, model: Kernel
    ) -> dict[Label, Any]:
        """The joint law of k and one other feature."""
        law, left = {}, self._budget.left
        chances = [x for x in model.blocks(self._n, self._numbers).items() if not is_zero(x[1])]
        for done, (k, chance) in enumerate(chances, 1):
            sizes = possible_sizes(self._n, k) if other.values else ()
            given = Feature(other.kind, {m: other.values[m] for m in sizes})
            for (x,), p in self._law([given], model, k).items():
                law[(k, x) if features[0] is K else (x, k)] = chance * p
            self._budget.require((left - self._budget.left) / done * (len(chances) - done) / 2)
        return law

    def _partitions(self, model: Kernel, k: int | None) -> Partitions:
        return Partitions(model.gibbs("a recursion"), self._n, k, self._numbers, self._budget)

    def mean(self, tree: Node, model: Kernel, k: int | None) -> Number:
        numbers, features = self._numbers, self._features
        if model.components:
            return numbers.total(w * self.mean(tree, x, k) for w, x in self._mixed(model, k))
        constants: dict[tuple[Node, ...], list[Exact]] = defaultdict(list)
        for factors in features.terms(tree):
            varying = sorted((x for x in factors if features.of([x])), key=repr)
            constant = Mul(*(x for x in factors if x not in varying))
            constants[tuple(varying)] += features.values(constant, (), [()])
        means, by_law = [], defaultdict(list)
        for factors_, terms in constants.items():
            scale = numbers.number(total(terms))
            if (mean := self._without_law(factors_, model, k)) is None:
                by_law[features.of(factors_)].append((scale, Mul(*factors_)))
            else:
                means.append(scale * mean)
        for needed, scaled in by_law.items():
            law = self._law(needed, model, k)
            for scale, term in scaled:
                values = map(numbers.number, features.values(term, needed, law))
                means.append(scale * numbers.total(map(mul, values, law.values())))
        return numbers.total(means)

    def _without_law(self, factors: Sequence[Node], model: Kernel, k: int | None) -> Number:
        """The mean of sums and products over the blocks, times functions of k and of first.

        For other factors, it is None.
        """
        features, kinds = self._features, defaultdict(list)
        for factor in factors:
            feature, *others = features.of([factor])
            if others or (feature.values and not isinstance(factor, Name)):
                return None
            kinds[feature.kind].append(factor)
        if kinds.keys() <= {"k"}:
            powers = all(isinstance(x, Name) for x in factors) and len(factors) <= MOST_FACTORS
            return self._power_of_count(model, len(factors)) if powers else None
        if kinds.keys() & {"last", "max", "min"} or len(kinds["sum"]) > MOST_FACTORS:
            return None
        if kinds["first"] and not isinstance(self._asked._order, Affine):
            return None
        parts = self._partitions(model, k)

        def values(kind: str, arguments: Iterable[int]) -> list[Exact]:
            return features.values(Mul(*kinds[kind]), features.of(kinds[kind]), zip(arguments))

        sums, products = ([features.of([x])[0].values for x in kinds[y]] for y in ("sum", "prod"))
        of_count = None
        if kinds["first"]:
            own, of_count = one_feature.first_as_sum(parts, self._asked._order)  # type: ignore[arg-type]
            sums.append(dict(zip(own, map(mul, own.values(), values("first", own)))))
        if kinds["k"]:
            by_count = [ONE, *values("k", range(1, len(parts.heads)))]
            of_count = list(map(mul, by_count, of_count or repeat(1)))
        whole = {m: product(x[m] for x in products) for m in parts.sizes} if products else None
        return parts.mean(sums, whole, of_count)

    def _power_of_count(self, model: Kernel, power: int) -> Number:
        """From the falling moments. The weights are Stirling numbers of the second kind."""
        numbers, terms = self._numbers, []
        for r in range(power + 1):
            onto = sum((-1) ** (r - i) * comb(r, i) * i**power for i in range(r + 1))
            if onto:
                terms.append(onto // factorial(r) * blocks_moment(model, self._n, r, numbers))
        return numbers.total(terms)


def _one_law(
    feature: Feature, parts: Partitions, order: PseudoSize | None
) -> dict[Any, Any] | None:
    """The law of a feature, if it has a recursion of its own."""
    if feature.kind in ("first", "last"):
        ends = one_feature.first if feature.kind == "first" else one_feature.last
        return ends(parts, order) if isinstance(order, Affine) else None
    if feature.kind == "sum":
        return additive_law(parts, feature.values)
    if feature.kind == "prod":
        return None
    return one_feature.largest(parts) if feature.kind == "max" else one_feature.smallest(parts)
