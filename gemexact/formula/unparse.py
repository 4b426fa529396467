"""A typed formula as text, which parses back to a tree of the same meaning."""

from __future__ import annotations

from gemexact.formula.nodes import (
    SIDES,
    Add,
    Binder,
    Derivative,
    Inverse,
    Limit,
    Listed,
    Mul,
    Neg,
    Node,
    Power,
    Relation,
)

_BINDING = {Relation: 0, Add: 1, Neg: 1, Mul: 2, Inverse: 2, Power: 3}


def binding(x: Node) -> int:
    """How tightly the node holds together."""
    return _BINDING.get(type(x), 4)


def unparse(x: Node, least: int = 0) -> str:
    """The text, in brackets if the node binds less tightly than `least`.

    >>> from gemexact.formula.parser import parse
    >>> unparse(parse("sum((-1)^k/(2k + 1)!, k, 0, n - (m - 1))"))
    'Sum((-1)**k/factorial(2*k + 1), (k, 0, n - (m - 1)))'
    """
    args = x.args
    if binding(x) < least:
        return f"({unparse(x)})"
    match x:
        case Limit():
            side = (f", '{sign}'" for sign, side in SIDES.items() if side == x.side)
            return f"Limit({', '.join(map(unparse, args))}{''.join(side)})"
        case Derivative():
            term, name, point = map(unparse, args)
            plain = f"Derivative({term}, {name})"
            return plain if point == name else f"Subs({plain}, {name}, {point})"
        case Binder():
            return f"{type(x).__name__}({unparse(x.term)}, ({', '.join(map(unparse, args[1:]))}))"
        case Listed():
            return f"({', '.join(map(unparse, args))}{',' * (len(args) == 1)})"
        case Relation():
            return f"{unparse(args[0], 1)} {x.text} {unparse(args[1], 1)}"
        case Power():
            return f"{unparse(args[0], 4)}**{unparse(args[1], 4)}"
        case Neg():
            return f"-{unparse(args[0], 3)}"
        case Inverse():
            return f"1/{unparse(args[0], 3)}"
        case Add():
            later = (
                f" - {unparse(a.args[0], 2)}" if isinstance(a, Neg) else f" + {unparse(a, 2)}"
                for a in args[1:]
            )
            return unparse(args[0], 1) + "".join(later)
        case Mul():
            later = (
                f"/{unparse(a.args[0], 3)}" if isinstance(a, Inverse) else f"*{unparse(a, 3)}"
                for a in args[1:]
            )
            # -a*b means the same whether the sign belongs to a or to the product.
            return unparse(args[0], 1 if isinstance(args[0], Neg) else 2) + "".join(later)
    return f"{x.label}({', '.join(map(unparse, args))})" if args else str(x.label)
