"""Putting formulas for the free names of a typed formula."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count

from gemexact.errors import AmbiguityError
from gemexact.formula.nodes import Binder, Derivative, Forall, Limit, Name, Node


def _fresh(name: str, taken: set[str]) -> Name:
    return Name(next(new for i in count(1) if (new := f"{name}{i}") not in taken))


def substituted(x: Node, values: Mapping[str, Node]) -> Node:
    """An index is not replaced, and is renamed where it would capture a name.

    >>> from gemexact.formula.parser import parse
    >>> from gemexact.formula.unparse import unparse
    >>> unparse(substituted(parse("Sum(i*x, (i, 1, i))"), {"x": parse("i"), "i": parse("n")}))
    'Sum(i1*i, (i1, 1, n))'
    """
    if isinstance(x, Name):
        return values.get(x.text, x)
    if isinstance(x, Forall):
        inside = {name: values[name] for name in x.names() & values.keys()}
        taken = x.names().union(*(value.names() for value in inside.values()))
        for name in taken.intersection(x.variables):
            inside[name] = _fresh(name, taken.union(x.variables))
        return x.over([substituted(argument, inside) for argument in x.args])
    if not isinstance(x, Binder):
        return x.over([substituted(argument, values) for argument in x.args])
    index, free = x.index, x.term.names()
    inside = {name: values[name] for name in free & values.keys() - {index.text}}
    taken = {name for value in inside.values() for name in value.names()}
    if index.text in taken and isinstance(x, Limit | Derivative):
        raise AmbiguityError(
            f"a formula in {index.text} is put into a {type(x).__name__} in {index.text}, where it "
            "may be meant to vary or to stay fixed. Write it there yourself, or rename one of them."
        )
    if index.text in taken:
        inside[x.index.text] = index = _fresh(index.text, taken | free)
    ends = [substituted(end, values) for end in x.args[2:]]
    return x.over([substituted(x.term, inside), index, *ends])
