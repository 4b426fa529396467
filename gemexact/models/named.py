"""A model from the text of its constructor, such as "Gnedin(1/2)". Nothing is executed."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module
from operator import attrgetter
from typing import Any

from gemexact import limits
from gemexact.errors import InputError, LimitError, quote

_MODELS = {
    "GEM": "gem",
    "Gibbs": "gibbs",
    "Gibbs.from_row": "gibbs",
    "Dirichlet": "families",
    "Gnedin": "families",
    "NormalizedGamma": "normalized_gamma",
    "Mixture": "mixture",
    "PoissonKingman": "poisson_kingman",
    "YuleSimon": "yule_simon",
}
_DENSITIES = dict.fromkeys(("Stable", "Gamma", "GeneralizedGamma", "TruncatedStable"), "levy")
_SYNONYMS = {"pitmanyor": "GEM", "pd": "GEM", "ngg": "NormalizedGamma"}
_CALL = re.compile(r"([A-Za-z][\w.\- ]*?)\s*(?:\((.*)\))?", re.DOTALL)
_KEYWORD = re.compile(r"(\w+)\s*=(?!=)(.*)", re.DOTALL)
_LETTERS = {"α": "alpha", "β": "beta", "γ": "gamma", "ζ": "zeta", "θ": "theta", "ρ": "rho"}


def read_model(source: str) -> Any:
    """The public object that the text names.

    >>> read_model("gnedin(1/2, zeta=1)")
    Gnedin(1/2, 1)
    """
    if len(source) > limits.TEXT_LENGTH:
        raise LimitError(f"the model has over {limits.TEXT_LENGTH:,} characters. Use Python.")
    source = source.strip()
    _pieces(source)
    if (model := _constructed(source, _MODELS)) is None:
        near = get_close_matches(source.partition("(")[0], _MODELS, n=1)
        raise InputError(
            f"unknown model {quote(source)}. {f'Did you mean {near[0]}? ' if near else ''}"
            f'The models are {", ".join(_MODELS)}, written as in "Gnedin(1/2)".'
        )
    return model


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _constructed(source: str, homes: dict[str, str]) -> Any:
    known = {_key(name): name for name in homes} | (_SYNONYMS if homes is _MODELS else {})
    call = _CALL.fullmatch(source)
    if not call or not (name := known.get(_key(call[1]))) or not _is_closed(call[2] or ""):
        return None
    constructor = attrgetter(name)(import_module(f"gemexact.models.{homes[name]}"))
    signature, arguments, keywords = inspect.signature(constructor), [], {}
    for piece in _pieces(call[2] or ""):
        if named := _KEYWORD.fullmatch(piece):
            keywords[_LETTERS.get(named[1], named[1].lower())] = named[2].strip()
        else:
            arguments.append(piece)
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise InputError(f"{name} takes {', '.join(signature.parameters)}: {error}.") from None
    return constructor(**{role: _argument(role, piece) for role, piece in given.items()})


def _argument(role: str, piece: str) -> Any:
    """Formulas stay text, which the constructors read."""
    if role == "row":
        return [_argument("", entry) for entry in _listed(piece)]
    if role == "components":
        pairs = map(_listed, _listed(piece))
        return [
            (*(_argument("", w) for w in pair[:-1]), *map(read_model, pair[-1:])) for pair in pairs
        ]
    density = _constructed(piece, _DENSITIES) if role == "levy" else None
    return None if piece == "None" else density or piece.strip("\"'")


def _listed(piece: str) -> list[str]:
    if piece[:1] + piece[-1:] not in ("[]", "()") or not _is_closed(piece[1:-1]):
        raise InputError(f"{quote(piece)} is no list. Put its items in brackets, as [a, b].")
    return _pieces(piece[1:-1])


def _depths(source: str) -> Iterator[int]:
    depth = 0
    for character in source:
        yield (depth := depth + (character in "([") - (character in ")]"))


def _is_closed(source: str) -> bool:
    depths = [0, *_depths(source)]
    if max(depths) > limits.TEXT_NESTING:
        raise LimitError(f"the model is nested more than {limits.TEXT_NESTING} deep. Flatten it.")
    return min(depths) == depths[-1] == 0


def _pieces(source: str) -> list[str]:
    """What stands between the commas that are outside all brackets."""
    if not _is_closed(source):
        raise InputError(f"the brackets in {quote(source)} do not match. Close each one.")
    cuts = [i for i, depth in enumerate(_depths(source)) if not depth and source[i] == ","]
    pieces = [source[a + 1 : b].strip() for a, b in zip([-1, *cuts], [*cuts, len(source)])]
    return pieces if pieces[-1] else pieces[:-1]
