"""The commands that fit real counts and predict from them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from gemexact.algebra.exact.factors import unused_name
from gemexact.algebra.exact.symbols import symbols_of
from gemexact.cli.count_files import counts_argument
from gemexact.cli.emit import Output
from gemexact.cli.options import command, named_model, plot_option
from gemexact.combinatorics.counts import Counts, printable
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError
from gemexact.formula.convert import exact
from gemexact.models.families.gem import GEM
from gemexact.output.plots import save

if TYPE_CHECKING:
    from gemexact.models.model import Model
    from gemexact.models.posterior.base import Predictive
    from gemexact.models.posterior.exact import Posterior
    from gemexact.output.summaries import Summary


_LONG_LAW = 5_000


def _series(key: str, label: str, values: Mapping[Any, Any], digits: int | None = None) -> Summary:
    from gemexact.output.summaries import DIGITS_READ, Summary, readable

    rows = [(label.format(i), readable(x, digits or DIGITS_READ)) for i, x in values.items()]
    return Summary(rows, {key: values})


@command("neutrality xdh_alleles.txt")
@counts_argument
@click.option("--simulations", metavar="N", help="The samples for an estimate. By default 100,000.")
@click.option("--seed", default=1, help="For an estimate. By default 1.")
@click.option("--exact", is_flag=True, help="Never estimate Watterson's test.")
def neutrality(counts: Counts, simulations: Any, seed: int, exact: bool, out: Output) -> None:
    """Watterson's and Slatkin's tests of the allele counts in FILE."""
    from gemexact.inference.neutrality import neutrality

    result = neutrality(counts, samples=simulations, seed=seed, exact=exact)
    out.write([result.summary().render(out.format)])


@command("fit xdh_alleles.txt --model ewens")
@counts_argument
@click.option(
    "--model", default="pitman-yor", help="pitman-yor (the default), ewens or yule-simon."
)
@click.option("--prior", nargs=2, metavar="SHAPE RATE", help="A gamma prior, for yule-simon.")
@click.option("--iterates", metavar="STEPS", help="List the fixed-point iteration of yule-simon.")
@click.option("--exact", is_flag=True, help="Add the estimate as an algebraic number.")
@click.option("--check", is_flag=True, help="Add a check of the goodness of fit.")
@click.option("--digits", type=click.IntRange(1, 30), default=10, help="In text. By default 10.")
@click.option("--seed", default=1, help="For --check. By default 1.")
@plot_option("the observed and fitted frequency spectra")
def fit(
    counts: Counts,
    model: str,
    prior: tuple[str, str] | None,
    iterates: str | None,
    exact: bool,
    check: bool,
    digits: int,
    seed: int,
    plot: str | None,
    out: Output,
) -> None:
    """Certified estimates from the counts in FILE."""
    from gemexact.inference import fitting
    from gemexact.output.summaries import Summary

    result = fitting.fit(counts, model, prior=prior)
    summary = result.summary(digits)
    if exact:
        number = str(result.exact())
        summary = summary.joined(Summary([("exactly", number)], {"exact": number}))
    if iterates is not None:
        steps = dict(enumerate(result.iterates(read_count(iterates, "STEPS"))))
        summary = summary.joined(_series("iterates", "iterate {}", steps))
    if check:
        summary = summary.joined(result.goodness_of_fit(seed).findings())
    if plot:
        save(result.plot(), plot)
    out.write([summary.render(out.format)])


@command("predict xdh_alleles.txt --more 100")
@partial(counts_argument, required=False)
@click.option("-n", "--n", help="With --k, in place of FILE: the number of draws, or a symbol.")
@click.option("-k", "--k", help="The number of types among them, or a symbol.")
@click.option("--more", metavar="M", help="The number of further draws. By default n.")
@click.option("--level", default="0.95", help="Of the interval. By default 0.95.")
@click.option("--model", help='Fit pitman-yor (the default) or ewens, or take "Gnedin(1/2)".')
@click.option("--alpha", help="With --theta, a known value. By default 0.")
@click.option("--theta", help="A known value. Nothing is fitted then.")
@click.option("--coverage", metavar="SHARE", help="Add the further draws that reach this coverage.")
@click.option("--rarefy", metavar="SIZE", multiple=True, help="Add a subsample's mean types.")
@click.option("--law", is_flag=True, help="Add the chance of each number of new types.")
@click.option(
    "--frequency",
    metavar="L",
    multiple=True,
    help="Add the chance that the next draw is of a type seen L times.",
)
@click.option("--digits", type=click.IntRange(1, 30), metavar="D", help="Of --law and --frequency.")
@click.option("--oldest", is_flag=True, help="Add each type's chance to be the oldest.")
@plot_option("the discovery curve")
def predict(
    counts: Counts | None,
    n: str | None,
    k: str | None,
    more: str | None,
    level: str,
    model: str | None,
    alpha: str | None,
    theta: str | None,
    plot: str | None,
    out: Output,
    **wanted: Any,
) -> None:
    """The new types in M more draws, after the counts in FILE. With symbols, their formulas."""
    from gemexact.inference import fitting

    if (counts is None) == (n is None and k is None):
        raise InputError("give either a FILE of counts, or --n and --k.")
    source: Any
    if (known := _known_model(model, alpha, theta, can_fit=counts is not None)) is None:
        source = fitting.fit(counts, model or "pitman-yor")
    else:
        source = known.given(counts, n=n, k=k)
    m = source.counts.n if more is None else more
    if known is not None and _has_symbols(source, m, *wanted["frequency"]):
        if plot or any(map(wanted.get, ("coverage", "rarefy", "oldest", "digits"))):
            raise InputError("with symbols, only --law and --frequency add a result. Give numbers.")
        formulas = _formulas(source.native(), m, wanted["law"], wanted["frequency"])
        out.formulas(formulas, source.model_text)
        return
    prediction = source.predict(m, level)
    if isinstance(source, fitting.Fit) and any(map(wanted.get, ("law", "coverage", "frequency"))):
        note = "Only the interval allows for the uncertainty of the fit. The rest takes it as true."
        prediction = replace(prediction, notes=(*prediction.notes, note))
    summary = _with_extras(prediction.summary(), prediction.posterior, prediction.m, out, **wanted)
    if plot:
        save(prediction.plot(), plot)
    out.write([summary.render(out.format)])


def _known_model(
    model: str | None, alpha: str | None, theta: str | None, *, can_fit: bool
) -> Model | None:
    """The model that the options name with its parameters, or None if it is to be fitted."""
    if model is None and theta is not None:
        return GEM(0 if alpha is None else alpha, theta)
    if model is None and not can_fit:
        return GEM("alpha" if alpha is None else alpha)
    if alpha is not None or theta is not None:
        raise InputError("give --alpha and --theta if both are known, or --model to fit them.")
    if model and "(" in model:
        return named_model(model)
    if not can_fit:
        raise InputError("a fit needs the counts. Give a FILE, or the parameters of the model.")
    return None


def _has_symbols(posterior: Posterior, *counts: object) -> bool:
    return bool(posterior.symbols) or any(symbols_of(exact(x)) for x in counts)


def _formulas(posterior: Any, m: object, law: bool, frequencies: tuple[str, ...]) -> dict[str, Any]:
    found = {"mean new types": posterior.expected_new(m), "next is new": posterior.discovery(m)}
    if law and symbols_of(exact(m)):
        j = unused_name("j", {*posterior.symbols, *dict(symbols_of(exact(m)))})
        found[f"P({j} new)"] = posterior.new_species(m, j)
    elif law:
        found |= {f"P({j} new)": p for j, p in posterior.new_species(m).items()}
    return found | {f"next seen {x} times": posterior.discovery(m, x) for x in frequencies}


def _with_extras(
    summary: Summary,
    posterior: Predictive,
    m: int,
    out: Output,
    coverage: str | None,
    rarefy: tuple[str, ...],
    law: bool,
    frequency: tuple[str, ...],
    digits: int | None,
    oldest: bool,
) -> Summary:
    from gemexact.output.summaries import DIGITS_READ

    counts = posterior.counts
    if coverage is not None:
        draws = posterior.draws_for_coverage(coverage)
        row = f"coverage {coverage}", f"after {draws:,} more draws, {counts.n + draws:,} in all"
        summary = summary.joined(type(summary)([row], {"draws_for_coverage": draws}))
    if sizes := [read_count(size, "SIZE") for size in rarefy]:
        among = len(counts.frequencies)
        means = {size: posterior.printable(size, among).rarefaction(size) for size in sizes}
        summary = summary.joined(_series("rarefaction", "types in {:,}", means))
    if law:
        shown = posterior.printable(m, m + 1)
        if shown is posterior.balls and not digits:  # Further digits would take far longer.
            digits = DIGITS_READ if out.format in ("text", "latex") or m > _LONG_LAW else None
        chances = (posterior if digits else shown).new_species(m, digits=digits)
        summary = summary.joined(_series("new_species", "P({} new)", chances, digits))
    if frequency:
        shown = posterior if digits else posterior.printable(m)
        seen = {
            times: shown.discovery(m, times, digits=digits)
            for times in (read_count(x, "L") for x in frequency)
        }
        summary = summary.joined(_series("seen", "next seen {:,} times", seen, digits))
    if oldest:
        by_place = posterior.printable(0).oldest()
        names = [printable(str(label)) for label in counts.labels or ()]
        named = dict(zip(names if len(set(names)) == counts.k else by_place, by_place.values()))
        summary = summary.joined(_series("oldest", "P({} is oldest)", named))
    return summary
