"""Which kind of ordering serves a model and an order."""

from __future__ import annotations

from gemexact.models.kernel import GibbsKernel, Kernel
from gemexact.models.ordering import Ordering
from gemexact.models.orders import Order, name_of
from gemexact.models.product_ordering import ProductOrdering
from gemexact.models.ranked import Ranked


def ordering(model: Kernel, order: Order) -> Ordering:
    if name_of(order) == "ranked":
        return Ranked(model, order)
    return (ProductOrdering if isinstance(model, GibbsKernel) else Ordering)(model, order)
