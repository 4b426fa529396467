"""Why an object lacks a method that another model has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gemexact.errors import InputError

# The methods of some kinds of model, each with what it needs.
NEEDS = {
    "the sticks of GEM. For a Poisson-Kingman law that is GEM, use GEM.of(model)": (
        "decrement decrement_matrix discovery_time first_value_time frequency sample_probability "
        "stick_moment theta"
    ),
    "a Levy density. Use PoissonKingman": (
        "laplace_transform levy point_counts r remaining_density stick_density total_density"
    ),
    "a model of a whole partition, such as GEM. RAM gives single probabilities only, and "
    "YuleSimon is the law of one count": (
        "additive alpha blocks blocks_moment crp domain eppf given log_eppf native ocrp oeppf "
        "oldest ordered pseudo_size_product sample_labels spectrum weight"
    ),
    "a law of the block sizes, as from model.ordered(order), in a model other than RAM or "
    "YuleSimon": (
        "covariance distribution draws expect formula listed outcome pmf sample table test total "
        "variance"
    ),
    "the law of one count. Use YuleSimon": (
        "cdf excess_kurtosis kurtosis mean mixture moment rho rising_moment sf skewness urn"
    ),
}


class LackingError(InputError, AttributeError):
    """An object lacks a method. As an `AttributeError`, it leaves `hasattr` working."""


class Lacking:
    """Says what a method needs, if it is one that other models have."""

    if not TYPE_CHECKING:  # Type checkers would take any attribute to exist.

        def __getattr__(self, name):
            kind = type(self).__name__
            for need, names in NEEDS.items():
                if name in names.split():
                    raise LackingError(f"{kind} has no {name}, which needs {need}.")
            raise AttributeError(f"{kind!r} object has no attribute {name!r}", name=name, obj=self)
