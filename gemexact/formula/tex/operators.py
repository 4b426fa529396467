"""Sums, products, integrals, limits and derivatives: their variables, and how far they reach."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gemexact import limits
from gemexact.formula.nodes import (
    ONE,
    SIDES,
    Binder,
    Derivative,
    Integral,
    Inverse,
    Limit,
    Mul,
    Name,
    Neg,
    Node,
    Product,
    Sum,
    is_infinite,
    less,
    natural,
)
from gemexact.formula.substitution import substituted
from gemexact.formula.tex.cursor import Cursor
from gemexact.formula.tex.letters import letter, name_of, starts_name, symbol_name, variable
from gemexact.formula.tex.ranges import completed, limit_of, ranges
from gemexact.formula.tex.tokens import (
    THIN,
    Token,
    argument,
    split,
    stretches,
    texts,
)
from gemexact.formula.tex.trees import Indexed, product_of, sum_of, table
from gemexact.formula.unparse import unparse

OPERATORS = (r"\sum", r"\prod", r"\int", r"\lim")
_USUAL_VARIABLES = {*"xyztuv"}
_DECORATIONS = {*"^_'!"}
_PLAIN_VARIABLE = "only an integral in a plain variable is read. Write dx, or substitute a letter."


def _is_operator(x: Node) -> bool:
    return isinstance(x, Binder) and not isinstance(x, Derivative)


def _reach(cursor: Cursor, names: Sequence[str], what: str) -> tuple[Node, list[Node]]:
    """Pass the term of an operator. Also give the factors after it that stand outside."""
    attempt, own = cursor.attempt, set(names)
    with attempt.binding(*names):
        factors = cursor.factors()
    last = max((i for i, x in enumerate(factors) if own & x.names()), default=0)
    inside, outside = factors[: last + 1], factors[last + 1 :]
    while outside and not _is_operator(outside[0]):
        if what == "product" and own & inside[-1].names():
            if not attempt.doubt("Put brackets around the product, or around its term."):
                break
        inside.append(outside.pop(0))
    if what == "product" and outside and _is_operator(outside[0]):
        attempt.note("a product ends where a sum or product without its index begins")
    if cursor.peek().text in ("+", "-") and cursor.peek(1).text not in OPERATORS and not outside:
        attempt.note(f"the {what} ends at the next + or - outside brackets")
    return product_of(inside), outside


def _unclosed(cursor: Cursor, x: Binder, outside: Sequence[Node]) -> list[Node]:
    if not outside:
        cursor.unclosed.append(x)
    return [x, *outside]


def reaching(cursor: Cursor, terms: list[Node], unclosed: Sequence[list[Binder]]) -> list[Node]:
    """The terms of a sum. If later ones hold the index of an operator, it may reach over them.

    `unclosed` has, for each term, the operators that stand in no brackets at its end.
    """
    last = {name: i for i, x in enumerate(terms) for name in x.names()} if any(unclosed) else {}
    for place, operators in enumerate(unclosed):
        for x in operators:
            end = last.get(x.index.text, 0)
            if end > place and x.index.text not in cursor.attempt.bound:
                if cursor.attempt.doubt("Put brackets around the term of the sum or product."):
                    wider = x.over([sum_of([x.term, *terms[place + 1 : end + 1]]), *x.args[1:]])
                    return [*terms[:place], terms[place].replace({x: wider}), *terms[end + 1 :]]
    return terms


def sum_or_product(cursor: Cursor) -> list[Node]:
    """Pass \\sum or \\prod with its term, and give it with any factors that follow it."""
    sign = cursor.pop()
    below, above = cursor.scripts()
    kind = Sum if sign.text == r"\sum" else Product
    if not below:
        cursor.fail(f"{sign.text} names no index. Write it as {sign.text}_{{k=0}}^n.", sign)
    if kind is Sum and texts(below[1:]) in ([r"\models", "n"], [r"\vDash", "n"]) and not above:
        return [table("total", product_of(cursor.factors()))]
    found = ranges(cursor, below, above)
    term, outside = _reach(cursor, [x.name for x in found], kind.__name__.lower())
    for x in reversed(found):
        low, high = completed(cursor, x, term if kind is Sum else ONE, sign)
        if x.low is not None and x.low is x.high:
            named = {y: Name(x.name) for y in term.walk() if name_of(y) == x.name}
            term = substituted(term.replace(named), {x.name: low})
        else:
            term = _unclosed(cursor, kind(term, Name(x.name), low, high), outside)[0]
    return [term, *outside]


def _d_length(tokens: Sequence[Token], *, partial: bool = False) -> int:
    """How many tokens at the start spell the d of a differential."""
    if texts(tokens[:1]) in ([r"\mathrm"], [r"\text"]) and tokens[1:]:
        return 2 * (texts(argument(tokens[1])) == ["d"])
    if texts(tokens[:1]) == ["{"]:
        return int(0 < len(tokens[0].inside) == _d_length(tokens[0].inside))
    return int(texts(tokens[:1]) in (["d"], [r"\dd"], [r"\partial"] * partial or ["d"]))


def _differentials(cursor: Cursor, tokens: Sequence[Token]) -> list[tuple[int, int, str]]:
    """Where each dx starts and ends, and its variable, if plain. Upright ones rule out italic."""
    found = []
    for start in range(len(tokens)):
        length = _d_length(tokens[start : start + 2])
        if not length or (start and tokens[start - 1].text in ("^", "_", r"\mathrm", r"\text")):
            continue
        rest = cursor.over(tokens[start + length : start + length + 8])
        if rest.peek().text == "{" and (name := variable(cursor, rest.peek().inside)):
            found.append((start, start + length + 1, name))
        elif starts_name(rest.peek()) and not _d_length(rest.tokens):
            name = symbol_name(rest)
            if rest.peek().text == "^" or (
                rest.peek().text == "(" and not rest.peek().gap and start
            ):
                cursor.fail(_PLAIN_VARIABLE, tokens[start])
            found.append((start, start + length + rest.position, name))
        elif rest.peek().text in ("(", "["):
            if tokens[start].text != "d" or tokens[start].gap >= THIN:
                found.append((start, start + length + 1, ""))
        elif tokens[start].text != "d":
            cursor.fail("this differential has no variable. Write it as dx.", tokens[start])
    for start, end, _ in found:
        if {*texts(tokens[end : end + 1])} & _DECORATIONS:
            cursor.fail(_PLAIN_VARIABLE, tokens[start])
    upright = [x for x in found if tokens[x[0]].text != "d"]
    return upright if len(upright) > texts(tokens).count(r"\int") else found


def _stretch(cursor: Cursor) -> list[Token]:
    """The tokens up to the next term that starts with an integral of its own."""
    found: list[Token] = []
    for place in range(cursor.position, len(cursor.tokens)):
        if texts(cursor.tokens[place : place + 2]) in (["+", r"\int"], ["-", r"\int"]):
            break
        found.append(cursor.tokens[place])
    return found


def _lift_differential(cursor: Cursor) -> None:
    """Turn \\frac{x\\,dx}{y} into dx \\frac{x}{y}, if it comes before any other differential."""
    rest = _stretch(cursor)
    stop = cursor.position + len(rest)
    if rest and rest[0].text == "{" and len(parts := split(rest[0].inside, r"\over")) == 2:
        rest[:1] = [Token(r"\frac", rest[0].place), *(replace(rest[0], inside=x) for x in parts)]
    for place, token in enumerate(rest[:-1]):
        if token.text == r"\int":
            break
        above = rest[place + 1].inside
        if token.text == r"\frac" and not _is_derivative(rest[place + 1 : place + 3]):
            if len(found := _differentials(cursor, above)) == 1:
                start, end, _ = found[0]
                if not _differentials(cursor, rest[:place]):
                    scripted = {*texts(rest[place + 3 : place + 4])} & _DECORATIONS
                    if scripted or {*texts(above[end:])} & {"+", "-"}:
                        cursor.fail("write this differential after the fraction.", above[start])
                    others = (*above[:start], *above[end:]) or (Token("1", token.place),)
                    rest[place + 1] = replace(rest[place + 1], inside=others)
                    cursor.tokens[cursor.position : stop] = [*above[start:end], *rest]
                break


def _inner_derivative(cursor: Cursor, group: Token, in_limits: set[str]) -> tuple[str, list[Node]]:
    """For d(g), the variable of g, and the factors of the derivative of g in it."""
    g = cursor.read(group.inside)
    names = g.names() - in_limits - cursor.attempt.symbols
    if len(names := names & _USUAL_VARIABLES or names) != 1:
        cursor.fail("write this differential as a multiple of dx.", group)
    cursor.attempt.note("in an integral with d(g(t)), the limits are those of t")
    t = Name(min(names))
    factors = list(g.args) if isinstance(g, Mul) else [g]
    if [x for x in factors if t.text in x.names()] == [t]:
        return t.text, [x for x in factors if x != t]
    return t.text, [Derivative(g, t, t)]


def integral(cursor: Cursor) -> list[Node]:
    """Pass \\int with its limits, integrand and differential, which may also stand first."""
    sign, attempt = cursor.pop(), cursor.attempt
    below, above = cursor.scripts()
    if below and not above and texts(below) == [r"\mathbb", "{"] and str(below[1]) == "{R}":
        low, high = Neg(Name("oo")), Name("oo")
    elif below and above:
        low, high = (cursor.read(split(x, "=")[-1]) for x in (below, above))  # type: ignore[assignment]
    else:
        cursor.fail("an integral needs two limits. Write it as \\int_a^b f(x)\\,dx.", sign)
    rest = _stretch(cursor)
    if len(_differentials(cursor, rest)) <= texts(rest).count(r"\int"):
        _lift_differential(cursor)
        rest = _stretch(cursor)
    found = _differentials(cursor, rest)
    if len(found) > 1 + texts(rest).count(r"\int") and not cursor.attempt.bound:
        cursor.fail("more than one d here may be the differential. Write \\mathrm{d}.", sign)
    own = [x for count, x in enumerate(found) if texts(rest[: x[0]]).count(r"\int") == count]
    if not own:
        cursor.fail("the integral has no differential. End it with dx.", sign)
    start, end, name = own[0]
    scale: list[Node] = []
    if not name:
        name, scale = _inner_derivative(cursor, rest[end - 1], low.names() | high.names())
    for script in filter(None, (below, above)):
        limit_of(cursor, script, [name])
    attempt.survey.integrated.add(name)
    cursor.position += end
    outside: list[Node] = []
    with attempt.binding(name):
        term = cursor.read(rest[:start]) if start else ONE
    if not start and cursor.has_factor():
        term, outside = _reach(cursor, [name], "integral")
    elif cursor.peek().text == "/":
        with attempt.binding(name):
            cursor.pop()
            term = product_of([term, Inverse(cursor.factor())])
    x = Integral(product_of([term, *scale]), Name(name), low, high)
    return [x, *outside] if start else _unclosed(cursor, x, outside)


def limit(cursor: Cursor) -> list[Node]:
    """Pass \\lim with its variable, its point and its term."""
    sign = cursor.pop()
    below, above = cursor.scripts()
    parts = split(below or (), r"\to", r"\uparrow", r"\downarrow")
    if above or len(parts) != 2 or not (name := variable(cursor, parts[0])):
        cursor.fail("write a limit as \\lim_{n \\to \\infty}.", sign)
    arrow, point, side = texts(below or ()), parts[1], None
    if point[1:] and (mark := texts(argument(point[-1]))) in (["+"], ["-"]):
        side, point = SIDES[mark[0]], point[: -2 if point[-2].text in ("^", "_") else -1]
    if r"\to" not in arrow:
        written, side = side, 1 if r"\downarrow" in arrow else -1
        if written not in (None, side):
            cursor.fail("the arrow and the sign name opposite sides. Remove one.", sign)
    at = cursor.read(point)
    term, outside = _reach(cursor, [name], "limit")
    side = None if is_infinite(at) else side
    return _unclosed(cursor, Limit(term, Name(name), at, side=side), outside)


def _is_derivative(parts: Sequence[Token]) -> bool:
    if len(parts) != 2:
        return False
    above, below = map(argument, parts)
    length = _d_length(below, partial=True)
    is_d = bool(length and below[length:] and starts_name(below[length]))
    return is_d and bool(_d_length(above, partial=True)) and not {"+", "-"} & {*texts(below)}


def derivative(cursor: Cursor) -> list[Node]:
    """Pass \\frac{d}{dx} with what it acts on, or nothing if this fraction is no derivative."""
    if not _is_derivative([cursor.peek(1), cursor.peek(2)]):
        return []
    sign, above, below = cursor.pop(), cursor.argument(), cursor.argument()
    top = cursor.over(above[_d_length(above, partial=True) :])
    bottom = cursor.over(below[_d_length(below, partial=True) :])
    name = symbol_name(bottom)
    orders = [cursor.read(x.script()) if x.take("^") else ONE for x in (top, bottom)]
    order = natural(orders[0]) or 0
    if orders[0] != orders[1] or bottom.peek().text or not 0 < order <= limits.DERIVATIVES:
        cursor.fail(
            f"only a derivative in one variable, of order {limits.DERIVATIVES} at most, is read.",
            sign,
        )
    cursor.attempt.survey.alone.add(name)
    outside: list[Node] = []
    if top.peek() is not top.end:
        term = cursor.read(top.tokens[top.position :])
    else:
        bracket = cursor.peek().text in ("(", "[", r"\{")
        first, *others = cursor.factors()
        if bracket and any(name in x.names() for x in others):
            if not cursor.attempt.doubt("Put brackets around all that is differentiated."):
                outside, others = others, []
        term = product_of([first, *others])
        if cursor.peek().text in ("+", "-") and not outside and (others or not bracket):
            cursor.attempt.note("the derivative ends at the next + or - outside brackets")
    if name not in term.names():
        cursor.fail(f"{unparse(term)} is an unknown function of {name}. Write it out.", sign)
    if term.names() != {name}:
        cursor.attempt.note("in a derivative, no other symbol depends on the variable")
    for _ in range(order):
        term = Derivative(term, Name(name), Name(name))
    return [term, *outside]


def at_bar(cursor: Cursor, x: Node, earlier: Sequence[Token]) -> Node:
    """Pass the bar and the scripts of F(x)|_a^b. The `earlier` terms must be no part of F."""
    bar = cursor.pop()
    value = evaluated(cursor, x)
    letters = {letter(token) for tokens in stretches(earlier) for token in tokens}
    if letters & (x.names() - value.names()) and not {"|", r"\int"} & {*texts(earlier)}:
        cursor.fail("it is not clear where this bar's formula starts. Mark it with \\left.", bar)
    return value


def evaluated(cursor: Cursor, x: Node) -> Node:
    """Pass the scripts of [F(x)]_a^b or of F(x)|_{x=a}, and give F(b) - F(a) or F(a)."""
    mark, attempt = cursor.peek(), cursor.attempt
    ends = [split(end, "=") for end in cursor.scripts() if end]
    points = [cursor.read(end[-1]) for end in ends]
    names = {variable(cursor, end[0]) for end in ends if end[1:]}
    if not names and len(ends) == 2:
        names = x.names().difference(*(point.names() for point in points), {"e", "pi"})
        for likely in (attempt.survey.integrated, names - attempt.symbols, _USUAL_VARIABLES):
            names = names & likely or names
        if len(names) == 1 or not attempt.survey.complete:
            names = {min(names, default="x")}
            attempt.note(f"the bracket with two limits is evaluated in `{min(names)}`")
    subscripted = {name for y in x.walk() if isinstance(y, Indexed) for name in y.names()}
    if len(names) != 1 or names & {"", *subscripted} or any(end[2:] for end in ends):
        cursor.fail("name the variable of these limits, as in [F(x)]_{x=a}^{b}.", mark)
    attempt.survey.alone.add(name := min(names))
    values = [
        Limit(x, Name(name), at) if is_infinite(at) else substituted(x, {name: at}) for at in points
    ]
    return less(*values[::-1]) if values[1:] else values[0]
