"""`verify()` and `report()`: on the built-in statements, or on those of a user's file."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.resources import files
from typing import TYPE_CHECKING, Literal, overload

from gemexact import limits
from gemexact.catalog.formula_cases import QUANTITIES, formula_cases, with_formula
from gemexact.catalog.gem_cases import GEM_CHECKS
from gemexact.catalog.laws import Laws
from gemexact.catalog.levy_cases import LEVY_CHECKS
from gemexact.catalog.sampling_cases import SAMPLING_CHECKS
from gemexact.catalog.yule_cases import YULE_CHECKS
from gemexact.checker.conventions import read_statement
from gemexact.combinatorics.sizes import read_count
from gemexact.errors import InputError, located
from gemexact.formula.parser import parse
from gemexact.manuscript.deciding import Run
from gemexact.manuscript.definitions import written_out
from gemexact.manuscript.kinds import is_manuscript
from gemexact.manuscript.paper import Paper, Source, joined_paper, read_paper
from gemexact.manuscript.report import document, format_for
from gemexact.output.documents import FORMATS, Document
from gemexact.output.files import write_whole
from gemexact.proof.cases import check_cases
from gemexact.proof.prove import admitted
from gemexact.proof.reading import TIME_LIMIT, Input, read_seconds
from gemexact.proof.verdict import Verdict

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from gemexact.manuscript.document.run import ManuscriptRun

File = str | os.PathLike[str] | None
# The built-in sources, by the prefix of their labels. A bare label is the first one's.
SOURCES = {
    "PY:": "pitman_yakubovich.toml",
    "new:": "sampling_formulas.toml",
    "IM:": "ipsen_maller.toml",
    "YS:": "yule_simon.toml",
}
CHECKS = GEM_CHECKS | SAMPLING_CHECKS | LEVY_CHECKS | YULE_CHECKS


@overload
def verify(  # type: ignore[overload-overlap]
    label: Literal["PY:", "new:", "IM:", "YS:"] | None = ...,
    *,
    as_printed: bool = ...,
    up_to: int = ...,
    file: File = ...,
    given: object = ...,
    time_limit: float | None = ...,
    executor: Executor | None = ...,
) -> list[Verdict]: ...
@overload
def verify(
    label: str,
    *,
    as_printed: bool = ...,
    up_to: int = ...,
    file: File = ...,
    given: object = ...,
    time_limit: float | None = ...,
    executor: Executor | None = ...,
) -> Verdict: ...
def verify(
    label: str | None = None,
    *,
    as_printed: bool = False,
    up_to: int = limits.COMPARED,
    file: File = None,
    given: object = None,
    time_limit: float | None = None,
    executor: Executor | None = None,
) -> Verdict | list[Verdict]:
    """Decide one labelled statement, or all: the built-in ones, or those of a TOML `file`.

    A manuscript in LaTeX, Markdown or text gives a list, with a verdict for each step of each
    display, or of those with the label. `given` holds conditions for all its steps. The
    `time_limit` of a proof is 20 seconds, or 5 in a manuscript.

    A prefix alone, such as "IM:", gives the list for that source. A misprinted statement is decided
    as corrected, unless `as_printed`. The built-in ones are also compared with independent
    computations, for samples of up to `up_to` points.

    >>> print(verify("4.4", as_printed=True).status, verify("2.14").status)
    refuted proved
    """
    run, labels = prepare(file, up_to, time_limit, given), [] if label is None else [label]
    if not isinstance(run, Run):
        return run.verdicts(labels, executor)
    verdicts = run.verdicts(labels, as_printed, executor)
    return verdicts if label is None or run.paper.group(label) else verdicts[0]


def report(
    path: str | os.PathLike[str], file: File = None, *, given: object = None
) -> list[Verdict]:
    """Verify the built-in statements or those of a `file`, and write them as HTML or LaTeX."""
    write = FORMATS[format_for(path)]
    run = prepare(file, given=given)
    sources = [file] if isinstance(run, Run) else run.manuscript.files
    if os.path.exists(path) and any(x and os.path.samefile(path, x) for x in sources):
        raise InputError(f"{path} is read, and would be replaced by the report. Name another file.")
    verdicts = run.verdicts()
    write_whole(path, write(report_on(run, verdicts)))
    return verdicts


def report_on(
    run: Run | ManuscriptRun, verdicts: Sequence[Verdict], labels: Sequence[str] = ()
) -> Document:
    """The report on the verdicts that a run gave for these labels."""
    if isinstance(run, Run):
        return document(run.paper, verdicts)
    from gemexact.manuscript.document import results

    return results.document(run.manuscript, run.steps(labels), verdicts)


@cache
def built_in() -> Paper:
    """The statements of all built-in sources."""
    folder = files(__package__)
    return joined_paper({x: (folder / name).read_text("utf-8") for x, name in SOURCES.items()})


def prepare(
    file: File = None, up_to: object = limits.COMPARED, seconds: object = None, given: object = None
) -> Run | ManuscriptRun:
    """A run over the built-in statements or those of a file, with the arguments of `verify`."""
    if file is not None and is_manuscript(file):
        from gemexact.manuscript.document.meaning.steps import read_manuscript
        from gemexact.manuscript.document.run import ManuscriptRun

        limit = read_seconds(limits.STEP_SECONDS if seconds is None else seconds)
        with located("given"):
            admitted(statement := read_statement(*Input(given).texts("0 == 0")))
        return ManuscriptRun(read_manuscript(file, statement.given), limit)
    if given not in (None, (), ""):
        raise InputError("given is for a manuscript. In a TOML file, write it under the key given.")
    paper = built_in() if file is None else read_paper(file)
    limit, points = (
        read_seconds(TIME_LIMIT if seconds is None else seconds),
        read_count(up_to, "up_to"),
    )
    if points < 2:
        raise InputError("a check needs samples of 2 points or more. Choose a larger bound.")
    limits.VERIFY.require(points)
    return Run(paper, limit, partial(_comparer, points))


def _comparer(up_to: int) -> Callable[[Source, str], Verdict]:
    return partial(_compare, Laws(up_to))


def _compare(laws: Laws, source: Source, comparison: str) -> Verdict:
    """A comparison is the name of a set of cases, perhaps followed by a colon and a formula."""
    name, _, formula = comparison.partition(": ")
    tree = written_out(parse(formula), source.definitions) if formula else None
    if tree and name in QUANTITIES:
        cases = formula_cases(QUANTITIES[name], tree, laws)
        scope = "exactly in alpha and theta, for every composition of n <= {}"
    else:
        cases, scope = CHECKS[name].cases(laws), CHECKS[name].scope
        cases = with_formula(cases, tree) if tree else cases
    return check_cases(cases, statement=formula or name, scope=scope.format(laws.up_to))
