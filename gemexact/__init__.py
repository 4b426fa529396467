"""Exact computer algebra for random partitions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gemexact.catalog.verify import verify
    from gemexact.combinatorics.compositions import compositions
    from gemexact.combinatorics.user_sizes import pseudo_size_product
    from gemexact.errors import InputError, LimitError
    from gemexact.models.gem import GEM
    from gemexact.models.restaurants import Move
    from gemexact.models.symbols import alpha, theta
    from gemexact.output.latex import latex
    from gemexact.proof.verdict import Status, Verdict

__all__ = [
    "GEM",
    "InputError",
    "LimitError",
    "Move",
    "Status",
    "Verdict",
    "alpha",
    "compositions",
    "latex",
    "pseudo_size_product",
    "theta",
    "verify",
]

# Names load on first use: SymPy takes longer to import than most commands take to run.
_HOMES = {
    "GEM": "models.gem",
    "InputError": "errors",
    "LimitError": "errors",
    "Move": "models.restaurants",
    "Status": "proof.verdict",
    "Verdict": "proof.verdict",
    "alpha": "models.symbols",
    "compositions": "combinatorics.compositions",
    "latex": "output.latex",
    "pseudo_size_product": "combinatorics.user_sizes",
    "theta": "models.symbols",
    "verify": "catalog.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
