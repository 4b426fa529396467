"""Run one Python job in a new process, so that no cache is warm. Imports are not timed.

Usage: worker.py JOB N ALPHA THETA ORDER RESULT_FILE. Prints the seconds that the job took.
"""

import gc
import sys
import time
from collections import deque

import flint  # noqa: F401
import plain_sympy
import sympy

import gemexact.algebra.special.stirling
import gemexact.combinatorics.packed_sum
import gemexact.models.statistics.sums
import gemexact.output.latex_sympy  # noqa: F401
from gemexact import GEM, latex
from gemexact.formula.convert import exact


def main(job, n, alpha, theta, order, path):
    n = int(n)
    a, t = sympy.sympify(alpha), sympy.sympify(theta)

    inputs = plain_sympy.inputs(n) if job.startswith(("pmf", "ocrp")) else ()
    sympy.Symbol("x") + 1  # SymPy imports more of itself at the first sum.

    def law():
        return GEM(a, t).ordered(order)

    def each(call):
        return [call(c) for c in inputs]

    def typeset(rows):
        return [(c, sympy.latex(value)) for c, value in rows]

    run = {
        "native": lambda: [value for _, value in law().table(n).native()],
        "ranked-sympy": lambda: plain_sympy.ranked(n, a, t),
        "streamed": lambda: deque(law().table(n).items(), maxlen=0),
        "items": lambda: list(law().table(n).items()),
        "latex": lambda: latex(law().table(n)),
        "total": lambda: [law().total(n)],
        "blocks": lambda: GEM(a, t).blocks(n).values(),
        "first": lambda: [law().expect("first", n)],
        "max": lambda: law().distribution("max", n).values(),
        "pmf": lambda: each(law().pmf),
        "pmf-sympy": lambda: each(lambda c: plain_sympy.pmf(c, a, t)),
        "ocrp": lambda: [p for moves in each(GEM(a, t).ocrp) for p in moves.values()],
        "ocrp-sympy": lambda: [p for c in inputs for p in plain_sympy.ocrp(c, a, t)],
        "sympy": lambda: plain_sympy.one_call_a_row(n, a, t),
        "sympy-stored": lambda: plain_sympy.with_stored_factors(n, a, t),
        "sympy-latex": lambda: typeset(plain_sympy.one_call_a_row(n, a, t)),
    }[job]
    gc.collect()
    start = time.perf_counter()
    result = run()
    print(time.perf_counter() - start)

    if job == "streamed":
        result = law().table(n).items()
    elif job == "first":  # A value with symbols is compared at a point.
        point = {"alpha": sympy.Rational(1, 3), "theta": sympy.Rational(2, 5)}
        result = [result[0].xreplace({sympy.Symbol(x): value for x, value in point.items()})]
    # The two sides word their LaTeX differently, so those jobs compare what they typeset.
    elif job == "latex":
        assert result.count(r"\displaystyle") == 2 ** (n - 1)
        result = law().table(n).items()
    elif job == "sympy-latex":
        result = plain_sympy.with_stored_factors(n, a, t)
    with open(path, "w") as file:
        for row in result:
            print(*((row[0], exact(row[1])) if isinstance(row, tuple) else [exact(row)]), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
