import pytest

import graphwriter as gw
from graphwriter.codec.predicates import Phrase, with_predicates
from graphwriter.data.example import Triple

NEW = [
    ("Elm Hall", "completionDate", "1862-05-01"),
    ("Elm Hall", "openingYear", "1863"),
    ("Elm Hall", "netIncome", "5300"),
    ("Elm Hall", "architect", "Ann Roe"),
]
TEXT = "The hall is there and it is one of the oldest in the town."


def codec_of(triples, tiny, **settings):
    return gw.build([{"triples": triples, "text": TEXT}], **tiny | settings)[0].codec


def predicates(codec, triples):
    return [triple.predicate for triple in codec.source(gw.as_example(triples)).preprocessed.example.triples]


def test_a_new_predicate_is_read_as_the_verb_phrase_that_its_label_gives(tiny):
    codec = codec_of([("Oak Hall", "location", "Oslo")], tiny)
    assert predicates(codec, NEW) == ["was completed on", "was opened in", "has a net income of", "architect"]
    assert "was completed on" in [slot.text for slot in codec.source(gw.as_example(NEW)).slots]


@pytest.mark.parametrize(
    "settings", [{"english_hints": False}, {"language": "de"}, {"hide_rate": 0}, {"preset": "graphwriter"}], ids=str
)
def test_a_model_that_has_not_learned_to_copy_english_verbs_reads_the_label(tiny, settings):
    codec = codec_of([("Oak Hall", "location", "Oslo")], tiny, **settings)
    assert predicates(codec, NEW) == [predicate for _, predicate, _ in NEW]


def test_a_known_predicate_is_kept(tiny):
    assert predicates(codec_of(NEW[:1], tiny), NEW[:2]) == ["completionDate", "was opened in"]


@pytest.mark.parametrize("label", ["?", "_", "出生日期", "{s}", "of", "a " * 40 + "b", "numberOfFloors"])
def test_a_label_without_a_verb_phrase_is_kept(tiny, label):
    assert predicates(codec_of(NEW, tiny), [("Elm Hall", label, "7")]) == [label]


def test_names_that_english_treats_alike_share_a_kind(tiny):
    groups = [
        ["Anna Smith", "John Miller"],
        ["United States", "Netherlands"],
        ["France", "Japan"],
        ["Zorblat", "Quuxo"],
    ]
    graph = gw.as_example([(one, "beside", other) for one, other in groups])
    kinds = codec_of(NEW, tiny).source(graph).kinds[:8]
    assert list(kinds[::2]) == list(kinds[1::2]) and len(set(kinds)) == len(groups)
    assert len(set(codec_of(NEW, tiny, english_hints=False).source(graph).kinds[:8])) == 1


def test_renaming_moves_features_and_never_merges_triples():
    triples = (Triple("a", "p", "b"), Triple("a", "q", "b"))
    example = gw.Example(triples, features={triples[0]: [1.0], "a": [2.0]})
    assert with_predicates(example, [Phrase("is in"), "q"]).features == {("a", "is in", "b"): [1.0], "a": [2.0]}
    assert with_predicates(example, [Phrase("is in")] * 2).triples == triples
