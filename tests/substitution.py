"""The value of a SymPy formula at numbers. Sums and products are written out from the outside."""

import sympy

from gemexact.formula.twins import size, tail


def value_at(formula, point, parts=()):
    """`point` gives numbers by name. `parts` gives n, k, size(i) and tail(i)."""
    known = {"n": sum(parts), "k": len(parts)} if parts else {}
    return _value(formula, known | {str(x): v for x, v in point.items()}, parts)


def _value(x, point, parts):
    if x.is_Symbol:
        return sympy.S(point.get(x.name, x))
    if isinstance(x, sympy.Piecewise):
        return _value(next(v for v, case in x.args if _value(case, point, parts)), point, parts)
    if isinstance(x, sympy.Sum | sympy.Product):
        *inner, (index, *ends) = x.limits
        term = x.func(x.function, *inner) if inner else x.function
        low, high = (_value(end, point, parts) for end in ends)
        assert high >= low - 1, "a range is reversed"
        terms = (_value(term, point | {index.name: i}, parts) for i in range(low, high + 1))
        return (sympy.Add if isinstance(x, sympy.Sum) else sympy.Mul)(*terms)
    args = [_value(argument, point, parts) for argument in x.args]
    if isinstance(x, size):
        assert 1 <= args[0] <= len(parts) + isinstance(x, tail), "there is no such part"
        return sympy.S(sum(parts[args[0] - 1 : None if isinstance(x, tail) else args[0]]))
    return x.func(*args) if args else x
