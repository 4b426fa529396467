import gc
import pickle
import shutil
import subprocess

import pytest
from hypothesis import settings

from gemexact import verify

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """All that the tests import stays alive, and each full collection would go through it."""
    gc.freeze()


@pytest.fixture(scope="session")
def built_in_verdicts(tmp_path_factory, worker_id):
    """The worker that needs them first leaves them for the others."""
    folder = tmp_path_factory.getbasetemp()
    saved = (folder if worker_id == "master" else folder.parent) / "verdicts.pickle"
    if saved.exists():
        return pickle.loads(saved.read_bytes())
    verdicts = verify(time_limit=60)
    (folder / "written").write_bytes(pickle.dumps(verdicts))
    (folder / "written").replace(saved)
    return verdicts


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles a whole document, or a list of parts with amsmath alone. It gives the log."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")

    def compiled(document):
        if isinstance(document, list):
            start = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
            document = "\n\n".join([start, *document, "\\end{document}\n"])
        assert r"\input" not in document
        (tmp_path / "all.tex").write_text(document, "ascii")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
        run = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, errors="replace"
        )
        assert run.returncode == 0, run.stdout[-2000:]
        return run.stdout

    return compiled
