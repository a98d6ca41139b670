"""The examples, and the manual's Python and `$ graphwriter` blocks, run as written."""

import io
import re
import runpy
import shlex
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from graphwriter.cli import main
from graphwriter.data.readers import formats
from graphwriter.decoders.base import DECODERS
from graphwriter.encoders.base import ENCODERS
from graphwriter.objectives.base import OBJECTIVES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(autouse=True)
def scratch_checkout(tmp_path, monkeypatch):
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def restored_registries():
    """The manual registers parts of its own, which other tests must not see."""
    with patch.dict(formats), patch.dict(ENCODERS), patch.dict(DECODERS), patch.dict(OBJECTIVES):
        yield


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.name)
def test_example(script, monkeypatch, capsys, request):
    arguments = []
    if script.stem == "compare_adapters":  # By default it downloads a model and a corpus.
        arguments = [str(request.getfixturevalue("backbones")["t5"]), *["datasets/sample/test.jsonl"] * 2, "8"]
    monkeypatch.setattr(sys, "argv", [str(script), *arguments])
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_page(page, capsys, monkeypatch):
    """A text block is the whole output of the block before it. What a console block shows is part of an output."""
    text, names, printed = page.read_text(encoding="utf-8"), {}, ""
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE):
        if language == "python":
            capsys.readouterr()
            exec(compile(block, str(page), "exec"), names)
            printed = capsys.readouterr().out
        elif piped := re.search(r"printf '(.*)' \| graphwriter (.*)", block):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped[1].replace("\\n", "\n").encode())))
            assert main(shlex.split(piped[2])) == 0
            printed = capsys.readouterr().out
        elif language == "text":
            # The page wraps long lines.
            assert [part.split() for part in block.split("\n\n")] == [part.split() for part in printed.split("\n\n")]
        elif language == "console":
            for command, shown in re.findall(r"^\$ graphwriter (.*)\n((?:[^$].*\n)*)", block, flags=re.MULTILINE):
                capsys.readouterr()
                assert main(shlex.split(command)) == 0
                assert shown.strip() in capsys.readouterr().out
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / target).exists()
