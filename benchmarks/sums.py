"""Time `summation` beside Maxima, check that the results agree, and print a table.

Our side finds and proves its result. Maxima's `Zeilberger` stops at the recurrence and its
certificate, and `GosperSum` at the unsimplified difference of two terms. `simplify_sum` gives a
closed form, as we do.

A row says whether its target is met. The exit status is 1 if a ratio is below its floor, which lies
a little under what we reach, so that it means a regression. Words on the command line
select the jobs that contain them.
"""

import math
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import sympy

COMMAND = [Path(sys.executable).with_name("gemexact")]
MAXIMA = ["maxima", "--very-quiet"]
RUNS = 5
ONCE_IS_ENOUGH = 10  # seconds
CAP = 300  # seconds
REPEAT_FOR = 0.5  # seconds. Maxima's clock counts hundredths.
MEAN_TARGET, HEAVY_TARGET = 3, 5
CLOSED_MEAN_TARGET, CLOSED_TARGET = 5, 1
MEAN_FLOOR, CLOSED_FLOOR = 1.4, 0.4
HEAVY = 0.3  # seconds of Maxima


class Job(NamedTuple):
    name: str
    term: str
    low: str = "0"
    gosper: bool = False
    whole_process: bool = False
    high: str = "n"
    closed: bool = False
    given: str = ""

    @property
    def text(self):
        return f"Sum({self.term}, (k, {self.low}, {self.high}))"

    @property
    def call(self):
        if self.closed:
            return f"simplify_sum(sum({self.term}, k, {self.low}, {self.high}))".replace(
                "oo", "inf"
            )
        if self.gosper:
            return f"GosperSum({self.term}, k, {self.low}, n)"
        return f"Zeilberger({self.term}, k, n)[1][2]"


def power(p):
    return Job(f"`binomial(n, k)^{p}`", f"binomial(n, k)^{p}")


DIXON = "(-1)^k*binomial(n + b, n + k)*binomial(b + c, b + k)*binomial(c + n, c + k)"
SAALSCHUETZ = "rf(-n, k)*rf(a, k)*rf(b, k)/(factorial(k)*rf(c, k)*rf(1 + a + b - c - n, k))"
GOSPER = [
    "k^2",
    "k*factorial(k)",
    "(-1)^k*binomial(x, k)",
    "k^3*x^k",
    "k^4*4^k/binomial(2*k, k)",
    "k^10*rf(a, k)/rf(b, k)",
]
JOBS = [
    *map(power, range(2, 9)),
    Job("Apéry", "binomial(n, k)^2*binomial(n + k, k)^2"),
    Job("Dixon", DIXON, low="-n", given="integer(b), integer(c), b >= 0, c >= 0"),
    Job("Saalschütz", SAALSCHUETZ),
    Job("Binomial theorem", "binomial(n, k)*x^k"),
    Job("Chu-Vandermonde", "binomial(a, k)*binomial(b, n - k)"),
    Job("Legendre", "binomial(n, k)*binomial(n + k, k)*((x - 1)/2)^k"),
    Job("Strehl", "binomial(n, k)^2*binomial(2*k, n)"),
    Job("Domb", "binomial(n, k)^2*binomial(2*k, k)*binomial(2*n - 2*k, n - k)"),
    *(Job(f"Gosper, `{term}`", term, gosper=True) for term in GOSPER),
    *(
        power(p)._replace(name=f"{power(p).name}, whole process", whole_process=True)
        for p in (2, 6)
    ),
]
CLOSED = [
    Job(f"`simplify_sum`, `{term}`{' to oo' * (high == 'oo')}", term, low, high=high, closed=True)
    for term, low, high in [
        ("k^3", "0", "n"),
        ("k*factorial(k)", "0", "n"),
        ("1/(k*(k + 1)*(k + 2))", "1", "n"),
        ("k^2*binomial(n, k)", "0", "n"),
        ("binomial(n, k)*x^k", "0", "n"),
        ("binomial(n, k)^2", "0", "n"),
        ("binomial(n, k)/(k + 1)", "0", "n"),
        ("binomial(a, k)*binomial(b, n - k)", "0", "n"),
        ("binomial(n + k, k)/2^k", "0", "n"),
        ("(-1)^k*binomial(n, k)/(x + k)", "0", "n"),
        ("(-1)^k*binomial(2*n, k)^2", "0", "2*n"),
        ("(-1)^k*binomial(2*n, k)^3", "0", "2*n"),
        ("binomial(2*k, k)*binomial(2*n - 2*k, n - k)", "0", "n"),
        ("(-1)^(k - 1)*binomial(n, k)/k", "1", "n"),
        ("x*k/(x + k)^2", "1", "n"),
        ("harmonic(k)", "1", "n"),
        ("k*harmonic(k)", "1", "n"),
        ("harmonic(k)^2", "1", "n"),
        ("harmonic(k)/(k*(k + 1))", "1", "n"),
        ("binomial(n, k)*fibonacci(k)", "0", "n"),
        ("1/(k^2*(k + 1)^2)", "1", "oo"),
        ("1/(k*(2*k + 1))", "1", "oo"),
        ("(-1)^k/(2*k + 1)", "0", "oo"),
        ("k^2*x^k/factorial(k)", "0", "oo"),
        ("k^2/3^k", "0", "oo"),
    ]
]
WARM_UP = Job("", "binomial(n, k)*binomial(n + 2, k)*3^k")
OUR_PROGRAM = """
import sys, time
from gemexact import summation
summation(sys.argv[1])
start = time.perf_counter()
found = summation(*sys.argv[2:])
seconds = time.perf_counter() - start
assert found.verdict.status == "proved", found
print(seconds, found.closed_text or found.recurrence_text, sep="\\n")
"""
# Skipping the attempt at order 0 saves a little. No other setting that was tried does: `mod_test`,
# another `linear_solver`, `gcd`, `ratfac` or `sparse`. The orders here are within `max_ord`.
SETTINGS = """
display2d: false$ load(zeilberger)$ Gosper_in_Zeilberger: false$
rf(x, k) := (x + k - 1)!/(x - 1)!$
"""
CLOSING = """
display2d: false$ load(simplify_sum)$ declare(n, integer)$ assume(n > 0)$
harmonic(k) := harmonic_number(k)$ fibonacci(k) := fib(k)$
"""
NAMES = {"%pi": "pi", "%e": "E", "%gamma": "EulerGamma", "%phi": "GoldenRatio", "fib": "fibonacci"}
NAMES |= {"harmonic_number": "harmonic", "pochhammer": "rf"}


# A side is a function of a job, which returns its seconds and its result as text.


def run(command, script=None):
    start = time.perf_counter()
    done = subprocess.run(
        command, input=script, text=True, capture_output=True, check=True, timeout=CAP
    )
    return time.perf_counter() - start, done.stdout.strip().splitlines()


def our_side(job):
    if job.whole_process:
        seconds, lines = run([*COMMAND, "sum", job.text])
        return seconds, lines[0]
    arguments = WARM_UP.text, job.text, job.given
    _, (seconds, result) = run([sys.executable, "-c", OUR_PROGRAM, *arguments])
    return float(seconds), result


def maxima_side(job):
    """The result is None if the time ran out."""
    once = f'printf(true, "~a~%", string({job.call}))$'
    repeated = f"""
        {WARM_UP._replace(closed=job.closed).call}$
        [began, calls]: [elapsed_real_time(), 0]$
        do (
            answer: {job.call}, calls: calls + 1, spent: elapsed_real_time() - began,
            if spent >= {REPEAT_FOR} then return()
        )$
        printf(true, "~f~%~a~%", spent/calls, string(answer))$
    """
    settings = CLOSING if job.closed else SETTINGS
    if job.closed and "binomial(b" in job.term:  # It would ask. For other sums, this makes it fail.
        settings += "assume(a > n, b > n)$"
    try:
        seconds, lines = run(MAXIMA, settings + (once if job.whole_process else repeated))
    except subprocess.TimeoutExpired:
        return CAP, None
    if job.closed and "error" in lines[-1]:
        return seconds, None
    return seconds if job.whole_process else float(lines[-2]), lines[-1]


def agree(job, ours, theirs):
    """Whether the two results say the same, by exact evaluation at several points."""

    def value(text, **names):
        return sympy.sympify(text, {**parameters, "n": sympy.Integer(n)} | names)

    def our_coefficient(shift):
        left, right = ours.split("==")
        return value(f"{left} - ({right})", S=lambda m: int(m == n + shift))

    for n, *numbers in [(0, 3, 17, 41, 23), (2, 5, 29, 47, 13), (5, 7, 31, 59, 19)]:
        parameters = dict(zip("abcx", map(sympy.Integer, numbers)))
        if job.closed:
            n += 1
            text = re.sub(r"psi\[(\d+)\]\(", r"polygamma(\1, ", theirs)
            text = re.sub(r"%?\w+", lambda word: NAMES.get(word[0], word[0]), text)
            swapped = {"gen_harmonic_number": lambda order, m: sympy.harmonic(m, order)}
            if abs((value(text, **swapped) - value(ours)).evalf(40)) < 1e-25:
                continue
            return False
        expected = value(theirs)
        if "==" in ours:
            rows = [list(map(our_coefficient, range(len(expected) + 1))), [*expected, 0]]
            same = all(map(any, rows)) and sympy.Matrix(rows).rank() == 1
        elif job.gosper:
            same = value(ours) == expected
        else:
            shifted = (value(ours, n=sympy.Integer(n + i)) for i in range(len(expected)))
            same = any(expected) and sum(map(sympy.Mul, expected, shifted)) == 0
            same &= value(ours) == value(job.text).doit()  # An operator leaves the scale open.
        if not same:
            return False
    return True


def measure(job, runs=RUNS):
    """The best seconds of our side and of Maxima, taken in turns so that noise hits both.

    Maxima's are None where it leaves a sum.
    """
    best = [(math.inf, None)] * 2
    for _ in range(runs):
        for i, side in enumerate((our_side, maxima_side)):
            if best[i][0] == math.inf or best[i][0] < ONCE_IS_ENOUGH:
                best[i] = min(best[i], side(job))
    seconds, (ours, theirs) = zip(*best)
    if job.closed and "sum(" in (theirs or "sum("):
        return seconds[0], None
    if theirs is not None and not agree(job, ours, theirs):
        raise AssertionError(f"{job.name}: Maxima gives another result")
    return seconds


def table(jobs, mean_target, words):
    """Print a row for each chosen job, and their mean. True if a ratio is below its floor."""
    missed, ratios = False, []
    for job in (job for job in jobs if all(word in job.name for word in words)):
        ours, theirs = measure(job)
        if theirs is None:
            print(f"| {job.name} | {ours:.4f} s | no closed form | | |", flush=True)
            continue
        ratio, goal, over = theirs / ours, "none", "over " * (theirs >= CAP)
        if not job.whole_process:
            ratios.append(ratio)
            if target := CLOSED_TARGET if job.closed else HEAVY_TARGET * (theirs > HEAVY):
                missed |= ratio < (CLOSED_FLOOR if job.closed else target)
                goal = f"{target}x{', missed' * (ratio < target)}"
        times = f"{ours:.4f} s | {over}{theirs:.4f} s"
        print(f"| {job.name} | {times} | {over}{ratio:.2f}x | {goal} |", flush=True)
    if len(ratios) > len(jobs) / 2:
        mean = geometric_mean(ratios)
        missed |= mean < MEAN_FLOOR
        goal = f"{mean_target}x{', missed' * (mean < mean_target)}"
        print(f"| Geometric mean, without whole processes | | | {mean:.2f}x | {goal} |")
    return missed


def main(words):
    if not shutil.which("maxima"):
        sys.exit("These benchmarks need Maxima. On Debian: apt-get install maxima maxima-share")
    print("| Sum | gemexact | Maxima | Ratio | Target |")
    print("|---|---|---|---|---|")
    return int(table(JOBS, MEAN_TARGET, words) | table(CLOSED, CLOSED_MEAN_TARGET, words))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
