"""The kinds of special factor, and what each primitive function means as regular terms.

Each module here lists its `KINDS`, and its `FUNCTIONS` by their names in the table of functions.
Those take rational functions; the functions `OF_TERMS` take any sum of terms.
"""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

from gemexact.checker.kinds.opaque import opaque
from gemexact.checker.terms import Kind, Terms
from gemexact.formula.functions import TABLE

KINDS: dict[str, Kind] = {}
FUNCTIONS: dict[str, Callable[..., Terms]] = {}
OF_TERMS: dict[str, Callable[..., Terms]] = {}

for _module in (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)):
    KINDS |= {kind.name: kind for kind in getattr(_module, "KINDS", ())}
    FUNCTIONS |= getattr(_module, "FUNCTIONS", {})
    OF_TERMS |= getattr(_module, "OF_TERMS", {})
for _function in TABLE:
    if _function.value and not _function.meaning and _function.name not in FUNCTIONS | OF_TERMS:
        KINDS[_function.name], FUNCTIONS[_function.name] = opaque(_function)
