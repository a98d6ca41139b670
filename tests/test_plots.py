import numpy as np
import pytest

import graphwriter as gw
from graphwriter.cli import main

AWKWARD = [("Győr $x^{ & \\frac", "fullName", "A very long name that goes on " * 4)]


def test_attention_and_copying_are_distributions_that_match_the_text(trained):
    graph = [("Orbrook", "country", "Vardonia")]
    explanation = trained.explain(graph)
    assert explanation.text == trained.generate(graph, raw=True)
    assert explanation.attention.shape == (2, len(explanation.tokens))
    assert (explanation.attention.sum(0) <= 1 + 1e-5).all()
    np.testing.assert_allclose(explanation.copy_distribution.sum(0), 1, atol=1e-5)
    step = explanation.tokens.index("Vardonia")
    assert explanation.copy_probability[step] > 0.5
    assert explanation.copyable[explanation.copy_distribution[:, step].argmax()] == "Vardonia"


def test_labels_stay_text(bundled):
    explanation = bundled.explain(AWKWARD)
    for figure in (explanation.plot(), explanation.plot("copy"), gw.plots.plot_graph(AWKWARD)):
        assert figure._repr_png_().startswith(b"\x89PNG")
    assert explanation.plot().axes[0].get_yticklabels()[0].get_text() == AWKWARD[0][0]


@pytest.mark.parametrize("kind", ["attention", "copy", "graph", "training"])
def test_the_command_saves_each_kind(trained_folder, sample, tmp_path, kind):
    data = trained_folder if kind == "training" else sample / "test.jsonl"
    assert main(["plot", str(data), "--kind", kind, "--out", str(tmp_path / "plot.svg")]) == 0
    assert "<svg" in (tmp_path / "plot.svg").read_text()
