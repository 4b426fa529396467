"""An author's own function: any one that satisfies the equations which `given` states for it.

Each equation must give one value from earlier ones, and no value may be given twice. So the
equations have a solution for any choice of the other values, and it is analytic in the real
symbols, as the rules of the checker need.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple
from zlib import crc32

from gmpy2 import mpq

from gemexact.algebra.ratio import Field, Ratio
from gemexact.checker.collect import split_integer
from gemexact.checker.context import Context
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.region import Fact, Region
from gemexact.checker.terms import Args, Factor, Kind, Terms
from gemexact.checker.unfold import Unfolder
from gemexact.errors import InputError
from gemexact.formula.functions import BUILT_IN, CONSTANTS, Member
from gemexact.formula.lowering import Lowering, linear_parts
from gemexact.formula.nodes import (
    ZERO,
    Add,
    Applied,
    Binder,
    Forall,
    Inverse,
    Mul,
    Name,
    Neg,
    Node,
    Relation,
    gap,
    less,
)
from gemexact.formula.numbers import Unknown, Value
from gemexact.formula.values import Compiled, Scope, compiled


class Rule(NamedTuple):
    """Where each of `margins` is not negative, the function is `value`.

    Its own values in that formula are lower, by at most `reach` levels.
    """

    margins: tuple[Fact, ...]
    value: Node
    reach: int


class Sequence(Kind):
    """A factor's arguments are the function's own, and then the `symbols` of its equations."""

    def __init__(self, text: str, places: int, symbols: Iterable[str]) -> None:
        self.text, self.places, self.symbols = text, places, tuple(sorted(symbols))
        self.names = (*(f"_a{i}" for i in range(places)), *self.symbols)
        super().__init__(f"{text}()", len(self.names))
        self.rules: list[Rule] = []
        self.zeros: list[Rule] = []  # They follow from the rules, and each has the value 0.
        self._evaluators: dict[int, Compiled] = {}
        self._instances: dict[Hashable, Terms] = {}
        self.axes: tuple[int, ...] = ()  # The sum of these arguments is the level.

    def meaning(self, *args: Ratio, region: Region) -> Terms:
        """The function as terms."""
        self.require_regular(args, 1, region)
        return [self(*args)]

    def require_regular(self, args: Args, exponent: int, region: Region) -> None:
        super().require_regular(args, exponent, region)
        if self.rules and not all(map(region.is_integer, args[: self.places])):
            raise Obstacle(f"an argument of {self.text} is not known to be an integer")

    def vanishes(self, args: Args, exponent: int, region: Region) -> bool:
        return any(all(region.holds(*x) for x in self.margins(zero, args)) for zero in self.zeros)

    def level(self, factor: Factor) -> tuple[Hashable, int] | None:
        classes, shifts = zip(*map(split_integer, factor.args[: self.places]))
        family = classes, factor.args[self.places :]
        return (family, sum(shifts[i] for i in self.axes)) if self.rules else None

    def margins(self, rule: Rule, args: Args) -> list[Fact]:
        """What must hold for the rule to apply at these arguments."""
        field, values = args[0].field, dict(zip(self.names, args))
        found = []
        for form, strict in rule.margins:
            parts = ((values[m[0][0]] if m else field.one) * c for m, c in form.monomials().items())
            found.append(Fact(sum(parts, field.zero), strict))
        return found

    def is_due(self, rule: Rule, factor: Factor, lowest: int) -> bool:
        """Whether the rule, if it applies, leads to no level below the lowest or to constants."""
        level = sum((factor.args[i] for i in self.axes), factor.args[0].field.zero)
        return not rule.reach or not level.names or level.offset() - rule.reach >= lowest

    def lowered(self, factor: Factor, lowest: int, region: Region) -> Terms | None:
        for rule in (rule for rule in self.rules if self.is_due(rule, factor, lowest)):
            if all(region.holds(*fact) for fact in self.margins(rule, factor.args)):
                with suppress(Obstacle):
                    return self.instance(rule, factor, region)
        return None

    def instance(self, rule: Rule, factor: Factor, region: Region) -> Terms:
        """The rule's value at the factor's arguments."""
        if (key := (id(rule), factor, region)) not in self._instances:
            context = Context(dict(zip(self.names, factor.args)), region)
            self._instances[key] = Unfolder().terms(rule.value, context)
        return self._instances[key]

    def evaluator(self, rule: Rule) -> Compiled:
        """The rule's value as a function of a point."""
        if id(rule) not in self._evaluators:
            self._evaluators[id(rule)] = compiled(rule.value)
        return self._evaluators[id(rule)]

    def value(self, args: tuple[Value, ...], scope: Scope) -> Value:
        """The value of one such function. Those that no equation gives are noted in the scope."""
        if scope.chosen is None or not all(isinstance(x, mpq) for x in args):
            raise Unknown
        if self.rules and any(x.denominator != 1 for x in args[: self.places]):
            raise Unknown
        if (self, args) not in scope.members and isinstance(scope, _Inside):
            raise _Missing(self, args)
        waiting = [(self, args)]  # A stack of our own, since a recurrence may be long.
        while (self, args) not in scope.members:
            scope.spend(1)
            own, point = waiting[-1]
            inside = _Inside(zip(own.names, point))
            inside.chosen, inside.members = scope.chosen, scope.members
            try:
                if rule := next((x for x in own.rules if _applies(x, inside)), None):
                    found = own.evaluator(rule)(inside)
                else:
                    call = f"{own.text}({', '.join(map(str, point[: own.places]))})"
                    found = scope.chosen[call] = mpq(crc32(call.encode()) % 97 + 1)
                scope.members[waiting.pop()] = found
            except _Missing as missing:
                waiting.append(missing.args)
        return scope.members[self, args]


class _Inside(Scope):
    """The values in an equation."""


class _Missing(Exception):
    """A function and its arguments, whose value is needed first."""


def _applies(rule: Rule, point: Scope) -> bool:
    for form, strict in rule.margins:
        terms = ((mpq(int(c.p), int(c.q)), m) for m, c in form.monomials().items())
        margin = sum(c * point[m[0][0]] if m else c for c, m in terms)
        if margin < 0 or (strict and not margin):
            return False
    return True


def _assuming(context: Context, relations: Iterable[Node]) -> Context:
    region = context.region
    for relation in relations:
        form = Unfolder().rational(gap(relation), context)
        if relation.label == "!=" or not form.is_affine:
            raise Obstacle("its conditions are not linear inequalities")
        region = region.assume(form, "=" not in str(relation.label))
        region = region.assume(-form) if relation.label == "==" else region
    return context._replace(region=region)


def _is_plain(x: Node) -> bool:
    return not any(isinstance(y, Member) for y in x.walk())


def _rule(own: Sequence, item: Forall, lowering: Lowering, given: Context) -> Rule:
    """The equation, solved for the value at the highest level."""
    field, bound = given.region.field, {x: Name(f"_b{i}") for i, x in enumerate(item.variables)}
    if len(bound) > own.places:
        raise Obstacle("it has more variables than the function has arguments")
    equation, *conditions = (
        x.over([lowering.lower(side, bound) for side in x.args]) for x in item.relations[::-1]
    )
    tree = less(*equation.args)
    if not all(map(_is_plain, conditions)):
        raise Obstacle("its conditions are not linear inequalities")
    if any(
        isinstance(x, Binder) or (x.function and x.function.of_compositions) for x in tree.walk()
    ):
        raise Obstacle("it holds a sum, a product or a part of a composition")
    members = {
        x: [Unfolder().rational(y, given) for y in x.args[: own.places]]
        for x in tree.walk()
        if isinstance(x, Member) and x.sequence is own
    }
    levels = {x: sum((args[i] for i in own.axes), field.zero) for x, args in members.items()}
    last = max(levels, key=lambda x: levels[x].offset())
    drops = [(levels[last] - level).whole or 0 for x, level in levels.items() if x != last]
    if min(drops, default=1) < 1 or not all(
        given.region.is_integer(x) for args in members.values() for x in args
    ):
        raise Obstacle("none of its values comes after all the others by whole steps")
    # Each variable is named after a place of the last value in which it stands alone.
    places: dict[Node, Node] = {}
    for place, typed, argument in zip(map(Name, own.names), last.args, members[last]):
        variable = Name(str(argument - argument.offset()))
        if variable in bound.values() and variable not in places:
            places[variable] = less(place, typed.replace(dict.fromkeys(bound.values(), ZERO)))
        else:
            conditions.append(Relation("==", place, typed))
    if len(places) < len(bound):
        raise Obstacle("a variable does not stand alone, as n + 1 does, in its last value")
    where = [x.replace(places) for x in conditions]
    bare = given._replace(region=given.region.with_facts(()))
    margins = _assuming(bare, where).region
    if (parts := linear_parts(tree, last)) is None:
        raise Obstacle("it is not linear in its last value")
    leading, rest = (x.replace(places) for x in parts)
    level = sum((field.variables[own.names[i]] for i in own.axes), field.zero)
    if margins.is_empty:
        raise Obstacle("its conditions never hold")
    if drops and not margins.holds(level + 10**9):
        raise Obstacle("it has no start. Add a condition such as n >= 0")
    try:
        within = _assuming(given, where)
        vanishes = not within.region.sign(Unfolder().rational(leading, within))
    except Obstacle:
        vanishes = True
    if vanishes:
        raise Obstacle("its last value has a factor that may be zero. Add a condition against that")
    return Rule(margins.facts, Neg(Mul(rest, Inverse(leading))), max(drops, default=0))


def _is_zero_on(own: Sequence, zero: Rule, context: Context) -> bool:
    """By induction: a rule gives each value there, as multiples of lower ones there."""
    left = [cone := context.region.with_facts(zero.margins)]
    for rule in own.rules:
        left = [x.assume(-form, not strict) for x in left for form, strict in rule.margins]
        left = [x for x in left if not x.is_empty]
        if not (region := cone.with_facts([*cone.facts, *rule.margins])).is_empty:
            for term in Unfolder().terms(rule.value, context._replace(region=region)):
                lower = (own.margins(zero, f.args) for f, _ in term.factors if f.kind is own)
                if not any(all(region.holds(*x) for x in margins) for margins in lower):
                    return False
    return not left


def _find_zeros(own: Sequence, context: Context) -> None:
    """A triangle of numbers is often 0 on either side, although no equation says so."""
    n, k = (context.region.field.variables[x] for x in own.names[:2])
    for first in (0, 1):
        for side in (k - n - 1, first - 1 - k):
            zero = Rule((Fact(n - first), Fact(side)), ZERO, 0)
            with suppress(Obstacle):
                own.zeros += [zero] if _is_zero_on(own, zero, context) else []


def _solve(own: Sequence, items: list[Forall], lowering: Lowering, given: list[Relation]) -> None:
    whole = (*own.names[: own.places], *(f"_b{i}" for i in range(own.places)))
    field = Field(("_k", *whole, *own.symbols))
    context = Context(field.variables, Region(field, frozenset(whole)))
    for relation in given:
        with suppress(Obstacle):
            context = _assuming(context, [relation])
    reasons = []
    for axes in [*((i,) for i in range(own.places)), tuple(range(own.places))]:
        own.axes = axes
        try:
            rules = [_rule(own, item, lowering, context) for item in items]
        except Obstacle as obstacle:
            reasons.append(str(obstacle))
            continue
        for one, other in combinations(rules, 2):
            if not context.region.with_facts([*one.margins, *other.margins]).is_empty:
                raise InputError(
                    f"two equations give the same value of {own.text}. Drop one, or part their "
                    "ranges."
                )
        own.rules = rules
        if own.places == 2:
            _find_zeros(own, context)
        return
    reason = min(reasons, key=lambda text: text.startswith("none"))
    raise InputError(f"an equation for {own.text} is no recurrence that can be used: {reason}.")


def _called(x: Node) -> set[str]:
    return {y.text for y in x.walk() if type(y) is Applied}


def _as_equation(item: Node, names: list[str]) -> Forall | None:
    if isinstance(item, Forall):
        whole = len(set(item.variables)) + len(item.relations) == len(item.args)
        if not (whole and item.args and item.args[-1].label == "==" and _called(item.args[-1])):
            raise InputError(
                "forall takes variables, conditions and one equation for a function of yours. "
                "Write it as forall(n, n >= 0, a(n + 1) == 2*a(n))."
            )
        return item
    if item.label != "==" or _called(item).isdisjoint(names):
        return None
    if any(x.names() for x in item.walk() if type(x) is Applied):
        raise InputError(
            "an equation for a function of yours must say for which arguments it holds. "
            "Write it as forall(n, n >= 0, a(n + 1) == 2*a(n))."
        )
    return Forall("forall", item)


def read_sequences(statement: Node, items: list[Node]) -> tuple[dict[str, Sequence], list[Node]]:
    """The functions that the items of `given` declare, and the items that are not about them.

    An equation is for the last one declared of the functions that it holds.
    """
    heads = [x for x in items if type(x) is Applied and x.text.lower() == "function"]
    heads = [x for x in heads if all(isinstance(y, Name) for y in x.args)]
    names = list(dict.fromkeys(str(y.label) for x in heads for y in x.args))
    items = [x for x in items if x not in heads]
    equations = {x: equation for x in items if (equation := _as_equation(x, names))}
    others, found = [x for x in items if x not in equations], dict[str, Sequence]()
    if not names and not equations:
        return found, others
    if strangers := set().union(*map(_called, equations)).difference(names):
        raise InputError(f"{min(strangers)} is not declared. Add function({min(strangers)}).")
    everything = Add(statement, *items)
    plain = [x for x in others if isinstance(x, Relation) and not _called(x)]
    given = [x.over(list(map(Lowering().lower, x.args))) for x in plain]
    for place, name in enumerate(names):
        if name in everything.names() or name.lower() in BUILT_IN:
            raise InputError(f"{name} is also a symbol or a built-in function. Rename yours.")
        calls = (x for x in everything.walk() if type(x) is Applied and x.text == name)
        if len(arities := {len(x.args) for x in calls}) > 1 or 0 in arities:
            raise InputError(f"{name} must have the same number of arguments everywhere.")
        own = [x for x in equations.values() if _called(x).intersection(names[place:]) == {name}]
        earlier = (found[y].symbols for x in own for y in _called(x) & found.keys())
        symbols = set().union(*(x.names() for x in own), *earlier) - CONSTANTS.keys()
        if arities:
            found[name] = Sequence(name, arities.pop(), symbols)
        if own:
            _solve(found[name], own, Lowering(sequences=found), given)
    return found, others
