"""Every example in the docs runs, and prints what the docs show."""

import doctest
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from gemexact import limits
from gemexact.checker.replay import RULES
from gemexact.cli.main import cli
from gemexact.formula.functions import TABLE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, but for the example data."""
    shutil.copytree(ROOT / "examples" / "data", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "examples" / "paper.tex", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_examples(page, folder):
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, "", "", 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_console_examples(page, folder):
    for content in blocks(page, "toml"):
        assert content == Path(shutil.copy(ROOT / "examples" / "my_paper.toml", folder)).read_text()
    for example in "".join(blocks(page, "console")).split("$ gemexact ")[1:]:
        command, _, printed = example.partition("\n")
        assert CliRunner().invoke(cli, shlex.split(command)).output.strip() == printed.strip()


@pytest.mark.parametrize("name", cli.list_commands(None))
def test_the_example_in_each_help_runs(name, folder):
    examples = CliRunner().invoke(cli, [name, "--help"]).output.split("  gemexact ")[1:]
    assert {CliRunner().invoke(cli, shlex.split(e)).exit_code for e in examples} == {0}


def test_the_table_of_limits_is_current():
    page = (ROOT / "docs" / "limits.md").read_text()
    for name, limit in vars(limits).items():
        if isinstance(limit, limits.Limit):
            job = limit.job[0].upper() + limit.job[1:]
            assert f"| {job} | {limit.rational:,} | {limit.symbolic:,} |" in page
        elif name.isupper():
            assert f" | {limit:,} |\n" in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./]+\.md)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_page_on_the_checker_lists_the_trusted_code_and_its_size():
    page = (ROOT / "docs/checker.md").read_text("utf-8")
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
    (allowed,) = (x["allowed"] for x in contracts["contracts"] if x["type"] == "allowed")
    outside = [x.split(".", 1)[1].replace(".", "/") + ".py" for x in allowed if "." in x]
    assert all(f"`{name}`" in page for name in outside)
    files = [*(ROOT / "gemexact/checker").rglob("*.py"), *(ROOT / "gemexact" / x for x in outside)]
    size = sum(len(file.read_text("utf-8").splitlines()) for file in files)
    assert abs(int(re.search(r"about ([\d,]+) lines", page)[1].replace(",", "")) - size) < 150
    assert all(f"`{rule}`" in page for rules in RULES.values() for rule in rules)


def test_the_manual_names_every_function():
    pages = "".join((ROOT / f"docs/{x}.md").read_text("utf-8") for x in ("input", "proving"))
    assert [x.name for x in TABLE if x.twin and not re.search(f"`{x.name}[`(]", pages)] == []
