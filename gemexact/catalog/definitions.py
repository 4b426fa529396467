"""Abbreviations in a file of statements, and writing them out."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from gemexact.algebra.parser import Node, parse
from gemexact.algebra.substitution import substituted
from gemexact.algebra.unparse import ranges
from gemexact.errors import InputError
from gemexact.proof.syntax import FUNCTIONS, bounded, function_name


class Definition(NamedTuple):
    """`head` and `text` are as typed. In `body`, earlier definitions are written out."""

    head: str
    text: str
    parameters: tuple[str, ...]
    body: Node


def define(head: str, text: str, earlier: Mapping[str, Definition]) -> tuple[str, Definition]:
    tree = parse(head)
    name, parameters = tree.text, tuple(x.text for x in tree.args)
    if tree.kind not in ("name", "call") or any(x.kind != "name" for x in tree.args):
        raise InputError('a definition needs a name, such as w or "V(k, n)".')
    if tree.kind == "call" and function_name(name) in (*FUNCTIONS, "sum", "product"):
        raise InputError(f"{name} is a built-in function. Choose another name.")
    if name in earlier or len(set(parameters)) < len(parameters):
        raise InputError("a name is defined twice. Choose another one.")
    return name, Definition(head, text, parameters, written_out(parse(text), earlier, parameters))


def written_out(
    x: Node, definitions: Mapping[str, Definition], hidden: tuple[str, ...] = ()
) -> Node:
    """A parameter or an index hides a definition of the same name."""
    found = definitions.get(x.text) if x.kind in ("name", "call") else None
    if x.kind == "name":
        return found.body if found and not found.parameters and x.text not in hidden else x
    hidden += tuple(index.text for index, _, _ in ranges(x))
    args = tuple(written_out(argument, definitions, hidden) for argument in x.args)
    if found is None or (not found.parameters and function_name(x.text) in FUNCTIONS):
        return bounded(x._replace(args=args))
    if len(args) != len(found.parameters):
        raise InputError(
            f"{found.head} takes {len(found.parameters)} argument(s), not {len(args)}. "
            "For a product, write '*'."
        )
    return bounded(substituted(found.body, dict(zip(found.parameters, args))))
