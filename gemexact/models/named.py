"""A model from the text of its constructor, such as "Gnedin(1/2)". Nothing is executed."""

from __future__ import annotations

import inspect
import re
from difflib import get_close_matches
from importlib import import_module
from operator import attrgetter
from typing import Any

from gemexact.errors import InputError, quote
from gemexact.formula.nodes import Listed, Name, Node, Relation
from gemexact.formula.parser import parse
from gemexact.formula.reading import plain_list
from gemexact.formula.unparse import unparse

_MODELS = (
    *("GEM", "Gibbs", "Gibbs.from_row", "Dirichlet", "Gnedin", "NormalizedGamma", "Mixture"),
    *("PoissonKingman", "YuleSimon"),
)
_DENSITIES = ("Stable", "Gamma", "GeneralizedGamma", "TruncatedStable")
_SYNONYMS = {"pitmanyor": "GEM", "pd": "GEM", "ngg": "NormalizedGamma"}

_PHRASES = re.compile(
    "|".join(
        "[-_. ]*".join(re.findall("[A-Z]?[a-z]+", name))
        for name in (*_MODELS, *_DENSITIES, "PitmanYor")
        if re.search("[a-z][A-Z.]", name)
    ),
    re.IGNORECASE,
)


def read_model(source: str) -> Any:
    """The public object that the text names.

    >>> read_model("gnedin(1/2, zeta=1)")
    Gnedin(1/2, 1)
    """
    # Pitman-Yor and Gibbs.from_row are single names, and quotes around a formula say nothing.
    joined = _PHRASES.sub(lambda match: _key(match[0]), source)
    return _model(parse(plain_list(re.sub("[\"']", " ", joined))))


def _model(tree: Node) -> Any:
    if (model := _constructed(tree, _MODELS)) is None:
        near = get_close_matches(str(tree.label), _MODELS, n=1)
        raise InputError(
            f"unknown model {quote(unparse(tree))}. {f'Did you mean {near[0]}? ' if near else ''}"
            f'The models are {", ".join(_MODELS)}, written as in "Gnedin(1/2)".'
        )
    return model


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _constructed(tree: Node, names: tuple[str, ...]) -> Any:
    known = {_key(name): name for name in names} | (_SYNONYMS if names is _MODELS else {})
    if not (name := known.get(_key(str(tree.label)))):
        return None
    constructor = attrgetter(name)(import_module("gemexact"))
    signature, arguments, keywords = inspect.signature(constructor), [], {}
    for item in tree.args:
        if isinstance(item, Relation) and item.text == "==" and isinstance(item.args[0], Name):
            keywords[item.args[0].text.lower()] = item.args[1]
        else:
            arguments.append(item)
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise InputError(f"{name} takes {', '.join(signature.parameters)}: {error}.") from None
    return constructor(**{role: _argument(role, item) for role, item in given.items()})


def _argument(role: str, item: Node) -> Any:
    """Formulas go on as text, which the constructors read."""
    if role == "row":
        return list(map(unparse, _listed(item)))
    if role == "components":
        pairs = map(_listed, _listed(item))
        return [(*map(unparse, pair[:-1]), *map(_model, pair[-1:])) for pair in pairs]
    density = _constructed(item, _DENSITIES) if role == "levy" else None
    return None if item == Name("None") else density or unparse(item)


def _listed(item: Node) -> tuple[Node, ...]:
    if not isinstance(item, Listed):
        raise InputError(
            f"{quote(unparse(item))} is no list. Put its items in brackets, as [a, b]."
        )
    return item.args
