"""Whole tables, totals and the law of the number of blocks, on one core."""

import sys

from harness import Peer, main
from processes import Point, gp, gp_csv, job, our_csv, python, same_rows, symbolic

SHARING, OUR_WAY = "PARI/GP sharing suffixes", "PARI/GP on our algorithm"
VALUES = (Peer(SHARING, gp("shared_values"), 2), Peer(OUR_WAY, gp("joined_values"), 1))
CSV = (Peer(SHARING, gp_csv("shared_csv"), 2), Peer(OUR_WAY, gp_csv("joined_csv"), 1))
STORED = Peer("SymPy with stored factors", python("sympy-stored"), None)
FORPART = [Peer("PARI/GP `forpart`", gp("ranked"), 2)]
ROWS, KEPT = "`table.items()`, row by row", "`table.items()`, kept in a list"
AWKWARD = ("9973/10007", "-1/7")


def sympy(target, name="sympy"):
    return Peer("SymPy", python(name), target)


JOBS = [
    *(
        job("`table.native()`", point, python("native"), VALUES)
        for point in (
            Point(22),
            Point(22, "0"),
            Point(20, *AWKWARD),
            *(Point(22, order=order) for order in ("appearance", "uniform", "regenerative")),
        )
    ),
    job("CSV file, whole process, `--jobs 1`", Point(22), our_csv("--jobs", "1"), CSV),
    job(ROWS, Point(18), python("streamed"), [sympy(100), STORED]),
    job(KEPT, Point(18), python("items"), [sympy(None)]),
    job(KEPT, symbolic(14), python("items"), [sympy(50), STORED]),
    job("`latex(table)`", symbolic(14), python("latex"), [sympy(50, "sympy-latex")]),
    *(
        job("`total`", symbolic(80, order), python("total"), [Peer("PARI/GP", gp("total"), 2)])
        for order in ("value", "regenerative")
    ),
    *(
        job("`blocks`", point, python("blocks"), [Peer("PARI/GP", gp("blocks"), target)])
        for point, target in ((Point(2000), 2), (Point(2000, "0"), 2), (Point(2000, *AWKWARD), 1.1))
    ),
    # The peers list partitions in orders of their own.
    *(
        job("`table.native()`", Point(60, a, order="ranked"), python("native"), FORPART, same_rows)
        for a in ("1/3", "0", "17/101")
    ),
    job(
        ROWS, Point(60, order="ranked"), python("streamed"), [sympy(50, "ranked-sympy")], same_rows
    ),
]

if __name__ == "__main__":
    sys.exit(main(JOBS, sys.argv[1:]))
