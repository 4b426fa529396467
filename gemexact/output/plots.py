"""Plots, as matplotlib figures that use no global state and display in notebooks."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

from gemexact import limits
from gemexact.algebra.convert import exact, symbols_of
from gemexact.combinatorics.compositions import compositions
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError, quote
from gemexact.output.files import write_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PLOTTED_ORDERS = limits.Limit("a plot of every composition", 8, 8)
IMAGE_FORMATS = ("png", "pdf", "svg")


def image_format(path: str) -> str:
    if (ending := Path(path).suffix[1:].lower()) not in IMAGE_FORMATS:
        raise InputError(f"cannot draw to {quote(path)}. End the name with .png, .pdf or .svg.")
    return ending


def save(figure: Figure, path: str) -> None:
    write_bytes(path, [_image(figure, image_format(path))])


def _image(figure: Figure, format: str, dpi: int = 150) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=format, dpi=dpi)
    return buffer.getvalue()


def _axes(title: str, x: str, y: str, height: float = 4.4) -> tuple[Figure, Axes]:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError(
            'a plot needs matplotlib. In a clone of gemexact, run: pip install ".[plot]"'
        ) from None
    figure = Figure((7, height), layout="constrained")
    # Without pyplot, a notebook has no other way to show it.
    figure._repr_png_ = partial(_image, figure, "png", 100)  # type: ignore[attr-defined]
    axes = figure.subplots()
    axes.set_title("\n".join(map(_label, title.splitlines())), fontsize="medium", parse_math=False)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _label(text: str, width: int = 80) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def _height(value: Any) -> float:
    if hasattr(value, "mid"):  # A ball.
        return float(value)
    if isinstance(value := exact(value), mpq):
        return float(value)
    if names := sorted(dict(symbols_of(value))):
        raise InputError(f"a plot needs numbers. Give a value for {' and '.join(names)}.")
    from gemexact.algebra.enclosure import enclose

    return float(enclose(value, 6))


def plot_blocks(law: Mapping[int, Any], title: str = "") -> Figure:
    """The law of K_n, from `model.blocks(n)`, over the range in which it can be seen."""
    heights = {read_count(k, "k"): _height(p) for k, p in law.items()}
    if not heights:
        raise InputError("the law is empty. Pass model.blocks(n).")
    figure, axes = _axes(title, "number of blocks, k", "probability")
    least = max(heights.values()) / 2000
    seen = [k for k, p in heights.items() if p >= least]
    shown = range(min(seen), max(seen) + 1)
    bars = [heights.get(k, 0.0) for k in shown]
    if len(shown) <= 100:
        axes.bar(shown, bars)
    else:
        axes.fill_between(shown, bars, step="mid")
    axes.set_ylim(bottom=0)
    axes.locator_params("x", integer=True, min_n_ticks=1)
    return figure


def plot_orders(model: Any, n: int, orders: Sequence[Any] = ("value", "appearance")) -> Figure:
    """The probability of each composition of n, with a bar for each order."""
    PLOTTED_ORDERS.require(n := read_count(n))
    if isinstance(orders, str) or callable(orders) or not orders:
        raise InputError('orders must be a list, such as ("value", "appearance").')
    rows, width = list(compositions(n)), 0.8 / len(orders)
    height = 1.8 + 0.13 * len(rows) * max(len(orders), 2)
    figure, axes = _axes(f"{model!r}, n = {n}", "probability", "block sizes", height)
    for i, order in enumerate(orders):
        table = dict(model.ordered(order).table(n).items())
        places = [row + (i + 0.5) * width - 0.4 for row in range(len(rows))]
        name = _label(order, 30) if isinstance(order, str) else f"pseudo-size {i + 1}"
        axes.barh(places, [_height(table.get(c, 0)) for c in rows], width, label=name)
    axes.set_yticks(range(len(rows)), [", ".join(map(str, c)) for c in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    for text in figure.legend(title="order", loc="outside right upper").get_texts():
        text.set_parse_math(False)
    return figure


def plot_spectrum(classes: Sequence[tuple[str, int, float]], title: str) -> Figure:
    """Each class of counts has a name, and an observed and an expected number of types."""
    names, observed, expected = zip(*classes)
    figure, axes = _axes(title, "times seen, in classes that widen", "number of types")
    places = range(len(names))
    axes.bar(places, observed, color="lightsteelblue", label="observed")
    axes.plot(places, expected, "o", color="firebrick", label="fitted")
    if max(observed) > 50:
        axes.set_yscale("symlog", linthresh=1, linscale=0.4)
        axes.set_ylim(0, 2 * max(*observed, *expected))
        axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set_xticks(places, names, rotation=45 * (len(names) > 9))
    axes.legend()
    return figure


def plot_discovery(
    rarefied: Mapping[int, Any],
    means: Mapping[int, float],
    band: Sequence[tuple[int, int]],
    band_name: str,
    title: str,
) -> Figure:
    """Types against draws. The band has a point for each of the means."""
    figure, axes = _axes(title, "draws in all", "number of types")
    before, after = (list(map(float, curve)) for curve in (rarefied, means))
    seen, low, high = (list(map(float, curve)) for curve in (rarefied.values(), *zip(*band)))
    axes.plot(before, seen, color="steelblue", label="subsamples, on average")
    axes.plot(before[-1], seen[-1], "o", color="black", label="the sample", zorder=3)
    axes.plot(after, list(means.values()), "--", color="firebrick", label="predicted mean")
    axes.fill_between(after, low, high, color="firebrick", alpha=0.15, linewidth=0, label=band_name)
    axes.set_ylim(bottom=0)
    axes.legend(loc="best")
    return figure
