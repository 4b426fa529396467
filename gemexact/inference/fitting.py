"""`fit()`: certified maximum likelihood estimates from counts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

from flint import arb
from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.balls import precise
from gemexact.algebra.exact.lazy import Expr
from gemexact.combinatorics.counts import Counts
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError, LimitError, quote
from gemexact.formula.convert import exact
from gemexact.inference.estimates import Estimate, estimate, rough_estimate
from gemexact.inference.likelihoods import Yule
from gemexact.inference.uncertainty import Grid, approximate_interval, plausible
from gemexact.models.posterior.prediction import Prediction, read_request
from gemexact.numerics.numbers import as_ball
from gemexact.output.summaries import DIGITS_READ, Summarized, Summary, readable
from gemexact.readers.counts import read_counts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from gemexact.inference.goodness import GoodnessOfFit

MODELS = {"pitman-yor": ("alpha", "theta"), "ewens": ("theta",), "yule-simon": ("rho",)}
_FEW = 10


def fit(counts: Any, model: str = "pitman-yor", *, prior: Sequence[object] | None = None) -> Fit:
    """Fit "pitman-yor", "ewens" or "yule-simon" to whatever `read_counts` takes.

    For Yule-Simon, `prior` may be the (shape, rate) of a gamma prior. The estimate is then the
    posterior mode.

    >>> fit([5, 1, 1, 1]).parameters["alpha"].str(20, radius=False)
    '0.54629355088365084824'
    """
    if (name := str(model).lower().replace("_", "-").replace(" ", "-")) not in MODELS:
        raise InputError(f"unknown model {quote(model)}. Choose from {', '.join(MODELS)}.")
    if not (counts := read_counts(counts)).n:
        raise InputError("the sample is empty. Give at least one positive count.")
    if counts.n > limits.FITTED_DRAWS:
        raise LimitError(f"a fit takes n up to {limits.FITTED_DRAWS:.0e}. Check the counts.")
    return Fit(counts, name, None if prior is None else _read_prior(prior, name))


def _read_prior(prior: Sequence[object], model: str) -> tuple[mpq, mpq]:
    if model != "yule-simon":
        raise InputError("a prior is for the model yule-simon. Choose that, or leave it out.")
    values = list(map(exact, prior)) if isinstance(prior, tuple | list) else []
    if len(values) == 2 and all(isinstance(x, mpq) for x in values):
        shape, rate = cast(list[mpq], values)
        if shape > 0 and rate >= 0:
            if max(*shape.as_integer_ratio(), *rate.as_integer_ratio()) > limits.FITTED_DRAWS:
                raise LimitError(f"the prior {quote(prior)} has too many digits. Round it.")
            return shape, rate
    raise InputError(
        f"the prior must be a shape > 0 and a rate >= 0, such as (2, 1), not {quote(prior)}."
    )


@dataclass
class _Finest:
    """The most accurate estimate so far, and how to get a finer one."""

    known: Estimate
    refit: Callable[..., Estimate]

    def ball(self, name: str, bits: int) -> arb:
        if (known := self.known).parameters[name].rel_accuracy_bits() < bits:
            finer = self.refit(accuracy=bits)
            if all(map(arb.contains, known.parameters.values(), finer.parameters.values())):
                known = self.known = finer
        return known.parameters[name]


class Fit(Summarized):
    """`parameters` and `standard_errors` map names to balls, and `maximum` says what is proved."""

    def __init__(self, counts: Counts, name: str, prior: tuple[mpq, mpq] | None) -> None:
        self.counts, self.name, self._prior = counts, name, prior
        self._estimate = partial(estimate, model=name, prior=prior)
        self._best = best = self._estimate(counts)
        self.parameters = {key: best.parameters.get(key, arb(0)) for key in MODELS[name]}
        self.standard_errors, self.log_likelihood = best.standard_errors, best.log_likelihood
        with precise(best.bits):
            self.aic = None if prior else 2 * (len(self.parameters) - self.log_likelihood)
        self.maximum = "local" if name == "pitman-yor" else "global"
        self.on_boundary = len(best.parameters) < len(self.parameters)

    @property
    def notes(self) -> tuple[str, ...]:
        """Cautions on reading this fit."""
        repeats, k = self.counts.n - self.counts.k, self.counts.k
        notes = {
            "alpha = 0 is the edge of its range, so it has no standard error, and that of theta "
            "holds alpha at 0.": self.on_boundary,
            f"The fit rests on very few repeats (n - k = {repeats}), so the estimate is unstable "
            "and standard errors are rough.": repeats < _FEW,
            f"The fit rests on very few types (k = {k}), so standard errors are rough.": k < _FEW,
            "The Yule-Simon likelihood is that of k independent counts. Do not compare its AIC "
            "with that of a partition model.": self.name == "yule-simon" and not self._prior,
        }
        return tuple(note for note, applies in notes.items() if applies)

    @cached_property
    def model(self) -> Any:
        """The model at the estimate. It gives balls."""
        if self.name == "yule-simon":
            from gemexact.models.yule_simon.distribution import YuleSimon

            return YuleSimon(self.parameters["rho"])
        from gemexact.inference.fitted_model import FittedGEM, Root

        finest = _Finest(self._best, partial(self._estimate, self.counts))
        roots = {name: Root.of(partial(finest.ball, name)) for name in self._best.parameters}
        return FittedGEM({"alpha": 0} | roots, self._best.given)

    def exact(self) -> Expr:
        """The estimate of theta or rho as an algebraic number, where it is the only one."""
        if len(self._best.parameters) > 1:
            raise InputError(
                "an algebraic number is given for ewens and yule-simon, and at alpha = 0. "
                "Use the certified digits."
            )
        from gemexact.inference.algebraic import algebraic_estimate

        return algebraic_estimate(self.counts, next(iter(self._best.parameters)), self._prior)

    def iterates(self, steps: int = 20, start: object = 1) -> list[arb]:
        """The start, and then each step of the fixed-point iteration for Yule-Simon's rho."""
        if not isinstance(likelihood := self._best.likelihood, Yule):
            raise InputError("the fixed-point iteration is for the model yule-simon. Choose that.")
        if (steps := read_count(steps, "the number of steps")) > limits.ITERATES:
            raise LimitError(f"that is over {limits.ITERATES:,} steps. Ask for fewer.")
        if not isinstance(first := exact(start), mpq) or first <= 0:
            raise InputError(f"the start must be a positive rational, not {quote(start)}.")
        with precise(self._best.bits):
            values = [as_ball(first)]
            for _ in range(steps):
                values.append(likelihood.iterate(values[-1]))
        return values

    @cached_property
    def _plausible(self) -> Grid:
        return plausible(self.counts, self._best, "alpha" in self.parameters)

    def predict(self, m: object, level: object = 0.95) -> Prediction:
        """New types in m more draws. The interval allows for the uncertainty of the parameters."""
        if self.name == "yule-simon":
            raise InputError("yule-simon says nothing of further draws. Use pitman-yor or ewens.")
        m, level = read_request(m, level)
        interval_at = partial(approximate_interval, self._plausible)
        method = "approximate; allows for the uncertainty of the fit"
        posterior = self._best.given(self.counts)
        notes = self.notes[self.on_boundary :]
        return Prediction(posterior, m, interval_at(m, level), method, level, interval_at, notes)

    def goodness_of_fit(self, seed: object = 1, samples: int = 199) -> GoodnessOfFit:
        """Compare the frequency spectrum with those of samples from the fitted model."""
        from gemexact.inference.goodness import goodness_of_fit

        refit = partial(rough_estimate, model=self.name, prior=self._prior)
        return goodness_of_fit(self.counts, self._best, refit, samples, seed)

    def plot(self) -> Figure:
        """The observed frequency spectrum against the fitted one."""
        from gemexact.inference.goodness import classes
        from gemexact.output.plots import plot_spectrum

        values = ", ".join(f"{key} = {readable(x, 5)}" for key, x in self.parameters.items())
        title = f"{self.counts.description}\n{self.name}: {values}"
        return plot_spectrum(classes(self.counts, self._best), title)

    def summary(self, digits: int = DIGITS_READ) -> Summary:
        prior = self._prior and dict(zip(("shape", "rate"), self._prior))
        method = "maximum likelihood"
        if prior:
            method = "posterior mode under a gamma prior of shape {shape} and rate {rate}"
        rows = [("model", f"{self.name}, {method.format_map(prior or {})}")]
        for key, value in self.parameters.items():
            error = self.standard_errors.get(key)
            rest = "on the boundary" if error is None else f"standard error {readable(error, 4)}"
            rows.append((key, f"{readable(value, digits)} ({rest})"))
        # Models are compared by differences, so these keep some decimals however large they are.
        digits = max(digits, len(str(round(float(self.log_likelihood)))) + 2)
        rows.append(("log-likelihood", readable(self.log_likelihood, digits)))
        rows += [] if self.aic is None else [("AIC", readable(self.aic, digits))]
        shown = {"local": "a strict local one; not proved global", "global": "global and unique"}
        rows += [("maximum", shown[self.maximum]), *(("note", note) for note in self.notes)]
        names = "parameters", "standard_errors", "log_likelihood", "aic", "maximum", "notes"
        fields = {"model": self.name, "prior": prior} | {key: getattr(self, key) for key in names}
        return Summary.of(self.counts).joined(Summary(rows, fields))
