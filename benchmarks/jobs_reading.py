"""Reading a file of each common shape, beside pandas."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Job, Peer, main

from gemexact import read_counts

FOLDER = tempfile.TemporaryDirectory()


def skewed(size, seed=1, exponent=1.7):
    """Mostly rare types, and a long tail."""
    return np.minimum(np.random.default_rng(seed).zipf(exponent, size), 10**9).tolist()


def rows(template, *columns):
    return (template.format(i + 1, *cells) for i, cells in enumerate(zip(*columns)))


def job(name, header, lines, tally, options=None, target=0.25, **theirs):
    """`tally` takes pandas' frame to the number of types with each count."""

    def prepare(size):
        path = Path(FOLDER.name, "sample.csv")
        path.write_text("\n".join([*header, *lines(size), ""]))
        return path

    def frame(path):
        return pd.read_csv(path, header=0 if header else None, **theirs)

    def same(counts, result):
        result = tally(result) if isinstance(result, pd.DataFrame) else result
        return counts.frequencies == result.drop(0, errors="ignore").to_dict()

    peers = (
        Peer("`pandas.read_csv` alone", frame, target),
        Peer("`pandas.read_csv`, and a tally", lambda path: tally(frame(path)), None),
    )
    ours = lambda path: read_counts(path, **options or {})  # noqa: E731
    return Job(f"`read_counts`: {name}", 10**6, 2000, ours, peers, same, prepare)


def column(name):
    return lambda frame: frame[name].value_counts()


JOBS = [
    job("counts", [], lambda k: map(str, skewed(k)), column(0)),
    job("labelled", ["otu,count"], lambda k: rows("OTU_{},{}", skewed(k)), column("count")),
    job(
        "labelled, from R",
        ['"","otu","count"'],
        lambda k: rows('"{0}","OTU_{0}",{1}', skewed(k)),
        column("count"),
    ),
    job(
        "labelled, from uniq -c", [], lambda k: rows("{1:7} w{0}", skewed(k)), column(0), sep=r"\s+"
    ),
    job(
        "observations",
        ["species"],
        lambda n: rows("OTU_{1}", skewed(n, exponent=1.3)),
        lambda frame: frame["species"].value_counts().value_counts(),
    ),
    job(
        "frequencies",
        ["frequency,types"],
        lambda size: rows("{},{}", skewed(size)),
        lambda frame: frame.set_index("frequency")["types"],
        target=None,  # A million distinct counts need n > 5e11: this only shows linear growth.
    ),
    job(
        "a column of a matrix",
        ["otu\tA\tB\tC"],
        lambda k: rows("OTU_{}\t{}\t{}\t{}", *(skewed(k, seed) for seed in range(3))),
        column("B"),
        {"column": "B"},
        sep="\t",
    ),
]

if __name__ == "__main__":
    sys.exit(main(JOBS, sys.argv[1:]))
