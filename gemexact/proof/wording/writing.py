"""Terms as formula text, in the forms that people write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial, reduce
from itertools import permutations

from flint import fmpq

from gemexact.algebra.exact.embedding import from_ratio, integer_terms
from gemexact.algebra.exact.factored import Exact
from gemexact.algebra.exact.factors import Terms as Polynomial
from gemexact.algebra.exact.text import expanded_text, factor_texts, text
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import multiply
from gemexact.checker.collect import collect
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.polygamma import HARMONIC, POLYGAMMA, ZETA
from gemexact.checker.kinds.polygamma import step as polygamma_step
from gemexact.checker.kinds.power import PI, POWER, STRETCHED, Exponential
from gemexact.checker.kinds.stirling import STIRLING
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Region
from gemexact.checker.sequences import Sequence
from gemexact.checker.terms import Factor, Term, Terms
from gemexact.formula.functions import CONSTANTS

_SHIFTS = 3  # A gamma function at most so far left of 0 is written at a positive argument.
_EULER, _CATALAN = Exponential("EulerGamma", 1), Exponential("Catalan", 1)


def _polynomial(value: Ratio, names: Mapping[str, str]) -> Polynomial:
    """`names` says how to write those of the checker's own variables that may occur."""
    if any(x.startswith("_") for x in value.names - names.keys()):
        raise Obstacle("the answer depends on single parts of the composition")
    return integer_terms(value, names)


def ratio_text(value: Ratio, names: Mapping[str, str] = {}) -> str:
    """Factored, but for an affine form: 2*n + 2, and not 2*(n + 1)."""
    plain = value.names and value.is_affine and all(c.q == 1 for c in value.top.coeffs())
    return expanded_text(_polynomial(value, names)) if plain else text(_exact(value, names))


def _exact(value: Ratio, names: Mapping[str, str]) -> Exact:
    return from_ratio(value, partial(_polynomial, names=names))


def positive_text(form: Ratio, relation: str = ">", names: Mapping[str, str] = {}) -> str:
    """form > 0, with each term on the side where it is positive."""
    if not form.is_polynomial or not form.names:
        return f"{ratio_text(form, names)} {relation} 0"
    form = form / abs(form.factors()[0])
    above = {m: c for m, c in form.top.to_dict().items() if c > 0}
    left = Ratio(form.field, form.field.context.from_dict(above))
    right = left - form
    if not left.names:
        return f"{ratio_text(right, names)} {relation.translate(str.maketrans('<>', '><'))} {left}"
    if not right.names:
        left, right = left - left.offset(), right - left.offset()
    return f"{ratio_text(left, names)} {relation} {ratio_text(right, names)}"


def _bracketed(written: str) -> str:
    return written if written.isidentifier() or written.isdigit() else f"({written})"


def product_text(scale: Ratio, parts: Mapping[str, int], names: Mapping[str, str] = {}) -> str:
    """The scale times powers of formulas that are calls or powers themselves."""
    powers = [(x if abs(e) == 1 else f"{_grouped(x)}**{abs(e)}", e) for x, e in parts.items() if e]
    if not powers:
        return ratio_text(scale, names)
    sign, top, bottom = factor_texts(_exact(scale, names))
    above = [*top, *(x for x, e in powers if e > 0)]
    below = [*bottom, *(x for x, e in powers if e < 0)]
    written = sign + ("*".join(above) or "1")
    return f"{written}/({'*'.join(below)})" if below[1:] else "/".join([written, *below])


def _grouped(part: str) -> str:
    return f"({part})" if "**" in part else part


def sum_text(terms: Iterable[str]) -> str:
    """The sum of terms that are text, each with its own sign."""
    first, *others = [*terms] or ["0"]
    return first + "".join(f" - {x[1:]}" if x[0] == "-" else f" + {x}" for x in others)


def _size(scale: Ratio) -> int:
    """Roughly its length, without the cost of factoring it."""
    top, bottom = scale.top, scale.bottom
    content = reduce(fmpq.gcd, top.coeffs(), fmpq(0)) / reduce(fmpq.gcd, bottom.coeffs())
    degree = int(top.total_degree() + bottom.total_degree())
    return int(content.p * content.q).bit_length() + 4 * degree


class _Shortener:
    """Regroups one term. Each change is a formal identity that adds no pole."""

    def __init__(self, term: Term, region: Region, names: Mapping[str, str]) -> None:
        self.scale, self.region, self.names = term.scale, region, names
        self.text = partial(ratio_text, names=names)
        self.parts: Counter[str] = Counter()
        self.gammas: Counter[Ratio] = Counter()
        self.powers: dict[Ratio, Ratio] = {}
        for factor, e in term.factors:
            self._take(factor, e)

    def _absorbs(self, factor: Ratio, e: int) -> bool:
        """Take factor^e out of the scale, if that shortens it."""
        if not factor or _size(shorter := self.scale / factor**e) >= _size(self.scale):
            return False
        self.scale = shorter
        return True

    def _take(self, factor: Factor, e: int) -> None:
        (kind, args, _), region = factor, self.region
        z = args[-1]
        if kind is GAMMA:
            while z.names and self._absorbs(z, e):
                z += 1
            while (e < 0 or not region.is_integer(z) or region.holds(z - 1, True)) and z.names:
                if not self._absorbs(z - 1, -e):
                    break
                z -= 1
            while z.names and region.holds(-z, True) and region.holds(z + _SHIFTS, True):
                self.scale, z = self.scale / z**e, z + 1
            self.gammas[z] += e
        elif kind is POWER:
            base, z, content = args[0], z * e, (z * e).factors()[0]
            if region.is_integer(z) and z.names and abs(content) < 10:
                base, z = base ** int(content), z / content
            if region.holds(-z):
                base, z = base.inverse(), -z
            self.powers[z] = base * self.powers.get(z, 1)
        elif kind is STRETCHED:
            inner = POWER(*args[:2]).scaled(z * e)
            self.parts[f"exp({term_text(inner, region, self.names)})"] += 1
        elif kind is PI and (halves := (z * 2 * e).whole):
            self.gammas[region.field.one / 2] += halves
        elif isinstance(kind, Sequence):
            self.parts[f"{kind.text}({', '.join(map(self.text, args[: kind.places]))})"] += e
        else:
            usual = z == 1 if kind is HARMONIC else kind is STIRLING and not z
            args = args[:-1] if usual else args
            name, args = (
                ("digamma", args[1:]) if kind is POLYGAMMA and not args[0] else (kind.name, args)
            )
            shown = ", ".join(map(self.text, args))
            if factor.body:
                shown = terms_text(factor.body, region, self.names)
                self.parts[f"({shown})**({self.text(z)})"] += e
                return
            power = name if z == 1 else f"{name}**({shown})"
            self.parts[power if name in CONSTANTS else f"{name}({shown})"] += e

    def _use(self, counts: Mapping[Ratio, int]) -> int:
        """Take out as many quotients of these gammas, or of their inverses, as there are."""
        shares = [self.gammas[z] // c if self.gammas[z] % c == 0 else 0 for z, c in counts.items()]
        times = max(min(shares), 0) + min(max(shares), 0)
        self.gammas.subtract({z: c * times for z, c in counts.items()})
        return times

    def _rising(self, x: Ratio, length: Ratio, e: int) -> None:
        if length.top.leading_coefficient() < 0:
            x, length, e = x + length, -length, -e
        for step in (1, -1):
            while self._absorbs(x - int(step < 0), -e * step):
                x, length = x + step, length - step
        base = self.powers.get(length)
        name = "rf"
        if base is not None and max(x.top.coeffs()) < 0 and e % 2 and base.factors()[0] < 0:
            name, x, self.powers[length] = "ff", -x, -base
            if self.gammas[length + 1] * e < 0 and abs(self.gammas[length + 1]) >= abs(e):
                name = "binomial"
                self.gammas[length + 1] += e
        self.parts[f"{name}({self.text(x)}, {self.text(length)})"] += e

    def written(self) -> str:
        is_integer = self.region.is_integer
        order = sorted(self.gammas, key=lambda z: (len(z.names & self.region.integers), len(z.top)))
        for x, end in permutations(order, 2):
            if not is_integer(x) and is_integer(end - x) and (end - x).names:
                if e := self._use({end: 1, x: -1}):
                    self._rising(x, end - x, e)
            elif is_integer(x) and is_integer(end) and (rest := end - x + 1) in self.gammas:
                if e := self._use({end: 1, x: -2} if rest == x else {end: 1, x: -1, rest: -1}):
                    self.parts[f"binomial({self.text(end - 1)}, {self.text(x - 1)})"] += e
        for exponent, base in self.powers.items():
            for step in (1, -1):
                while exponent.names and self._absorbs(base, step):
                    exponent += step
            e = -1 if base.top.is_constant() and _is_unit(base) else 1
            shown, raised = self.text(base**e), _bracketed(self.text(exponent))
            if base != 1:
                root = exponent * 2 == 1
                self.parts[f"sqrt({shown})" if root else f"{_bracketed(shown)}**{raised}"] += e
        for z, e in self.gammas.items():
            if z * 2 == 1:
                self.parts["sqrt(pi)" if e % 2 else "pi"] += e if e % 2 else e // 2
            elif is_integer(z):
                self.parts[f"factorial({self.text(z - 1)})"] += e
            else:
                self.parts[f"gamma({self.text(z)})"] += e
        return product_text(self.scale, self.parts, self.names)


def _is_unit(base: Ratio) -> bool:
    """Whether it reads better below the line, as 1/4 and 1/(x + 1) do."""
    return base != -1 and abs(base.top.leading_coefficient().p) == 1


def term_text(term: Term, region: Region, names: Mapping[str, str] = {}) -> str:
    """A term without ranges, in a form that is defined wherever the term is regular."""
    return _Shortener(term, region, names).written()


def _familiar(factor: Factor, region: Region) -> Terms:
    """A polygamma at integers as harmonic numbers, and at 1 as Euler's constant or zeta."""
    one = region.field.one
    if factor.kind is POLYGAMMA and (z := factor.args[1]) * 4 == factor.args[0] == 1:
        return [PI(one * 2), _CATALAN(one).scaled(8)]
    if factor.kind is not POLYGAMMA or not region.is_integer(z):
        return [Term(one, ((factor, 1),))]
    m = factor.args[0]
    size = polygamma_step(m.whole or 0, one)
    constant = ZETA(m + 1).scaled(-size) if m else _EULER(one).scaled(-1)
    if m and (m + 1).whole in range(2, 101, 2):
        constant = POLYGAMMA(m, one)  # It is collected as a power of pi.
    return [constant, *[HARMONIC(z - 1, m + 1).scaled(size)] * (z != 1)]


def _with_harmonic_numbers(terms: Terms, region: Region) -> Terms:
    if not any(f.kind is POLYGAMMA for term in terms for f, _ in term.factors):
        return terms
    found = []
    for term in terms:
        parts = [Term(term.scale, tuple(x for x in term.factors if x[0].kind is not POLYGAMMA))]
        for factor, e in term.factors:
            for _ in range(e if factor.kind is POLYGAMMA else 0):
                parts = multiply(parts, _familiar(factor, region))
        found += parts
    # H(n) reads better than H(n + 1), to which the others are then lowered.
    numbers = {f.args for term in found for f, _ in term.factors if f.kind is HARMONIC}
    plain = ((n - n.offset(), r) for n, r in numbers if n.offset() > 0)
    floor = [HARMONIC(n, r).scaled(0) for n, r in plain if region.holds(n)]
    return [like.total for like in collect(found + floor, region)]


def terms_text(terms: Iterable[Term], region: Region, names: Mapping[str, str] = {}) -> str:
    """The sum of such terms, with the positive ones first."""
    texts = (term_text(t, region, names) for t in _with_harmonic_numbers(list(terms), region))
    return sum_text(sorted(texts, key=lambda text: text[0] == "-"))
