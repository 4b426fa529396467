"""The general term of a law, with its product sign."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import sympy

from gemexact.algebra.exact.conversion import from_sympy
from gemexact.algebra.exact.expressions import Expr, to_sympy
from gemexact.algebra.exact.factored import Exact, variable
from gemexact.algebra.exact.factors import unused_name
from gemexact.algebra.exact.printer import sympy_text
from gemexact.algebra.special.factorials import factorial
from gemexact.combinatorics.forms import Suffix
from gemexact.combinatorics.pseudo_sizes import Affine, OfSize, PseudoSize
from gemexact.combinatorics.sizes import Size, read_count, read_size, read_sizes
from gemexact.errors import InputError
from gemexact.formula.latex_notation import Rising
from gemexact.formula.twins import multiplicity, size, tail
from gemexact.models.core.collected import upright
from gemexact.models.core.composition import Composition, k, n
from gemexact.models.core.kernel import GibbsKernel, Kernel
from gemexact.models.laws.base import OrderedLaw
from gemexact.models.laws.orders import with_values
from gemexact.models.laws.ranked import RankedLaw
from gemexact.models.laws.restaurants import Move
from gemexact.output.latex import latex
from gemexact.output.mappings import Probabilities

i, j, ell = sympy.symbols("i j ell")
_M, _NU, _J = sympy.symbols("_m _nu _j", cls=sympy.Dummy)
_PLACES = {_M: size(i), _NU: tail(i)}
_USUAL = {_M: 5, _NU: 50, _J: 3}


@dataclass(frozen=True)
class Formula:
    """A SymPy `expression` in n, k, size(i) and tail(i), or multiplicity(j) if it is ranked."""

    expression: Expr
    _law: OrderedLaw = field(compare=False)

    def at(self, composition: Iterable[object]) -> Expr:
        """The value at one composition."""
        parts = [read_count(part, "a part") for part in read_sizes(composition)]
        if not parts:
            raise InputError("the formula is for k >= 1. Give at least one part.")
        self._law.pmf(tuple(parts))  # Refuses a pseudo-size or weights that fail here.
        value = _written_out(self.expression.subs({n: sum(parts), k: len(parts)}), parts)
        return to_sympy(from_sympy(value))

    def _sympy_(self) -> Expr:
        return self.expression

    def __repr__(self) -> str:
        return sympy_text(self.expression)

    def _typeset(self, rising: Rising) -> str:
        return latex(self.expression, rising=rising)

    def _repr_latex_(self) -> str:
        return f"$${self._typeset(True)}$$"


def _written_out(expr: Expr, parts: list[int]) -> Expr:
    if isinstance(expr, multiplicity):
        return sympy.Integer(parts.count(int(expr.args[0])))
    if isinstance(expr, size):
        start = int(expr.args[0]) - 1
        return sympy.Integer(sum(parts[start:]) if isinstance(expr, tail) else parts[start])
    if isinstance(expr, sympy.Product | sympy.Sum) and expr.variables[-1] in (i, j, ell):
        *inner, (index, *ends) = expr.limits  # SymPy merges nested sums into one.
        low, high = (_written_out(end, parts) for end in ends)
        term = expr.func(expr.function, *inner) if inner else expr.function
        terms = (term.subs(index, value) for value in range(low, high + 1))
        combine = sympy.Add if isinstance(expr, sympy.Sum) else sympy.Mul
        return combine(*(_written_out(term, parts) for term in terms))
    return expr.func(*(_written_out(part, parts) for part in expr.args)) if expr.args else expr


def _require_free_indices(*values: Exact) -> None:
    used = {symbol.name for value in values for symbol in to_sympy(value).atoms(sympy.Symbol)}
    if taken := used & {"n", "k", "i", "ell"}:
        raise InputError(f"the formula uses {min(taken)} as an index. Rename that symbol.")


def general_eppf(model: GibbsKernel) -> Expr:
    """The EPPF of a Gibbs model, in n, k and size(i)."""
    _require_free_indices(*model.parameters.values())
    weight = to_sympy(model.block_weight(variable(_M))).xreplace(_PLACES)
    return to_sympy(model.weight(variable("n"), variable("k"))) * sympy.Product(weight, (i, 1, k))


def general_oeppf(pmf: Expr) -> Expr:
    """A law's general formula over the multinomial coefficient, with the factorials cancelled."""
    blocks = next(
        x
        for x in sympy.Mul.make_args(pmf)
        if isinstance(x, sympy.Product) and x.limits == ((i, 1, k),)
    )
    step = _over_factorial(1 / blocks.function, size(i)) ** -1
    return _over_factorial(pmf / blocks, n) * sympy.Product(step, (i, 1, k))


def _over_factorial(x: Expr, m: Expr) -> Expr:
    """x/m!, with as few factors as may be. x may hold m!, (m - 1)! or m."""
    quotients = x / sympy.factorial(m), x / m / sympy.factorial(m - 1)
    return min(quotients, key=lambda quotient: len(sympy.Mul.make_args(quotient)))


class GeneralMoves(Probabilities[Move]):
    """The moves from any composition. One at the general position can be looked up at any other."""

    parts: Expr = k  # Their number.

    def __missing__(self, key: Any) -> Expr:
        keys = " and ".join(f"[{kind!r}, {place}]" for kind, place in self)
        missing = KeyError(f"{key} is no move. Use {keys}; a lone symbol takes any position.")
        try:
            kind, position = key
            place = next(move.position for move in self if move.kind == kind)
            position = to_sympy(read_size(position, "a position", least=1))
        except (InputError, TypeError, ValueError, StopIteration):
            raise missing from None
        chance = self[Move(kind, place)]
        own = {x.name: x for x in (n, k, *chance.free_symbols) if x != place}
        position = position.xreplace({x: own.get(x.name, x) for x in position.free_symbols})
        if position == place:
            return chance
        if (
            not sympy.S(place).is_Symbol
            or (position - self.parts - int(kind == "open")).is_positive
        ):
            raise missing
        taken = {x.name for x in chance.atoms(sympy.Symbol) | position.free_symbols}
        if i.name in map(str, position.free_symbols):  # The index of the products.
            chance = chance.xreplace({i: sympy.Symbol(unused_name("i", taken))})
        return chance.subs(place, position)


def general_moves(model: Kernel, sizes: Composition, *, ordered: bool) -> GeneralMoves:
    """The next customer's moves at a position j: (2.17) and (2.16), or (3.3) and (3.4)."""
    job = "the restaurant at a symbolic composition"
    gibbs = with_values(model, job) if ordered else model.gibbs(job)
    _require_free_indices(*gibbs.parameters.values())
    gibbs.require_room(points := variable("n"))
    taken = {*gibbs.symbols.scope(), *map(str, sizes.at(size(k)).free_symbols)}
    place, alpha = sympy.Symbol(unused_name("j", taken)), to_sympy(gibbs.alpha)
    old, new = (to_sympy(gibbs.later_weight(points, variable("k"), 1, more)) for more in (0, 1))

    def drawn_at(m: Expr, blocks: Expr, others: Expr) -> Expr:
        """By (2.18) in turn: the point goes to one of the later `blocks`, until it makes m at j."""
        mass = tail(i) + 1 - (blocks + 1) * alpha
        earlier = sympy.Product((others - blocks * alpha) / mass, (i, 1, place - 1))
        return (m - alpha) / mass.subs(i, place) * earlier

    if ordered:
        moves = {
            Move("open", place): new * drawn_at(1, k - i + 1, tail(i)),
            Move("join", place): old
            * (n - k * alpha)
            * drawn_at(size(place) + 1, k - i, tail(i + 1)),
        }
    else:
        moves = {Move("join", place): old * (size(place) - alpha), Move("open", sizes.k + 1): new}
    table = GeneralMoves({move: sizes.at(upright(x)) for move, x in moves.items()}, "move")
    table.parts = sizes.k
    return table


def general_formula(law: OrderedLaw) -> Formula:
    """The probability of a composition, as a formula in n, k, size(i) and tail(i)."""
    model, pseudo_size = law.model.gibbs("a general formula"), law.pseudo_size
    m, nu = variable(_M), variable(_NU)
    _require_free_indices(pseudo_size.size(nu, m), *model.parameters.values())
    pseudo_size = _affine(pseudo_size) or pseudo_size
    head = to_sympy(factorial(variable("n")) * model.weight(variable("n"), variable("k")))
    if head.has(sympy.factorial(n - 1)):
        head = head.xreplace({sympy.factorial(n): n * sympy.factorial(n - 1)})
    weight = to_sympy(model.block_weight(m) / factorial(m)).xreplace(_PLACES)
    first = _drawn_first(pseudo_size)
    if isinstance(law, RankedLaw):
        ties = sympy.Product(sympy.factorial(multiplicity(j)), (j, 1, n))
        body = sympy.Product(weight, (i, 1, k)) / ties
    elif first == 1 / (k - i + 1):
        body = sympy.Product(weight, (i, 1, k)) / sympy.factorial(k)
    elif isinstance(pseudo_size, OfSize) or pseudo_size.size(nu, m) == pseudo_size.size(m, m):
        body = sympy.Product(_absorbed(weight * first), (i, 1, k))
    else:  # The last factor is 1, where a pseudo-size of two arguments may give 0/0.
        body = sympy.Product(weight, (i, 1, k)) * sympy.Product(first, (i, 1, k - 1))
    return Formula(head * body, law)


def _affine(pseudo_size: PseudoSize) -> Affine | None:
    """A user's function that is affine in the block size needs no sum over the blocks."""
    if isinstance(pseudo_size, Affine):
        return None
    own = to_sympy(pseudo_size.size(variable(_NU), variable(_M)))
    if not own.is_polynomial(_M) or own.diff(_M).expand().has(_M):
        return None
    line = own.diff(_M).expand(), own.subs(_M, 0)

    def at(nu: Size) -> tuple[Exact, Exact]:
        slope, offset = (from_sympy(part.subs(_NU, to_sympy(nu))) for part in line)
        return slope, offset

    return Affine(at)


def _drawn_first(pseudo_size: PseudoSize) -> Expr:
    """The chance that block i is drawn first among blocks i..k."""
    own = pseudo_size.size(variable(_NU), variable(_M))
    if not isinstance(pseudo_size, Affine):
        term = upright(to_sympy(own), _USUAL)
        return (term / sympy.Sum(term.xreplace({_M: size(ell)}), (ell, i, k))).xreplace(_PLACES)
    # Count the blocks from i on, or those after i, whichever gives the shorter formula.
    forms = []
    for before in (0, 1):
        suffix = Suffix(variable(_NU), variable(_J) + before)
        ratio = upright(to_sympy(own / pseudo_size.mass(suffix)), _USUAL)
        ratio = ratio.replace(lambda e: e.is_Add, lambda e: e.collect(sympy.Symbol("alpha")))
        forms.append((ratio.count_ops(), before, ratio.xreplace({_J: k - i + 1 - before})))
    return min(forms)[-1].xreplace(_PLACES)


def _absorbed(step: Expr) -> Expr:
    """(x)_m (x + m) as (x)_{m+1}, and m/m! as 1/(m - 1)!, as (4.3) and (A.7) have them."""
    for term in sorted(step.atoms(sympy.rf, sympy.factorial), key=sympy.default_sort_key):
        if isinstance(term, sympy.rf):
            x, length = term.args
            shorter = step * sympy.rf(x, length + 1) / term / (x + length)
        else:
            shorter = step * term / sympy.factorial(term.args[0] - 1) / term.args[0]
        if len(sympy.Mul.make_args(shorter)) < len(sympy.Mul.make_args(step)):
            step = shorter
    return step
