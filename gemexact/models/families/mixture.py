"""Finite mixtures of models."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from operator import mul
from typing import Any

from gemexact.algebra.exact.factored import ONE, Exact, is_symbolic, total
from gemexact.algebra.exact.signs import Condition
from gemexact.algebra.exact.symbols import Symbols
from gemexact.algebra.exact.text import text
from gemexact.combinatorics.sizes import Size, Sizes
from gemexact.errors import InputError, located, quote
from gemexact.formula.convert import exact
from gemexact.formula.latex_notation import Rising
from gemexact.models.core.kernel import GibbsKernel, Kernel
from gemexact.models.model import Model
from gemexact.numerics.arithmetic import EXACT, Arithmetic, Number
from gemexact.numerics.feasibility import can_hold
from gemexact.output.latex_values import exact_latex


class Mixture(Model):
    """One of several models is chosen, by weights that add up to 1, and gives the partition.

    A mixture of Gibbs models with one alpha is a Gibbs model. Others are only exchangeable.

    >>> from gemexact import GEM
    >>> Mixture([("1/2", GEM(0, 1)), ("1/2", GEM(0, 3))]).eppf((2,))
    3/8
    """

    def __init__(self, components: Iterable[tuple[object, Model]]) -> None:
        pairs: list[Any] = list(components) if isinstance(components, Iterable) else []
        if not pairs or not all(map(_is_pair, pairs)):
            raise InputError(
                f"{quote(pairs or components)} is no list of pairs (weight, model). Pass one such "
                'as [("1/2", GEM(0, 1)), ("1/2", GEM(0, 3))].'
            )
        with located("a weight of the mixture"):
            weighted = [(exact(weight), model) for weight, model in pairs]
        self._models = [(weight, model) for weight, model in weighted if weight]
        parts = [(weight, model._kernel) for weight, model in self._models]
        if (whole := total(weight for weight, _ in parts)) != ONE:
            raise InputError(f"the weights add up to {text(whole)[:60]}. Divide each by that.")
        alphas = {part.alpha if isinstance(part, GibbsKernel) else None for _, part in parts}
        gibbs = len(alphas) == 1 and None not in alphas
        kernel = _GibbsMixed(parts[0][1].alpha, {}) if gibbs else _Mixed({})
        kernel.mix(parts)
        super().__init__(kernel)

    def _typeset(self, rising: Rising) -> str:
        return " + ".join(
            rf"\left({exact_latex(w, rising)}\right){model._typeset(rising)}"
            for w, model in self._models
        )


def _is_pair(pair: object) -> bool:
    return isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[1], Model)


class _Mixed(Kernel):
    def mix(self, parts: Sequence[tuple[Exact, Kernel]]) -> None:
        self.components = parts
        weights = [weight for weight, _ in parts]
        inner = chain.from_iterable(part.symbols.scope().values() for _, part in parts)
        self.symbols = Symbols(None, *weights, *inner)
        self.parameters = self.symbols.scope()
        self.scope |= self.parameters
        self.symbolic = is_symbolic(*weights) or any(part.symbolic for _, part in parts)
        self.domain = [Condition(weight, strict=False) for weight in weights]
        if not can_hold(self.domain):
            raise InputError("a weight of the mixture is negative. Use weights of 0 or more.")
        self.domain += chain.from_iterable(part.domain for _, part in parts)
        self.integers = [x for _, part in parts for x in part.integers]
        if not can_hold(self.conditions()):
            raise InputError(
                "no value of the symbols suits all models of the mixture. Rename some."
            )

    def __repr__(self) -> str:
        return f"Mixture([{', '.join(f'({text(w)}, {x!r})' for w, x in self.components)}])"

    def require_room(self, n: Size, role: str = "") -> None:
        super().require_room(n, role)
        for _, part in self.components:
            part.require_room(n, role)

    def is_symbolic(self, n: int) -> bool:
        return self.symbolic or any(part.is_symbolic(n) for _, part in self.components)

    def eppf(self, sizes: Sizes) -> Exact:
        return total(weight * part.eppf(sizes) for weight, part in self.components)

    def _blocks(self, n: int, numbers: Arithmetic) -> list[Number]:
        return _mixed(
            [(w, part.blocks(n, numbers).values()) for w, part in self.components], numbers
        )

    def block_count(self, n: int, k: int, numbers: Arithmetic = EXACT) -> Number:
        chances = [(w, [part.block_count(n, k, numbers)]) for w, part in self.components]
        return _mixed(chances, numbers)[0]


def _mixed(rows: Iterable[tuple[Exact, Iterable[Number]]], numbers: Arithmetic) -> list[Number]:
    weighted = (map(mul, repeat(numbers.number(weight)), row) for weight, row in rows)
    return list(map(numbers.total, zip(*weighted)))


class _GibbsMixed(_Mixed, GibbsKernel):
    eppf, block_count = GibbsKernel.eppf, GibbsKernel.block_count

    def _weight(self, n: Size, k: Size) -> Exact:
        return total(w * part.gibbs("a weight").weight(n, k) for w, part in self.components)

    def later_weights(self, n: int, k: int, m: int, numbers: Arithmetic) -> list[Number]:
        """The models are mixed by their posterior weights."""
        parts, whole = [(w, x.gibbs("a weight")) for w, x in self.components], self.weight(n, k)
        shares = ((w * x.weight(n, k) / whole, x) for w, x in parts)
        return _mixed([(w, x.later_weights(n, k, m, numbers)) for w, x in shares if w], numbers)
