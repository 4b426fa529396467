"""The other ways to read a formula in which a convention settles how far an operator reaches."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from gemexact.formula.nodes import ONE, ZERO, Add, Binder, Mul, Neg, Node, Product, Sum, less
from gemexact.manuscript.document.meaning.notation import Formula

MOST = 24  # A step with so many other readings is not refuted.


def _reaching(x: Node, later: tuple[Node, ...]) -> Iterator[Node]:
    """With the later terms inside an operator at the end of x."""
    if isinstance(x, Binder):
        for term in (Add(x.term, *later), *_reaching(x.term, later)):
            yield x.over([term, *x.args[1:]])
    elif isinstance(x, Mul | Neg):
        yield from (x.over([*x.args[:-1], y]) for y in _reaching(x.args[-1], later))


def _over_terms(x: Node) -> Iterator[Node]:
    for start in range(len(x.args)) if isinstance(x, Add) else ():
        for end in range(start + 2, len(x.args) + 1):
            for wider in _reaching(x.args[start], x.args[start + 1 : end]):
                terms = [*x.args[:start], wider, *x.args[end:]]
                yield Add(*terms) if terms[1:] else wider


def _over_factors(x: Node) -> Iterator[Node]:
    for place, y in enumerate(x.args[:-1]) if isinstance(x, Mul) else ():
        if isinstance(y, Product):
            wider = y.over([Mul(y.term, *x.args[place + 1 :]), *y.args[1:]])
            yield Mul(*x.args[:place], wider) if place else wider


def _from_one(x: Node) -> Iterator[Node]:
    if isinstance(x, Sum) and x.args[2] == ZERO:
        yield x.over([x.term, x.index, ONE, less(x.args[3], ONE)])


_Change = Callable[[Node], Iterator[Node]]
# Words of the note on a convention, what the author may mean instead, and that change.
_CONVENTIONS: tuple[tuple[str, str, _Change], ...] = (
    ("ends at the next +", "an operator reaches past a + or -. Add brackets", _over_terms),
    ("a product ends where", "a product reaches over the next one. Add brackets", _over_factors),
    ("with a given total", "indices with a given total start at 1. State their range", _from_one),
)


def _anywhere(x: Node, change: _Change) -> Iterator[Node]:
    yield from change(x)
    for i, y in enumerate(x.args):
        yield from (x.over([*x.args[:i], z, *x.args[i + 1 :]]) for z in _anywhere(y, change))


def other_scopes(formula: Formula) -> list[tuple[Formula, str]]:
    """Up to `MOST` other readings, each with what it supposes."""
    changes = [x[1:] for x in _CONVENTIONS if any(x[0] in note for note in formula.notes)]
    found, waiting = dict[Node, str](), [formula.tree]
    for tree in waiting:
        for words, change in changes:
            for other in _anywhere(tree, change):
                if len(found) == MOST:
                    break
                if other not in found:
                    found[other] = words
                    waiting.append(other)
    return [(formula._replace(tree=tree), words) for tree, words in found.items()]
