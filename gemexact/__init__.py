"""Exact computer algebra for random partitions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gemexact.catalog.verify import report, verify
    from gemexact.combinatorics.compositions import compositions
    from gemexact.combinatorics.counts import Counts
    from gemexact.combinatorics.partitions import partitions
    from gemexact.combinatorics.set_partitions import block_sizes, set_partitions
    from gemexact.combinatorics.user_sizes import pseudo_size_product
    from gemexact.errors import InputError, LimitError
    from gemexact.formula.enclosure import enclose
    from gemexact.formula.reading import from_latex
    from gemexact.formula.twins import stirling
    from gemexact.inference.fitting import fit
    from gemexact.inference.neutrality import neutrality
    from gemexact.models.core.composition import Composition
    from gemexact.models.core.symbols import alpha, theta
    from gemexact.models.families.finite import Dirichlet, Gnedin
    from gemexact.models.families.gem import GEM
    from gemexact.models.families.gibbs import Gibbs
    from gemexact.models.families.mixture import Mixture
    from gemexact.models.kingman.levy import Gamma, GeneralizedGamma, Stable, TruncatedStable
    from gemexact.models.kingman.normalized_gamma import NormalizedGamma
    from gemexact.models.kingman.poisson_kingman import PoissonKingman
    from gemexact.models.laws.restaurants import Move
    from gemexact.models.residual_allocation.ram import RAM
    from gemexact.models.yule_simon.distribution import YuleSimon
    from gemexact.output.latex import latex
    from gemexact.proof.asymptotics import asymptotics
    from gemexact.proof.check import check
    from gemexact.proof.finder import Summation
    from gemexact.proof.prove import prove
    from gemexact.proof.recheck import recheck
    from gemexact.proof.simplification import simplify
    from gemexact.proof.summation import integrate, summation
    from gemexact.proof.verdict import Status, Verdict
    from gemexact.readers.counts import read_counts

__all__ = [
    "GEM",
    "RAM",
    "Composition",
    "Counts",
    "Dirichlet",
    "Gamma",
    "GeneralizedGamma",
    "Gibbs",
    "Gnedin",
    "InputError",
    "LimitError",
    "Mixture",
    "Move",
    "NormalizedGamma",
    "PoissonKingman",
    "Stable",
    "Status",
    "Summation",
    "TruncatedStable",
    "Verdict",
    "YuleSimon",
    "alpha",
    "asymptotics",
    "block_sizes",
    "check",
    "compositions",
    "enclose",
    "fit",
    "from_latex",
    "integrate",
    "latex",
    "neutrality",
    "partitions",
    "prove",
    "pseudo_size_product",
    "read_counts",
    "recheck",
    "report",
    "set_partitions",
    "simplify",
    "stirling",
    "summation",
    "theta",
    "verify",
]

# Names load on first use: SymPy takes longer to import than most commands take to run.
_HOMES = {
    "Counts": "combinatorics.counts",
    "read_counts": "readers.counts",
    "fit": "inference.fitting",
    "neutrality": "inference.neutrality",
    "YuleSimon": "models.yule_simon.distribution",
    "PoissonKingman": "models.kingman.poisson_kingman",
    "NormalizedGamma": "models.kingman.normalized_gamma",
    "Stable": "models.kingman.levy",
    "Gamma": "models.kingman.levy",
    "GeneralizedGamma": "models.kingman.levy",
    "TruncatedStable": "models.kingman.levy",
    "Gibbs": "models.families.gibbs",
    "Dirichlet": "models.families.finite",
    "Gnedin": "models.families.finite",
    "Mixture": "models.families.mixture",
    "partitions": "combinatorics.partitions",
    "set_partitions": "combinatorics.set_partitions",
    "block_sizes": "combinatorics.set_partitions",
    "GEM": "models.families.gem",
    "RAM": "models.residual_allocation.ram",
    "Composition": "models.core.composition",
    "InputError": "errors",
    "LimitError": "errors",
    "Move": "models.laws.restaurants",
    "Status": "proof.verdict",
    "Summation": "proof.finder",
    "Verdict": "proof.verdict",
    "alpha": "models.core.symbols",
    "check": "proof.check",
    "compositions": "combinatorics.compositions",
    "enclose": "formula.enclosure",
    "from_latex": "formula.reading",
    "latex": "output.latex",
    "prove": "proof.prove",
    "pseudo_size_product": "combinatorics.user_sizes",
    "recheck": "proof.recheck",
    "report": "catalog.verify",
    "simplify": "proof.simplification",
    "stirling": "formula.twins",
    "summation": "proof.summation",
    "integrate": "proof.summation",
    "asymptotics": "proof.asymptotics",
    "theta": "models.core.symbols",
    "verify": "catalog.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return list(__all__)
