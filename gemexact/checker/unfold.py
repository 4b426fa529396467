"""A formula as regular terms, on a region where one case of each definition applies."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from functools import reduce

from flint import fmpq

from gemexact import limits
from gemexact.algebra.decimals import from_decimal
from gemexact.algebra.ratio import Ratio
from gemexact.checker import arithmetic, parts
from gemexact.checker.arithmetic import add, multiply, negate, number
from gemexact.checker.calculus import binders
from gemexact.checker.collect import collect
from gemexact.checker.context import Context
from gemexact.checker.growth import limit, require_convergence
from gemexact.checker.kinds import FUNCTIONS, OF_TERMS
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.logarithm import raised
from gemexact.checker.kinds.piecewise import chooses
from gemexact.checker.kinds.power import power
from gemexact.checker.obstacles import NeedsResidues, Obstacle, Undefined, Unsettled, derived
from gemexact.checker.parts import HERE, NEXT, PARTS, PLACE, UNITS
from gemexact.checker.products import closed_product
from gemexact.checker.region import Region
from gemexact.checker.terms import DUMMY, Factor, Term, Terms, index_name, index_of, require_regular
from gemexact.formula.functions import CASES, STAND_IN, TAIL, TOTAL, Member
from gemexact.formula.lowering import Lowering
from gemexact.formula.nodes import (
    INFINITY,
    Add,
    Binder,
    Calculus,
    Call,
    Derivative,
    Index,
    Limit,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Power,
    Product,
    Sum,
    WholeLine,
)
from gemexact.formula.parser import parse

_HALF = fmpq(1, 2)


# In a statement with an integral, these functions of s and x are the integrals that define them.
INTEGRALS = {
    "atan": "Integral(1/(1 + t^2), (t, 0, x))",
    "erf": "2/sqrt(pi)*Integral(exp(-t^2), (t, 0, x))",
    "erfc": "1 - erf(x)",
    "expint": "Integral(exp(-x*t)/t^s, (t, 1, oo))",
    "lowergamma": "Integral(t^(s - 1)*exp(-t), (t, 0, x))",
    "uppergamma": "Integral(t^(s - 1)*exp(-t), (t, x, oo))",
}


class Unfolder:
    """`lemmas` gives closed forms for sums and integrals, by the label of their index. Each one
    that is used leaves a proof obligation: terms that must be zero in a context. `changes` gives
    changes of variable for integrals, and the centre of one over the whole line."""

    def __init__(self, lemmas: Mapping[str, Node] = {}, changes: Mapping[str, Node] = {}) -> None:
        self.lemmas, self.changes = lemmas, changes
        self.obligations: list[tuple[Terms, Context]] = []

    def terms(self, node: Node, context: Context) -> Terms:
        """Terms that equal the lowered formula, which is then defined for generic reals."""
        region, args = context.region, node.args
        if isinstance(node, Number):
            return number(region.field.number(from_decimal(node.text)))
        if isinstance(node, Name | Index):
            if context.images and node in context.images:
                return context.images[node]
            value = (
                context.values.get(node.text) if type(node) is Name else context.indices.get(node)
            )
            if value is None:
                raise Obstacle(f"{node.text} is no symbol of the statement")
            return number(value)
        if isinstance(node, Power):
            base, exponent = self.terms(args[0], context), self.terms(args[1], context)
            return raised(base, exponent, region)
        if isinstance(node, Call):
            return self._called(node, context)
        if isinstance(node, WholeLine) and (centre := self.changes.get(node.index.label)):
            with derived():
                value = self.rational(centre, context.by_name())
            region.sign(value.denominator)
            return self.terms(node.term, context.bind(node.index, value))
        if isinstance(node, Calculus):
            return self._calculus(node, context)
        if isinstance(node, Binder):
            return self._ranged(node, context)
        values = [self.terms(argument, context) for argument in args]
        if isinstance(node, Add):
            return add(term for value in values for term in value)
        if isinstance(node, Mul):
            return reduce(multiply, values)
        return negate(values[0]) if isinstance(node, Neg) else arithmetic.inverse(values[0], region)

    def rational(self, node: Node, context: Context) -> Ratio:
        """The lowered formula as a rational function."""
        return arithmetic.rational(self.terms(node, context), context.region, "an argument")

    def _called(self, node: Call, context: Context) -> Terms:
        if node.function is TOTAL:
            raise Obstacle("a sum over compositions has no known recursion here")
        if node.function is STAND_IN:
            with derived():
                return self.terms(node.args[0], context)
        region = context.region
        if node.function in CASES:
            holds = chooses(self.rational(node.args[0], context), CASES[node.function], region)
            return self.terms(node.args[1 if holds else 2], context)
        if node.label in INTEGRALS and DUMMY in region.field.places and type(node) is Call:
            named = dict(zip("xs", node.args[::-1]))
            return self.terms(Lowering("d").lower(parse(INTEGRALS[node.label]), named), context)
        if meaning := OF_TERMS.get(node.function.name):
            return meaning(self.terms(node.args[0], context), region)
        args = [self.rational(x, context) for x in node.args]
        if node.function is TAIL:
            return number(parts.find(args[0], context.window + context.marks, region).tail)
        meaning = node.sequence.meaning if isinstance(node, Member) else FUNCTIONS[node.label]
        return meaning(*args, region=region)

    def attempt(self, node: Node, context: Context) -> Terms:
        """The same as `terms`, but a failure leaves no obligation."""
        count = len(self.obligations)
        try:
            return self.terms(node, context)
        except Obstacle:
            del self.obligations[count:]
            raise

    def _is_undefined(self, node: Node, context: Context) -> bool:
        try:
            self.terms(node, context)
        except Obstacle as obstacle:
            return isinstance(obstacle, Undefined)
        return False

    def _calculus(self, node: Calculus, context: Context) -> Terms:
        if isinstance(node, Derivative):
            return binders.differentiated(self.attempt, node, context)
        try:
            if isinstance(node, Limit):
                return binders.limiting(self.attempt, node, context)
            found = binders.integral(
                self.attempt, node, self.changes.get(node.index.label), context
            )
        except Undefined:
            # A verdict names the poles in its symbols, so only those may leave a case out.
            for part in (*node.args[2:], *_free_of(node.term, node.index)):
                if part is not INFINITY and self._is_undefined(part, context):
                    raise
            raise Obstacle("its term is undefined on a part of its range") from None
        return self._closed(node, found, context)

    def _ranged(self, node: Binder, context: Context) -> Terms:
        region, (first, last) = context.region, node.args[2:]
        low = self.rational(first, context)
        high = None if last is INFINITY else self.rational(last, context)
        if not all(region.always_integer(end) for end in (low, high) if end is not None):
            raise Obstacle("a limit is not an integer")
        if high is None or region.holds(high - low + 1):
            found = self._joined(node, low, high, context)
        else:
            if not region.holds(low - high - 1):
                raise Unsettled(high - low + 1)
            found = self._joined(node, high + 1, low - 1, context)
            found = negate(found) if isinstance(node, Sum) else arithmetic.inverse(found, region)
        return self._closed(node, found, context)

    def _closed(self, node: Binder, found: Terms, context: Context) -> Terms:
        lemma = self.lemmas.get(node.index.label)
        if lemma is None or not any(term.spans or term.integrals for term in found):
            return found
        with derived():
            closed = Unfolder().terms(lemma, context.by_name())
        self.obligations.append((found + negate(closed), context))
        return closed

    def _joined(self, node: Binder, low: Ratio, high: Ratio | None, context: Context) -> Terms:
        pieces = self._pieces(node, low, high, context)
        if isinstance(node, Sum):
            return add(term for piece in pieces for term in piece)
        return reduce(multiply, pieces, number(context.region.field.one))

    def _pieces(
        self, node: Binder, low: Ratio, high: Ratio | None, context: Context
    ) -> list[Terms]:
        """The sum or product over each part of the range on which its term has one form."""
        region, body, name = context.region, node.term, node.index
        length = None if high is None else (high - low + 1).whole
        if length is not None and length <= limits.WRITTEN_OUT:
            return [self.terms(body, context.bind(name, low + i)) for i in range(length)]
        obligations = len(self.obligations)
        try:
            return [self._whole(node, low, high, context)]
        except Undefined:
            if high is not None:
                region.require(high - low)
            raise
        except NeedsResidues as obstacle:
            if obstacle.name == context.variable:
                raise Obstacle("the term depends on the index modulo a number") from None
            raise
        except Unsettled as obstacle:
            if context.variable not in obstacle.form.names:
                raise
            cut = cut_for(obstacle.form, context.variable, low, high, region)
        del self.obligations[obligations:]
        return self._pieces(node, low, cut, context) + self._pieces(node, cut + 1, high, context)

    def _whole(self, node: Binder, low: Ratio, high: Ratio | None, context: Context) -> Terms:
        region, body, inner = context.region, node.term, context.inside(node.index, low, high)
        index, within = inner.indices[node.index], inner.region
        tails = [x.args[0] for x in body.walk() if x.function is TAIL and node.index in x.walk()]
        if tails:
            return self._over_run(node, tails, low, high, context, inner)
        terms = self.terms(body, inner)
        if isinstance(node, Sum):
            return self.summed(terms, low, high, context)
        term = arithmetic.single(terms, within, "the factor of a product")
        with derived():
            if term is None:
                return [] if high is None else power([], high - low + 1, region)
            if high is not None:
                return closed_product(term, context.variable, low, high, region)
            # The index becomes the upper limit of the partial product, so it is renamed.
            term = term.substitute({context.variable: index_of(region.field)})
            return self.limit(
                closed_product(term, index_name(region.field), low, index, within), context
            )

    def limit(self, partial: Terms, context: Context) -> Terms:
        """The limit of a partial product."""
        return limit(partial, context.variable, context.region)

    def summed(self, terms: Terms, low: Ratio, high: Ratio | None, context: Context) -> Terms:
        """The sum of the terms over the next variable."""
        region, name = context.region, context.variable
        for term in terms:
            if any(f.kind.of_parts and name in f.names for f, _ in term.factors):
                raise Obstacle("a product over the parts depends on the index of a sum")
        found = [term.summed(name, (low, high)) for term in terms]
        if high is None:
            within = region.between(region.field.variables[name], low, None)
            for z in (f.args[0] for term in terms for f, _ in term.factors if f.kind is GAMMA):
                if name in z.names and region.is_integer(z):
                    within.is_pole(z)  # Cuts the range where the terms begin or cease to vanish.
            self.require_convergence([like.total for like in collect(terms, within)], context)
        return found

    def require_convergence(self, terms: Terms, context: Context) -> None:
        """The series of each term, over the next variable, converges."""
        require_convergence(terms, context.variable, context.region)

    def _over_run(
        self,
        node: Binder,
        tails: list[Node],
        low: Ratio,
        high: Ratio | None,
        context: Context,
        inner: Context,
    ) -> Terms:
        """A sum or product whose term looks at one part of the composition, and at its tail."""
        region, field = context.region, context.region.field
        index = field.variables[context.variable]
        # A tail inside a further range may never be evaluated, nor one in a case of a Piecewise.
        nested = any(isinstance(x, Binder) or x.function in CASES for x in node.term.walk())
        with derived() if nested else nullcontext():
            if any(type(y) is Index and y not in inner.indices for x in tails for y in x.walk()):
                raise Obstacle("a term depends on several parts, and does not telescope")
            offsets = {(self.rational(position, inner) - index).whole for position in tails}
            known = sorted(offset for offset in offsets if offset is not None)
            if high is None or context.window or None in offsets or known[-1] - known[0] > 1:
                raise Obstacle("a term depends on several parts, and does not telescope")
            offset = known[0] - (len(known) == 1 and region.holds(low + known[0] - 2))
            marked = [mark.position - low for mark in context.marks]
            if offset not in marked and known[0] in marked:  # A new mark would ask for another.
                offset += region.holds(marked[-1] + low - high - known[0] - 1)
            if len(known) == 1 and offset == known[0] and context.marks:
                inner.region.require(context.marks[-1].position - index - offset - 1)
            start, end = (parts.find(x + offset, context.marks, region) for x in (low, high + 1))
        following = context.marks[context.marks.index(start) :][1:2]
        if following != (end,):
            raise Unsettled(following[0].position - index - offset - _HALF)
        within, window = parts.window(inner.region, index + offset, start, end)
        try:
            terms = self.terms(node.args[0], inner._replace(region=within, window=window))
            term = (
                arithmetic.single(terms, within, "a factor") if isinstance(node, Product) else None
            )
        except Unsettled as obstacle:
            if obstacle.form.names.isdisjoint((HERE, NEXT)):
                raise
            if end == context.marks[-1]:  # The last part is often the exception.
                raise Unsettled(high - index - _HALF) from None
            raise Obstacle("a term has a pole for some sizes of a part") from None
        if isinstance(node, Sum):
            if any({HERE, NEXT} & f.names for x in terms for f, _ in x.factors):  # They may cancel.
                terms = [x for like in collect(terms, within) for x in like.terms]
            return self._sum_over_run(terms, start.tail - end.tail, low, high, context)
        if term is None:
            return []
        kind = PARTS
        with suppress(Obstacle):
            require_regular(term.power(-1), within)
            kind = UNITS
        body = term.substitute({context.variable: field.variables[PLACE] - offset})
        return [Term(field.one, ((Factor(kind, (start.position, end.position), (body,)), 1),))]

    def _sum_over_run(
        self, terms: Terms, points: Ratio, low: Ratio, high: Ratio, context: Context
    ) -> Terms:
        """Multiples of the size add up to multiples of the number of points in the run."""
        variables = context.region.field.variables
        found, rest = [], []
        for term in terms:
            slope = term._replace(scale=term.scale.shift(HERE) - term.scale)
            left = term._replace(
                scale=term.scale - slope.scale * (variables[HERE] - variables[NEXT])
            )
            if (
                term.spans
                or (slope.names | left.names) & {HERE, NEXT}
                or (slope.scale and context.variable in slope.names)
            ):
                raise Obstacle("a sum over the parts is not linear in their sizes")
            if slope.scale:
                require_regular(slope, context.region)
            found.append(slope.scaled(points))
            rest.append(left)
        return add(found + self.summed(rest, low, high, context))


def _free_of(x: Node, index: Node) -> list[Node]:
    """The largest parts that do not hold the index."""
    if index not in x.walk():
        return [x]
    inner = () if isinstance(x, Binder) else x.args
    return [part for argument in inner for part in _free_of(argument, index)]


def cut_for(form: Ratio, name: str, low: Ratio, high: Ratio | None, region: Region) -> Ratio:
    """A place within the range to cut it after, next to where the form changes sign."""
    slope = (form.shift(name) - form).constant
    if not slope or not form.names <= region.integers:
        raise Obstacle("a pole, or a change of case, falls at an unknown place in a range")
    root = region.field.variables[name] - form / slope
    floor = region.floor(root)
    for cut in (floor, floor - 1) if floor == root else (floor,):
        margins = [cut - low + 1] + ([] if high is None else [high - cut])
        if not any(region.holds(-margin) for margin in margins):
            for margin in margins:
                region.require(margin)
            return cut
    raise Obstacle("a pole, or a change of case, falls at an unknown place in a range")
