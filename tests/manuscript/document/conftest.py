import pytest

from gemexact import verify


@pytest.fixture
def check(tmp_path):
    def verdicts(text, **options):
        (tmp_path / "paper.tex").write_text(
            text.replace(" %% ", "\n% gemexact: ").replace(" ;; ", "\n")
        )
        return verify(file=tmp_path / "paper.tex", time_limit=20, **options)

    return verdicts
