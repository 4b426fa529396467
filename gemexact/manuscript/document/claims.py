"""A step of a manuscript, with all that is needed to judge it in another process."""

from __future__ import annotations

from typing import NamedTuple


class Reading(NamedTuple):
    """A step as a statement. It rests on `assumes`, and holds only under the `conditions`."""

    text: str
    given: str
    assumes: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    excuse: str = ""  # If it holds only in this reading, the step is skipped with this cause.


class Claim(NamedTuple):
    """The `readings` are tried in order, and the one at `main` may be refuted.

    `doubt` says why it may be no identity, so that a failure is no error. It is `certain` if the
    author has called it an identity. `bounded` are the symbols whose ranges the display states.
    """

    readings: tuple[Reading, ...]
    main: int = 0
    doubt: str = ""
    certain: bool = False
    names: bool = False  # Whether it may only give a name its meaning.
    lone: bool = False  # Whether it is an elementary equation that stands alone.
    ties: bool = False  # Whether, if it is no identity, it is an equation between its symbols.
    two_valued: bool = False  # Whether the text has variables with the values 0 and 1, or -1 and 1.
    bounded: frozenset[str] = frozenset()
    rivals: tuple[Reading, ...] = ()  # It is refuted only if it fails in these readings too.


class Step(NamedTuple):
    """Where a relation stands, and how it was typed. Without a `claim`, `cause` says why."""

    file: str
    line: int
    label: str
    number: int
    typed: str
    latex: str  # With macros expanded.
    claim: Claim | None = None
    cause: str = ""
    display: int = 0
