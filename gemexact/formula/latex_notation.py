"""The choices of notation that the printer of typed formulas and that of values share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeAlias

from gemexact.errors import InputError, quote
from gemexact.formula.latex_names import PARTS, SELDOM_FUNCTIONS, USUAL_FUNCTIONS

# A key of RISING; True for the first; or False, which multiplies out what can be.
Rising: TypeAlias = bool | str
# What follows the bracket of a rising factorial of length {0}.
RISING = {
    "pochhammer": "_{{{0}}}",
    "overline": r"^{{\overline{{{0}}}}}",
    "arrow": r"_{{{0}\uparrow}}",
    "superscript": "^{{({0})}}",
}
# What the letters of a general composition stand for.
LEGENDS = {"nu": r"\nu_{i} = n_{i} + \dots + n_{k}", "m": r"m_{j} = \#\{i : n_{i} = j\}"}
# These need no brackets around their argument, so what follows them could be taken for part of it.
OPEN_ENDED = re.compile(r"\\(log|sin|cos|tan|cot)(?![a-z])")
_TALL = re.compile(r"\\(frac|sum|prod|binom|int|lim|begin)")
_LAST_LETTER = re.compile(r"\\?([A-Za-z]+)(_\{.*\})?")


def read_rising(choice: object) -> Rising:
    """A user's choice of notation for the rising factorial."""
    if isinstance(choice, bool):
        return choice
    if not isinstance(choice, str) or choice.lower() not in RISING:
        raise InputError(
            f"unknown notation {quote(choice)} for the rising factorial. Choose from "
            f"{', '.join(RISING)}, or False to multiply it out."
        )
    return choice.lower()


def rising_script(rising: Rising) -> str:
    """The template of what follows the bracket of a rising factorial."""
    return RISING[rising if isinstance(rising, str) else "pochhammer"]


def bracket(written: str) -> str:
    """LaTeX in brackets, which grow if it is tall."""
    return f"\\left({written}\\right)" if _TALL.search(written) else f"({written})"


def filled(template: str, args: Sequence[str], **named: object) -> str:
    """A template of the table of functions, whose round brackets grow only if need be."""
    if not _TALL.search(" ".join([template, *args, str(named)])):
        template = template.replace(r"\left(", "(").replace(r"\right)", ")")
    return template.format(*args, **named)


def before_bracket(factor: str) -> str:
    """What must part a factor from a bracket after it, so that it is taken for no function."""
    if match := _LAST_LETTER.fullmatch(factor):
        if match[1] in (PARTS if match[2] else SELDOM_FUNCTIONS):
            return ""
        return r"\," if match[1].islower() and match[1] not in USUAL_FUNCTIONS else r" \cdot "
    return r"\," if OPEN_ENDED.match(factor) else ""
