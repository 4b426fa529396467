"""Errors are found, and nothing else is called one."""

from fractions import Fraction

import pytest

ERRORS = [
    r"\[ (a+b)^2 = a^2 + ab + b^2 \]",
    r"\[ (x+1)^2 = x^2 - 2x + 1 \]",
    r"\[ \sin 2x = \sin x \cos x \]",
    r"\[ \sum_{k=1}^n k = \frac{n(n-1)}{2} \]",
    r"The sum satisfies \[ \sum_{k=0}^n \binom nk = 2^{n+1} \]",
    r"\[ \binom nk = \frac{n}{k+1} \binom{n-1}{k-1} \]",
    r"\[ x^{\underline n} = \sum_{k=0}^n {n \brack k} (-1)^k x^k \]",
    r"\[ \sum_{k=0}^\infty k x^k = \frac{1}{(1-x)^2} \]",
    r"\[ \sum_{k=1}^\infty \frac{1}{k^2} = \frac{\pi^2}{8} \]",
    r"\[ \sum_{k=1}^n H_k = (n+1) H_n + n \]",
    r"\[ \Gamma(n) = n! \]",
    r"where the beta function is \[ B(a, b) = \frac{\Gamma(a) \Gamma(b)}{\Gamma(a-b)} \]",
    r"\[ \int_0^\infty x^a e^{-bx} \, dx = \frac{\Gamma(a)}{b^{a+1}} \]",
    r"\[ \frac{d}{dy} \frac{y}{1-y} = \frac{1+2y}{(1-y)^2} \]",
    r"As $\Gamma(x+1) = x\,\Gamma(x)$, \[ \Gamma(x+2) = x^2 \Gamma(x) \]",
    r"Let $f(x) = x^2$ for real $x$. Then \[ f(x+1) - f(x) = 2x + 2 \]",
    r"\[ \frac{\theta + i\alpha}{\theta + i} - 1 = \frac{i(\alpha + 1)}{\theta + i} \]",
    r"\[ 0.5 x^2 + x + 0.5 = 0.5 (x - 1)^2 \]",
    r"Even so, we find \[ \frac{(a)_n}{(a)_{n+1}} = \frac{1}{a+n+1} \] which is approximately 0.",
    r"\[ \mathrm{E}(X) = \frac12 + \frac13 = \frac25 \]",
    r"\[ \mathrm{Var}(X) = \lambda^2 + 2\lambda - \lambda^2 = \lambda \]",
    r"\[ \sum_{k=0}^n (-1)^k \binom nk = 0, \qquad n \ge 0 \]",
    r"\[ f(x) = x^2 \] Then \[ f(x+1) - f(x) = 2x + 2 \]",
    r"\[ S_n := \sum_{k=1}^n k \] Hence \[ S_n = \frac{n(n-1)}{2} \]",
    r"\[ S_n := \sum_{k=1}^n k \] \section{More} \[ S_{n+1} - S_n = n + 2 \]",
    r"\[ q := 1 - p \] \[ \sum_{k=0}^n k \binom nk p^k q^{n-k} = nq \]",
    r"For $n = 1$ it is clear. Next, \[ \sum_{k=1}^n k^2 = \frac{n(n+1)}{2} \]",
    r"The Fibonacci numbers are \[ F_n = \frac{(1+\sqrt5)^n - (1-\sqrt5)^n}{2^n} \]",
    r"\[ \log(1+x) \ge x, \quad x > 0 \]",
    r" %% identity ;; \[ \sum_{k=0}^n \binom nk x^k = 2^n \]",
    # After (4.5) of Pitman and Yakubovich, a lost subscript makes the first series diverge.
    r"\[ \sum_{m=1}^\infty \frac{(1-\alpha)_n}{(\theta+(m-1)\alpha+1)_n} \prod_{i=1}^{m-1}"
    r"\frac{(\theta+i\alpha)_n}{(\theta+(i-1)\alpha+1)} = \frac{(1-\alpha)_n}{(\theta+1)_n}"
    r"\sum_{m=1}^\infty \prod_{i=1}^{m-1} \frac{\theta+i\alpha}{\theta+i\alpha+n} \]",
]


@pytest.mark.parametrize("text", ERRORS)
def test_an_error_is_refuted(text, check):
    *others, last = check(text)
    assert last.status == "refuted", last
    assert {x.status for x in others} <= {"skipped"}


NO_ERRORS = [
    # Equations to solve, and conditions.
    r"\[ x^2 = x + 1 \]",
    r"\[ 3x + 1 = 2x + 5 \]",
    r"\[ x^2 - 5x + 6 = 0 \]",
    r"\[ \frac{n-y}{1-p} = \frac{y}{p} \]",
    r"We solve \[ \sum_{i=0}^{n-1} \frac{\theta}{\theta+i} = \frac{n\theta}{2+\theta} \]",
    r"This holds if and only if \[ p(1-q) = q(1-p) \]",
    r"Suppose that \[ ab = a + b \]",
    r"\[ ab = a + b \iff (a-1)(b-1) = 1 \]",
    r"\begin{align} ab &= a + b \\ b(a - 1) &= a \\ b &= a/(a-1) \end{align}",
    r"\begin{align} ab &= a + b \\ 2ab &= 2a + 2b \end{align}",
    r"\[ x^2 = x + 1 \] Then \[ x^3 = x \cdot x^2 = x(x+1) \]",
    r"\[ x^2 + 1 < 2x \]",
    r"\[ 0 \le x \le 1 \]",
    r"Hence \[ 0 = 1 \]",
    r"It is tempting to write \[ (a+b)^2 = a^2 + b^2 \]",
    # Other meanings.
    r"\[ (a+b)^p = a^p + b^p \pmod p \]",
    r"\[ (a+b)^2 = a^2 + b^2 \quad \text{in characteristic two} \]",
    r"For even $n$, \[ (-x)^n + x = x^n + x \]",
    r"\[ X + Y \overset{d}{=} X - Y \]",
    r"For these matrices we get \[ (AB)^2 - A^2 = A^2 B^2 + A B \]",
    r"\[ \sqrt2 = 1.414 \] \[ \frac{200}{3} = 67 \] \[ 0.33 x + x = \frac43 x \]",
    r"\[ (101)_2 = 4 + 1 \]",
    r"\[ \left[ \frac{2n+1}{2} \right] + n = 2n \]",
    r"\[ 2^{\log n} + n = 2n \]",
    r"\[ \binom xk = \frac{(x)_k}{k!} \]",
    r"\[ (x)^k = x(x+1)\cdots(x+k-1) \]",
    r"Let $H_n$ be the height. Then \[ H_{n+1} + n = 2 H_n + 3n \]",
    r"\[ \sum_{k=0}^\infty k!\, x^k = \frac{1}{1-x} \]",
    r"\[ (1+x)^n = 1 + nx + O(x^2) \]",
    r"\[ n_1 \cdot 1{,}000 = 1,000 n_1 \]",
    r"\[ (a + ib)^2 = a^2 - b^2 + 2iab \]",
    r"For a Bernoulli variable, \[ p^x (1-p)^{1-x} = xp + (1-x)(1-p) \]",
    r"Here $s \in \{-1, 1\}$. \[ (s + a)(s a + 1) = s a^2 + 2a + s \]",
    r"\[ \frac{x^2}{2} + x = \int (x + 1) \, dx = \frac{(x+1)^2}{2} \]",
    r"\[ C(n+1, k) + n k = (n - k) C(n, k) + C(n, k-1) \]",
    r"The beta function is later. \[ a \] Here \[ B(s, a) = -s \zeta(1-s, a) \]",
    # Names that get a new meaning.
    r"\[ f(x) = x^2 \] In the second example, \[ f(x) = x^3 \] \[ f(2x) = 8 f(x) \]",
    r"\[ f(x) = x^2 \] \section{Lines} Let $f$ be linear. Then \[ f(2x) + x = 2 f(x) + x \]",
    r"\[ B(x, y) = xy + 1 \] \[ B(x, y) - B(x, 0) = xy \]",
    r"\[ a_n = 2 a_{n-1} + 1 \]",
    r"\[ u = x/2 \] \[ x^2 - u = 4u^2 - x/2 \]",
]


@pytest.mark.parametrize("text", NO_ERRORS)
def test_no_false_alarm(text, check):
    assert {x.status for x in check(text)} <= {"skipped", "proved"}


@pytest.mark.parametrize(
    "text, conditions",
    [
        (r"\[ \sum_{k=0}^n (-1)^k \binom nk = 0 \]", {"n >= 1"}),
        (r"\[ \sqrt{x^2} + 1 = x + 1 \]", {"x > 0"}),
        (r"\[ |xy| + y = x \sqrt{y^2} + |y| \]", {"x > 0", "y > 0"}),
        (r"\[ \sum_{k=0}^\infty x^k = \frac{1}{1-x} \]", {"x < 1", "x > -1"}),
        (r"\[ \max(a, b) + \min(2a, 2b) = a + 2b \]", {"a > b"}),
        (r"With $q = 1-p$ it is \[ \sum_{k=0}^n \binom nk p^k q^{n-k} = 1 \]", {"q == 1 - p"}),
        (r"As $u + v = 2$, we get \[ u^2 - v^2 = 2(u - v) \]", {"u + v == 2"}),
        (r"\[ p^2 q + p q^2 = pq \]", {"q == 1 - p"}),
    ],
)
def test_a_step_that_holds_on_a_region_is_conditional(text, conditions, check):
    (verdict,) = check(text)
    assert (verdict.status, set(verdict.conditions)) == ("conditional", conditions)


def test_agreement_is_no_proof(check):
    (verdict,) = check(r"\[ \sum_{k=1}^{2^n} \frac1k \ge 1 + \frac n2, \quad n = 1, 2, \dots \]")
    assert verdict.status == "checked" and verdict.certificate is None


def test_a_counterexample_is_simple_and_has_both_values(check):
    (verdict,) = check(r"\[ (1-\alpha)_n (\theta+1) = (1-\alpha)^n (\theta+1) \]")
    assert verdict.counterexample == {"n": 2, "alpha": Fraction(1, 2), "theta": 1}
    assert verdict.method == "the left side is 3/2 and the right side is 1/2"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ V_{k:n} := \frac{\theta^k}{(\theta)_n} \] \[ V_{k:n} = n V_{k:n+1} + V_{k+1:n+1} \]",
        r"\[ f_X(x) = x^2 \] \[ g(x, y) = f_X(x + y) \] \[ g(a, -a) + a = a \]",
        r"\[ T(n) = \sum_{i=1}^n i \] \[ T(2i) = i(2i + 1) \]",
        r"\[ \mathrm{E}(X) = \lambda \] \[ \mathrm{E}(X)^2 - \lambda^2 = 0 \]",
        r"\[ c^2 - 1 = a(a+2), \quad \text{where } c = a + 1 \]",
        r"\[ x = \frac{a}{a+b} \] Note that \[ 1 - x = 1 - \frac{a}{a+b} = \frac{b}{a+b} \]",
        r"\[ \mathrm{E}(X) = \sum_{k=0}^\infty k \frac{t^k}{k!} \] \[ \mathrm{E}(X) = t e^t \]",
        r"Let $g(t) = 2t$. Then \[ g(g(x)) = 4x \]",
        r"\[ (x)_n = x(x-1)\cdots(x-n+1) \] \[ (x)_2 = x^2 - x \]",
        r" %% pochhammer falling ;; \[ (x)_2 = x^2 - x \]",
    ],
)
def test_definitions_carry_on(text, check):
    proved = [x for x in check(text) if x.status != "skipped"]
    assert proved and {x.status for x in proved} == {"proved"}


@pytest.mark.parametrize(
    "text",
    [
        r"\[ f(x) = x^2 \] Now let $f$ be convex. \[ f(2x) = 4 f(x) \]",
        r"\begin{gather} f(x) = x, \quad x > 0 \\ f(x) = 0 \cdot x, \quad x < 0 \end{gather}"
        r"\[ f(x) + f(-x) = 0 \]",
        r"\[ x = a/b \] For any real $x$, \[ (x + 1) b = a + b \]",
        r"\[ x = 1 \] \[ (x + 1)^2 = x^2 + 3 \]",
        r"\[ u = 2v \] \section{Next} \[ u + v = 3v \]",
    ],
)
def test_nothing_is_proved_from_a_definition_that_has_ended(text, check):
    assert check(text)[-1].status != "proved"


def test_a_function_that_is_declared_with_its_recurrence(check):
    given = "function(L), L(0) == 2, L(1) == 1, forall(n, n >= 2, L(n) == L(n - 1) + L(n - 2))"
    text = r"\[ \sum_{k=0}^n L_k^2 = L_n L_{n+1} + 2 \] \[ \sum_{k=0}^n L_k = L_{n+2} + 1 \]"
    assert [x.status for x in check(text, given=given)] == ["proved", "refuted"]


def test_a_verdict_names_the_definitions_that_it_rests_on(check):
    verdict = check("\\[ f(x) = x^2 \\]\n\\[ f(2x) = 4f(x) \\]")[-1]
    assert verdict.statement == "(2*x)**2 == 4*x**2"
    assert verdict.assumes == (f"f(x) is as in {verdict.file}:1",)


def test_conditions_from_given_and_from_comments(check):
    step = r"\[ |x| + 1 = x + 1 \]"
    assert check(step, given=r"x \ge 0")[0].status == "proved"
    assert check(step, given=["x < 0"])[0].status != "proved"
    text = rf"{step} %% given x > 0 ;; {step} {step} %% forget ;; {step} %% skip ;; {step}"
    statuses = [x.status for x in check(text)]
    assert statuses == ["conditional", "proved", "proved", "conditional", "skipped"]
    inside = r"\[ %% given x > 0 ;; |x| + 1 = x + 1 \]"
    assert [x.status for x in check(inside + step)] == ["proved", "conditional"]
    assert check(r"\[ |x| + |1 - x| = 1, \quad x \le 1 \]", given="x > 0")[0].status == "proved"
    later = check(rf" %% given x > 0 ;; {step} %% given x < 0 ;; \[ |x| + 1 = 1 - x \]")
    assert [x.status for x in later] == ["proved", "proved"]


# (4.3) and (4.4) of Pitman and Yakubovich, the second with its misprint.
FRONT = r"\frac{n!\bigl(\tfrac{\theta}{\alpha}+1\bigr)_{k-1}\alpha^{k-1}}{(\theta+1)_{n-1}}"
VALUE = r"\frac{(1-\alpha)_{n_\ell}}{n_\ell!(n_\ell+\dots+n_k-(k-\ell+1)\alpha)}"
APPEARANCE = r"\frac{(1-\alpha)_{n_\ell-1}}{n_\ell!}"
EWENS = r"\frac{\theta^k}{(\theta)_n}"


@pytest.mark.parametrize(
    "comment, formula, status",
    [
        ("law in value order", rf"{FRONT} \prod_{{\ell=1}}^k {VALUE}", "proved"),
        ("law in order of appearance", rf"{FRONT} \prod_{{\ell=1}}^k {APPEARANCE}", "refuted"),
        (r"EPPF under GEM(0, \theta)", rf"{EWENS} \prod_{{i=1}}^k (n_i - 1)!", "proved"),
        (r"EPPF under GEM(0, \theta)", rf"{EWENS} \prod_{{i=1}}^k n_i!", "refuted"),
        (r"law of $K_n$ under GEM(0, theta)", rf"{EWENS} {{n \brack k}}", "proved"),
        (r"law of K_n", rf"{EWENS} {{n \brack k}}", "refuted"),
        (r"mean of K_{m} under GEM(0, t)", r"\sum_{i=0}^{m-1} \frac{t}{t+i}", "proved"),
        (r"variance of K_n under GEM(0, t)", r"\sum_{i=0}^{n-1} \frac{ti}{(t+i)^2}", "proved"),
        (r"moment 2 of K_n under GEM(0, t)", r"\sum_{i=0}^{n-1} \frac{ti}{(t+i)^2}", "refuted"),
    ],
)
def test_a_left_side_is_held_against_the_model(comment, formula, status, check):
    (verdict,) = check(rf" %% left is the {comment} ;; \[ \mathbb{{P}}[A] = {formula} \]")
    assert verdict.status == status and "the left side is the" in verdict.note
