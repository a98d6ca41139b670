import dataclasses
import json
import math
import random
import shutil
from itertools import zip_longest

import pytest
import sacrebleu
from sacrebleu.metrics import BLEU, CHRF, TER

import graphwriter as gw
from graphwriter.cli import main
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


@pytest.mark.parametrize("benchmark", [None, "webnlg2017", "dart", "agenda", "ske"])
def test_a_signature_tells_whether_case_counted(benchmark):
    report = gw.score_texts(["a b c d"], [with_references("A B C D", benchmark=benchmark)])
    for metric in ("bleu", "chrf++"):
        assert ("case:lc" in report.signatures[metric]) == (report[metric] > 99)


def test_dart_pads_absent_references_for_bleu_alone():
    example = with_references("A b-c d, e f g h i j k l.", benchmark="dart")
    report = gw.score_texts(["a b - c"], [example])
    # The empty reference is the nearest in length, so there is no brevity penalty.
    assert (report["bleu"], report["ter"]) == pytest.approx((100, 100 * 11 / 15))


def test_each_part_is_scored_as_if_it_stood_alone():
    rng = random.Random(0)

    def text():
        return " ".join(rng.choices(["a", "b", "Paris", "rome", "Rome", "in", "."], k=rng.randint(1, 12)))

    examples = [with_references(*(text() for _ in range(1 + n % 3)), part=rng.choice("xyz")) for n in range(30)]
    texts = [text().lower() for _ in examples]
    metrics = ["bleu", "chrf++", "ter", "parent", "faithfulness"]
    scores = gw.score_texts(texts, examples, metrics=metrics).scores
    for part in ("x", "y", "z", "all"):
        own, given = zip(
            *(pair for pair in zip(texts, examples, strict=True) if part in (pair[1].part, "all")), strict=True
        )
        assert scores[part] == gw.score_texts(own, given, metrics=metrics).scores["all"]
        streams = list(zip_longest(*(example.references for example in given)))
        for name, metric in {"bleu": BLEU(), "chrf++": CHRF(word_order=2), "ter": TER(normalized=True)}.items():
            assert scores[part][name] == metric.corpus_score(own, streams).score


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ida Marsh was born in Orbrook.", (66.744313, 89.633783, 53.167191)),
        ("Orbrook is in North Vardonia, and Ida Marsh was born there in 1901.", (51.418456, 46.411427, 57.636484)),
        ("Ida Ida Ida Marsh", (4.685751, 100, 2.399083)),
        ("Nothing here", (0, 0, 0.001)),
        ("", (0, 0, 0.001)),
    ],
)
def test_parent_gives_the_figures_of_its_authors_script(text, expected):
    example = gw.Example(
        [("Ida Marsh", "birthPlace", "Orbrook"), ("Orbrook", "country", "North Vardonia")],
        references=[
            "Ida Marsh was born in Orbrook, North Vardonia.",
            "Orbrook, in North Vardonia, is the birthplace of the painter Ida Marsh.",
        ],
    )
    report = gw.score_texts([text], [example], metrics=["parent"])
    assert (report["parent"], report["parent_precision"], report["parent_recall"]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "example",
    [
        gw.Example(entities=["deep nets"], references=["We train deep nets."]),
        gw.Example(title="Nets", references=["We train deep nets."]),
        gw.Example([("他", "出生地", "北京")], references=["他出生于北京"]),
    ],
)
def test_parent_gives_a_reference_full_marks_without_triples_or_spaces(example):
    assert gw.score_texts(example.references, [example], metrics=["parent"])["parent"] == pytest.approx(100)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": [{"text": "a"}]}, r"texts must be a list of strings.*texts\[0\] is \{'text'"),
        ({"texts": [None]}, r"texts\[0\] is None"),
        ({"texts": "a"}, "texts must be a list of strings"),
        ({"texts": {"id": "a"}}, "texts must be a list of strings"),
        ({"texts": None}, "texts must be a list of strings"),
        ({"examples": ["a"]}, r"examples\[0\] is 'a'"),
        ({"examples": with_references("a")}, "examples must be a list"),
        ({"examples": [FLIGHT], "metrics": ["parent"]}, "graph 1: no reference"),
        ({"texts": [], "examples": []}, "nothing to score"),
        ({"metrics": "bleu"}, "metrics must be a list"),
        ({"metrics": [len]}, r"metrics\[0\]"),
        ({"metrics": ["bleu", "parnet"]}, "metrics: .*Did you mean 'parent'"),
        ({"metrics": ["bleu:4"]}, "metrics: unknown"),
        ({"metrics": ["entailment:a", "entailment:b"]}, "two models"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(GraphWriterError, match=message):
        gw.score_texts(**{"texts": ["a"], "examples": [with_references("a")]} | arguments)


@pytest.mark.parametrize(
    ("model", "benchmark", "options", "uses_table"),
    [
        ("trained", "webnlg2017", {}, False),
        ("trained", "rel2text", {"builtin_wordings": None}, False),
        ("trained", "webnlg2017", {"builtin_wordings": True}, True),
        ("trained", None, {}, True),
        ("bundled", "webnlg2017", {}, True),
    ],
)
def test_the_table_does_not_word_a_corpus_s_unseen_predicates(model, benchmark, options, uses_table, request):
    # Only the table knows that this label means "first flew".
    graph = {"triples": [["Kestrel", "maidenFlight", "2019"]], "text": "Kestrel first flew in 2019."}
    example = dataclasses.replace(gw.as_example(graph), benchmark=benchmark)
    report = request.getfixturevalue(model).evaluate([example], metrics=["bleu"], **options)
    assert (report["bleu"] > 99) == uses_table
    assert report.signatures["wordings"] == f"wordings|builtin:{'yes' if uses_table else 'no'}"


@pytest.mark.parametrize(
    ("flags", "signature"),
    [([], "wordings|builtin:no"), (["--builtin-wordings"], "wordings|builtin:yes"), (["--raw"], None)],
)
def test_the_command_scores_a_corpus_without_the_table(flags, signature, trained_folder, sample, capsys):
    assert main(["evaluate", str(sample / "webnlg.xml"), "--model", str(trained_folder), "--json", *flags]) == 0
    assert json.loads(capsys.readouterr().out)["signatures"].get("wordings") == signature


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
    scores = faithfulness([text], [FLIGHT]).scores()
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
    assert paired_bootstrap(spoilt, spoilt, examples[:40]) == 1
    with pytest.raises(DataError, match="39 and 40 texts for 40 examples"):
        paired_bootstrap(spoilt[1:], texts, examples[:40])


def test_scores_outside_a_report_name_what_they_lack(bundled):
    told, untold = (gw.Example([("Ada", "country", "Orn")], references=own) for own in (["Ada is in Orn."], []))
    with pytest.raises(DataError, match="graph 2: no reference"):
        predicate_accuracy(bundled.model, [told, untold], ["country", "author"])
    with pytest.raises(DataError, match="graph 1: no reference"):
        perplexity(bundled.model, [untold])
    with pytest.raises(DataError, match="graph 1: no reference"):
        paired_bootstrap(["a"], ["b"], [untold])
    with pytest.raises(GraphWriterError, match="Did you mean 'bleu'"):
        paired_bootstrap(["a"], ["b"], [told], metric="blue")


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


def reworded(words, vocabulary, rng):
    """The words, with some phrases moved, dropped or added."""
    for _ in range(rng.randrange(5)):
        start, length = rng.randint(0, len(words)), rng.choice([1, 2, 4, 11, 30])
        phrase, words = words[start : start + length], words[:start] + words[start + length :]
        target = rng.randint(0, len(words))
        words[target:target] = rng.choice([phrase, phrase, [], phrase + rng.choices(vocabulary, k=length)])
    return words


def assert_same_ter(text, references):
    pair = " ".join(text), [" ".join(reference) for reference in references]
    ours, theirs = QuickTER().sentence_score(*pair), TER().sentence_score(*pair)
    assert (ours.num_edits, ours.ref_length) == (theirs.num_edits, theirs.ref_length), pair


@pytest.mark.parametrize(("length", "count"), [(0, 10), (5, 150), (14, 60), (60, 12)])
def test_ter_equals_sacrebleus_own(length, count):
    rng = random.Random(length)
    for _ in range(count):
        vocabulary = [f"w{number}" for number in range(rng.choice([4, 12, 200]))]
        text = rng.choices(vocabulary, k=length)
        assert_same_ter(text, [reworded(text, vocabulary, rng) for _ in range(rng.randint(1, 3))])


@pytest.mark.parametrize("gap", [23, 24, 25, 26, 50, 51])
def test_ter_equals_sacrebleus_own_at_the_edge_of_its_band_and_of_its_reach(gap):
    shared, extra, other = (
        [f"{letter}{n}" for n in range(size)] for letter, size in (("s", 14), ("e", gap), ("o", gap))
    )
    assert_same_ter(extra + shared, [shared + other])
    assert_same_ter(shared + extra, [other + shared])
    assert_same_ter(shared[:1], [other + shared])
