"""Every example script and the notebook run, and show what they are there to show."""

import runpy
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parent.parent / "examples"
SHOWN = {
    "check_a_conjecture.py": ["refuted at (1, 1)\nproved\n\\prod_{i=1}^{k}"],
    "check_a_sampler.py": [
        "slip: False, rejected: False, pi P = pi: True",
        "slip: True, rejected: False, pi P = pi: False",
    ],
    "own_model.py": ["{1: 15/112, 2: 209/672,", r"\frac{t + 3}{4(t + 1)}", "at (n, k) = (1, 1)"],
    "predict_species.py": ["n = 959, k = 473", "0.6685045196", "mean new types  564.66"],
    "section_4.py": ["the same: True", "refuted at (1, 1)", "b > a + 1", "1 - alpha times"],
    "split_merge.py": [r"\frac{(\theta + 2\alpha)", "\n4/55\n"],
}


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_a_script(name, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(EXAMPLES / name)
    printed = capsys.readouterr().out
    assert [text for text in SHOWN[name] if text not in printed] == []


def test_the_notebook_gives_its_stored_outputs():
    def shown(notebook):
        """Pictures differ between versions of matplotlib."""
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        return [x.data | {"image/png": "image/png" in x.data} for x in outputs if "data" in x]

    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    stored = shown(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": EXAMPLES}}).execute()
    assert shown(notebook) == stored
    assert any(x["image/png"] for x in stored) and any("text/latex" in x for x in stored)
