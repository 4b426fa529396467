"""Random choices whose probabilities are exact."""

from __future__ import annotations

import sys
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any

from gemexact import limits
from gemexact.algebra.exact.factored import ONE, Exact, Factored
from gemexact.algebra.exact.symbols import symbols_of
from gemexact.errors import InputError, quote

if TYPE_CHECKING:
    from flint import arb


def read_seed(seed: Any) -> int:
    """A user's seed as a whole number. One is drawn from a generator, which moves that on."""
    if isinstance(seed, Random):
        return seed.getrandbits(128)
    if "numpy.random" in sys.modules:
        numpy = sys.modules["numpy.random"]
        if isinstance(seed, numpy.Generator | numpy.RandomState):
            return int.from_bytes(seed.bytes(16))
    if isinstance(seed, bool) or not hasattr(seed, "__index__") or seed < 0:
        raise InputError(
            f"the seed {quote(seed)} is not a whole number. Pass one, a random.Random, or a "
            "generator of NumPy."
        )
    return int(seed)


class ExactRandom:
    """A seeded source of randomness. Nothing that it draws is rounded."""

    def __init__(self, seed: Any = None) -> None:
        if not (seed is None or isinstance(seed, Random)):
            seed = read_seed(seed)
        self._random = seed if isinstance(seed, Random) else Random(seed)
        self.shuffle = self._random.shuffle

    def below(self, n: int) -> int:
        """Uniform on 0, ..., n - 1."""
        bits = (n - 1).bit_length()
        while (drawn := self._random.getrandbits(bits)) >= n:
            pass
        return drawn

    def coin(self, weight: Exact | int, total: Exact | int = ONE) -> bool:
        """True with probability weight/total."""
        if isinstance(weight, Factored) or isinstance(total, Factored):
            p = ONE * weight / total
            return self._irrational(p) if isinstance(p, Factored) else self.coin(p)
        above = weight.numerator * total.denominator
        return bool(self.below(weight.denominator * total.numerator) < above)

    def _irrational(self, p: Factored) -> bool:
        """Read the bits of a uniform number until it is known to lie on one side of p."""
        drawn, bits = self._random.getrandbits(64), 64
        while bits <= limits.WORKING_BITS:
            scaled = _scaled(p, bits)
            if scaled >= drawn + 1 or scaled <= drawn:
                return bool(scaled > drawn)
            drawn, bits = drawn << bits | self._random.getrandbits(bits), 2 * bits
        raise InputError(f"the probability {quote(p)} cannot be enclosed tightly enough to draw.")


@lru_cache(maxsize=2**14)
def _scaled(p: Factored, bits: int) -> arb:
    from gemexact.algebra.balls import precise
    from gemexact.numerics.numbers import as_ball

    if symbols := symbols_of(p):
        raise InputError(f"a draw needs numbers, and {symbols[0][0]} is a symbol. Give it a value.")
    with precise(bits):
        return as_ball(p * 2**bits)
