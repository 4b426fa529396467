"""Small laws: dictionaries that print and display as tables."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from gmpy2 import mpq

from gemexact.algebra.exact.factored import Exact, Factored, is_symbolic
from gemexact.algebra.exact.lazy import to_sympy
from gemexact.algebra.exact.text import text
from gemexact.combinatorics.walk import Block
from gemexact.formula.convert import exact
from gemexact.formula.latex_notation import Rising
from gemexact.output.plots import plot_law
from gemexact.output.tables import Sheet, decimal, render, render_for_notebook

if TYPE_CHECKING:
    from matplotlib.figure import Figure

K = TypeVar("K")
ROWS_DISPLAYED = 32


def _item(item: Any) -> Any:
    if isinstance(item, bool | str) or not hasattr(item, "__neg__"):
        return str(item)
    return _whole(exact(item))


def _whole(key: Any) -> Any:
    return int(key) if isinstance(key, mpq) and key.denominator == 1 else key


def mapping_sheet(mapping: Mapping[Any, Any], heading: str) -> Sheet:
    """A dictionary of probabilities as a table, with this heading over its keys."""
    scalar = not any(isinstance(key, tuple) for key in mapping)
    keys = [tuple(map(_item, key if isinstance(key, tuple) else (key,))) for key in mapping]
    digits = getattr(mapping, "digits", 0)
    values = list(mapping.values() if digits else map(exact, mapping.values()))
    width = max((len(" ".join(map(str, key))) for key in keys), default=0)
    blocks = [Block((), keys, values)] if keys else []
    return Sheet(heading, blocks, width, not is_symbolic(*values), True, scalar, digits)


class Chances(dict[K, Any]):
    """A dictionary from outcomes to their probabilities, which may be balls."""

    def __init__(self, values: Any = (), heading: str = "outcome") -> None:
        super().__init__(values)
        self.heading = heading

    def plot(self, title: str = "") -> Figure:
        """The law as a matplotlib figure."""
        return plot_law(self, self.heading, title)


class Probabilities(Chances[K]):
    """A dictionary from outcomes to their probabilities: SymPy expressions, or else balls."""

    digits = 0  # Those that were asked for, if the values are balls.

    def __missing__(self, key: Any) -> Any:
        """A Fraction and the SymPy number that equals it have different hashes."""
        for own in self if hasattr(key, "denominator") else ():
            if hasattr(own, "denominator") and exact(own) == exact(key):
                return self[own]
        if hasattr(key, "evalf") and not key.is_Rational:  # Nor are log(4) and 2*log(2) one key.
            from gemexact.numerics.equal_values import representatives

            keys = {exact(own): own for own in self if hasattr(own, "evalf")}
            same = representatives([*keys, exact(key)])
            for value, own in keys.items():
                if same[value] == same[exact(key)]:
                    return self[own]
        raise KeyError(key)

    def __repr__(self) -> str:
        def shown(value: Any) -> str:
            return decimal(value, self.digits) if self.digits else text(exact(value))

        return "{" + ", ".join(f"{key!r}: {shown(v)}" for key, v in self.items()) + "}"

    def _typeset(self, rising: Rising) -> str:
        return "".join(render(mapping_sheet(self, self.heading), "latex", rising))

    def _repr_latex_(self) -> str:
        shown = Probabilities[K](islice(self.items(), ROWS_DISPLAYED))
        shown.digits = self.digits
        omitted = f"{len(self):,} rows in all" if len(shown) < len(self) else ""
        return render_for_notebook(mapping_sheet(shown, self.heading), omitted)


def _public(key: Any) -> Any:
    if type(key) is tuple:
        return tuple(map(_public, key))
    return to_sympy(key) if isinstance(key := _whole(key), mpq | Factored) else key


def public_keys(law: Mapping[K, Any]) -> dict[K, Any]:
    """The same law, with no kernel number left among its keys."""
    return dict(zip(map(_public, law), law.values()))


def probabilities(values: Mapping[K, Exact], heading: str) -> Probabilities[K]:
    """Exact values as users get them. No kernel number is left, also among the keys."""
    return Probabilities(zip(map(_public, values), map(to_sympy, values.values())), heading)


def in_digits(balls: Mapping[K, Any], heading: str, digits: int) -> Probabilities[K]:
    """A law whose values are balls with so many digits."""
    law = Probabilities[K](balls, heading)
    law.digits = int(digits)
    return law
