"""The manual's examples run, and its options and links exist."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from kindword.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {file: file.read_text(encoding="utf-8") for file in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)


@pytest.mark.parametrize(("page", "printed"), [("README.md", "joy none []"), ("docs/python.md", "driving test")])
def test_the_python_examples_run(page, printed, capsys):
    for code in blocks(page, "python"):
        exec(code, {})
    assert printed in capsys.readouterr().out


def test_the_readmes_main_job_runs(kindword):
    (line,) = [line for block in blocks("README.md", "sh") for line in block.splitlines() if "kindword reply" in line]
    assert "dog" in kindword(*shlex.split(line, comments=True)[1:]).stdout


def test_every_option_in_a_kindword_command_exists():
    commands = [found for text in PAGES.values() for found in re.findall(r"kindword ([a-z][^`\n#]* --[^`\n#]*)", text)]
    assert len(commands) > 10
    for line in commands:
        command, words = typer.main.get_command(app), line.split()
        while words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        known = {"--help", *(name for option in command.params for name in option.opts)}
        assert set(re.findall(r"(?<= )--[a-z-]+", line)) <= known, line


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in titles], page.name
