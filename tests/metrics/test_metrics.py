import math
import random
import shutil

import pytest
import sacrebleu
from sacrebleu.metrics import TER

import graphwriter as gw
from graphwriter.errors import DataError, GraphWriterError
from graphwriter.metrics.faithfulness import faithfulness
from graphwriter.metrics.likelihood import forward_perplexity, perplexity, predicate_accuracy
from graphwriter.metrics.overlap import paired_bootstrap
from graphwriter.metrics.ter import QuickTER
from graphwriter.objectives import likelihood_loss

FLIGHT = gw.Example([("Kestrel 9", "maidenFlight", "2019-08-11"), ("Kestrel 9", "mass", "4200 kg")])


def with_references(*references, **fields):
    return gw.Example([("a", "p", "b")], references=references, **fields)


def test_bleu_equals_its_formula():
    report = gw.score_texts(["a b c d e"], [with_references("a b c d x y")], metrics=["bleu", "bleu3", "ter"])
    brevity = math.exp(1 - 6 / 5)
    assert report["bleu"] == pytest.approx(100 * brevity * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** (1 / 4))
    assert report["bleu3"] == pytest.approx(100 * brevity * (4 / 5 * 3 / 4 * 2 / 3) ** (1 / 3))
    assert report["ter"] == pytest.approx(100 * 2 / 6)
    assert "tok:13a" in report.signatures["bleu"]


def test_a_missing_reference_is_not_an_empty_one():
    examples = [with_references("a b c d e f g h i j k l"), with_references("a b c d", "a b c d")]
    expected = sacrebleu.corpus_bleu(["a b c d"] * 2, [[example.references[0] for example in examples]]).score
    assert gw.score_texts(["a b c d"] * 2, examples)["bleu"] == pytest.approx(expected)


def test_webnlg_is_lower_cased_split_cut_to_three_references_and_scored_by_part():
    seen = with_references("It is 1.5 km-long.", benchmark="webnlg2017", part="seen")
    unseen = with_references("x", "x", "x", "a b c d", benchmark="webnlg2017", part="unseen")
    scores = gw.score_texts(["it is 1 . 5 km - long .", "a b c d"], [seen, unseen]).scores
    assert (scores["seen"]["bleu"], scores["unseen"]["bleu"]) == pytest.approx((100, 0))
    assert list(gw.score_texts(["it is"], [seen, unseen]).scores) == ["seen"]


def test_chinese_is_scored_by_characters():
    report = gw.score_texts(["他出生于北京"], [with_references("他出生于北京市")])
    assert report["bleu"] == pytest.approx(100 * math.exp(1 - 7 / 6))


def test_the_count_of_predictions_must_match():
    with pytest.raises(DataError, match="2 predictions for 1 examples"):
        gw.score_texts(["a", "b"], [with_references("a")])


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        ("The maiden flight of Kestrel 9 was on August 11, 2019. Its mass is 4200 kg.", {}),
        (
            "Kestrel 9, of mass 4200 kg, had maiden flights.",
            {"entity_recall": 200 / 3, "texts_with_all_entities": 0},
        ),
        ("Kestrel 9 was born on 2019-08-11. Its mass is 4200 kg.", {"new_predicates_named": 50}),
        (
            "Kestrel 9 (mass 4200 kg) had a maiden flight to Mars on 2019-08-11.",
            {"texts_with_invented_name": 100},
        ),
        ("Kestrel 9 (mass 4200 kg) had 3 maiden flights on 2019-08-11.", {"texts_with_invented_number": 100}),
        ("Kestrel 9: mass 4200 kg, maiden flight 2019-08-11, mass 4200 kg.", {"texts_with_repeat": 100}),
    ],
)
def test_faithfulness(text, faults):
    scores = faithfulness([text], [FLIGHT])
    del scores["sentences_per_triple"]
    perfect = {name: 0 if "invented" in name or "repeat" in name else 100 for name in scores}
    assert scores == pytest.approx(perfect | faults)


def test_perplexity_is_the_exponent_of_the_loss(few, tiny):
    model, data = gw.build(few, label_smoothing=0, **tiny)
    loss = likelihood_loss(model.eval(), data.batch(range(len(data))))
    assert perplexity(model, few) == pytest.approx(loss.exp().item(), rel=1e-4)


def test_forward_perplexity_prefers_fluent_text(trained, few):
    texts = [example.references[0] for example in few]
    scrambled = [" ".join(reversed(text.split())) for text in texts]
    assert 5 * forward_perplexity(trained.model, few, texts) < forward_perplexity(trained.model, few, scrambled)


def test_a_trained_model_tells_predicates_apart(trained, examples):
    singles = [example for example in examples if len(example.triples) == 1]
    predicates = sorted({example.triples[0].predicate for example in singles})
    assert predicate_accuracy(trained.model, singles, predicates) > 4 / len(predicates)


def test_the_bootstrap_tells_a_real_difference_from_none(examples):
    texts = [example.references[0] for example in examples[:40]]
    spoilt = [" ".join(text.split()[:-2]) for text in texts]
    assert paired_bootstrap(spoilt, texts, examples[:40]) < 0.01
    assert paired_bootstrap(spoilt[:1] + texts[1:], texts[:1] + spoilt[1:2] + texts[2:], examples[:40]) > 0.1


def test_meteor():
    pytest.importorskip("pycocoevalcap")
    if not shutil.which("java"):
        pytest.skip("needs Java")
    examples = [with_references("no match here", "the cat sat on the mat")]
    assert gw.score_texts(["The cat sat on the mat"], examples, metrics=["meteor"])["meteor"] == pytest.approx(100)


def test_meteor_says_what_is_missing(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GraphWriterError, match=r"needs Java|\[meteor\]"):
        gw.score_texts(["a"], [with_references("a")], metrics=["meteor"])


@pytest.mark.parametrize("seed", range(12))
def test_ter_equals_sacrebleus_own(seed):
    rng = random.Random(seed)
    vocabulary = [f"w{number}" for number in range(rng.choice([3, 12, 60]))]
    text, *references = (" ".join(rng.choices(vocabulary, k=rng.choice([0, 5, 20, 70]))) for _ in range(3))
    assert QuickTER().sentence_score(text, references).score == TER().sentence_score(text, references).score
