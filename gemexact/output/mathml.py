"""LaTeX as MathML for a page. Whatever a user has typed, it gives only formula elements."""

from __future__ import annotations

import html
import re
from xml.etree.ElementTree import Element

_TALL = frozenset(["mfrac", "mtable", "munder", "mover", "munderover"])
_LARGE = "∑∏∫"
_ATTRIBUTES = frozenset(
    [
        "accent",
        "columnalign",
        "displaystyle",
        "fence",
        "form",
        "linethickness",
        "lspace",
        "mathvariant",
        "maxsize",
        "minsize",
        "movablelimits",
        "rspace",
        "scriptlevel",
        "stretchy",
        "width",
    ]
)


def _text(element: Element) -> str:
    """The converter leaves character references in the text of its elements."""
    return html.unescape(element.text or "")


def _is_tall(element: Element) -> bool:
    return any(x.tag in _TALL or (_text(x) or "?") in _LARGE for x in element.iter())


def _written(element: Element, *, stretch: bool) -> str:
    """A browser stretches a bracket to the tallest thing in its row, unless it is told not to."""
    attributes = {name: x for name, x in element.attrib.items() if name in _ATTRIBUTES}
    if element.tag == "mo" and "minsize" not in attributes and _text(element) in [*"()[]{}|⌊⌋⌈⌉/"]:
        attributes["stretchy"] = (
            "true" if stretch and attributes.get("stretchy") != "false" else "false"
        )
    if element.tag == "mi" and _text(element) in ("/", "!"):
        attributes["mathvariant"] = "normal"
    tag = element.tag if re.fullmatch("m[a-z]+", element.tag) else "mrow"
    tall = _is_tall(element) if any(x.tag == "mo" for x in element) else False
    inside = "".join(_written(x, stretch=tall) for x in element)
    settings = "".join(f' {name}="{html.escape(x)}"' for name, x in attributes.items())
    return f"<{tag}{settings}>{html.escape(_text(element))}{inside}</{tag}>"


def mathml(latex: str) -> str:
    r"""A formula in display style, or nothing if the LaTeX cannot be converted.

    >>> mathml(r"\text{<b>}")
    '<math displaystyle="true"><mrow><mtext>&lt;b&gt;</mtext></mrow></math>'
    """
    from latex2mathml.converter import convert_to_element

    latex = re.sub(r"(\\sum|\\prod|\\lim)_", r"\1\\limits_", latex)
    try:
        root = convert_to_element(latex)
        inside = "".join(_written(x, stretch=False) for x in root)
    except Exception:  # The converter has a class of its own for each fault.
        return ""
    return f'<math displaystyle="true">{inside}</math>'
