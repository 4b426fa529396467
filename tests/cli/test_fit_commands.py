import csv
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from gemexact import GEM, Counts, InputError, LimitError, fit, latex
from gemexact.cli.main import cli

KNOWN = "predict b.txt --more 5 --alpha 1/2 --theta 1"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("5\n1\n1\n1\n")
    (tmp_path / "b.txt").write_text("4\n3\n2\n1\n")
    (tmp_path / "c.csv").write_text("species,count\n=oak\\input{x},3\n<b>elm$,1\n")


def run(line, status=0):
    result = CliRunner().invoke(cli, line.split())
    assert result.exit_code == status, result.output
    return result.output


def test_fit_as_json_and_csv():
    found = json.loads(run("fit a.txt --format json"))
    assert (found["shape"], found["n"], found["k"]) == ("counts", 8, 4)
    assert found["parameters"]["alpha"].startswith("0.54629355088365084823540")
    assert set(found["standard_errors"]) == {"alpha", "theta"}
    table = dict(csv.reader(run("fit a.txt --format csv").splitlines()))
    assert table["log_likelihood"] == found["log_likelihood"]
    assert table["parameters.theta"] == found["parameters"]["theta"]


def test_yule_simon_with_all_its_extras():
    line = "fit a.txt --model yule-simon --prior 2 1/2 --iterates 80 --exact --check --format json"
    found = json.loads(run(line))
    assert found["iterates"]["80"][:12] == found["parameters"]["rho"][:12]
    assert found["prior"] == {"shape": "2", "rate": "1/2"} and "CRootOf" in found["exact"]
    assert 0 < float(found["goodness_of_fit"]["p_value"]) <= 1


def test_known_parameters_give_fractions():
    found = json.loads(run(f"{KNOWN} --law --oldest --rarefy 3 --coverage 8/11 --format json"))
    assert (found["expected_new"], found["discovery"]) == ("161697/128128", "930465/4100096")
    assert (found["new_species"]["5"], found["oldest"]["1"]) == ("3/1144", "7/16")
    assert (found["rarefaction"], found["draws_for_coverage"]) == ({"3": "19/8"}, 0)
    assert found["interval"] == [0, 4]


def test_predict_after_a_fit_agrees_with_python():
    found = json.loads(run("predict a.txt --more 1e9 --level 0.8 --format json"))
    prediction = fit([5, 1, 1, 1]).predict(10**9, 0.8)
    assert found["expected_new"] == prediction.expected_new.str(30, radius=False)
    assert tuple(found["interval"]) == prediction.interval and "approximate" in found["method"]


def test_latex_compiles_and_labels_stay_text(pdflatex):
    labelled = run("predict c.csv --theta 1 --oldest --format latex")
    assert "oak" in labelled
    parts = [labelled, run("fit a.txt --check --format latex"), latex(fit([4, 1, 1]).predict(9))]
    assert "Overfull" not in pdflatex(parts)


@pytest.mark.parametrize(
    "line",
    [
        "predict a.txt --alpha 1/2",
        f"{KNOWN} --model ewens",
        "fit a.txt --plot a.jpg",
        "fit no.txt",
        "blocks 5 --plot a.png",
        "table 3 --beside uniform",
        "fit a.txt --plot a.png -o a.png",
    ],
)
def test_bad_input_is_one_message(line):
    assert run(line, 2).startswith("Error: ")


def test_fractions_and_fits_load_neither_sympy_nor_numpy():
    code = (
        "import sys; from gemexact.cli.main import cli\n"
        f"for line in 'predict a.txt', {KNOWN!r}: cli(line.split(), standalone_mode=False)\n"
        "assert not {'sympy', 'numpy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_plots_are_written(tmp_path):
    run("fit a.txt --plot a.png")
    run(f"{KNOWN} --plot b.SVG")
    for line, words in [
        ("blocks 9 --theta 2 --alpha 0", ["number of blocks", "GEM(0, 2), n = 9"]),
        ("table 3 --alpha 1/3 --theta 1", ["value", "appearance", "2 1"]),
    ]:
        assert run(f"{line} --plot c.svg") == run(line)
        assert all(word in (tmp_path / "c.svg").read_text() for word in words)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert "draws in all" in (tmp_path / "b.SVG").read_text()
    assert "cannot write" in run("fit a.txt --plot missing/a.png", 2)


def test_plots_show_the_right_numbers():
    def sizes(figure, side):
        return [getattr(bar, f"get_{side}")() for bar in figure.axes[0].patches]

    assert sizes(GEM(0, 1).blocks(3).plot(), "height") == [1 / 3, 1 / 2, 1 / 6]
    assert sizes(GEM(0, 1).crp((2, 1)).plot(), "width") == [1 / 2, 1 / 4, 1 / 4]
    assert sizes(GEM(0, 1).ordered("uniform").table(3).plot(beside="ranked"), "width") == [
        *(1 / 6, 1 / 4, 1 / 4, 1 / 3),
        *(1 / 6, 0, 1 / 2, 1 / 3),
    ]
    assert sizes(fit([5, 1, 1, 1]).plot(), "height") == [3, 0, 0, 0, 1, 0]
    assert sizes(fit(Counts.from_frequencies({1: 10**20, 2: 10**19})).plot(), "height")[0] == 1e20
    model = fit([5, 1, 1, 1]).model
    assert sizes(model.blocks(2).plot(), "height")[0] == pytest.approx(float(model.eppf((2,))))
    assert sum(sizes(model.ordered().table(3).plot(), "width")) == pytest.approx(2)
    rarefied, _, mean = GEM("1/2", 1).given([4, 3, 2, 1]).predict(5).plot().axes[0].lines
    assert list(rarefied.get_xydata()[3]) == [3, 19 / 8]
    assert list(mean.get_xydata()[-1]) == pytest.approx([15, 4 + 161697 / 128128])


def test_a_plot_needs_numbers_and_matplotlib(monkeypatch):
    with pytest.raises(InputError, match="Give a value for alpha"):
        GEM().blocks(3).plot()
    with pytest.raises(LimitError):
        GEM(0, 1).ordered().table(9).plot()
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(InputError, match=r"pip install \"\.\[plot\]\""):
        fit([5, 1, 1, 1]).plot()


def test_a_notebook_gets_a_picture_and_a_table():
    prediction = GEM("1/2", 1).given([4, 3, 2, 1]).predict(10**9)
    figure = prediction.plot()
    assert figure._repr_png_().startswith(b"\x89PNG") and figure.axes[0].get_xscale() == "log"
    assert "n = 10, k = 4" in prediction._repr_html_()


def test_text_has_the_digits_asked_for_and_says_what_takes_the_fit_as_true():
    assert "0.546293550883650848235405 " in run("fit a.txt --digits 24")
    assert "Only the interval" in run("predict a.txt --law")
    assert "Only the interval" not in run(f"{KNOWN} --law")
