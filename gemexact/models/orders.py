"""Each order of the blocks is a pseudo-size."""

from __future__ import annotations

from collections.abc import Callable
from difflib import get_close_matches
from typing import TypeAlias

from gemexact.algebra.factored import ONE, ZERO
from gemexact.algebra.signs import Condition, can_hold
from gemexact.algebra.text import text
from gemexact.combinatorics.pseudo_sizes import Affine, PseudoSize
from gemexact.combinatorics.user_sizes import read_pseudo_size
from gemexact.errors import InputError, quote
from gemexact.models.kernel import GemKernel

Order: TypeAlias = str | Callable[..., object]


def _regenerative(model: GemKernel) -> Affine:
    """s(nu, m) = alpha (nu - m) + theta m, (B.3)."""
    if not can_hold([Condition(model.theta, strict=False), *model.domain]):
        raise InputError(
            f"the regenerative order needs theta >= 0, and theta = {text(model.theta)[:60]} is "
            "negative, where its formula gives negative probabilities. Choose another order."
        )
    slope = model.theta - model.alpha
    return Affine(lambda nu: (slope, model.alpha * nu))


NAMED_ORDERS: dict[str, Callable[[GemKernel], Affine]] = {
    "value": lambda model: Affine(lambda nu: (ONE, -model.alpha)),  # Theorem 1.1
    "appearance": lambda model: Affine(lambda nu: (ONE, ZERO)),  # (A.7)
    "uniform": lambda model: Affine(lambda nu: (ZERO, ONE)),
    "regenerative": _regenerative,
}


def read_order(model: GemKernel, order: Order) -> PseudoSize:
    if isinstance(order, str):
        name = order.strip().lower()
        if name in NAMED_ORDERS:
            return NAMED_ORDERS[name](model)
        if name.isalpha() and name.isascii() and name not in ("m", "nu"):
            near = get_close_matches(name, NAMED_ORDERS, n=1)
            raise InputError(
                f"unknown order {quote(order)}. {f'Did you mean {near[0]}? ' if near else ''}"
                f'Choose {", ".join(NAMED_ORDERS)}, or a pseudo-size such as "m - alpha".'
            )
    return read_pseudo_size(order, model.symbols, model.domain, model.scope)
