"""The steps of one chain, each as a claim or with the cause for skipping it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from gemexact.checker.statement import given_items
from gemexact.errors import InputError
from gemexact.formula.functions import CONSTANTS
from gemexact.formula.nodes import Binder, Call, Name, Node, Relation
from gemexact.formula.tex import AmbiguousLatex
from gemexact.manuscript.document.claims import Claim, Reading, Step
from gemexact.manuscript.document.meaning import prose, scopes
from gemexact.manuscript.document.meaning.doubts import doubt, misreading, naming
from gemexact.manuscript.document.meaning.notation import Formula
from gemexact.manuscript.document.meaning.readings import reading, readings
from gemexact.manuscript.document.meaning.sides import Sides
from gemexact.manuscript.document.structure.layout import DEFINED_AS, DEFINES, RELATIONS
from gemexact.manuscript.document.structure.tokens import printable, spelled, typed

_ELEMENTARY = {"sqrt", "exp", "log", "sin", "cos", "tan", "abs", "min", "max", "floor", "ceiling"}
_NUMBERS = {"oo", *CONSTANTS}
_SIGNS = {"==": "=", "<=": r"\le", ">=": r"\ge"}


def _cause(error: InputError) -> str:
    """The first sentence of the message, or all of it with the readings that it names."""
    if isinstance(error, AmbiguousLatex):
        first, *others = str(error).split("\n")
        return printable(
            first + " Either" * bool(others) + " or".join(f" `{x.strip()}`" for x in others)
        )
    return printable(re.split(r"\.\s+(?=[A-Z])|\n", str(error))[0]).rstrip(".")


def _is_elementary(tree: Node) -> bool:
    return not any(
        isinstance(x, Binder) or (isinstance(x, Call) and x.label not in _ELEMENTARY)
        for x in tree.walk()
    )


def _formula(sides: Sides, start: int, i: int, pochhammer: str = "") -> Formula:
    """Both sides are read together, so that a letter means the same in each."""
    chain, read = sides.chain, sides.notation.read
    relation, right = RELATIONS[chain.signs[i].text], chain.sides[i + 1]
    if not start and (quantity := sides.setting.requests.quantity):
        formula = read(right, sides.symbols, pochhammer)
        notes = (f"the left side is {quantity.words}", *formula.notes)
        return formula._replace(tree=Relation(relation, quantity.tree, formula.tree), notes=notes)
    sign = chain.signs[i].beside(_SIGNS.get(relation, relation))
    formula = read([*chain.sides[start], *sign, *right], sides.symbols, pochhammer)
    if not isinstance(formula.tree, Relation):
        raise InputError("it holds more than one relation.")
    if formula.definitions and formula.tree.args[0] == formula.tree.args[1]:
        raise InputError(f"it repeats line {formula.definitions[-1].at.line}.")
    return formula


def _other_factorial(sides: Sides, start: int, i: int, usual: Reading) -> Iterator[Reading]:
    setting, choice = sides.setting, {"rising": "falling"}.get(sides.notation.pochhammer, "rising")
    if setting.pochhammer or setting.vocabulary.says_rising or "f(" not in usual.text:
        return
    with suppress(InputError):
        if (other := reading(_formula(sides, start, i, choice), sides.given)).text != usual.text:
            yield other._replace(
                excuse=f"it holds if (x)_n is the {choice} factorial. Say so with the comment "
                f'"gemexact: pochhammer {choice}"'
            )


def _require_claim(sides: Sides, start: int, i: int) -> None:
    """Raise the cause for skipping the step, if its sides show one."""
    chain, requests, sign = sides.chain, sides.setting.requests, sides.chain.signs[i].text
    is_tied = bool(requests.quantity) and not start
    if requests.skip:
        raise InputError("a comment asks to skip it.")
    if sign == DEFINES:
        raise InputError(f"it defines {typed(chain.sides[i + 1])}")
    is_named = sides.defines and not start and not is_tied
    needed = [i + 1] if is_tied or (sides.tree(start) and not is_named) else [i + 1, i]
    for place in () if is_named and not i else needed:
        if isinstance(error := sides.read[place], InputError):
            raise error
    if is_named:
        verb = "defines" if sign == DEFINED_AS or sides.tree(0) else "gives a formula for"
        raise InputError(f"it {verb} {typed(chain.sides[0])}")


def _claim(sides: Sides, start: int, i: int) -> Claim:
    """That the side at `start` stands in the relation of sign i to the side after that sign."""
    _require_claim(sides, start, i)
    chain, setting, formula = sides.chain, sides.setting, _formula(sides, start, i)
    tree, quantity = formula.tree, None if start else setting.requests.quantity
    given = [*given_items(quantity.given if quantity else ""), *sides.given]
    certain = bool(quantity or setting.requests.identity)
    if not (start or certain) and (earlier := sides.renamed):
        left, right = (x.names() - _NUMBERS for x in tree.args)
        if left != right or earlier.section != setting.place.section:
            raise InputError(f"it gives another formula for {earlier.typed}")
    latex = spelled([*chain.sides[start], *chain.sides[i + 1]])
    read = partial(readings, given=given, notation=sides.notation, place=setting.place, latex=latex)
    found, main = read(formula, equations=setting.equations)
    unsure, rivals = misreading(sides, formula, found[main].conditions), list[Reading]()
    for other, words in scopes.other_scopes(formula):
        with suppress(InputError):
            others, place = read(other, equations=())
            rivals.append(others[place]._replace(excuse=f"it may hold if {words}"))
    if len(rivals) == scopes.MOST:
        unsure = "its sums and products can be read in too many ways. Add brackets"
    if certain and not unsure:
        return Claim(tuple(found[: main + 1]), main, certain=True, rivals=tuple(rivals))
    found += _other_factorial(sides, start, i, found[0])
    letters = setting.vocabulary.guesses(formula.notes)
    is_alone = (len(chain.sides) == 2 or tree.label != "==") and not formula.definitions
    lone, name = is_alone and _is_elementary(tree), naming(sides, formula, start)
    is_value = any(isinstance(x, Name) for x in tree.args) and len(tree.names()) > 1
    own = (x for x in (*sides.remarks.given, *setting.requests.given) if isinstance(x, Relation))
    return Claim(
        tuple(x._replace(conditions=(*x.conditions, *letters)) for x in found),
        main,
        name or unsure or doubt(sides, formula, (start, i + 1), lone=lone),
        names=bool(name),
        lone=lone and not prose.says_identity(chain.display),
        ties=is_alone and tree.label == "==" and not is_value,
        two_valued=setting.vocabulary.has_two_values,
        bounded=frozenset(name for x in own for name in x.names()),
        rivals=tuple(rivals),
    )


def _step(sides: Sides, start: int, i: int) -> Step:
    chain, sign, claim, cause = sides.chain, sides.chain.signs[i], None, ""
    try:
        claim = _claim(sides, start, i)
    except InputError as error:
        cause = _cause(error)
    except RecursionError:
        cause = "it is nested too deep"
    left, right = chain.sides[start if claim else i], chain.sides[i + 1]
    text = f"{typed(left)} {typed([sign])} {typed(right)}".strip()
    if sign.depth > 0 and any(x.start == sign.start for x in (*left, *right)):
        text = typed([*left, sign, *right])  # One macro gives the sign and a part of a side.
    latex = f"{spelled(left)} {sign.text} {spelled(right)}"
    return Step(sign.source.name, sign.line, chain.labels[i], 0, text, latex, claim, cause)


def steps_of(sides: Sides) -> Iterator[Step]:
    """Equal signs lead past a side that is no formula, or only a name, back to one that is."""
    last, is_tied = 0, bool(sides.setting.requests.quantity)
    for i, sign in enumerate(sides.chain.signs):
        has_left = last > 0 or is_tied or not sides.defines
        is_passed = not sides.tree(i) or (sides.is_name(i) and has_left and sides.tree(last))
        if RELATIONS.get(sign.text) != "==":
            start, last = i, i + 1
        else:
            start = last = last if is_passed else i
        if sign.text in RELATIONS:
            yield _step(sides, start, i)
