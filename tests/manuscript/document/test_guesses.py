"""No step is proved or refuted on a guess at its reading."""

import pytest
from flint import fmpq

from gemexact.checker.conventions import read_statement
from gemexact.checker.witness import Point
from gemexact.manuscript.document.meaning.steps import read_manuscript
from gemexact.manuscript.document.results import listing
from gemexact.manuscript.document.survey import Survey

POSITIVE = r"|x| + x = 2x \quad"
LET = r"Let $q = 1-p$. "
STEP = r" \[ pq = p - p^2 \]"
RAMP = r"Define \[ f(x) := x, \quad x \ge 0 \] "
IDENTITY = " %% identity ;; "

CONDITIONAL = [
    *(
        rf"\[ {POSITIVE} \text{{{words} }} x > 0 \]"
        for words in ("unless", "except for", "if not", "fails for", "iff", "by symmetry, unless")
    ),
    rf"\[ {POSITIVE} x > 0 \text{{ or }} y > 0 \]",
    rf"\[ {POSITIVE} x > 0 \lor y > 0 \]",
    rf"\[ {POSITIVE} x > 0 \text{{ if }} y > 0 \]",
    rf"\[ {POSITIVE} x > 0 \text{{ excluded}} \]",
    rf"\[ {POSITIVE} \iff x > 1 \]",
    rf" %% given x > 0 ;; \[ {POSITIVE} x < -1 \text{{ or }} x > 1 \]",
    LET + r"Now let $q = \mathbb{P}(A)$." + STEP,
    LET + r"From now on $q = p^2$." + STEP,
    LET + r"Let $q \in (0,1)$ be arbitrary." + STEP,
    LET + r"Here $p$ and $q$ are arbitrary." + STEP,
    LET + r"\[ q = p^2 \]" + STEP,
    LET + r"\[ pq = p - p^2 \quad \text{for all } p, q \]",
    r"Let $f(x) = x^2$. From now on $f(x) = x^3$. \[ f(2x) = 4 f(x) \]",
    RAMP + r"\[ f(-1) + f(1) = 0 \]",
    RAMP + r"\[ \int_{-1}^1 f(x) \, dx = 0 \]",
    RAMP + r"\[ \int_0^t f(x) \, dx = t^2/2 \]",
    RAMP + r"\[ \int_{-1}^1 f(x) \, dx + x = x, \quad x > 0 \]",
    RAMP + r"\[ g(x) := f(x - 1) \] \[ g(0) + 1 = 0 \]",
    r"Let $f(x) = x$ for $x \ge 0$. \[ f(-1) + f(1) = 0 \]",
    r"\[ a(k) := 2k, \quad k = 0, 1, \dots \] \[ a(1/2) + 1 = 2 \]",
    r"Let $H_n$ be the height. \[ H_{n+1} - H_n = \frac{1}{n+1} \]",
]
SKIPPED = [
    r"\[ (x+1)^2 = x^2 + 1 \quad \text{unless } x = 0 \]",
    IDENTITY + r"\[ (x+1)^2 = x^2 + 1 \quad \text{unless } x \ne 0 \]",
    r"\[ \pi^2 \ge \pi, \quad 0 < \pi < 1 \]",
    r"\[ \pi^2 \ge \pi, \quad \pi + q = 1, q > 0 \] \[ \pi^2 \ge \pi \]",
    r" %% given pi > 0 ;; \[ \pi^2 \ge \pi \]",
    r"Let $\pi$ be the success probability. \[ \pi(1-\pi) \le 0 \]",
    r"Fix $\pi \in (0,1)$. \[ \pi(1-\pi) \le 0 \]",
    r"\[ \pi = \frac{a}{a+b} \] \[ \pi(1-\pi) \le 0 \]",
    r"Let $p$ be the rate and $e$ the error. \[ \log e + x = 1 + x \]",
    RAMP + IDENTITY + r"\[ f(-1) + f(1) = 1 \]",
    r"\def\c{x}\edef\d{\c}\def\c{y} \[ \d + \d = 2y \]",
    r"\[ \sum_{k=1}^n k + 1 = \frac{n(n+3)}{2} \]",
    IDENTITY + r"\[ \sum_{k=1}^n k + 1 = \frac{n(n+3)}{2} \]",
    r"\[ \frac{d}{dx} x^2 + x = 2x + 1 \]",
    r"\[ \sum_{i+j=n} 1 = n - 1 \]",
    r"\[ \int_0^1 x \, d(1-x) = \frac12 \]",
    r"\[ (a+b)^2 \stackrel{\text{def}}{=} a^2 + b^2 \]",
]
PROVED = [
    rf"\[ {POSITIVE} \text{{for all real }} x > 0 \text{{ and }} y < 0 \]",
    r"\[ |x| + \pi = x + \pi, \quad 0 < x < \pi \]",
    r"Take $0 < x < \pi$, where $\pi = 3.14\dots$. \[ \pi^2 \ge \pi \]",
    r"Let $e$ be Euler's number. \[ \log e + x = 1 + x \]",
    r"Let $\pi$ be a partition. %% forget ;; \[ \pi^2 \ge \pi \]",
    LET + r"Recall that $q = 1-p$, and that $q > 0$." + STEP,
    RAMP + r"\[ \int_0^1 f(x) \, dx = \frac12 \]",
    RAMP + r"\[ \sum_{k=1}^n f(k) = \frac{n(n+1)}{2} \]",
    RAMP + r"\[ f(2x) = f(x) + x, \quad x > 0 \]",
    r"\def\c{x}\edef\d{\c}\def\c{y}\edef\d{\d + \noexpand\c} \[ \d = y + x \]",
    r"\def\c{x}{\gdef\c{y}} \[ \c + \c = 2y \]",
    r"\[ \bm{E[X^2]} = a^2 + a \] \[ \bm{E[X^2]} - a = a^2 \]",
]
REFUTED = [
    r"\[ n = 2 \] Then \[ \sum_{k=1}^n k^2 = 3n - 1 \quad \text{for all } n \]",
    r"Let $n = 2$. \[ \sum_{k=1}^n k = 2n - 1, \quad n \ge 1 \]",
    r"\[ \sum_{k=1}^n k + 1 = \frac{n(n+5)}{2} \]",
]
CASES = {"conditional": CONDITIONAL, "skipped": SKIPPED, "proved": PROVED, "refuted": REFUTED}


@pytest.mark.parametrize("status, text", [(x, text) for x in CASES for text in CASES[x]])
def test_the_last_step(status, text, check):
    assert check(text)[-1].status == status


def test_a_proof_names_its_definitions_by_default(check):
    verdicts = check(LET + STEP + r"\[ p + p = 2p \]")
    file = verdicts[0].file
    line, _ = listing(read_manuscript(file), verdicts, skipped=False, verbose=False)
    assert line == f"{file}:1: step 1: proved (q is as in {file}:1)\n"


def test_a_step_with_no_value_says_how_it_was_read(check):
    (verdict,) = check(r"\[ \frac{H_t}{H_0} = \frac12 \]")
    assert "divides by zero" in verdict.method and "harmonic number" in verdict.method


def test_an_enclosure_that_is_too_wide_is_no_agreement():
    left, right = "exp(t*u - u**2)", "exp(-(u - t/2)**2 - t**2/4)"
    text = f"Integral({left}, (u, -oo, oo)) == Integral({right}, (u, -oo, oo))"
    survey = Survey(read_statement(text))
    assert survey.at(Point({"t": fmpq(1)})).fails
    assert not survey.at(Point({"t": fmpq(400)})).holds
