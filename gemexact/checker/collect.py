"""Adding up like terms. It decides whether regular terms cancel."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from gemexact.algebra.clock import tick
from gemexact.algebra.ratio import Ratio
from gemexact.checker.region import Region
from gemexact.checker.terms import Factor, Kind, NormalForm, Term, inside, merged


class Like(NamedTuple):
    """Terms whose quotients are rational functions. Their `total` need not be regular."""

    terms: tuple[Term, ...]
    total: Term


@lru_cache(maxsize=4096)
def split_integer(z: Ratio) -> tuple[Ratio, int]:
    """z as a class modulo the integers, plus an integer."""
    shift = int(z.offset().floor())
    return z - shift, shift


def _vanishes(term: Term, region: Region) -> bool:
    return not term.scale or any(f.kind.vanishes(f.args, e, region) for f, e in term.factors)


def _lowered(terms: list[Term], region: Region) -> Iterator[Term]:
    """Bring the factors of each family to its lowest level, by their recurrence."""
    lowest: dict[tuple[Kind, Hashable, Hashable], int] = {}
    for term in terms:
        for factor, _ in term.factors:
            if place := factor.kind.level(factor):
                key = factor.kind, place[0], term.spans
                lowest[key] = min(lowest.get(key, place[1]), place[1])
    while terms:
        lower: dict[Term, Ratio] = {}
        for term in terms:
            tick()
            if _vanishes(term, within := inside(region, term.spans)):
                continue
            for factor, e in term.factors if lowest else ():
                if e < 0 or not (place := factor.kind.level(factor)):
                    continue
                level = lowest.setdefault((factor.kind, place[0], term.spans), place[1])
                if (parts := factor.kind.lowered(factor, level, within)) is not None:
                    rest = Term(region.field.one, merged([*term.factors, (factor, -1)]), term.spans)
                    for part in parts:
                        bare = rest.times(Term(region.field.one, part.factors))
                        lower[bare] = term.scale * part.scale + lower.get(bare, 0)
                    break
            else:
                yield term
        terms = [part.scaled(scale) for part, scale in lower.items()]


def collect(terms: Iterable[Term], region: Region) -> tuple[Like, ...]:
    """The groups of like terms that do not add up to zero."""
    return _collect(tuple(terms), region)


@lru_cache(maxsize=128)
def _collect(terms: tuple[Term, ...], region: Region) -> tuple[Like, ...]:
    groups: dict[Hashable, list[NormalForm]] = {}
    shapes = {}
    for term in _lowered(list(terms), region):
        form = NormalForm(term, inside(region, term.spans))
        classes, others = merged((f, e) for f, _, e in form.shifted), merged(form.others)
        key = frozenset(classes), frozenset(others), term.spans
        groups.setdefault(key, []).append(form)
        shapes[key] = dict(classes), others, term.spans
    found = []
    for key, (exponents, others, spans) in shapes.items():
        # The common shift is the one that leaves polynomials as far as it can.
        common: dict[Factor, int] = {}
        for factor, shift, _ in (item for form in groups[key] for item in form.shifted):
            choose = max if exponents.get(factor, 0) < 0 else min
            common[factor] = choose(common.get(factor, shift), shift)
        total = region.field.zero
        for form in groups[key]:
            scale = form.scale
            for factor, shift, e in form.shifted:
                if steps := shift - common[factor]:
                    scale *= factor.kind.quotient(factor.args[0] + common[factor], steps) ** e
            total += scale
        if total:
            shared = [(Factor(f.kind, (f.args[0] + common[f],)), e) for f, e in exponents.items()]
            members = tuple(form.term for form in groups[key])
            found.append(Like(members, Term(total, (*shared, *others), spans)))
    return tuple(found)
