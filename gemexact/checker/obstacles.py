"""Why a rule does not apply. To the checker each is a rejection; the search reads them as hints."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from gemexact.algebra.ratio import Ratio


class Obstacle(Exception):
    """The message says what stood in the way."""


class Undefined(Obstacle):
    """The value is defined at no point of the region."""

    def __init__(self) -> None:
        super().__init__("a value is undefined")


@contextmanager
def derived() -> Iterator[None]:
    """For a value that the statement does not ask for: if it is undefined, that shows nothing."""
    try:
        yield
    except Undefined:
        raise Obstacle("a value that the proof needs is undefined") from None


class Unsettled(Obstacle):
    def __init__(self, form: Ratio) -> None:
        self.form = form

    def __str__(self) -> str:
        if any(x.startswith("_") or x == self.form.field.names[0] for x in self.form.names):
            return "a factor or a limit may change its sign, or be zero, inside a range"
        return f"it depends on the sign of `{self.form}`, which given leaves open"


class NeedsResidues(Obstacle):
    def __init__(self, name: str, modulus: int) -> None:
        super().__init__(f"it depends on {name} modulo {modulus}")
        self.name, self.modulus = name, modulus


class NeedsIntegrality(Obstacle):
    def __init__(self, form: Ratio) -> None:
        shown = "an argument" if any(x.startswith("_") for x in form.names) else form
        super().__init__(f"it depends on whether {shown} is an integer")
        self.form = form


class NeedsMark(Obstacle):
    def __init__(self, position: Ratio) -> None:
        super().__init__(f"part {position} of the composition is not marked")
        self.position = position


class NeedsConditions(Obstacle):
    """A limit is known to exist if each of these is positive."""

    def __init__(self, forms: list[Ratio]) -> None:
        super().__init__("a series, product or integral may diverge")
        self.forms = forms
