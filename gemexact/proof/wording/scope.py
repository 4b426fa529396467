"""In words, which points a proof covers: the readings of the symbols, poles and reversed ranges."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from gemexact.algebra.balls import precise
from gemexact.algebra.clock import GIVING_UP, briefly
from gemexact.algebra.ratio import Ratio
from gemexact.checker.arithmetic import rational, single
from gemexact.checker.context import Context
from gemexact.checker.goals import opening
from gemexact.checker.kinds.gamma import GAMMA
from gemexact.checker.kinds.power import POWER, Exponential
from gemexact.checker.obstacles import Obstacle
from gemexact.checker.parts import HERE, TAILS
from gemexact.checker.region import Region
from gemexact.checker.statement import Statement
from gemexact.checker.terms import Terms
from gemexact.checker.unfold import Unfolder
from gemexact.errors import InputError
from gemexact.formula.functions import CONSTANTS, SQRT, TAIL, entry
from gemexact.formula.lowering import Lowering
from gemexact.formula.nodes import (
    INFINITY,
    ONE,
    RELATIONS,
    TRUE,
    Add,
    Binder,
    Calculus,
    Derivative,
    Inverse,
    K,
    Limit,
    Mul,
    Name,
    Neg,
    Node,
    Number,
    Piecewise,
    Power,
    Product,
    Relation,
    gap,
    is_index_name,
    is_infinite,
    less,
    natural,
)
from gemexact.formula.numbers import Pole, Unknown
from gemexact.formula.unparse import unparse
from gemexact.formula.values import Scope, compiled
from gemexact.proof.verdict import listed
from gemexact.proof.wording.writing import positive_text

_UNKNOWN = (Obstacle, InputError, *GIVING_UP)
_SIZE, _GAMMAS = entry("size", 1), (entry("gamma", 1), entry("factorial", 1))
_LISTED, _FAR = 6, 10**6
_CORNERS = ("abs", "max", "min", "Piecewise")
_MOVES = {"joined": 0, "opened": 1, "rest": -1}  # What each adds to k.
_POSITIONS = {"size": 0, "joined": 0, "tail": 1, "opened": 1}  # How far each may pass k.
_EULER = "`e` is Euler's number"
REVERSED = "a reversed range follows Karr's convention"


def readings(statement: Statement) -> str:
    """The kind and range of each symbol."""
    natural = list(statement.natural)
    own = ("n", "k") if statement.has_parts else ("n",) if statement.has_total else ()
    others = [x for x in statement.symbols if x not in own and x not in natural]
    groups = {
        "every composition (of any n, into k parts)": ["."] * statement.has_parts,
        "every n >= 1": ["."] * (own == ("n",)),
        "all integers {} >= 0": natural,
        "all integers {}": [x for x in others if x in statement.integers],
        "all real {}": [x for x in others if x not in statement.integers],
    }
    parts = [words.format(", ".join(names)) for words, names in groups.items() if names]
    given = f", given `{statement.given}`" if statement.given else ""
    given += f", where {_EULER}" * statement.euler
    for limit in (x for x in statement.difference.walk() if isinstance(x, Limit)):
        if getattr(limit.index, "whole", False):
            given += f", with a limit over integers {limit.index.text}"
        elif limit.args[2] is not INFINITY and limit.index.text in statement.symbols:
            given += f", with {limit.index.text} tending to its limit from within these conditions"
    return (f"for {' and '.join(parts)}" if parts else "for the numbers as they stand") + given


def _terms(trees: Sequence[Node], context: Context) -> tuple[list[Terms], Region]:
    """Typed formulas as terms. Each size and tail counts as any value that it could have."""
    field, region, values = context.region.field, context.region, dict(context.values)
    nodes = (y for x in trees for y in x.walk())
    found = dict.fromkeys(y for y in nodes if y.function in (_SIZE, TAIL))
    stand_ins = {node: Name(name) for node, name in zip(found, TAILS) if name in field.places}
    for node, name in stand_ins.items():
        values[name.text] = points = field.variables[name.text]
        least = field.one
        if node.function is TAIL:
            least = values["k"] + 1 - Unfolder().rational(Lowering().lower(node.args[0]), context)
        region = region.between(points, least, values["n"])
    for node, name in stand_ins.items():
        if node.function is _SIZE and (tail := stand_ins.get(TAIL(*node.args))):
            region = region.assume(values[tail.text] - values[name.text])
    context = context._replace(values=values, region=region)
    lowered = (Lowering().lower(x.replace(stand_ins) if stand_ins else x) for x in trees)
    return [Unfolder().terms(tree, context) for tree in lowered], region


def _value(x: Node, context: Context) -> Ratio | None:
    with suppress(*_UNKNOWN):
        (terms,), region = _terms([x], context)
        return rational(terms, region, "")
    return None


def _surely(
    args: Sequence[Node],
    context: Context,
    forms: Callable[..., Iterable[Ratio]] = lambda *values: values,
    strict: bool = False,
) -> bool:
    """Whether these forms of the arguments are positive, or not negative."""
    with suppress(*_UNKNOWN):
        values, region = _terms(args, context)
        return all(
            region.holds(x, strict) for x in forms(*(rational(v, region, "") for v in values))
        )
    return False


def _never_zero(x: Node, context: Context, *, positive: bool = False) -> bool:
    with suppress(*_UNKNOWN):
        (terms,), region = _terms([x], context)
        if (term := single(terms, region, "")) and not any(f.body for f, _ in term.factors):
            signed = [term.scale, *(f.args[0] for f, _ in term.factors if f.kind is POWER)]
            below = (f.args[0] for f, e in term.factors if f.kind is GAMMA and e < 0)
            known = all(f.kind is GAMMA or isinstance(f.kind, Exponential) for f, _ in term.factors)
            signs = [term.scale, *(f.args[0] for f, _ in term.factors if f.kind in (POWER, GAMMA))]
            return (
                known
                and (not positive or all(region.holds(z, True) for z in signs))
                and all(map(region.sign, signed))
                and all(region.holds(z, True) for z in below)
            )
    return False


def _varies(x: Node) -> bool:
    of_parts = (y.function and y.function.of_compositions for y in x.walk())
    return bool(x.names() - CONSTANTS.keys()) or any(of_parts)


def _has_value(constant: Node) -> bool:
    """False only where it is seen to be undefined, as in one case of a Piecewise."""
    try:
        with suppress(Unknown, *_UNKNOWN), precise():
            compiled(Lowering().lower(constant))(Scope())
    except Pole:
        return False
    return True


def _divisors(x: Node) -> list[Node]:
    if isinstance(x, Mul | Neg):
        return [factor for argument in x.args for factor in _divisors(argument)]
    if isinstance(x, Power) and (isinstance(x.args[1], Number) or not x.args[0].names()):
        return _divisors(x.args[0])
    plain = x.function in (*_GAMMAS, _SIZE) or (natural(x) and isinstance(x, Number))
    return [] if plain or x.label in CONSTANTS else [x]


def _is_finite(x: Node, context: Context) -> bool:
    function, args = x.function, x.args
    if x.label == "log" and _never_zero(args[0], context, positive=True):
        return True
    if function is SQRT:
        return _surely(args, context)
    if isinstance(x, Power) or (function and function.counts == (1,)):
        length = _value(args[1], context)
        whole = length is not None and context.region.is_integer(length)
        if whole and (x.label == "binomial" or _surely(args[1:], context)):
            return True  # It is a polynomial.
        if isinstance(x, Power):
            return _surely(args[:1], context, strict=True) or (
                whole and _never_zero(args[0], context)
            )
    if function and not function.of_compositions:
        values = (_value(args[place], context) for place in function.integers)
        if not all(value is None or context.region.is_integer(value) for value in values):
            return False
    if function and function.lists:  # It is taken as its series, even where that would end first.
        return _surely(args[1].args, context, strict=True)
    if function is None or function.finite is None:
        return True
    return _surely(args, context, function.finite, strict=True)


def exceptions(x: Node, context: Context) -> Iterator[str]:
    """What must hold for the typed formula to be defined, as far as it does not follow anyway."""
    if isinstance(x, Calculus):
        yield from _in_calculus(x, context)
        return
    if isinstance(x, Binder):
        yield from _in_range(x, context)
        return
    if isinstance(x, Piecewise):
        yield from _in_cases(x, context)
        return
    name = x.function.name if x.function else ""
    if name in _POSITIONS and "k" in context.values:
        position, last = x.args[-1], Add(K, ONE) if _POSITIONS[name] else K
        if not _surely([less(position, ONE), less(last, position)], context):
            yield f"`1 <= {unparse(position)} <= {unparse(last)}`"
    values, variables = context.values, context.region.field.variables
    if name == "total":
        region = context.region.assume(variables["k"] - 1)
        context = context._replace(values={**values, "k": variables["k"]}, region=region)
    elif name in _MOVES and "k" in values:
        # Without the first part, n is only known to be at least k.
        k, n = values["k"] + _MOVES[name], values["n"] + 1 if name != "rest" else variables[HERE]
        region = context.region.assume(n - k)
        context = context._replace(values={**values, "k": k, "n": n}, region=region)
    if isinstance(x, Inverse):
        for divisor in _divisors(x.args[0]):
            if isinstance(divisor, Product):
                yield from _in_range(Product(Inverse(divisor.term), *divisor.args[1:]), context)
            elif not _never_zero(divisor, context) and (
                _varies(divisor) or not _has_value(Inverse(divisor))
            ):
                yield f"`{unparse(divisor)} != 0`"
        for factor in x.args[0].args if isinstance(x.args[0], Mul) else x.args:
            # 1/gamma has no poles.
            yield from exceptions(factor.args[0] if factor.function in _GAMMAS else factor, context)
        return
    polynomial = isinstance(x, Power) and natural(x.args[1]) is not None
    if (name or isinstance(x, Power)) and not polynomial:
        if not (_is_finite(x, context) if _varies(x) else _has_value(x)):
            yield f"`{unparse(x)}` is defined"
    for argument in x.args:
        yield from exceptions(argument, context)


def _parted(condition: Node, context: Context) -> tuple[list[Region], list[Region]]:
    """Regions that cover the points where it holds, and those where it does not."""
    region = context.region
    if not isinstance(condition, Relation) or (form := _value(gap(condition), context)) is None:
        return [region], [region] * (condition != TRUE)
    holds, parts = RELATIONS[condition.text.replace("<", ">")], ([], [])  # type: ignore[var-annotated]
    for side in (1, 0, -1):
        part = region.assume(form * side, True) if side else region.assume(form).assume(-form)
        parts[not holds(side, 0)].extend([] if part.is_empty else [part])
    return parts


def _in_cases(x: Piecewise, context: Context) -> Iterator[str]:
    left = [context.region]
    for value, condition in (pair.args for pair in x.args):
        before, left = left if len(left) <= _LISTED else [context.region], []
        for within in (context._replace(region=region) for region in before):
            yield from exceptions(condition, within)
            inside, outside = _parted(condition, within)
            left += outside
            for region in inside:
                yield from exceptions(value, context._replace(region=region))


def _in_range(x: Binder, context: Context) -> Iterator[str]:
    first, last = x.args[2:]
    low, high = (None if is_infinite(end) else _value(end, context) for end in (first, last))
    yield from exceptions(less(last, first), context)
    if not (is_infinite(first) or is_infinite(last)):
        if low is None or high is None or not context.region.holds(high - low + 1):
            yield REVERSED
            if isinstance(x, Product):
                yield f"`{unparse(x.term)} != 0` on a reversed range"
    inner = context.inside(x.index, low or context.region.field.zero, high).by_name()
    yield from exceptions(x.term, inner._replace(region=context.region) if low is None else inner)


def _in_calculus(x: Calculus, context: Context) -> Iterator[str]:
    """The proof has dealt with the poles in the variable of an integral or a limit."""
    for end in x.args[2:]:
        yield from exceptions(end, context)
    variable = context.region.field.variables[context.real_variable]
    point = _value(x.args[2], context) if isinstance(x, Derivative) else None
    values = {**context.values, x.index.text: variable if point is None else point}
    inner = context._replace(values=values, depth=context.depth + 1)
    if isinstance(x, Limit) and (sign := is_infinite(x.args[2])):
        inner = inner._replace(region=inner.region.assume(variable * sign - _FAR))
    own = rf"\b{re.escape(x.index.text)}\b"
    for item in exceptions(x.term, inner):
        if isinstance(x, Derivative) or not re.search(own, item):
            yield item
    if isinstance(x, Derivative) and any(y.label in _CORNERS for y in x.term.walk()):
        yield f"`{unparse(x)}` is defined"


def _needs(statement: Statement, context: Context) -> tuple[list[str], list[str]]:
    """What the sides need to be defined, and the note on reversed ranges if there may be one."""
    if statement.euler:  # It is a positive number like any other.
        context = context._replace(values={**context.values, "e": context.region.field.number(3)})
    with briefly():
        found = list(dict.fromkeys(exceptions(statement.typed, context)))
    return [item for item in found if item != REVERSED], [REVERSED] * (REVERSED in found)


def describe(statement: Statement, context: Context) -> str:
    """All that a proof of the statement covers."""
    poles, reversal = _needs(statement, context)
    parts = [readings(statement) + ", where the conditions hold" * bool(statement.conditions)]
    if poles or statement.has_parts or statement.has_total:
        needs = f", which needs: {listed(poles, _LISTED)}" if poles else ""
        parts.append(f"wherever both sides are defined{needs}")
    return "; ".join(parts + reversal)


def _at_the_limit(statement: Statement, region: Region) -> Iterator[str]:
    """The conditions under which a limit can be taken from within those that were typed."""
    if statement.limiting:
        typed = replace(statement, relations=statement.relations[: -len(statement.limiting)])
        wider = opening(typed, lambda names: region.field).region
        more = (x.form for x in region.facts if not wider.holds(*x))
        yield from (f"`{positive_text(form, '>=')}`" for form in more)


def provisos(statement: Statement, context: Context) -> tuple[str, ...]:
    """In brief, what a proof leaves out or takes for granted beyond what its author typed."""
    poles, reversal = _needs(statement, context)
    assumed = (statement.integers & statement.limits) - statement.declared
    unusual = [f"`integer({x})`" for x in sorted(assumed) if not is_index_name(x)]
    unusual += [f"`{x} >= 0`" for x in statement.natural if not is_index_name(x)]
    unusual += _at_the_limit(statement, context.region)
    return (*unusual, *[_EULER] * statement.euler, *poles, *reversal)
