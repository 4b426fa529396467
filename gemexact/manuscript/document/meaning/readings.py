"""The readings of a step: as it stands, and with what the text says of its symbols."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

from gemexact.errors import InputError
from gemexact.formula.functions import entry
from gemexact.formula.lowering import bounded, linear_parts
from gemexact.formula.nodes import ONE, Add, Inverse, Mul, Name, Neg, Node, Number, Relation, less
from gemexact.formula.unparse import unparse
from gemexact.manuscript.definitions import is_about_compositions
from gemexact.manuscript.document.claims import Reading
from gemexact.manuscript.document.meaning import domains
from gemexact.manuscript.document.meaning.conditions import linked
from gemexact.manuscript.document.meaning.notation import Definition, Formula, Notation, Use, put
from gemexact.manuscript.paper import Part

_MOST = 12
_NEAR = 2  # For so many displays, a symbol keeps a number that was put for it.


def reading(formula: Formula, given: Sequence[Node], values: Mapping[str, Node] = {}) -> Reading:
    """The step under those of the conditions that bear on it, with formulas for some symbols."""
    tree, shared = formula.tree, given
    for _ in values:  # One formula may hold another of the symbols.
        tree, shared = bounded(put(tree, values)), [put(x, values) for x in shared]
    shared = linked(shared, tree.names() | ({"n", "k"} if is_about_compositions(tree) else set()))
    conditions = [unparse(x) for x in shared if isinstance(x, Relation) or _has_only_names(x)]
    text, bearing = Part(unparse(tree), {}, (), tuple(conditions), {}).texts
    assumes = tuple(f"{x.typed} is as in {x.at.place}" for x in formula.definitions)
    return Reading(text, bearing, assumes, tuple(domains.guesses(formula, given)), formula.notes)


def _has_only_names(x: Node) -> bool:
    return str(x.label).lower() == "forall" or all(isinstance(y, Name) for y in x.args)


def _current(notation: Notation, name: str, number: int) -> list[Definition]:
    found = (x for x in notation.names.get(name, []) if x.body is not None)
    return [
        x
        for x in found
        if x.firm or (x.body and x.body.names()) or number - x.number <= _NEAR * (not x.in_prose)
    ]


def _closure(
    notation: Notation, first: Mapping[str, Definition], number: int, *, firm: bool
) -> dict[str, Definition]:
    """These definitions, and those of the symbols in them, short of a circle."""
    found = dict(first)
    waiting = list(found.values())
    for definition in waiting:
        for name in sorted(definition.body.names() - found.keys() if definition.body else ()):
            later = [x for x in _current(notation, name, number)[:1] if x.firm or not firm]
            if later and later[0].body and not later[0].body.names() & found.keys():
                found[name] = later[0]
                waiting += later
    return found


def _is_stated(x: Definition) -> bool:
    """Whether it is a definition, and no special case or aside that may have ended."""
    is_displayed = not x.in_prose and bool(x.declared or (x.body and x.body.names()))
    return not x.ended and (x.firm or is_displayed)


def _with(formula: Formula, given: Sequence[Node], chosen: Mapping[str, Definition]) -> Reading:
    values = {name: x.body for name, x in chosen.items() if x.body}
    stated = [y for x in chosen.values() if _is_stated(x) for y in (*x.rests_on, x)]
    guessed = [name for name, x in chosen.items() if x not in stated]
    notes = (*formula.notes, *(note for x in chosen.values() for note in x.notes))
    definitions = tuple(dict.fromkeys((*formula.definitions, *stated)))
    uses = [*formula.uses, *(Use(x, x.domain) for x in chosen.values())]
    uses += (Use(y, None) for x in chosen.values() for y in x.rests_on)
    whole = Formula(formula.tree, definitions, tuple(dict.fromkeys(notes)), tuple(uses))
    return _supposing(
        reading(whole, given, values), *(f"{x} == {unparse(values[x])}" for x in guessed)
    )


def _supposing(found: Reading, *conditions: str) -> Reading:
    return found._replace(conditions=(*conditions, *found.conditions))


def _usual_relations(names: Iterable[str]) -> Iterator[tuple[str, Node]]:
    """Weights that add up to 1, and a total of parts, which authors seldom spell out."""
    families: dict[str, list[str]] = {}
    for name in sorted(names):
        families.setdefault("p" if name == "q" else name.partition("_")[0], []).append(name)
    for letter, (first, *others) in families.items():
        if others and letter in ("p", "w", "pi", "lambda", "theta", "alpha", "x", "q"):
            yield others[-1], Add(ONE, *(Neg(Name(x)) for x in [first, *others[:-1]]))
        if others[1:] and first in (letter, f"{letter}_0"):
            yield first, Add(*map(Name, others))


def _solved(equation: Node) -> Iterator[tuple[str, Node]]:
    for name in sorted(equation.names(), reverse=True):
        if parts := linear_parts(less(*equation.args), Name(name)):
            yield name, Mul(Neg(parts[1]), Inverse(parts[0]))
            return


def _in_base(x: Node, base: str) -> Node:
    x = x.over([_in_base(y, base) for y in x.args])
    return Mul(x, Inverse(entry("log", 1)(Number(base)))) if x.label == "log" else x


def readings(
    formula: Formula,
    given: Sequence[Node],
    notation: Notation,
    place: tuple[int, int],
    equations: Sequence[Node],
    latex: str,
) -> tuple[list[Reading], int]:
    """The readings to try in order, and the place of the one that may be refuted.

    `place` is the section and number of the display, and `equations` those of the prose near it.
    """
    found, main, (section, number) = [reading(formula, given)], 0, place
    names = formula.tree.names()
    known = {name: x for name in sorted(names) if (x := _current(notation, name, number))}
    latest = {name: x[0] for name, x in known.items()}
    firm = {name: x for name, x in latest.items() if x.firm and x.section == section}
    choices = [{name: x} for name, each in known.items() for x in each]
    choices += map(dict, combinations(latest.items(), 2))
    choices += [latest, _closure(notation, latest, number, firm=False)]
    if firm:
        found.append(_with(formula, given, _closure(notation, firm, number, firm=True)))
        main = 1
    for chosen in filter(None, choices[-2:] + choices[: _MOST - 2]):
        with suppress(InputError):
            found.append(_with(formula, given, chosen))
    guesses = [(x, unparse(y)) for y in equations if y.names() <= names for x in _solved(y)]
    guesses += [(x, f"{x[0]} == {unparse(x[1])}") for x in _usual_relations(names)]
    for (name, value), condition in guesses[:_MOST]:
        with suppress(InputError):
            found.append(_supposing(reading(formula, given, {name: value}), condition))
    has_log = formula.tree.label == "==" and re.search(r"\\log(?![_a-z])", latex)
    for base in ("2", "10") if has_log else ():
        other = reading(formula._replace(tree=_in_base(formula.tree, base)), given)
        found.append(other._replace(excuse=f"it holds if \\log is to the base {base}"))
    return found[: main + 1] + [x for x in dict.fromkeys(found) if x not in found[: main + 1]], main
