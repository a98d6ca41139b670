import json
import re
import shutil
import sys
from types import SimpleNamespace

import pytest
import torch

import graphwriter as gw
from graphwriter.cli import main
from graphwriter.errors import GraphWriterError, ModelError
from graphwriter.metrics.entailment import Judge, entailment, fact_sentence

transformers = pytest.importorskip("transformers")

POSITIONS = 64
TOWNS = [f"t{number}" for number in range(200)]
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "the", "of", "is", "ida", "home", *TOWNS]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A random NLI model, whose verdicts vary with its input."""
    folder = tmp_path_factory.mktemp("nli")
    config = transformers.BertConfig(
        vocab_size=len(WORDS),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=POSITIONS,
        initializer_range=1.0,
        id2label={0: "NEUTRAL", 1: "ENTAILMENT"},
    )
    torch.manual_seed(0)
    transformers.BertForSequenceClassification(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab={word: index for index, word in enumerate(WORDS)}).save_pretrained(folder)
    return folder


@pytest.fixture
def literal(folder):
    """A judge whose network finds a claim entailed if the premise has each of its towns."""

    def network(input_ids, token_type_ids, attention_mask):
        assert input_ids.shape[1] <= POSITIONS
        rows = zip(input_ids, token_type_ids, input_ids >= WORDS.index("t0"), strict=True)
        holds = [set(ids[towns & (side == 1)].tolist()) <= set(ids[side == 0].tolist()) for ids, side, towns in rows]
        return SimpleNamespace(logits=torch.eye(2)[list(map(int, holds))])

    judge = Judge(str(folder), "cpu")
    judge.model = network
    return judge


def homes(towns):
    return gw.Example([("Ida", "home", town) for town in towns])


def edited(folder, tmp_path, **settings):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "config.json").write_text(json.dumps(json.loads((copy / "config.json").read_text()) | settings))
    return copy


def test_batches_give_the_verdicts_of_single_pairs(folder):
    judge = Judge(str(folder), "cpu")
    judge.in_bf16 = False
    pairs = [(" ".join(TOWNS[start : start + 1 + start % 9]), TOWNS[-start]) for start in range(60)]
    alone = {pair for pair in pairs if judge.model(**judge.tokenizer(*pair, return_tensors="pt")).logits.argmax() == 1}
    assert 0 < len(alone) < len(pairs)
    assert judge.entailed(pairs) == alone


def test_omitted_facts_and_texts_that_add_facts_are_counted(literal):
    texts = ["Ida lived in t1. She moved to t2.", "Ida lived in t1.", "Ida lived in t1, t2 and t3.", ""]
    measurement = entailment(texts, [homes(["t1", "t2"])] * 4, literal)
    assert [tuple(measurement.scores([index]).values()) for index in range(4)] == [(0, 0), (50, 0), (0, 100), (100, 0)]
    assert measurement.scores() == {"facts_omitted": 37.5, "texts_with_added_facts": 25}


@pytest.mark.parametrize("separator", [". Ida lived in ", " and then later on in "], ids=["sentences", "one sentence"])
def test_a_long_text_and_a_large_graph_are_read_to_their_ends(literal, separator):
    text = f"Ida lived in {separator.join(TOWNS[:100])}."
    measurement = entailment([text] * 3, [homes(TOWNS[:count]) for count in (100, 125, 99)], literal)
    assert [tuple(measurement.scores([index]).values()) for index in range(3)] == [(0, 0), (20, 0), (0, 100)]


def test_a_long_value_is_read_to_its_end(literal):
    graph = homes([" ".join(TOWNS[:70])])
    texts = [" ".join(TOWNS[:count]) for count in (70, 69)]
    assert [entailment([text], [graph], literal).scores()["facts_omitted"] for text in texts] == [0, 100]


@pytest.mark.parametrize(
    ("predicate", "sentence"),
    [
        ("birthPlace", "The birth place of Ida is Orbrook."),
        ("isPartOf", "Ida is part of Orbrook."),
        ("not birthPlace", "The birth place of Ida is not Orbrook."),
        ("not lives in", "Ida does not live in Orbrook."),
    ],
)
def test_a_fact_is_put_in_its_predicates_own_words(predicate, sentence):
    example = gw.Example([("Ida", predicate, "Orbrook (2)")], names={"Orbrook (2)": "Orbrook"})
    assert fact_sentence(example.triples[0], example) == sentence


def test_a_writer_and_the_command_line_score_without_references(folder, bundled, tmp_path, capsys):
    report = bundled.evaluate([homes(["t1", "t2"])], metrics=[f"entailment:{folder}"])
    assert {"facts_omitted", "texts_with_added_facts"} <= report.scores["all"].keys()
    assert str(folder) in report.signatures["entailment"]
    (tmp_path / "graph.txt").write_text("Ida | home | t1\n")
    (tmp_path / "texts.txt").write_text("\n")
    files = [str(tmp_path / "graph.txt"), "--predictions", str(tmp_path / "texts.txt")]
    assert main(["evaluate", *files, "--metrics", f"entailment:{folder}"]) == 0
    assert re.search(r"facts_omitted +100.00", capsys.readouterr().out)


def test_a_model_that_cannot_judge_is_refused_before_any_text_is_written(folder, tmp_path, bundled, monkeypatch):
    monkeypatch.setattr(gw.Writer, "stream", None)
    copy = edited(folder, tmp_path, id2label={0: "sad", 1: "glad"})
    with pytest.raises(ModelError, match="not an NLI model"):
        bundled.evaluate([homes(["t1"])], metrics=[f"entailment:{copy}"])


@pytest.mark.parametrize("missing", ["tokenizer*", "model*", "config*"])
def test_an_incomplete_folder_is_refused(folder, tmp_path, missing):
    with pytest.raises(ModelError, match="pretrained model"):
        Judge(str(shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns(missing))))


def test_a_models_own_code_is_not_run(folder, tmp_path):
    classes = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    copy = edited(folder, tmp_path, model_type="own", auto_map=classes)
    (copy / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="custom code"):
        Judge(str(copy))
    assert not (tmp_path / "ran").exists()


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(GraphWriterError, match=r"\[pretrained\]"):
        gw.score_texts(["a"], [homes(["t1"])], metrics=["entailment"])
