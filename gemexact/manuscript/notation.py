"""The statements of a built-in source in that source's notation, for a report."""

from __future__ import annotations

import re
from collections.abc import Mapping

from gemexact.formula.nodes import Applied, Function, Name, Node
from gemexact.formula.parser import parse
from gemexact.manuscript.definitions import Definition, instance, own_names


def symbols(texts: Mapping[str, str]) -> dict[tuple[str, int], Function]:
    """By name and number of arguments, from each head and its LaTeX, in which #1 is the first."""
    found = {}
    for head, latex in texts.items():
        tree = parse(head, own=re.findall(r"\w+", head))
        template = latex.replace("{", "{{").replace("}", "}}")
        template = re.sub(r"#(\d)", lambda match: f"{{{int(match[1]) - 1}}}", template)
        name, arity = str(tree.label), len(tree.args)
        found[name, arity] = Function(name, arity, latex=template)
    return found


def in_notation(
    x: Node, definitions: Mapping[str, Definition], signs: Mapping[tuple[str, int], Function]
) -> Node:
    """The formula with the source's sign for each name that has one. Others are written out."""

    def signed(y: Node) -> Node:
        args = list(map(signed, y.args))
        sign = signs.get((y.text, len(args))) if isinstance(y, Name | Applied) else None
        return sign(*args) if sign else y.over(args)

    def unabbreviated(y: Node, parameters: tuple[str, ...] = ()) -> Node:
        args = [unabbreviated(z, parameters) for z in y.args]
        name = y.text if isinstance(y, Name | Applied) and y.text not in parameters else ""
        found = definitions.get(name)
        if not found or len(found.parameters) != len(args) or (name, len(args)) in signs:
            return y.over(args)
        body = unabbreviated(parse(found.text, own_names(definitions)), found.parameters)
        return instance(body, dict(zip(found.parameters, args)))

    return signed(unabbreviated(x))
