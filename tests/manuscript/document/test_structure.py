"""Finding the steps of a manuscript: displays, rows, macros and files."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gemexact import InputError, LimitError, limits
from gemexact.manuscript.document.meaning.steps import read_manuscript


@pytest.fixture
def steps(tmp_path):
    def read(text, name="paper.tex"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_manuscript(tmp_path / name).steps

    return read


def claims(steps):
    return [x.claim.readings[0].text.replace(" ", "") if x.claim else None for x in steps]


CHAIN = ["2*x==x+x", "x+x==3*x-x"]
LAYOUTS = [
    r"\[ 2x = x + x = 3x - x. \]",
    r"$$2x = x + x = 3x - x,$$",
    r"\begin{equation*}\begin{split} 2x &= x + x \\ &= 3x - x \end{split}\end{equation*}",
    r"\begin{align} 2x &= x + x \nonumber \\[2pt] &= 3x \\ &\quad - x \end{align}",
    r"\begin{align} 2x ={}& x + \\ & + x \\ ={}& 3x - x \end{align}",
    r"\begin{align*} & 2x \\ & \qquad = x + x && \text{by (3)} \\ & = 3x - x \end{align*}",
    r"\begin{eqnarray} \lefteqn{2x} \\ & = & x + x \\ & = & 3x - x \; . \end{eqnarray}",
    r"\begin{multline} 2x = x \\ + x = \\ = 3x - x \end{multline}",
    r"\begin{gather} 2x = x + x \\ = 3x - x \end{gather}",
    r"\begin{alignat}{2} 2x &= x &&+ x \\ &= 3x &&- x \end{alignat}",
    r"\[\begin{array}{rcl} 2x & = & x + x \\ & = & 3x - x \end{array}\]",
    r"\[\begin{aligned}[t] 2x &= \left(x \right. \\ &\left. +x \right) \\ &= 3x-x\end{aligned}\]",
    r"\[ 2x \overset{\eqref{a}}{=} x + x \stackrel{(2)}{=} 3x - x \]",
    r"\begin{split} 2x &= \left( x + \right. \\ &\hphantom{=} \quad\; \left. x \right) \\"
    r"&= 3x - \\ &\hphantom{=} x \; . \end{split}",
    r"\[ \boxed{2x = x + x = 3x - x} \]",
    r"\begin{align} 2x &= x + x \\ \intertext{and so} &= 3x - x \end{align}",
    "\\[ 2x = x + x \\]\n\n\\[ {} = 3x \\]\\[ \\qquad + {} \\hspace{1em} {-x} \\]",
    "\\begin{align}\n2x &= x + x % = 7\n%\\\\ &= 5\n\\\\ &= 3x - x\n\\end{align}",
    r"$$\eqalign{2x &= x + x \cr &= 3x - x \cr}\eqno(3)$$",
]


@pytest.mark.parametrize("display", LAYOUTS)
@pytest.mark.parametrize("name", ["paper.tex", "page.md"])
def test_each_layout_gives_the_same_steps(display, name, steps):
    assert claims(steps(display, name)) == CHAIN


def test_two_columns_are_two_chains(steps):
    found = steps(r"\begin{align} 2a &= a+a & 2b &= b+b \\ &= 3a-a & &= 3b-b \end{align}")
    assert claims(found) == ["2*a==a+a", "a+a==3*a-a", "2*b==b+b", "b+b==3*b-b"]


def test_rows_and_clauses_with_a_left_side_begin_a_chain(steps):
    text = r"\begin{align} 2a &= a+a, \quad 2b = b+b \\ -c &= c-2c \text{ and } 2d = d+d\end{align}"
    assert claims(steps(text)) == ["2*a==a+a", "2*b==b+b", "-c==c-2*c", "2*d==d+d"]


def test_a_step_has_the_line_of_its_sign_and_the_label_of_its_row(steps):
    text = "\n\\begin{align}\n2x\n&= x+x \\notag\\\\\n&= x \\cdot 2 \\label{eq:a}\\\\\n"
    text += "3y &= y+2y \\tag{4.7}\\label{b}\n\\end{align}\n"
    found = [(x.line, x.label, x.number, x.typed) for x in steps(text)]
    assert found == [
        (4, "eq:a", 1, "2x = x+x"),
        (5, "eq:a", 2, r"x+x = x \cdot 2"),
        (6, "4.7", 3, "3y = y+2y"),
    ]
    assert steps("Text\n\n$$2x = x+x$$ (A.7)\n", "a.txt")[0].label == "A.7"


def test_a_side_that_cannot_be_read_is_bridged(steps):
    assert claims(steps(r"\[ 2x = \mathbb{E}[Y] = x + x \]")) == [None, "2*x==x+x"]
    assert claims(steps(r"\[ 2x \approx \mathbb{E}[Y] = x + x \]")) == [None]
    assert claims(steps(r"\[ 2x \le \mathbb{E}[Y] = x + x \]")) == [None, None]


@pytest.mark.parametrize(
    "remark, conditions",
    [
        (r", \quad 0 \le x \le 1.", "0 <= x, x <= 1"),
        (r"\qquad (x > 0)", "x > 0"),
        (r"\quad \text{for all $x \in (0, 1]$}", "x > 0, x <= 1"),
        (r"\quad \mbox{if } x = 1, 2, \dots", "integer(x), x >= 1"),
        (r", \quad -1 < x < 1", "-1 < x, x < 1"),
        (r"\quad -1 < x < 1", "-1 < x, x < 1"),
        (r"\quad \forall x > 0", "x > 0"),
        (r"\quad y > 0", ""),
    ],
)
def test_conditions_beside_a_formula(remark, conditions, steps):
    (step,) = steps(rf"\[ 2x = x + x {remark} \]")
    assert step.claim.readings[0][:2] == ("2*x == x + x", conditions)


@pytest.mark.parametrize(
    "text",
    [
        r"\newcommand{\dbl}[1]{2#1} \[ \dbl{x} = x + x \]",
        r"\newcommand*\dbl[2][2]{#1#2} \[ \dbl x = x + x \]",
        r"\newcommand{\dbl}[2][3]{#1#2} \[ \dbl[2]{x} = x + x \]",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be 2x = x + x \ee",
        r"\def\bal#1\eal{\begin{align}#1\end{align}} \bal 2x &= x + x \eal",
        r"\def\add(#1,#2){#1 + #2} \[ 2x = \add(x,x) \]",
        r"\newcommand{\eq}[2]{\[ #1 = #2 \]} \eq{2x}{x + x}",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} 2x = x+x \end{eq}",
        r"\def\y{z}\renewcommand{\y}{x}\providecommand{\y}{w} \[ 2\y = x + x \]",
        r"\def\y{x}{\def\y{z}} \[ 2\y = x + x \]",
        r"\def\y{x}\let\z\y\def\y{w} \[ 2\z = x + x \]",
        r"\let\old\cdot\renewcommand{\cdot}{\old} \[ 2 \cdot x = x + x \]",
        r"\NewDocumentCommand{\dbl}{m}{2#1} \[ \dbl{x} = x + x \]",
        r"\makeatletter\def\y{x}\def\y@a#1{z}\makeatother \[ 2\y = x + x \]",
        r"\iffalse \[ 1 = 2 \] \ifx a b \fi \else \[ 2x = x + x \] \fi",
        r"\newif\ifold \oldtrue \ifold \[ 2x = x + x \] \else \[ 1 = 2 \] \fi",
        r"\newcommand{\hide}[1]{} \hide{\[ 1 = 2 \]} \[ 2x = x + x \]",
        r"\begin{comment} \[ 1 = 2 \] \end{comment} \verb|$$| 5\% \[ 2x = x + x \]",
        r"\begin{verbatim} $$ % \end{verbatim} \url{a%20b} $a$$b$ \[ 2x = x + x \]",
        r"\begin{document} \[ 2x = x + x \] \end{document} \[ 1 = 2 \]",
    ],
)
def test_macros_and_what_is_left_out(text, steps):
    assert claims(steps(text)) == ["2*x==x+x"]


def test_many_conditions_stand_together(steps):
    text = "".join(f"% gemexact: given x_{{{i}}} > 0\n\\[ a \\]\n" for i in range(60))
    (step,) = steps(text + r"\[ 2x_1 = x_1 + x_1, \quad x_1 < 1 \]")
    assert step.claim.readings[0].given == "x_1 > 0, x_1 < 1"


def test_operators_and_delimiters(steps):
    text = r"\DeclareMathOperator{\erf}{erf}\DeclarePairedDelimiter\abs{\lvert}{\rvert}"
    (step,) = steps(text + r"\[ \abs*{\erf(x)} = \abs{\erf(-x)} \]")
    assert claims([step]) == ["abs(erf(x))==abs(erf(-x))"]
    assert step.typed == r"\abs*{\erf(x)} = \abs{\erf(-x)}"


def test_a_macro_that_is_a_program_is_not_guessed_at(steps):
    (step,) = steps(r"\def\binom#1#2{\ifx#1#2 1\else 2\fi} \[ \binom{n}{1} + 1 = n + 1 \]")
    assert step.claim is None and r"\binom is a macro with conditions" in step.cause


@pytest.mark.parametrize(
    "text",
    [
        r"\def\a{\a} \[ \a = 1 \]",
        r"\def\a{x\b}\def\b{\a\a} \a",
        r"\def\a#1{\a{#1#1}} \a x",
        r"\def\a#1{#1#1} \a\a",
        r"\def\a#1{#1{#1}} \a{\a}",
        r"\def\a{xxxxxxxxxx}"
        + "".join(rf"\def\{b}{{" + rf"\{a}" * 10 + "}" for a, b in zip("abcdefgh", "bcdefghi"))
        + r"\i",
    ],
)
def test_a_macro_without_end_is_refused(text, steps):
    with pytest.raises(LimitError, match=r"paper.tex:1: \\\w expands without end"):
        steps(text)


def test_markdown_leaves_out_code_and_comments(steps):
    text = "It costs $5, or 50% less.\n\n```tex\n$$1 = 2$$\n```\n`$$1 = 3$$` <!-- $$1 = 4$$ -->\n"
    text += "> $$\n> 2x\\_1 =\n> x_1 + x_1\n> $$\n\n```math\n2y = y + y\n```\n"
    assert claims(steps(text, "a.md")) == ["2*x_1==x_1+x_1", "2*y==y+y"]


def test_input_is_followed_inside_the_folder_only(steps, tmp_path):
    (tmp_path / "book" / "parts").mkdir(parents=True)
    (tmp_path / "outside.tex").write_text(r"\[ 1 + 1 = 3 \]")
    (tmp_path / "book/link.tex").symlink_to(tmp_path / "outside.tex")
    (tmp_path / "book/own.sty").write_text(r"\newcommand{\dbl}[1]{2#1} \[ 1 = 2 \]")
    (tmp_path / "book/parts/one.tex").write_text("\n\\[ \\dbl x = x + x \\]\\endinput\\[1=2\\]")
    names = ["../outside", tmp_path / "outside.tex", "link", "absent", "parts/one"]
    text = r"\usepackage{amsmath,own}" + "".join(rf"\input{{{x}}}" for x in names)
    *unread, first, second = steps(text + r"\input parts/one.tex and so on", "book/main.tex")
    causes = [x.cause.rpartition(": ")[2] for x in unread]
    assert causes == ["it is outside the manuscript's folder"] * 3 + ["there is no such file"]
    assert claims([first, second]) == ["2*x==x+x"] * 2
    assert (first.file, first.line) == (str(tmp_path / "book/parts/one.tex"), 2)


def test_files_past_the_limits_are_refused(steps, tmp_path):
    with pytest.raises(LimitError, match="includes itself"):
        steps(r"\input{paper}")
    for i in range(limits.INPUT_DEPTH + 1):
        (tmp_path / f"{i}.tex").write_text(rf"\input{{{i + 1}}}")
    with pytest.raises(LimitError, match="nested over"):
        steps(r"\input{0}")
    with pytest.raises(LimitError, match="chapter by chapter"):
        steps("x" * (limits.MANUSCRIPT_BYTES + 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline, steps):
    text = "Lévy % note\n\\[ 2x = x + x \\]\n".replace("\n", newline)
    assert [(x.line, x.typed) for x in steps(text.encode(encoding))] == [(2, "2x = x + x")]


@pytest.mark.parametrize(
    "text, message",
    [
        ("\n\\begin{align} a = b", r"paper.tex:2: this display is not closed"),
        ("\\def\\a{x", r"paper.tex:1: } is missing"),
        ("\n% gemexact: gven x > 0\n", r"paper.tex:2: the comment 'gven x > 0' is not understood"),
        ("% gemexact: given x\n\\[ a = b \\]", r"paper.tex:1: given is a comma list"),
        ("% gemexact: left is the mode\n\\[ a = b \\]", "'mode' is no quantity"),
        ("% gemexact: left is the EPPF\n\\[ a + b \\]", "begins no equation"),
        ("% gemexact: model Gem2\n", "unknown model"),
        ("\\[" + "\\boxed{" * 99 + "a = b" + "}" * 99 + "\\]", "nested more than 50 deep"),
        ("\\[ y = " + "x" * 10_001 + "\\\\ + 1 \\]", "runs on for over"),
        (b"\x00\x01\x02\xff", "not text"),
    ],
    ids=lambda x: str(x)[:30],
)
def test_mistakes_are_named(text, message, steps):
    with pytest.raises(InputError, match=message):
        steps(text)


PIECES = [
    r"\[",
    r"\]",
    r"$$",
    r"$",
    r"=",
    r":=",
    r"<",
    r"&",
    r"\\",
    r"{",
    r"}",
    r"(",
    r")",
    r"[",
    r"]",
    r"\left",
    r"\right",
    r".",
    r",",
    r";",
    r"_",
    r"^",
    r"'",
    r"x",
    r"f",
    r"2",
    r"+",
    r"-",
    r"\quad",
    r"\text",
    r"\label",
    r"\tag",
    r"\begin{align}",
    r"\end{align}",
    r"\begin{split}",
    r"\end{split}",
    r"\begin{array}",
    r"\frac",
    r"\sum",
    r"\def",
    r"\a",
    r"#1",
    r"\let",
    r"\newcommand",
    r"\input",
    r"\iffalse",
    r"\fi",
    r"\overset",
    r"\hat",
    r"\not",
    r"\hspace",
    r"\eqno",
    r"%",
    r"```",
    r"let",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, "\n"]), max_size=25), st.sampled_from(["a.tex", "a.md"]))
def test_any_text_gives_steps_or_an_input_error(tmp_path_factory, pieces, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text := "\\[ f(x) = " + " ".join(pieces) + " \\]")
    try:
        found = read_manuscript(path).steps
    except InputError as error:
        assert name in str(error)
    else:
        assert all(1 <= x.line <= text.count("\n") + 1 and (x.claim or x.cause) for x in found)
