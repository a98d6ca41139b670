import logging
import re

import pytest

import graphwriter as gw
from graphwriter.data.objects import as_examples
from graphwriter.verbalize.learning import learn_wordings

NAMES = "Arn Bek Cor Dal Esk Fen Gol Hav Irt Jor Kel Lum".split()
PAIRS = list(zip(NAMES[:6], NAMES[6:], strict=True))


def corpus(predicate, text, pairs=PAIRS):
    return [{"triples": [[s, predicate, o]], "text": text.format(s=s, o=o)} for s, o in pairs]


def learned(*corpora):
    entries = learn_wordings(as_examples([record for each in corpora for record in each]), is_english=True)
    return {entry["for"][0]: entry["say"] for entry in entries}


def test_a_house_style_is_learned_and_used(tiny):
    writer = gw.train(corpus("owner", "{s} sails under {o}."), epochs=1, **tiny)
    assert writer.generate([("Tern", "owner", "Vask")]) == "Tern sails under Vask."


@pytest.mark.parametrize(
    "text", ["{s} is a dish from {o}.", "{s} left his mark on {o}.", "{s} lies 12 miles from {o}.", "{s} is {o}."]
)
def test_a_wording_that_says_more_or_less_than_its_fact_is_not_kept(text):
    assert learned(corpus("origin", text)) == {}


def test_a_word_that_belongs_to_one_subject_is_not_kept():
    odd = corpus("owner", "{s} was sold cheaply to {o}.", [("Arn", other) for other in NAMES[6:9]])
    assert learned(corpus("owner", "{s} is owned by {o}."), odd) == {"owner": ["{s} is owned by {o}"]}


def test_places_keep_a_wording_of_their_own(tiny):
    towns = [(f"{town}, Texas", other) for town, other in PAIRS[:4]]
    data = corpus("country", "{s} comes from {o}.") * 2 + corpus("country", "{s} lies in {o}.", towns)
    texts = gw.train(data, epochs=1, **tiny).generate_many([[(s, "country", "Peru")] for s in ("Tern", "Lake Orn")])
    assert texts == ["Tern comes from Peru.", "Lake Orn lies in Peru."]


def test_a_few_reversed_texts_teach_nothing():
    reversed_ = corpus("mentor", "{o} studied under {s}.", PAIRS[:2])
    assert learned(corpus("mentor", "{s} studied under {o}."), reversed_) == {"mentor": ["{s} studied under {o}"]}


@pytest.mark.parametrize(
    ("predicate", "text", "pairs", "expected"),
    [
        (
            "город",
            "{s} стоит в городе {o}.",
            zip(["Дом", "Храм", "Театр"], ["Тверь", "Омск", "Тула"], strict=True),
            "Мост стоит в городе Орёл. Мост — длина: 70.",
        ),
        (
            "导演",
            "{s}由{o}执导。",
            zip(["长河", "远山", "夜雨"], ["王林", "李华", "张明"], strict=True),
            "Мост由Орёл执导。Мост — длина: 70.",
        ),
    ],
)
def test_another_language_has_its_learned_wordings_and_no_english(tiny, predicate, text, pairs, expected):
    writer = gw.train(corpus(predicate, text, list(pairs)), epochs=1, **tiny)
    assert writer.generate([("Мост", predicate, "Орёл"), ("Мост", "длина", "70")]) == expected
    assert not re.search("[a-z]", writer.generate([("Мост", "страна", "Ока"), ("Мост", "цвет", "синий")]))


def test_fine_tuning_shows_its_settings_and_keeps_the_check_and_earlier_wordings(trained_folder, caplog):
    loose = [record | {"entities": ["Aa", "Bb", "Cc"]} for record in corpus("owner", "{s} sails under {o}.")]
    with caplog.at_level(logging.INFO, "graphwriter"):
        writer = gw.train(loose, init=trained_folder, epochs=1)
    assert "language=en, check=on" in caplog.text
    rows = writer.wordings([("Tern", "owner", "Vask"), ("Tern", "author", "Vask")])
    assert [row.source for row in rows] == ["learned", "learned"]


def test_an_edited_wording_in_a_models_folder_is_used(trained, tmp_path):
    trained.save(tmp_path)
    (tmp_path / "wordings.jsonl").write_text('{"for": ["author"], "say": ["{s} was penned by {o}"]}\n')
    assert gw.load(tmp_path).generate([("Tern", "author", "Vask")]) == "Tern was penned by Vask."
