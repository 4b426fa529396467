"""The formula that a model gives for a quantity which a comment names."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from gemexact.errors import InputError, quote
from gemexact.formula.nodes import Node
from gemexact.formula.parser import parse

_ORDERS = "value|appearance|uniform|regenerative"
_COUNT = r"K_?(?P<n>[A-Za-z])"
_QUANTITY = re.compile(
    rf"""(?ix)(?P<eppf>EPPF)
    |law\ in\ (?:the\ )?(?:order\ of\ )?(?P<order>{_ORDERS})(?:\ order)?
    |law\ in\ (?:the\ )?order\ (?:of\ )?(?:pseudo-size\ )?(?P<size>.+)
    |(?:(?P<law>law)|(?P<mean>mean)|(?P<variance>variance)
        |(?P<factorial>factorial\ )?moment\ (?P<r>[1-9]))
        \ of\ {_COUNT}(?:\ at\ (?P<k>[A-Za-z]+))?"""
)


class Quantity(NamedTuple):
    """Its description, its formula, and the conditions on the model and the sample."""

    words: str
    tree: Node
    given: str


def _moment(model: Any, n: Any, r: int) -> Any:
    from sympy.functions.combinatorial.numbers import stirling

    return sum(stirling(r, j) * model.blocks_moment(n, j) for j in range(1, r + 1))


def _of_blocks(model: Any, match: re.Match[str]) -> tuple[Any, str]:
    import sympy

    from gemexact.formula.twins import stirling

    n, k = sympy.symbols([match["n"], match["k"] or "k"])
    if match["law"]:
        if not hasattr(model, "weight"):
            raise InputError("the law of K_n has a formula only in a Gibbs model. Name one.")
        value = model.weight(n=n, k=k) * stirling(n, k, model.alpha)
        return value, f"integer({n}), integer({k}), 1 <= {k} <= {n}"
    if match["variance"]:
        value = _moment(model, n, 2) - _moment(model, n, 1) ** 2
    else:
        r = int(match["r"] or 1)
        value = model.blocks_moment(n, r) if match["factorial"] else _moment(model, n, r)
    return value, f"integer({n}), {n} >= 1"


def quantity(words: str, model_text: str) -> Quantity:
    """The quantity that words such as "law in value order" name, under a model such as "GEM()"."""
    from gemexact.models.core.composition import Composition
    from gemexact.models.named import read_model
    from gemexact.proof.sympy_input import Reader

    if not (match := _QUANTITY.fullmatch(words)):
        raise InputError(
            f"{quote(words)} is no quantity. Write EPPF, law in value order (or appearance, "
            "uniform or regenerative), or law, mean, variance, moment 2 or factorial moment 2 "
            "of K_n."
        )
    model, reader, sample = read_model(model_text), Reader(), ""
    if not hasattr(model, "eppf"):
        raise InputError(f"{model_text} is no law of a random partition. Name one such as GEM.")
    if match["eppf"]:
        value = model.eppf(Composition())
    elif order := (match["order"] or "").lower() or match["size"]:
        value = model.ordered(order).pmf(Composition())
    else:
        value, sample = _of_blocks(model, match)
    given = ", ".join(filter(None, [*reader.relations(model.domain), sample]))
    return Quantity(f"the {words} under {model!r}", parse(reader.text(value)), given)
