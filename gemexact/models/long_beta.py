"""A beta function whose first argument is too large to write its product out."""

from __future__ import annotations

from typing import Any

import sympy
from flint import arb

from gemexact.algebra.balls import precise
from gemexact.algebra.enclosure import ball


class beta(sympy.beta):  # type: ignore[misc]
    """SymPy's own loses all its digits once k + x rounds to k. The name lets text be read back."""

    @classmethod
    def eval(cls, k: Any, x: Any) -> None:
        return None

    def doit(self, **hints: Any) -> beta:
        return self

    def _guard_bits(self) -> int:
        return 2 * sum(int(abs(x)).bit_length() for x in self.args) + 16

    def _eval_evalf(self, prec: int) -> Any:
        if not self.is_number:
            return None
        return sympy.beta(*self.args, evaluate=False)._eval_evalf(prec + self._guard_bits())

    def _ball(self, bits: int) -> arb:
        with precise(bits + self._guard_bits()):
            return ball(sympy.beta(*self.args, evaluate=False))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        written = rf"\operatorname{{B}}\left({', '.join(map(printer._print, self.args))}\right)"
        return written if exp is None else f"{written}^{{{exp}}}"
